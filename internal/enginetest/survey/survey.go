// Package survey walks the inputs of every resource that the plugin serves, and builds
// small programs that give each of them. Tests that must hold for all inputs range over it,
// so that a new input is covered from the day that it is declared.
//
// An input that takes any text, number or flag needs nothing here. One that takes only
// certain values, or works only beside others, needs a line in samples.yaml.
package survey

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/provider"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Name is the name of the resource under test.
const Name = "it"

// A Subject is one kind of resource in one edition.
type Subject struct {
	scope.Definition
	// Kind is the last part of the token, such as Cluster.
	Kind    string
	Edition string

	// The runs that made all that the resource may refer to.
	preview, update *et.Run
}

// Each runs a test on every kind of resource in every edition, in parallel.
func Each(t *testing.T, test func(*testing.T, Subject)) {
	for _, edition := range []string{"legacy", "2026"} {
		preview, update := Account(t, edition).Preview(surroundings()...).OK(), Account(t, edition).Up(surroundings()...).OK()
		for _, d := range provider.Components() {
			subject := Subject{d, kindOf(d), edition, preview, update}
			t.Run(edition+"/"+subject.Kind, func(t *testing.T) {
				t.Parallel()
				test(t, subject)
			})
		}
	}
}

// Account returns an empty stack of an edition. Its account has the clusters blue and green.
func Account(t *testing.T, edition string) *et.Engine {
	e := et.New(t)
	e.Config["eks:edition"] = edition
	for _, name := range []string{"blue", "green"} {
		e.AWS.Add(aws.ClusterToken, `{name: `+name+`, accessConfig: {authenticationMode: API}, vpcConfig: {subnetIds: [subnet-1111111a, subnet-1111111b]}}`)
	}
	return e
}

// surroundings returns the steps that make what the samples refer to.
func surroundings() (steps []et.Step) {
	for _, entry := range samples()["surroundings"].([]any) {
		resource := entry.(map[string]any)
		token, name := resource["type"].(string), resource["name"].(string)
		if strings.Contains(token, ":") {
			steps = append(steps, et.Custom(token, name, resource["inputs"]))
		} else {
			steps = append(steps, Step(token, name, resource["inputs"]))
		}
	}
	return steps
}

// Step makes a resource of the plugin by its kind.
func Step(kind, name string, inputs ...any) et.Step {
	for _, d := range provider.Components() {
		if kindOf(d) == kind {
			return et.Component(d, name, inputs...)
		}
	}
	panic("the plugin serves no " + kind)
}

func kindOf(d scope.Definition) string { return strings.TrimPrefix(d.Token, "eks:index:") }

// Up makes the resource, beside a cluster that exists.
func (s Subject) Up(t testing.TB, inputs map[string]any) *et.Run {
	t.Helper()
	return s.update.Then(t, et.Component(s.Definition, Name, inputs))
}

// Preview is the first preview of the resource, and of the cluster beside it.
func (s Subject) Preview(t testing.TB, inputs map[string]any) *et.Run {
	t.Helper()
	return s.preview.Then(t, et.Component(s.Definition, Name, inputs))
}

// Others returns further inputs for the resource, which reach what no single sample does.
func (s Subject) Others() (programs []map[string]any) {
	others, _ := samples()["others"].(map[string]any)[s.Kind].([]any)
	for _, inputs := range others {
		programs = append(programs, Overlay(s.Least(), inputs.(map[string]any)))
	}
	return programs
}
