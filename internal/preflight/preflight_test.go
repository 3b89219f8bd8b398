package preflight

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// Package inspect tests each rule through the components. These tests cover what a
// finding costs, and the cases that no component's inputs reach.

func given[T any](value T) Input[T] { return Input[T]{Origin{Path: "input", State: Known}, value} }

func list[T any](items ...T) List[T] { return List[T]{Origin{Path: "list", State: Known}, items} }

// levels returns the level of each finding of one rule.
func levels(c Context, rule string, subject any) (found []Level) {
	for _, f := range Run(c, subject) {
		if f.Rule == rule {
			found = append(found, f.Level)
		}
	}
	return found
}

func TestWhatAFindingCosts(t *testing.T) {
	const certain, waived, change, risky, advice = "endpoint-enabled", "vpc-has-dns", "version-does-not-go-back", "version-in-standard-support", "control-plane-hardened"
	closed := &Cluster{PublicEndpoint: given(false)}
	noDNS := &Cluster{VPC: VPC{NoDNSSupport: true}}
	ownVPC := &Cluster{VPC: VPC{NoDNSSupport: true, ID: Text{Origin: Origin{Managed: true}}}}
	ended := &Cluster{Version: given("1.31"), Before: Before{Version: "1.32"}, Releases: []Release{{Version: "1.31", Status: unsupported}}}
	ageing := &Cluster{Version: given("1.34"), Releases: []Release{{Version: "1.34", Status: extendedSupport}}}
	for _, c := range []struct {
		name    string
		context Context
		rule    string
		subject *Cluster
		want    Level
	}{
		{"an error by default", Context{}, waived, noDNS, Error},
		{"a warning in the mode warn", Context{Mode: Warn}, certain, closed, Warning},
		{"nothing in the mode off", Context{Mode: Off}, certain, closed, ""},
		{"nothing if ignored, in any case", Context{Ignored: []string{"Endpoint-Enabled"}}, certain, closed, ""},
		{"an error if another rule is ignored", Context{Ignored: []string{waived}}, certain, closed, Error},
		{"an error in legacy if AWS is sure to refuse it", Context{Legacy: true, Exists: true}, certain, closed, Error},
		{"a warning in legacy if a running stack may hold it", Context{Legacy: true}, waived, noDNS, Warning},
		{"a warning if it is true of what exists", Context{Exists: true}, waived, noDNS, Warning},
		{"a warning in a preview if the update may mend it", Context{Preview: true}, waived, ownVPC, Warning},
		{"an error if the update has not mended it", Context{}, waived, ownVPC, Error},
		{"a warning of a change without the guard", Context{}, change, ended, Warning},
		{"an error with the guard", Context{Guarded: true}, change, ended, Error},
		{"a risk is a warning", Context{}, risky, ageing, Warning},
		{"a risk is an error in strict", Context{Mode: Strict}, risky, ageing, Error},
		{"strict waives nothing", Context{Mode: Strict, Legacy: true, Exists: true}, waived, noDNS, Error},
		{"advice is not given", Context{Mode: Warn}, advice, closed, ""},
		{"advice is an error in strict", Context{Mode: Strict}, advice, closed, Error},
	} {
		want := []Level{c.want}
		if c.want == "" {
			want = nil
		}
		if got := levels(c.context, c.rule, c.subject); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func TestCasesThatOnlyTheRulesSee(t *testing.T) {
	now := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	ending := func(days int) *Cluster {
		return &Cluster{Version: given("1.35"), Releases: []Release{{"1.35", standardSupport, now.AddDate(0, 0, days)}}}
	}
	auto := AutoMode{Compute: given(true), Storage: given(true), LoadBalancing: given(true)}
	placed := func(facts SubnetFacts) *Cluster { return &Cluster{Subnets: list(Subnet{SubnetFacts: facts})} }
	entries, mappings := list(Entry{}), list(given("arn:aws:iam::111122223333:role/ops"))
	for _, c := range []struct {
		rule         string
		wrong, right any
	}{
		{"version-in-standard-support", ending(30), ending(31)},
		{"auto-mode-parts-agree", &Cluster{AutoMode: AutoMode{Compute: given(true), Storage: given(true)}}, &Cluster{AutoMode: auto}},
		{"auto-mode-prerequisites", &Cluster{AutoMode: auto, BootstrapsAddons: given(true)}, &Cluster{BootstrapsAddons: given(true)}},
		{"auto-mode-prerequisites", &Cluster{AutoMode: auto, AuthenticationMode: given("CONFIG_MAP")}, &Cluster{AutoMode: auto, AuthenticationMode: given("API_AND_CONFIG_MAP")}},
		{"auto-mode-pools-have-role", &Cluster{AutoMode: AutoMode{Compute: given(true), NodeRole: given("arn")}}, &Cluster{AutoMode: auto}},
		{"subnets-in-served-zones", placed(SubnetFacts{OnOutpost: true}), placed(SubnetFacts{ZoneID: "use1-az2"})},
		{"subnets-in-served-zones", placed(SubnetFacts{Zone: "us-west-2-wl1-las-wlz-1"}), placed(SubnetFacts{Zone: "us-west-2a"})},
		{"access-fits-authentication-mode", &Access{Mode: given("CONFIG_MAP"), Entries: entries}, &Access{Mode: given("API_AND_CONFIG_MAP"), Entries: entries}},
		{"access-fits-authentication-mode", &Access{Mode: given("API"), Mappings: mappings}, &Access{Mode: given("API_AND_CONFIG_MAP"), Mappings: mappings}},
		{"karpenter-can-run", &Karpenter{Kubernetes: "1.45", Version: given("1.12.0"), Capacity: Capacity{Elsewhere: true}},
			&Karpenter{Kubernetes: "1.45", Version: given("1.13.0"), Capacity: Capacity{Elsewhere: true}}},
	} {
		context := Context{Now: now}
		if wrong, right := levels(context, c.rule, c.wrong), levels(context, c.rule, c.right); len(wrong) != 1 || len(right) != 0 {
			t.Errorf("%s: got %q for %+v, and %q for its near miss", c.rule, wrong, c.wrong, right)
		}
	}
}

func TestWhatIsNotKnownRaisesNoAlarm(t *testing.T) {
	subjects := []any{
		&Cluster{}, &Access{}, &NodeGroup{}, &NodeGroup{Managed: true}, &Fargate{}, &Addon{}, &Identity{}, &LoadBalancing{}, &Tags{},
		&Karpenter{Capacity: Capacity{Elsewhere: true}}, (*Cluster)(nil), nil,
	}
	if findings := Run(Context{}, subjects...); len(findings) > 0 {
		t.Errorf("got %+v", findings)
	}
}

func TestASecretIsNeverShown(t *testing.T) {
	secret := given("hunter2/x")
	secret.Secret = true
	findings := Run(Context{},
		&Cluster{Name: secret, ServiceCIDR: secret, PublicCIDRs: list(secret), Subnets: list(Subnet{ID: secret})},
		&Access{Entries: list(Entry{Principal: secret, Policies: list(Association{Policy: secret})})},
		&NodeGroup{Labels: list(Pair{given("a"), secret}), Taints: list(Taint{given("a"), secret, secret})},
		&Addon{Version: secret},
	)
	if len(findings) < 10 {
		t.Errorf("got only %+v", findings)
	}
	for _, f := range findings {
		if strings.Contains(f.Message, "hunter2") || !strings.Contains(f.Message, "[secret]") {
			t.Errorf("%s: %s", f.Rule, f.Message)
		}
	}
}

func TestTheTableIsWhole(t *testing.T) {
	var numbers []int
	for _, rule := range Rules() {
		numbers = append(numbers, rule.Number)
		if found, _ := Find(rule.Name); found.Number != rule.Number || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)+$`).MatchString(rule.Name) {
			t.Errorf("%s is repeated, or is not words with dashes", rule.Name)
		}
		if !strings.HasSuffix(rule.Summary, ".") || !strings.HasSuffix(rule.Detail, ".") || len(rule.checks) == 0 {
			t.Errorf("%s lacks a summary, a detail or a check", rule.Name)
		}
		if !strings.Contains(Markdown(), "\n### "+rule.Name+"\n\n"+rule.Summary) {
			t.Errorf("the reference lacks %s", rule.Name)
		}
	}
	slices.Sort(numbers)
	for i, number := range numbers {
		if number != i+1 {
			t.Fatalf("the numbers are %v", numbers)
		}
	}
}
