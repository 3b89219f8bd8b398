package sdk_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

func TestPublishedSDKReachesAPrivateClusterAndSurvivesANewPassword(t *testing.T) {
	t.Parallel()
	node, proxy := published("node"), harness.Sandbox(t, "SLIPWAY_SANDBOX_AUTH_PROXY")
	stack := harness.YAML(t, "", harness.Env("HTTPS_PROXY", ""), harness.Config("proxy", proxy), harness.Config("eks:tokenCommand", "slipway"))
	node.deploy(t, stack, "up", "private-cluster")
	expectNamespaces(t, stack.State(), "apps", "jobs")
	for _, resource := range harness.ParseJSON(t, stack.Pulumi("stack", "export")).Get("deployment", "resources").List() {
		if strings.Contains(resource.String(), "first-secret") {
			t.Errorf("the proxy's password is in the clear in %s", resource.Get("urn"))
		}
	}

	stack.Set(harness.Config("proxy", strings.Replace(proxy, "first-secret", "second-secret", 1)))
	const update = "update pulumi:providers:kubernetes "
	want := []string{update + "cluster-eks-k8s", update + "cluster-provider", update + "own"}
	if result := node.deploy(t, stack, "preview", "private-cluster"); !slices.Equal(result.Changes(), want) {
		t.Errorf("a new password gives %q:\n%s", result.Changes(), result.Output)
	}
}

func TestPublishedSDKConfiguresTheControlPlaneByATransformation(t *testing.T) {
	t.Parallel()
	stack := harness.YAML(t, "")
	published("node").deploy(t, stack, "up", "control-plane")
	state := stack.State()
	state.One("aws:eks/cluster:Cluster").Outputs.Get("controlPlaneScalingConfig", "tier").Expect(t, "tier-xl")
	state.One("eks:index:Cluster").Outputs.Get("kubeApiServerConfig", "eventTtl").Expect(t, "30m")
}
