package provider_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unicode"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

// TestMain trades memory for time, as the tests make thousands of short runs.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

// random matches the suffix that a NodeGroup's stack gets anew in each stack.
var random = regexp.MustCompile(`\bit-[0-9a-f]{8}\b`)

// effects spells all that a run does to the world, without regard to secrecy. What only
// reads a cluster has its effect in its outputs.
func effects(run *et.Run) (lines []string) {
	if run.Err != nil {
		return []string{"error: " + run.Err.Error()}
	}
	suffixed := run.Find("RandomSuffix", "it-cfnStackName") != nil
	for _, r := range run.Resources {
		properties := r.Inputs
		if r.Type == "eks:index:ExistingCluster" {
			properties = r.Outputs
		}
		after := slices.DeleteFunc(slices.Clone(r.Options.GetDependencies()), func(urn string) bool { return prop.URN(urn).Name() == "source" })
		for i, urn := range after {
			after[i] = prop.URN(urn).Name()
		}
		lines = append(lines, fmt.Sprint(r, " under ", r.Parent, " by ", r.Provider, " after ", after, " ignoring ", r.Options.GetIgnoreChanges()))
		if r.IsRead {
			lines = append(lines, fmt.Sprint(r, " is ", r.ID))
		}
		for name, property := range prop.Entries(prop.FromNode[map[string]any](properties.Public())) {
			line := fmt.Sprint(r, " has ", name, ": ", et.Value{Node: property.Node()})
			if suffixed {
				line = random.ReplaceAllString(line, "it-random")
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// difference returns the first effect that each of two runs has and the other lacks.
func difference(want, got *et.Run) string {
	a, b := effects(want), effects(got)
	only := func(these, others []string) string {
		if i := slices.IndexFunc(these, func(line string) bool { return !slices.Contains(others, line) }); i >= 0 {
			return these[i]
		}
		return ""
	}
	if slices.Equal(a, b) {
		return ""
	}
	return fmt.Sprintf("\n got %.300s\nwant %.300s", only(b, a), only(a, b))
}

// inTheClear returns a place in which a run shows a text that is not marked as a secret.
func inTheClear(run *et.Run, secret string) (where string) {
	shows := func(text string) bool {
		decoded, _ := base64.StdEncoding.DecodeString(text)
		return strings.Contains(strings.ToLower(text+string(decoded)), secret)
	}
	if said := fmt.Sprint(run.Err, run.Warnings, run.Notes); shows(said) {
		return "a message: " + said
	}
	for _, r := range run.Resources {
		if shows(r.Name) {
			return "the name of " + r.String()
		}
		sent := r.Inputs
		if !r.Options.GetCustom() {
			sent = r.Outputs
		}
		for name, property := range prop.Entries(prop.FromNode[map[string]any](sent.Node)) {
			property.Node().Walk(func(n prop.Node) {
				if text, _ := n.V.(string); !n.Secret && shows(text) {
					where = fmt.Sprint(name, " of ", r)
				}
			})
		}
	}
	return where
}

// identifier matches the names of inputs that hold ids.
var identifier = regexp.MustCompile(`(Id|Arn|Cidr)s?$`)

func swapCase(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}
