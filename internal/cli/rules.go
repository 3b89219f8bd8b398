package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
)

func newRules() *cobra.Command {
	command := &cobra.Command{
		Use:   "rules [NAME]",
		Short: "List the preflight rules, or explain one",
		Long: `List the rules that preflight applies in 'pulumi preview', or explain one.

Each finding ends with its rule's name. To skip a rule, add that to the setting eks:ignoreRules.`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return preflight.Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listRules(command, *asJSON)
		}
		rule, err := findRule(args[0])
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(command, describeRule(rule))
		}
		return explainRule(command.OutOrStdout(), rule)
	}
	return command
}

// findRule also takes a name with the brackets that a finding has around it.
func findRule(name string) (preflight.Rule, error) {
	name = strings.Trim(prop.TrimSpace(name), "[]")
	if rule, ok := preflight.Find(name); ok {
		return rule, nil
	}
	if nearest, ok := prop.Nearest(name, preflight.Names()); ok {
		return preflight.Rule{}, usageError{fmt.Sprintf("%q is not a rule; did you mean %s?", name, nearest)}
	}
	return preflight.Rule{}, usageError{fmt.Sprintf("%q is not a rule; 'slipway rules' lists them", name)}
}

type ruleDescription struct {
	Name  string          `json:"name"`
	Topic string          `json:"topic"`
	Level preflight.Level `json:"level"`
	// Waivers are the circumstances in which an error is a warning.
	Waivers []string `json:"waivers"`
	Summary string   `json:"summary"`
	Detail  string   `json:"detail"`
	Limits  string   `json:"limits,omitempty"`
}

func describeRule(r preflight.Rule) ruleDescription {
	return ruleDescription{r.Name, r.Topic, r.Level, r.Waivers.Circumstances(), r.Summary, r.Detail, r.Limits}
}

func listRules(command *cobra.Command, asJSON bool) error {
	if asJSON {
		var described []ruleDescription
		for _, rule := range preflight.Rules() {
			described = append(described, describeRule(rule))
		}
		return printJSON(command, described)
	}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RULE\tLEVEL\tFINDS")
	for _, rule := range preflight.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Level, rule.Summary)
	}
	return table.Flush()
}

func explainRule(out io.Writer, rule preflight.Rule) error {
	paragraphs := []string{rule.Name, rule.Summary + " " + rule.Cost(), rule.Detail}
	if rule.Limits != "" {
		paragraphs = append(paragraphs, "Limits: "+rule.Limits)
	}
	paragraphs = append(paragraphs, "To skip it, add "+rule.Name+" to the setting eks:ignoreRules.")
	_, err := fmt.Fprintln(out, strings.Join(paragraphs, "\n\n"))
	return err
}
