// Package cli is the slipway command line: flags, messages and exit statuses. The
// work is done by the packages that it calls. Each command has a file, and a line
// in newRoot.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Program is what the command line takes from the binary around it.
type Program struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Schema returns the Pulumi schema of the eks package.
	Schema func() []byte
}

// Run carries out a command line, given without the program's name, and returns
// the exit status.
func (p Program) Run(ctx context.Context, args []string) int {
	root := p.newRoot()
	root.SetArgs(append([]string{}, args...)) // nil would make cobra read os.Args
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }

	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(p.Stderr, "slipway: interrupted")
		return exitInterrupted
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(p.Stderr, "slipway: %s (see '%s --help')\n", oneLine(err), command.CommandPath())
		return exitUsage
	}
	fmt.Fprintf(p.Stderr, "slipway: %s\n", oneLine(err))
	return exitFailure
}

func (p Program) newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "slipway",
		Short: "Amazon EKS clusters for Pulumi",
		Long: `Slipway makes Amazon EKS clusters for Pulumi programs.

Pulumi runs this same program as its eks plugin. Start with 'slipway install'.`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(p.Stdin)
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	addVersionFlag(root)
	root.AddCommand(
		newInstall(),
		newUninstall(),
		newStatus(),
		newKubeconfig(),
		newToken(),
		newRules(),
		newSchema(p.Schema),
		newVersion(),
	)
	addCompletion(root)
	return root
}

// addCompletion adds cobra's command. Left alone, that answers an unknown shell
// with help and success, and the user's start-up file then sources the help.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Args = cobra.ArbitraryArgs
			command.RunE = func(*cobra.Command, []string) error {
				return usageError{"name a shell: bash, zsh, fish or powershell"}
			}
		}
	}
}

// usageError lists what is wrong with a command's flags.
type usageError []string

func (u usageError) Error() string { return strings.Join(u, "; ") }

func (u *usageError) add(format string, args ...any) {
	*u = append(*u, fmt.Sprintf(format, args...))
}

func (u usageError) orNil() error {
	if len(u) == 0 {
		return nil
	}
	return u
}

func oneLine(err error) string {
	return strings.Join(strings.Fields(err.Error()), " ")
}

// warn writes to standard error, so that a script's output stays clean.
func warn(command *cobra.Command, format string, args ...any) {
	fmt.Fprintf(command.ErrOrStderr(), "slipway: warning: "+format+"\n", args...)
}

func jsonFlag(command *cobra.Command) *bool {
	return command.Flags().Bool("json", false, "print JSON")
}

func printJSON(command *cobra.Command, value any) error {
	encoder := json.NewEncoder(command.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
