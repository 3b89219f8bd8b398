package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/install"
)

// pluginFlags are those of install, uninstall and status.
type pluginFlags struct {
	versions []string
	asJSON   *bool
}

// pluginCommand completes a command that acts on versions of the plugin. Without
// --sdk-version, those are the ones that defaults returns.
func pluginCommand(
	command *cobra.Command,
	defaults func(install.Home) ([]string, error),
	run func(*cobra.Command, install.Home, pluginFlags) error,
) *cobra.Command {
	f := pluginFlags{asJSON: jsonFlag(command)}
	command.Flags().StringSliceVar(&f.versions, "sdk-version", nil, "`version` of the eks SDK, in place of the default ones; may be repeated")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("sdk-version", cobra.FixedCompletions(install.DefaultVersions(), cobra.ShellCompDirectiveNoFileComp)))
	command.Args, command.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
	command.RunE = func(*cobra.Command, []string) error {
		if err := f.check(command).orNil(); err != nil {
			return err
		}
		home, err := install.FindHome()
		if err != nil {
			return err
		}
		if len(f.versions) == 0 {
			if f.versions, err = defaults(home); err != nil {
				return fmt.Errorf("reading Pulumi's plugins: %w; check PULUMI_HOME", err)
			}
		}
		f.versions = install.Sorted(f.versions)
		return run(command, home, f)
	}
	return command
}

func (f *pluginFlags) check(command *cobra.Command) usageError {
	var problems usageError
	// An unset shell variable must not widen an uninstall to every version.
	if command.Flags().Changed("sdk-version") && len(f.versions) == 0 {
		problems.add("--sdk-version is empty; give a version such as 4.3.0")
	}
	for i, text := range f.versions {
		var err error
		if f.versions[i], err = install.ParseVersion(text); err != nil {
			problems.add("--sdk-version %v", err)
		}
	}
	return problems
}

func newInstall() *cobra.Command {
	return pluginCommand(&cobra.Command{
		Use:   "install",
		Short: "Make Pulumi use Slipway as its eks plugin",
		Long: `Make Pulumi use Slipway as its eks plugin.

Pulumi runs the plugin whose version is exactly that of the program's SDK, so this
copies Slipway into the plugin cache once for each of ` + strings.Join(install.DefaultVersions(), ", ") + `,
and for any other version that an earlier Slipway serves.
A plugin that was there is kept, and 'slipway uninstall' puts it back.`,
		Example: "  slipway install\n  slipway install --sdk-version 4.3.1",
	}, install.Home.VersionsToInstall, runInstall)
}

func newUninstall() *cobra.Command {
	return pluginCommand(&cobra.Command{
		Use:   "uninstall",
		Short: "Give Pulumi back the eks plugins that it had before",
		Long: `Take Slipway out of Pulumi's plugin cache, for every version by default, and put
back the plugins that it displaced. Other plugins are left alone.`,
	}, install.Home.Versions, runUninstall)
}

func runInstall(command *cobra.Command, home install.Home, f pluginFlags) error {
	if err := apply(command, f, home.Install); err != nil {
		return err
	}
	for _, version := range f.versions {
		if install.Compare(version, "4.3.0") < 0 {
			warn(command, "Slipway makes the resources of pulumi-eks 4.3, which may differ from those of %s; read the preview before an update", version)
		}
	}
	warnOfOverrides(command, home, f.versions, "will run in place of what was installed",
		func(plugin install.Plugin) bool { return plugin != install.ThisSlipway })
	if _, err := exec.LookPath("slipway"); err != nil && !*f.asJSON {
		fmt.Fprintf(command.OutOrStdout(), "The kubeconfigs of edition 2026 run slipway, which is not on PATH; copy %s there\n", home.Executable)
	}
	return nil
}

func runUninstall(command *cobra.Command, home install.Home, f pluginFlags) error {
	if err := apply(command, f, home.Uninstall); err != nil {
		return err
	}
	if len(f.versions) == 0 && !*f.asJSON {
		fmt.Fprintf(command.OutOrStdout(), "Nothing to do: %s has no eks plugin\n", home.Dir)
	}
	warnOfOverrides(command, home, append(f.versions, install.DefaultVersions()...), "is Slipway too, and Pulumi will still run it",
		func(plugin install.Plugin) bool { return plugin != install.Foreign })
	return nil
}

// apply changes each version in turn. It reports what was done even if one fails.
func apply(command *cobra.Command, f pluginFlags, step func(context.Context, string) (install.Change, error)) error {
	changes := []install.Change{}
	var failure error
	for _, version := range f.versions {
		change, err := step(command.Context(), version)
		if err != nil {
			failure = fmt.Errorf("eks %s was left as it was: %w; check that PULUMI_HOME is writable "+
				"and that Pulumi is not running, then try again", version, err)
			break
		}
		changes = append(changes, change)
		if !*f.asJSON {
			fmt.Fprintf(command.OutOrStdout(), "eks %s: %s\n", version, describeChange(change, command.Name() == "install"))
		}
	}
	if *f.asJSON {
		return errors.Join(failure, printJSON(command, changes))
	}
	return failure
}

func describeChange(change install.Change, installing bool) string {
	switch {
	case change.Action == install.Installed && change.Kept != "":
		return fmt.Sprintf("installed Slipway in %s; the plugin that was there is kept in %s", change.Path, change.Kept)
	case change.Action == install.Installed:
		return "installed Slipway in " + change.Path
	case change.Action == install.Updated:
		return "replaced another build of Slipway in " + change.Path
	case change.Action == install.Removed:
		return "removed Slipway from " + change.Path
	case change.Action == install.Restored:
		return "put the earlier plugin back in " + change.Path
	case installing:
		return "Slipway is already installed in " + change.Path
	}
	return "Slipway is not installed; nothing changed"
}

// warnOfOverrides names each plugin that outranks the cache and defeats the command.
func warnOfOverrides(command *cobra.Command, home install.Home, versions []string, effect string, defeats func(install.Plugin) bool) {
	project := projectPlugins(command)
	warned := map[string]bool{}
	for _, version := range versions {
		choice := home.Resolve(version, project)
		if warned[choice.Path] || !defeats(choice.Plugin) {
			continue
		}
		warned[choice.Path] = true
		switch choice.Source {
		case install.Path:
			warn(command, "%s is on PATH and %s; take it off PATH, or set PULUMI_IGNORE_AMBIENT_PLUGINS=true", choice.Path, effect)
		case install.Project:
			warn(command, "%s is named by this project and %s; remove eks from plugins.providers in Pulumi.yaml", choice.Path, effect)
		}
	}
}

// projectPlugins only warns of a broken project: the cache does not depend on it.
func projectPlugins(command *cobra.Command) []install.ProjectPlugin {
	dir, err := os.Getwd()
	if err != nil {
		return nil
	}
	plugins, err := install.ProjectPlugins(dir)
	if err != nil {
		warn(command, "this project's own plugins were not taken into account: %s", oneLine(err))
	}
	return plugins
}
