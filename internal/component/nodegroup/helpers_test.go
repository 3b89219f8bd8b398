package nodegroup_test

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/cluster"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/scope"
)

// The inputs of a cluster in each edition, with no nodes of its own.
const (
	legacy = `{skipDefaultNodeGroup: true, createInstanceRole: true}`
	y2026  = `{skipDefaultNodeGroup: true, edition: "2026"}`
)

var editions = []string{legacy, y2026}

func newEngine(t *testing.T) *enginetest.Engine {
	e := enginetest.New(t)
	e.Config["eks:preflight"] = "off"
	return e
}

func theCluster(inputs ...any) enginetest.Step {
	return enginetest.Component(scope.Define(core.ClusterToken, cluster.New), "c", append([]any{enginetest.Network}, inputs...)...)
}

// up deploys a cluster and its groups.
func up(t *testing.T, edition string, groups ...enginetest.Step) *enginetest.Run {
	return newEngine(t).Up(append([]enginetest.Step{theCluster(edition, `createInstanceRole: true`)}, groups...)...)
}

func group(d scope.Definition, name string, inputs ...any) enginetest.Step {
	return enginetest.Component(d, name, append([]any{`cluster: !ref c`}, inputs...)...)
}

var (
	managedKind = scope.Define("eks:index:ManagedNodeGroup", nodegroup.NewManaged)
	v2Kind      = scope.Define("eks:index:NodeGroupV2", nodegroup.NewV2)
	v1Kind      = scope.Define("eks:index:NodeGroup", nodegroup.NewV1)
)

// managed, v2 and v1 are the group "g", with inputs that cause no warning in legacy.
func managed(inputs ...any) enginetest.Step {
	return group(managedKind, "g", append([]any{`{nodeRole: !ref c.instanceRoles.0, subnetIds: [subnet-1111111a]}`}, inputs...)...)
}

func v2(inputs ...any) enginetest.Step {
	return group(v2Kind, "g", append([]any{`nodeAssociatePublicIpAddress: false`}, inputs...)...)
}

func v1(inputs ...any) enginetest.Step {
	return group(v1Kind, "g", append([]any{`nodeAssociatePublicIpAddress: false`}, inputs...)...)
}

func nodeGroup(run *enginetest.Run) enginetest.Value { return run.Get(aws.NodeGroupToken, "g").Inputs }

func scalingGroup(run *enginetest.Run) enginetest.Value {
	return run.Get(aws.AutoScalingGroupToken, "g").Inputs
}

func template(run *enginetest.Run) enginetest.Value {
	return run.Get(aws.LaunchTemplateToken, "g-launchTemplate").Inputs
}

func wantText(t *testing.T, v enginetest.Value, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(v.Text(), fragment) {
			t.Errorf("%q is not in:\n%s", fragment, v.Text())
		}
	}
}

func userData(run *enginetest.Run) enginetest.Value { return template(run).At("userData").Base64() }

// wantImage fails unless the group's image was read from a parameter with a fragment in its name.
func wantImage(t *testing.T, run *enginetest.Run, fragment string) {
	t.Helper()
	for _, lookup := range run.Lookups {
		if strings.Contains(lookup.Args.At("name").Text(), fragment) {
			return
		}
	}
	t.Errorf("no parameter with %q among %v", fragment, run.Lookups)
}
