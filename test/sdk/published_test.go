package sdk_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

// The preview with our SDK also shows that getProvider adds nothing to a stack that never calls it.
func TestAProgramDeploysWithThePublishedSDKAndIsUnchangedWithOurs(t *testing.T) {
	t.Parallel()
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			stack := harness.YAML(t, "")
			expectChanges(t, published(language).deploy(t, stack, "preview", "existing"),
				"create aws:eks/nodeGroup:NodeGroup workers", "create kubernetes:core/v1:Namespace shop")
			published(language).deploy(t, stack, "up", "existing")

			state := stack.State()
			state.Named("pulumi:providers:eks", "default_4_3_0")
			expectNamespaces(t, state, "shop")

			cluster := state.One("aws:eks/cluster:Cluster").Outputs.Get("name").String()
			workers := state.Named("aws:eks/nodeGroup:NodeGroup", "workers").Outputs.Get("nodeGroupName").String()
			harness.Cloud(t).EKS("GET", "/clusters/"+cluster+"/node-groups/"+workers, nil).Get("nodegroup", "status").Expect(t, "ACTIVE")

			dev := harness.ParseJSON(t, state.One("pulumi:pulumi:Stack").Outputs.Get("devKubeconfig").String())
			if args := dev.Get("users", 0, "user", "exec", "args").Strings(); !strings.Contains(strings.Join(args, " "), "--profile dev") {
				t.Errorf("the kubeconfig for the profile dev has the arguments %q", args)
			}
			if language == "node" {
				provider := state.Named("pulumi:providers:kubernetes", "cluster-provider")
				if want := harness.URN("urn:pulumi:test::e2e::eks:index:Cluster$pulumi:providers:kubernetes::cluster-provider"); provider.URN != want {
					t.Errorf("cluster.provider is %s, want %s", provider.URN, want)
				}
			}

			expectNoChanges(t, slipway(language).deploy(t, stack, "preview", "existing"))
			if language == "node" {
				expectOurProviderToTakeTheIdentifier(t, stack)
			}
			stack.Destroy()
		})
	}
}

func expectOurProviderToTakeTheIdentifier(t *testing.T, stack *harness.Stack) {
	t.Helper()
	result := slipway("node").deploy(t, stack.Set(harness.Config("eks:identifyCluster", "true")), "preview", "existing")
	expectChanges(t, result, "update pulumi:providers:kubernetes cluster-provider")
	if slices.ContainsFunc(result.Steps, func(step harness.Step) bool { return step.Op == "replace" }) {
		t.Errorf("the identifier replaces something: %q", result.Changes())
	}
}
