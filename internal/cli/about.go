package cli

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/version"
)

func newSchema(schema func() []byte) *cobra.Command {
	return &cobra.Command{
		Use:               "schema",
		Short:             "Print the Pulumi schema of the eks package",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(command.OutOrStdout(), "%s\n", bytes.TrimSpace(schema()))
			return err
		},
	}
}

func newVersion() *cobra.Command {
	command := &cobra.Command{
		Use:               "version",
		Short:             "Print Slipway's version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		if *asJSON {
			return printJSON(command, map[string]string{"version": version.Version})
		}
		return printVersion(command)
	}
	return command
}

// addVersionFlag does without cobra's own, whose text can be changed only by a template.
// With text/template in a program, the linker keeps every exported method of every type.
func addVersionFlag(root *cobra.Command) {
	asked := root.Flags().BoolP("version", "v", false, "print Slipway's version")
	root.RunE = func(*cobra.Command, []string) error {
		if *asked {
			return printVersion(root)
		}
		return root.Help()
	}
}

func printVersion(command *cobra.Command) error {
	_, err := fmt.Fprintln(command.OutOrStdout(), "slipway", version.Version)
	return err
}
