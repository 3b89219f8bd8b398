package preflight

import (
	"slices"
	"strings"
)

// Level says what a finding costs.
type Level string

// The levels.
const (
	// Error is for what AWS is certain to refuse, or what cannot work.
	Error Level = "error"
	// Warning is for what is likely to be a mistake.
	Warning Level = "warning"
	// Advice is reported only in the mode [Strict].
	Advice Level = "advice"
)

// A Waiver is a set of circumstances in which an error is only a warning.
type Waiver int

const (
	// InLegacy is for what running stacks may hold, because AWS accepts it or once did.
	InLegacy Waiver = 1 << iota
	// IfExists is for what can become true of a resource that exists already.
	IfExists
	// IfUnguarded is for a change from the earlier state, which only the guard may refuse.
	IfUnguarded
)

// Circumstances describes each waiver in the set.
func (w Waiver) Circumstances() []string {
	all := []string{}
	for i, text := range []string{"in the legacy edition", "once the resource exists", "with the change guard off"} {
		if w&(1<<i) != 0 {
			all = append(all, text)
		}
	}
	return all
}

// A Rule is one kind of mistake.
type Rule struct {
	// Number is the rule's place in the table. Like the name, it never changes.
	Number int
	// Name says what should hold.
	Name  string
	Topic string
	// Level is that of the rule's gravest finding.
	Level   Level
	Waivers Waiver
	// Summary says in one line what the rule finds.
	Summary string
	// Detail says why that fails, and what to do.
	Detail string
	// Limits says what the rule cannot see, if anything.
	Limits string

	checks []check
}

// Cost says in words what the rule's findings cost.
func (r Rule) Cost() string {
	switch {
	case r.Level == Advice:
		return "Advice, reported only in strict mode."
	case r.Level == Warning:
		return "A warning."
	case r.Waivers == 0:
		return "An error."
	}
	return "An error; a warning " + strings.Join(r.Waivers.Circumstances(), ", or ") + "."
}

// A check judges a subject, if it is of the kind that the check knows.
type check func(report, any)

// on makes the checks of a rule from a function of one kind of subject, and any others.
func on[S any](judge func(report, *S), others ...[]check) []check {
	return append([]check{func(r report, subject any) {
		if s, ok := subject.(*S); ok && s != nil {
			judge(r, s)
		}
	}}, slices.Concat(others...)...)
}

var table = slices.Concat(
	topic("Cluster", nameRules, versionRules, controlPlaneRules),
	topic("Network", subnetRules, endpointRules, podNetworkRules),
	topic("Access", accessRules),
	topic("Nodes", nodeRules, templateRules, fargateRules),
	topic("Add-ons", addonRules),
)

func topic(name string, groups ...[]Rule) []Rule {
	rules := slices.Concat(groups...)
	for i := range rules {
		rules[i].Topic = name
	}
	slices.SortFunc(rules, func(a, b Rule) int { return a.Number - b.Number })
	return rules
}

// Rules returns every rule, by topic.
func Rules() []Rule { return slices.Clone(table) }

// Names returns the name of every rule.
func Names() []string {
	names := make([]string, len(table))
	for i, rule := range table {
		names[i] = rule.Name
	}
	return names
}

// Find returns the rule with a name, in any letter case.
func Find(name string) (Rule, bool) {
	i := slices.IndexFunc(table, func(r Rule) bool { return strings.EqualFold(r.Name, name) })
	if i < 0 {
		return Rule{}, false
	}
	return table[i], true
}
