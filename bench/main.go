// Bench measures the eks plugin under the real Pulumi engine, against a floor and an
// optional baseline, and prints tables in Markdown. It runs on Linux. docs/performance.md
// has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	plugin, baseline, pulumi, aws string
	runs                          int
	timeline                      bool
	// names are the measurements to take.
	names []string
}

func main() {
	o, err := parseOptions(os.Args[1:])
	if err == nil {
		err = run(o, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (o options, err error) {
	known := []string{"start", "token"}
	for _, s := range scenarios() {
		known = append(known, s.name)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&o.plugin, "plugin", "slipway", "the build of Slipway to measure")
	flags.StringVar(&o.baseline, "baseline", "", "another eks plugin to measure beside it")
	flags.StringVar(&o.pulumi, "pulumi", "pulumi", "the Pulumi CLI")
	flags.StringVar(&o.aws, "aws", "aws", "the AWS CLI")
	flags.IntVar(&o.runs, "runs", 5, "how often to run each scenario")
	flags.BoolVar(&o.timeline, "timeline", false, "print when each look-up and each creation begins")
	flags.Usage = func() {
		fmt.Fprintf(flags.Output(), "Usage: bench [FLAG...] [NAME...]\n\nNames, by default all: %s\n\n", strings.Join(known, " "))
		flags.PrintDefaults()
	}
	err = flags.Parse(args)
	if o.names = flags.Args(); len(o.names) == 0 {
		o.names = known
	}
	for _, name := range o.names {
		if !slices.Contains(known, name) {
			err = errors.Join(err, fmt.Errorf("%q is not a measurement; after any flags, name some of: %s", name, strings.Join(known, " ")))
		}
	}
	if o.runs < 1 {
		err = errors.Join(err, errors.New("--runs must be at least 1"))
	}
	err = errors.Join(err, locate("plugin", &o.plugin), locate("pulumi", &o.pulumi), locate("aws", &o.aws))
	if o.baseline != "" {
		err = errors.Join(err, locate("baseline", &o.baseline))
	}
	return o, err
}

// locate makes the program that a flag names absolute.
func locate(flag string, program *string) error {
	path, err := exec.LookPath(*program)
	if err != nil {
		return fmt.Errorf("--%s: %q is not a program; give its absolute path", flag, *program)
	}
	*program, err = filepath.Abs(path)
	return err
}

func run(o options, w io.Writer) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	l, err := newLab(ctx, o)
	if err != nil {
		return err
	}
	defer l.close()
	goals, err := l.commandGoals(ctx)
	if err != nil {
		return err
	}
	results := map[string]*result{}
	for _, s := range scenarios() {
		if !slices.Contains(o.names, s.name) {
			continue
		}
		if len(results) == 0 {
			printFiguresHeading(w)
		}
		if results[s.name], err = l.measure(ctx, s); err != nil {
			return err
		}
		printFigures(w, results[s.name])
	}
	printGoals(w, append(goals, scenarioGoals(results)...))
	return nil
}

func (l *lab) commandGoals(ctx context.Context) (goals []goal, err error) {
	if slices.Contains(l.names, "start") {
		var ours, theirs time.Duration
		if ours, err = l.startToPort(ctx, l.plugin); err == nil && l.baseline != "" {
			theirs, err = l.startToPort(ctx, l.baseline)
		}
		goals = append(goals, startGoal(ours, theirs))
	}
	if err == nil && slices.Contains(l.names, "token") {
		var ours, theirs time.Duration
		ours, theirs, err = l.tokenTimes(ctx)
		goals = append(goals, tokenGoal(ours, theirs))
	}
	return goals, err
}
