package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/preflight"
)

func TestRulesListsEveryRuleOnALine(t *testing.T) {
	m := newMachine(t)
	var listed []string
	for line := range strings.Lines(m.succeed("rules").stdout) {
		listed = append(listed, strings.Fields(line)[0])
	}
	if want := append([]string{"RULE"}, preflight.Names()...); !slices.Equal(listed, want) {
		t.Errorf("got %q, want %q", listed, want)
	}

	var described []ruleDescription
	m.decode("rules --json", &described)
	if len(described) != len(preflight.Names()) || described[0].Name != preflight.Names()[0] {
		t.Errorf("got %+v", described)
	}
	m.contains(m.succeed("__complete rules subnets-").stdout, "subnets-span-two-zones")
}

func TestRulesExplainsOneAsPeopleTypeIt(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{"vpc-has-dns", "VPC-has-DNS", "[vpc-has-dns]"} {
		m.contains(m.succeed("rules "+name).stdout, "vpc-has-dns\n", "a warning in the legacy edition", "enableDnsHostnames", "eks:ignoreRules")
	}
	var rule ruleDescription
	m.decode("rules vpc-has-dns --json", &rule)
	if rule.Level != preflight.Error || rule.Topic != "Network" || !slices.Equal(rule.Waivers, []string{"in the legacy edition", "once the resource exists"}) {
		t.Errorf("got %+v", rule)
	}

	m.fail("rules subnet-span-two-zones", 2, "did you mean subnets-span-two-zones?")
	m.fail("rules nonsense --json", 2, `"nonsense" is not a rule`, "'slipway rules' lists them")
	m.fail("rules one two", 2, "at most 1")
}
