// Package componenttest gives the tests of what builds on a cluster the package's own
// resources, by name, and a cluster of each kind to build on.
package componenttest

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/provider"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Definition returns what the plugin serves under a name, such as Karpenter or Cluster/getProvider.
func Definition(name string) scope.Definition {
	for _, d := range append(provider.Components(), provider.Methods()...) {
		if strings.TrimPrefix(d.Token, "eks:index:") == name {
			return d
		}
	}
	panic("the plugin serves no " + name)
}

// On returns the step that makes a resource for the cluster of the step "c".
func On(kind, name string, inputs ...any) et.Step {
	return et.Component(Definition(kind), name, append([]any{`cluster: !ref c`}, inputs...)...)
}

// Cluster returns the step "c" that makes a Cluster of an edition, with access entries.
func Cluster(edition string, inputs ...any) et.Step {
	own := map[string]any{"edition": edition, "name": "blue", "authenticationMode": "API"}
	return et.Component(Definition("Cluster"), "c", append([]any{et.Network, own}, inputs...)...)
}

// Outside puts the cluster "blue" in the account, as another tool would, with the Pod
// Identity agent. Each change is YAML text that is laid over the cluster's outputs.
func Outside(e *et.Engine, changes ...string) {
	e.AWS.Add(aws.ClusterToken, `
		name: blue
		roleArn: arn:aws:iam::123456789012:role/control-plane
		accessConfig: {authenticationMode: API}
		vpcConfig: {subnetIds: [subnet-2222222a, subnet-1111111b, subnet-1111111a]}
	`)
	e.AWS.Add(aws.AddonToken, `{clusterName: blue, addonName: eks-pod-identity-agent}`)
	for _, change := range changes {
		e.AWS.Edit(aws.ClusterToken, "blue", change)
	}
}

// Existing returns the step "c" that reads the cluster "blue".
func Existing(inputs ...any) et.Step {
	return et.Component(Definition("ExistingCluster"), "c", append([]any{`name: blue`}, inputs...)...)
}

// New returns a stack whose account has the cluster of [Outside]. Preflight, which has
// tests of its own, is off.
func New(t testing.TB, changes ...string) *et.Engine {
	e := Empty(t)
	Outside(e, changes...)
	return e
}

// Empty is [New] without the cluster.
func Empty(t testing.TB) *et.Engine {
	e := et.New(t)
	e.Config["eks:preflight"] = "off"
	return e
}

// EachCluster runs a test on a Cluster of each edition and on an ExistingCluster, in three
// partitions between them. Each is named blue, and has the tag team=platform.
func EachCluster(t *testing.T, test func(t *testing.T, e *et.Engine, cluster et.Step)) {
	const tags = `tags: {team: platform}`
	for _, c := range []struct {
		name, region string
		step         et.Step
	}{
		{"legacy", "us-gov-west-1", Cluster("legacy", tags)},
		{"2026", "us-west-2", Cluster("2026", tags)},
		{"existing", "cn-north-1", Existing(tags)},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := Empty(t)
			if e.AWS.Region = c.region; c.name == "existing" {
				Outside(e)
			}
			test(t, e, c.step)
		})
	}
}

// Settle previews a program, deploys it and previews it again. It fails the test unless
// the first preview lists all that the update makes, and the second finds nothing to do.
func Settle(t testing.TB, e *et.Engine, program ...et.Step) *et.Run {
	t.Helper()
	preview := e.Preview(program...).OK()
	run := e.Up(program...).OK().Changed(preview.Changes...)
	e.Preview(program...).OK().Changed()
	return run
}

// A Refusal is an input that a resource must refuse, with what the error must say.
type Refusal struct{ Inputs, Says string }

// Refuses checks each refusal on the resource that build makes of its inputs, after the
// steps of a program. The resource must be named "it", and must make nothing.
func Refuses(t *testing.T, e *et.Engine, before []et.Step, build func(inputs string) et.Step, refusals []Refusal) {
	for _, refusal := range refusals {
		t.Run(refusal.Inputs, func(t *testing.T) {
			run := e.Fork(t).Up(append(before[:len(before):len(before)], build(refusal.Inputs))...).Fails(refusal.Says)
			for _, resource := range run.Resources {
				if resource.Parent == "it" {
					t.Errorf("it made %s all the same", resource)
				}
			}
		})
	}
}
