package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

func wantNames(t *testing.T, run *enginetest.Run, token string, want ...string) {
	t.Helper()
	if got := run.Names(token); !slices.Equal(got, want) {
		t.Errorf("%s (-want +got):\n%s", token, cmp.Diff(want, got))
	}
}

// wantPolicies checks the names of the managed policies of a role that the cluster makes.
func wantPolicies(t *testing.T, run *enginetest.Run, role string, want ...string) {
	t.Helper()
	var got []string
	for _, attachment := range run.All(aws.RolePolicyAttachmentToken) {
		if attachment.Parent == role {
			got = append(got, aws.ParseARN(attachment.Inputs.At("policyArn").Text()).Name())
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("policies of %s (-want +got):\n%s", role, cmp.Diff(want, got))
	}
}

func wantOrder(t *testing.T, resources ...*enginetest.Resource) {
	t.Helper()
	for i, later := range resources[1:] {
		if !later.DependsOn(resources[i]) {
			t.Errorf("%s does not wait for %s", later, resources[i])
		}
	}
}

func TestEdition2026IsRightByDefault(t *testing.T) {
	e := enginetest.New(t)
	run := e.Up(theCluster(y2026, `version: "1.35"`)).OK().Quiet()

	plane := controlPlane(run)
	plane.Inputs.Has(`{accessConfig: {authenticationMode: API}, vpcConfig: {endpointPrivateAccess: true}, enabledClusterLogTypes: [audit, authenticator]}`)
	logs := run.Get(aws.LogGroupToken, "c-logs")
	logs.Inputs.Has(map[string]any{"name": "/aws/eks/" + plane.ID + "/cluster", "retentionInDays": 90})
	wantOrder(t, logs, plane)

	nodes := run.Get(aws.NodeGroupToken, "c-default")
	nodes.Inputs.Has(`{amiType: AL2023_x86_64_STANDARD, subnetIds: [subnet-1111111a, subnet-1111111b], nodeRepairConfig: {enabled: true}}`)
	template := run.Get(aws.LaunchTemplateToken, "c-default-launchTemplate").Inputs
	template.At("metadataOptions.httpTokens").Is(`required`)
	template.At("blockDeviceMappings.0.ebs").Is(`{encrypted: "true", volumeType: gp3}`)

	addon := func(name string) *enginetest.Resource { return run.Get(aws.AddonToken, "c-"+name) }
	wantOrder(t, plane, addon("eks-pod-identity-agent"), addon("vpc-cni"), nodes, addon("coredns"))
	wantOrder(t, addon("kube-proxy"), nodes)
	addon("coredns").Inputs.Has(`addonVersion: v1.35.1-eksbuild.1`)
	addon("vpc-cni").Inputs.At("podIdentityAssociations.0.serviceAccount").Is(`aws-node`)
	wantPolicies(t, run, "c-vpc-cni-identity", "AmazonEKS_CNI_Policy")
	wantPolicies(t, run, "c-instanceRole", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKSWorkerNodePolicy")

	for _, unused := range []string{"ConfigMap", aws.SecurityGroupToken, aws.InstanceProfileToken} {
		wantNames(t, run, unused)
	}
	if len(run.Connections) > 0 {
		t.Errorf("the plugin opened %v", run.Connections)
	}
	outputsOf(run).At("kubeconfig.users.0.user.exec.command").Is(`slipway`)
	run.Get("pulumi:providers:kubernetes", "c-eks-k8s").Inputs.At("clusterIdentifier").Is(plane.Outputs.At("endpoint").Text())
}

func TestEachDefaultOf2026CanBeOverridden(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `{
		authenticationMode: API_AND_CONFIG_MAP, endpointPrivateAccess: false, enabledClusterLogTypes: [], selfManagedDefaultNodeGroup: true,
		createCniRole: false, installPodIdentityAgent: false, tokenCommand: aws, identifyCluster: false, changeGuard: false,
		kubeProxyAddonOptions: {version: latest}, corednsAddonOptions: {enabled: false},
		nodeGroupOptions: {nodeRootVolumeType: gp2, nodeRootVolumeEncrypted: false, metadataOptions: {httpTokens: optional}}}`)).OK().Quiet()
	controlPlane(run).Inputs.Has(`{name: null, vpcConfig: {endpointPrivateAccess: false}, enabledClusterLogTypes: []}`)
	wantNames(t, run, aws.LogGroupToken)
	wantNames(t, run, "ConfigMap", "c-nodeAccess")
	wantNames(t, run, aws.AddonToken, "c-kube-proxy", "c-vpc-cni")
	run.Get(aws.AddonToken, "c-kube-proxy").Inputs.Has(`addonVersion: v1.35.1-eksbuild.2`)
	wantPolicies(t, run, "c-instanceRole", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy")
	template := run.Get(aws.LaunchTemplateToken, "c-launchTemplate").Inputs
	template.At("metadataOptions.httpTokens").Is(`optional`)
	template.At("blockDeviceMappings.0.ebs").Is(`{encrypted: "false", volumeType: gp2}`)
	outputsOf(run).Has(`clusterIdentifier: null`)
	outputsOf(run).At("kubeconfig.users.0.user.exec.command").Is(`aws`)
}

func TestAnInputWinsOverTheEditionSetting(t *testing.T) {
	e := newEngine(t)
	e.Config["eks:edition"] = "2026"
	outputsOf(e.Preview(theCluster()).OK()).Has(y2026)
	outputsOf(e.Preview(theCluster(legacy)).OK()).Has(legacy)
	e.Preview(theCluster(`edition: 2025`)).Fails("edition", "legacy", "2026")
}

func TestNothingMovesUnaskedIn2026(t *testing.T) {
	for _, nodes := range []string{`{}`, `selfManagedDefaultNodeGroup: true`} {
		e := newEngine(t)
		program := theCluster(y2026, nodes, `addons: {aws-ebs-csi-driver: {}}`)
		e.Up(program).OK()
		e.AWS.Release++
		e.Preview(program).OK().Quiet().Changed()
	}
}

func TestNothingUnusedIsMadeIn2026(t *testing.T) {
	fargate := newEngine(t).Up(theCluster(y2026, `fargate: true`)).OK().Quiet()
	wantNames(t, fargate, aws.RoleToken, "c-eksRole-role", "c-podExecutionRole-role", "c-vpc-cni-identity-role")
	wantOrder(t, fargate.Get(aws.FargateProfileToken, "c-fargateProfile"), fargate.Get(aws.AddonToken, "c-coredns"))

	auto := newEngine(t).Up(theCluster(y2026, `autoMode: {enabled: true}`)).OK().Quiet()
	wantNames(t, auto, aws.RoleToken, "c-eksRole-role", "c-nodeRole-role")
	wantNames(t, auto, aws.AddonToken)
}

func TestTagsReachEverythingIn2026(t *testing.T) {
	inputs := `{tags: {team: a, Name: all}, clusterTags: {team: b}, createOidcProvider: true, selfManagedDefaultNodeGroup: true, nodePublicKey: ssh-ed25519 A,
		fargateProfiles: {batch: {selectors: [{namespace: batch}]}}, accessEntries: {ops: {principalArn: "arn:aws:iam::123456789012:role/ops"}}}`
	run := newEngine(t).Up(theCluster(y2026, inputs)).OK().Quiet()
	untaggable := []string{aws.RolePolicyAttachmentToken, aws.RolePolicyToken, aws.SecurityGroupRuleToken, aws.ClusterToken, aws.AutoScalingGroupToken}
	for _, r := range run.Resources {
		if strings.HasPrefix(r.Type, "aws:") && !slices.Contains(untaggable, r.Type) && r.Inputs.At("tags.team").Text() != "a" {
			t.Errorf("%s has the tags %s", r, r.Inputs.At("tags"))
		}
	}
	controlPlane(run).Inputs.At("tags.team").Is(`b`)
	run.Get(aws.LaunchTemplateToken, "c-launchTemplate").Inputs.At("tagSpecifications.1").Has(`{resourceType: volume, tags: {team: a}}`)
	if tags := run.Get(aws.AutoScalingGroupToken, "c").Inputs.At("tags").String(); !strings.Contains(tags, "team") {
		t.Errorf("the Auto Scaling group has the tags %s", tags)
	}

	old := newEngine(t).Up(theCluster(inputs, `authenticationMode: API`)).OK().Warns("tags:", "do not reach").Warns("clusterTags.team", "overridden")
	controlPlane(old).Inputs.At("tags.team").Is(`a`)
	old.Get(aws.InstanceProfileToken, "c-instanceProfile").Inputs.Has(`tags: null`)
}

func TestChinaKeepsItsPrincipals(t *testing.T) {
	for _, edition := range []string{legacy, y2026} {
		e := newEngine(t)
		e.AWS.Region = "cn-north-1"
		run := e.Up(theCluster(edition)).OK()
		run.Get(aws.RoleToken, "c-eksRole-role").Inputs.At("assumeRolePolicy").Parsed().At("Statement.0.Principal.Service").Is(`[eks.amazonaws.com]`)
		for _, attachment := range run.All(aws.RolePolicyAttachmentToken) {
			if arn := attachment.Inputs.At("policyArn").Text(); !strings.HasPrefix(arn, "arn:aws-cn:") {
				t.Errorf("%s attaches %s", attachment, arn)
			}
		}
	}
}

func TestEveryChildAndLookupUsesTheExplicitProvider(t *testing.T) {
	for _, edition := range []string{legacy, y2026} {
		run := enginetest.New(t).Up(enginetest.Custom(aws.ProviderToken, "p"), theCluster(edition, `subnetDiscovery: {enabled: true}`).Providers("p")).OK()
		for _, r := range run.Resources {
			if strings.HasPrefix(r.Type, "aws:") && r.Provider != "p" {
				t.Errorf("%s has the provider %q", r, r.Provider)
			}
		}
		for _, lookup := range run.Lookups {
			if lookup.Provider != "p" {
				t.Errorf("%s went to the provider %q", lookup, lookup.Provider)
			}
		}
	}
}

func TestAllProblemsComeAtOnceBeforeAnyChild(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `{subnetIds: [subnet-1111111a], endpointPublicAccess: false, publicAccessCidrs: [203.0.113.0/24],
		roleMappings: [{roleArn: a, username: b, groups: []}], instanceTyp: m7g.large}`)).
		Fails("subnetIds: cannot be combined", "publicAccessCidrs", "roleMappings", "did you mean instanceType")
	for _, r := range run.Resources {
		if !strings.HasPrefix(r.Type, "eks:") {
			t.Errorf("%s was made", r)
		}
	}
}
