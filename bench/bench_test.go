package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// This checks the counts, which do not depend on the machine, and that the floor is fair.
// It needs `make setup`.
func TestCountsAndTheFloor(t *testing.T) {
	part := func(name string) string {
		path, err := exec.Command("../bin/slipway-sandbox", "path", name).Output()
		if err != nil {
			t.Fatalf("finding %s: %v; run make setup", name, err)
		}
		return strings.TrimSpace(string(path))
	}
	o, err := parseOptions([]string{"--plugin", "../bin/slipway", "--pulumi", part("pulumi"), "--aws", part("aws")})
	if err != nil {
		t.Fatal(err)
	}
	l, err := newLab(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()

	one, err := l.live(t.Context(), scenario{edition: "2026", clusters: 1, groups: 1, fleet: true}, l.plugin, false)
	if err != nil {
		t.Fatal(err)
	}
	r := &result{scenario: scenario{edition: "2026", clusters: 1, groups: 4, fleet: true}}
	several, err := l.record(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.unpreviewed) > 0 {
		t.Errorf("the first preview omits %q", r.unpreviewed)
	}
	for p := range phases {
		if got, want := several[p].lookups, one[p].lookups.total; want == 0 || got.total != want || len(got.distinct) != want {
			t.Errorf("%s: %d look-ups for one group, but %d for several: %v", p, want, got.total, got.distinct)
		}
	}

	replay := &result{scenario: r.scenario}
	l.plugin = l.path("floor")
	if _, err := l.record(t.Context(), replay); err != nil {
		t.Fatal(err)
	}
	if len(r.made) < 4*r.groups || !slices.Equal(replay.made, r.made) {
		t.Errorf("the floor made\n%q\nand Slipway\n%q", replay.made, r.made)
	}
}
