package e2e

import (
	"net/http"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

// The sandbox's AWS provider knows the tier, and predates the other settings. That they
// are sent is tested in internal/component/cluster, and their names in test/names.
func TestControlPlaneIsConfigured(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	stack := harness.Example(t, "control-plane", harness.Edit("outputs:\n", `
  nodes:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${cluster}
      version: ${cluster.hybridNodeRoleName} # An output that resolves to nothing.
outputs:
  nodes: ${nodes.nodeGroup.nodeGroupName}
`), harness.Edit(`version: "1.35"`, `version: "1.36"`+"\n      skipDefaultNodeGroup: true"))
	stack.Up().ExpectWarning("kubeApiServerConfig", "not applied", "upgrade")

	outputs := stack.Outputs()
	path := "/clusters/" + outputs.Get("clusterName").String()
	outputs.Get("tier").Expect(t, "tier-xl")
	aws.EKS(http.MethodGet, path, nil).Get("cluster", "controlPlaneScalingConfig", "tier").Expect(t, "tier-xl")
	stack.State().One("aws:eks/nodeGroup:NodeGroup").Inputs.Get("version").Expect(t, "1.36")
	aws.EKS(http.MethodGet, path+"/node-groups/"+outputs.Get("nodes").String(), nil).Get("nodegroup", "version").Expect(t, "1.36")

	stack.Set(harness.Edit("tier: tier-xl", "tier: tier-2xl")).Up().ExpectChanges("update aws:eks/cluster:Cluster cluster-eksCluster")
	stack.Outputs().Get("tier").Expect(t, "tier-2xl")

	stack.Set(harness.Edit("tier: tier-2xl", "tier: standard"), harness.Edit("30m", "2h"), harness.Edit("weight: 2", "weight: 200")).TryPreview().ExpectFailure(
		"kubeApiServerConfig.eventTtl", "from 10m to 60m", "resources[0].weight", "from 1 to 100",
		"horizontalPodAutoscalerSyncPeriod", "needs a provisioned control plane")
}

func TestControlPlaneSettingsNeedANewAWSPackage(t *testing.T) {
	t.Parallel()
	// One resource's version is how a YAML program says which release of a package it has.
	harness.Example(t, "control-plane", harness.Edit("outputs:\n", "  queue: {type: 'aws:sqs:Queue', options: {version: 7.41.0}}\noutputs:\n")).
		TryPreview().ExpectFailure("kubeSchedulerConfig", "needs pulumi-aws 7.42.0 or later", "7.41.0")
}
