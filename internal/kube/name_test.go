package kube

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/prop"
)

func TestNamesFollowKubernetes(t *testing.T) {
	accepts := func(check func(*prop.Problems, prop.Value[string]), name prop.Value[string]) bool {
		var problems prop.Problems
		check(&problems, name)
		return len(problems.Take()) == 0
	}
	for _, c := range []struct {
		name             string
		label, subdomain bool
	}{
		{"0-a", true, true},
		{strings.Repeat("a", 63), true, true},
		{strings.Repeat("a", 64), false, true},
		{strings.Repeat("a", 253), false, true},
		{strings.Repeat("a", 254), false, false},
		{"a.b", false, true},
		{"a..b", false, false},
		{"a-", false, false},
		{"A", false, false},
		{"a_b", false, false},
		{"a\n", false, false},
		{"", false, false},
	} {
		if label, subdomain := accepts(CheckLabel, prop.Of(c.name)), accepts(CheckSubdomain, prop.Of(c.name)); label != c.label || subdomain != c.subdomain {
			t.Errorf("%q: a label %t, a subdomain %t", c.name, label, subdomain)
		}
	}
	if !accepts(CheckLabel, prop.Unknown[string]()) || !accepts(CheckSubdomain, prop.Unknown[string]()) {
		t.Error("an unknown name is left for the update")
	}
}
