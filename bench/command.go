package main

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/grpc"
)

// commandRuns is how often a command is timed for its median.
const commandRuns = 11

// startToPort returns the time from starting a plugin to reading its port.
func (l *lab) startToPort(ctx context.Context, plugin string) (time.Duration, error) {
	engine, stop, err := serve(func(*grpc.Server) {})
	if err != nil {
		return 0, err
	}
	defer stop()
	times := make([]time.Duration, commandRuns)
	for i := range times {
		if times[i], err = l.startOnce(ctx, plugin, engine.String()); err != nil {
			return 0, err
		}
	}
	return median(times), nil
}

func (l *lab) startOnce(ctx context.Context, plugin, engine string) (time.Duration, error) {
	ctx, kill := context.WithTimeout(ctx, time.Minute)
	defer kill()
	command := l.command(ctx, plugin, engine)
	stdout, err := command.StdoutPipe()
	if err != nil {
		return 0, err
	}
	start := time.Now()
	if err := command.Start(); err != nil {
		return 0, err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	elapsed := time.Since(start)
	kill()
	_ = command.Wait() // It was killed.
	if _, err := strconv.Atoi(strings.TrimSpace(line)); err != nil {
		return 0, fmt.Errorf("%s printed %q in place of a port; is it a Pulumi plugin?", plugin, line)
	}
	return elapsed, nil
}

// tokenTimes returns how long slipway and the AWS CLI take to print a token.
func (l *lab) tokenTimes(ctx context.Context) (ours, theirs time.Duration, err error) {
	commands := [][]string{{l.plugin, "token"}, {l.aws, "eks", "get-token"}}
	var times [2][]time.Duration
	for range commandRuns {
		for i, words := range commands {
			start := time.Now()
			printed, err := output(l.command(ctx, words[0], append(words[1:], "--cluster-name", "bench")...))
			if err != nil {
				return 0, 0, err
			}
			times[i] = append(times[i], time.Since(start))
			if !strings.Contains(printed, `"k8s-aws-v1.`) {
				return 0, 0, fmt.Errorf("%s printed no token:\n%s", words[0], printed)
			}
		}
	}
	return median(times[0]), median(times[1]), nil
}
