package cluster_test

import (
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

func configurationOf(run *enginetest.Run, addon string) enginetest.Value {
	return run.Get(aws.AddonToken, "c-"+addon).Inputs.At("configurationValues").Parsed()
}

func TestCNIOptionsAreSentAsGiven(t *testing.T) {
	const options = `vpcCniOptions: {nodePortSupport: false, customNetworkConfig: true}`
	configurationOf(newEngine(t).Up(theCluster(y2026, options)).OK().Quiet(), "vpc-cni").At("env").
		Has(`{AWS_VPC_CNI_NODE_PORT_SUPPORT: "false", AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "true"}`)

	run := newEngine(t).Up(theCluster(options)).OK().Warns("vpcCniOptions.nodePortSupport").Warns("vpcCniOptions.customNetworkConfig")
	configurationOf(run, "vpc-cni").At("env").Has(`{AWS_VPC_CNI_NODE_PORT_SUPPORT: null, AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG: "false"}`)
}

func TestAutoModeWithoutPoolsSendsNoRole(t *testing.T) {
	for _, edition := range []string{legacy, y2026} {
		run := newEngine(t).Up(theCluster(edition, `{authenticationMode: API, autoMode: {enabled: true, computeConfig: {nodePools: []}}}`)).OK()
		controlPlane(run).Inputs.At("computeConfig").Is(`{enabled: true, nodePools: []}`)
		run.Get(aws.AccessEntryToken, "c-autoModeNodeRole").Inputs.Has(`type: EC2`)
		run.Get(aws.AccessPolicyAssociationToken, "c-autoModeNodeRole-node").Inputs.Has(`policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSAutoNodePolicy`)
	}
}

func TestAutoModesBlocksAreUnknownTogether(t *testing.T) {
	inputs := controlPlane(newEngine(t).Preview(theCluster(y2026, `autoMode: {enabled: true}`)).OK()).Inputs
	for _, block := range []string{"computeConfig", "storageConfig", "kubernetesNetworkConfig"} {
		if !inputs.At(block).Unknown {
			t.Errorf("%s is %s", block, inputs.At(block))
		}
	}
}

func TestAutoModeGetsCoreDNSOnlyOnRequest(t *testing.T) {
	const auto = `{authenticationMode: API, autoMode: {enabled: true}}`
	wantNames(t, newEngine(t).Up(theCluster(y2026, auto, `corednsAddonOptions: {}`)).OK().Quiet(), aws.AddonToken, "c-coredns")
	wantNames(t, newEngine(t).Up(theCluster(auto)).OK().Warns("corednsAddonOptions", "Auto Mode"), aws.AddonToken, "c-coredns")
}

func TestCoreDNSNeverWaitsForNodesThatCannotExist(t *testing.T) {
	const inputs = `{skipDefaultNodeGroup: true, corednsAddonOptions: {configurationValues: {replicaCount: 3}}}`
	e := newEngine(t)
	run := e.Up(theCluster(y2026, inputs)).OK().Warns("corednsAddonOptions", "dependsOn")
	wantNames(t, run, aws.AddonToken, "c-eks-pod-identity-agent", "c-kube-proxy", "c-vpc-cni")
	controlPlane(run).Inputs.Has(`bootstrapSelfManagedAddons: true`)
	e.Preview(theCluster(y2026, inputs)).OK().Changed()

	newEngine(t).Preview(theCluster(inputs)).OK().Warns("corednsAddonOptions", "dependsOn").Get(aws.AddonToken, "c-coredns")
	run = newEngine(t).Up(theCluster()).OK()
	wantOrder(t, run.Get(aws.AutoScalingGroupToken, "c"), run.Get(aws.AddonToken, "c-coredns"))
}

func TestCoreDNSThatIsNotEnabledIsNotInstalled(t *testing.T) {
	const inputs = `corednsAddonOptions: {enabled: false, configurationValues: {replicaCount: 3}}`
	if run := newEngine(t).Up(theCluster(y2026, inputs)).OK(); run.Find(aws.AddonToken, "c-coredns") != nil {
		t.Error("CoreDNS is installed")
	}
	newEngine(t).Up(theCluster(inputs)).OK().Warns("corednsAddonOptions.enabled").Get(aws.AddonToken, "c-coredns")
}

func TestListedAddonsGetTheirRoleAndTheirPlace(t *testing.T) {
	for edition, nodes := range map[string][2]string{legacy: {aws.AutoScalingGroupToken, "c"}, y2026: {aws.NodeGroupToken, "c-default"}} {
		run := newEngine(t).Up(theCluster(edition, `addons: {aws-ebs-csi-driver: {defaultStorageClass: true}, eks-node-monitoring-agent: {}}`)).OK()
		driver := run.Get(aws.AddonToken, "c-aws-ebs-csi-driver")
		wantOrder(t, run.Get(aws.AddonToken, "c-eks-node-monitoring-agent"), run.Get(nodes[0], nodes[1]), driver, run.Get("StorageClass", "c-aws-ebs-csi-driver-gp3"))
		wantOrder(t, run.Get(aws.AddonToken, "c-eks-pod-identity-agent"), driver)
		driver.Inputs.At("podIdentityAssociations.0.serviceAccount").Is(`ebs-csi-controller-sa`)
	}
	newEngine(t).Preview(theCluster(y2026, `{skipDefaultNodeGroup: true, addons: {metrics-server: {}}}`)).Fails("addons.metrics-server", "dependsOn")
}

func TestACoreAddonCanBeListedToo(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `addons: {coredns: {addonVersion: v9, configurationValues: {replicaCount: 3}}, vpc-cni: {configurationValues: {env: {A: b}}}}`)).OK().Quiet()
	run.Get(aws.AddonToken, "c-coredns").Inputs.Has(`{addonVersion: v9, preserve: true, configurationValues: '{"replicaCount":3}'}`)
	configurationOf(run, "vpc-cni").At("env").Has(`{A: b, WARM_ENI_TARGET: "1"}`)
	newEngine(t).Preview(theCluster(`{addons: {coredns: {}}, corednsAddonOptions: {}}`)).Fails("addons.coredns", "corednsAddonOptions")
}

func TestWindowsSupportSetsUpBothSides(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `windowsSupport: true`)).OK().Quiet()
	wantPolicies(t, run, "c-eksRole", "AmazonEKSClusterPolicy", "AmazonEKSVPCResourceController")
	configurationOf(run, "vpc-cni").Has(`enableWindowsIpam: "true"`)
}

func TestSeveralFargateProfilesShareARole(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `fargateProfiles: {a: {selectors: [{namespace: a}]}, b: {selectors: [{namespace: b}], subnetIds: [subnet-1111111c]}}`)).OK().Quiet()
	a, b := run.Get(aws.FargateProfileToken, "c-fargate-a"), run.Get(aws.FargateProfileToken, "c-fargate-b")
	a.Inputs.Has(`subnetIds: [subnet-1111111a, subnet-1111111b]`)
	b.Inputs.Has(map[string]any{"subnetIds": []any{"subnet-1111111c"}, "podExecutionRoleArn": a.Inputs.At("podExecutionRoleArn").Text()})
	wantNames(t, run, aws.NodeGroupToken, "c-default")
	run.Get(aws.AddonToken, "c-coredns").Inputs.Has(`configurationValues: null`)
}
