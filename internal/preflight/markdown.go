package preflight

import (
	"fmt"
	"strings"
)

// Markdown returns the reference page of the rules.
func Markdown() string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Preflight rules\n\nThese are the %d rules that [preflight](preflight.md) applies. "+
		"`slipway rules` lists them, and `slipway rules NAME` explains one.\n\n| Rule | Level | Finds |\n|---|---|---|\n", len(table))
	for _, rule := range table {
		fmt.Fprintf(&page, "| [`%[1]s`](#%[1]s) | %s | %s |\n", rule.Name, rule.Level, rule.Summary)
	}
	for i, rule := range table {
		if i == 0 || rule.Topic != table[i-1].Topic {
			fmt.Fprintf(&page, "\n## %s\n", rule.Topic)
		}
		fmt.Fprintf(&page, "\n### %s\n\n%s %s\n\n%s\n", rule.Name, rule.Summary, rule.Cost(), rule.Detail)
		if rule.Limits != "" {
			fmt.Fprintf(&page, "\nLimits: %s\n", rule.Limits)
		}
	}
	return page.String()
}
