package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/sandbox/internal/parts"
	"github.com/slipway-eks/slipway/sandbox/internal/session"
)

type app struct {
	signals <-chan os.Signal
	// status is the exit status of the command that ran in the sandbox.
	status int
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "slipway-sandbox",
		Short: "Run Pulumi programs for Amazon EKS with no AWS account",
		Long: `Run Pulumi programs for Amazon EKS against an emulated AWS and real Kubernetes API servers.
No node boots, and IAM permissions are not enforced.

Its parts are set up at first use, in your cache directory or in $` + parts.CacheVariable + `.`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(a.runCommand(), setupCommand(), pathCommand())
	return root
}

func (a *app) runCommand() *cobra.Command {
	var plugin string
	cmd := &cobra.Command{
		Use:   "run [--plugin PATH] -- COMMAND [ARG...]",
		Short: "Run a command in a new sandbox",
		Long: `Start a sandbox, run a command in it, and remove the sandbox with all that it holds.
The command finds pulumi, aws, kubectl and slipway on its PATH, all pointing at the sandbox.

The exit status is the command's, or else 125 if the sandbox failed, 126 if the command
could not be run, and 127 if it was not found.`,
		Example: `  slipway-sandbox run -- bash
  slipway-sandbox run -- sh -c 'pulumi stack init sandbox && pulumi up --yes'`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("run needs a command; for a shell, use `slipway-sandbox run -- bash`")
			}
			plugin, err := findPlugin(plugin)
			if err != nil {
				return err
			}
			cache, err := provide(cmd, parts.All()...)
			if err != nil {
				return err
			}
			if plugin == "" {
				cmd.PrintErrf("slipway-sandbox: warning: %s is neither beside this program nor on PATH, so eks resources will fail; "+
					"run `make build`, or give --plugin\n", pluginName)
			}
			a.status, err = session.Run(cmd.Context(), session.Config{
				Cache: cache, Plugin: plugin, Slipway: findSlipway(plugin), Command: args, Signals: a.signals,
			})
			return err
		},
	}
	cmd.Flags().StringVar(&plugin, "plugin", "", "the `PATH` of the program that serves the eks package (default: "+pluginName+" beside this program, or else on PATH)")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "setup [NAME...]",
		Short:     "Fetch and build the parts now, instead of at the first run",
		Long:      "Fetch and build every part, or the ones named, instead of at the first run." + partNames(),
		ValidArgs: parts.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = parts.Names()
			}
			items, err := parts.Lookup(names...)
			if err != nil {
				return err
			}
			cache, err := provide(cmd, items...)
			if err == nil {
				cmd.PrintErrln("slipway-sandbox: ready in", cache.Dir())
			}
			return err
		},
	}
}

func partNames() string { return " NAME is one of:\n\n  " + strings.Join(parts.Names(), "\n  ") }

func pathCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "path NAME",
		Short:     "Print the path of one part, setting up only what it needs",
		Long:      "Print the path of one part, setting up only what it needs." + partNames(),
		ValidArgs: parts.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("path needs exactly one of %s", strings.Join(parts.Names(), ", "))
			}
			items, err := parts.Lookup(args...)
			if err != nil {
				return err
			}
			cache, err := provide(cmd, items...)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), cache.Path(items[0]))
			return err
		},
	}
}

// provide returns the cache, with the items in it.
func provide(cmd *cobra.Command, items ...parts.Item) (*parts.Cache, error) {
	cache, err := parts.Open(cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	return cache, cache.Ensure(cmd.Context(), items...)
}
