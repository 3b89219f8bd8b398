package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/install"
	"github.com/slipway-eks/slipway/internal/version"
)

func newStatus() *cobra.Command {
	return pluginCommand(&cobra.Command{
		Use:   "status",
		Short: "Show which eks plugin Pulumi would run for each SDK version",
		Long: `Show which eks plugin Pulumi would run, from this directory, for each SDK version.

Pulumi looks in the project's plugins.providers, then on PATH, then in its cache.`,
	}, func(home install.Home) ([]string, error) {
		versions, err := home.Versions()
		return append(versions, install.DefaultVersions()...), err
	}, runStatus)
}

func runStatus(command *cobra.Command, home install.Home, f pluginFlags) error {
	project := projectPlugins(command)
	choices := make([]install.Choice, len(f.versions))
	for i, version := range f.versions {
		choices[i] = home.Resolve(version, project)
	}
	if *f.asJSON {
		return printJSON(command, choices)
	}
	plugins := map[install.Plugin]string{
		install.ThisSlipway:  "Slipway " + version.Version,
		install.OtherSlipway: "another build of Slipway",
		install.Foreign:      "not Slipway",
		install.None:         "none",
	}
	sources := map[install.Source]string{install.Project: "project", install.Path: "PATH", install.Cache: "cache", "": "-"}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SDK\tPLUGIN\tFROM\tPROGRAM")
	for _, choice := range choices {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", choice.Version, plugins[choice.Plugin], sources[choice.Source],
			cmp.Or(choice.Path, "(run 'slipway install', or Pulumi will try to download pulumi-eks)"))
	}
	return table.Flush()
}
