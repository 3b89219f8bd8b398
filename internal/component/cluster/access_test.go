package cluster_test

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/cluster"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/scope"
)

func mappedRoles(run *enginetest.Run) enginetest.Value {
	return run.Get("ConfigMap", "c-nodeAccess").Inputs.At("data.mapRoles").Parsed()
}

func TestARolesPathStaysOutOfAWSAuth(t *testing.T) {
	role := enginetest.Custom(aws.RoleToken, "r", `{name: nodes, path: /teams/a/}`)
	const full, bare = "arn:aws:iam::123456789012:role/teams/a/nodes", "arn:aws:iam::123456789012:role/nodes"
	inputs := `{instanceRole: !ref r, roleMappings: [{roleArn: "` + full + `", username: u, groups: [g]}]}`

	run := newEngine(t).Up(role, theCluster(y2026, inputs, `authenticationMode: API_AND_CONFIG_MAP`)).OK().Quiet()
	mappedRoles(run).At("0.rolearn").Is(bare)
	mappedRoles(run).At("1.rolearn").Is(bare)
	run.Get(aws.AccessEntryToken, "c-defaultNodeGroupInstanceRole").Inputs.At("principalArn").Is(full)

	run = enginetest.New(t).Up(role, theCluster(inputs)).OK().Warns("instanceRole:", "path").Warns("roleMappings[0].roleArn", "path")
	mappedRoles(run).At("1.rolearn").Is(full)
}

func TestFargateKeepsItsEntryInAWSAuth(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `{fargate: true, authenticationMode: CONFIG_MAP}`)).OK().Quiet()
	mappedRoles(run).At("0").Has(map[string]any{
		"rolearn": run.Get(aws.RoleToken, "c-podExecutionRole-role").Outputs.At("arn").Text(), "username": "system:node:{{SessionName}}",
	})
	newEngine(t).Up(theCluster(`fargate: true`)).OK().Warns("fargate:", "erases")
}

func TestTheCreatorsEntryCanBeTurnedOff(t *testing.T) {
	const entry = `accessEntries: {ci: {principalArn: "arn:aws:iam::123456789012:role/deployer", accessPolicies: {admin: {
		policyArn: "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy", accessScope: {type: cluster}}}}}`
	enginetest.New(t).Preview(theCluster(y2026, entry)).Fails("accessEntries.ci.principalArn", "bootstrapClusterCreatorAdminPermissions")
	enginetest.New(t).Preview(theCluster(`authenticationMode: API`, entry)).OK().Warns("accessEntries.ci.principalArn")

	run := enginetest.New(t).Up(theCluster(y2026, entry, `bootstrapClusterCreatorAdminPermissions: false`)).OK().Quiet()
	controlPlane(run).Inputs.At("accessConfig").Is(`{authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}`)
}

func TestAClusterIsCreatedUnderTheCreationRole(t *testing.T) {
	creator := enginetest.Component(scope.Define(cluster.CreationRoleToken, cluster.NewCreationRole), "creator")
	for _, edition := range []string{legacy, y2026} {
		for _, given := range []string{`{role: !ref creator.role, provider: !ref creator.provider}`, `{role: !ref creator.role}`} {
			run := newEngine(t).Up(creator, theCluster(edition, `creationRoleProvider: `+given)).OK()
			if got := controlPlane(run).Provider; got != "creator-eksClusterCreatorEntity" {
				t.Errorf("the cluster has the provider %q", got)
			}
			if got := run.Get(aws.RoleToken, "c-eksRole-role").Provider; got != "" {
				t.Errorf("the service role has the provider %q, whose role may not make it", got)
			}
			arn := run.Get(aws.RoleToken, "creator-eksClusterCreatorRole").Outputs.At("arn").Text()
			if kubeconfig := outputsOf(run).At("kubeconfigJson").Text(); !strings.Contains(kubeconfig, arn) {
				t.Errorf("the kubeconfig does not sign in as the creator: %s", kubeconfig)
			}
			outputsOf(run).Has(`awsProvider: <creator-eksClusterCreatorEntity>`)
		}
	}
	newEngine(t).Preview(enginetest.Custom(aws.RoleToken, "r"), theCluster(`creationRoleProvider: {role: !ref r}`)).Fails("creationRoleProvider.provider")
}

func TestOnlyAConfiguredProfileIsSaved(t *testing.T) {
	saved := func(run *enginetest.Run) string {
		return run.Get("pulumi:providers:kubernetes", "c-eks-k8s").Inputs.At("kubeconfig").Text()
	}
	e := newEngine(t)
	t.Setenv("AWS_PROFILE", "personal")
	if got := saved(e.Fork(t).Up(theCluster()).OK().Warns("AWS_PROFILE")); !strings.Contains(got, "personal") {
		t.Errorf("legacy lost the profile that running stacks hold: %s", got)
	}
	e.Config["aws:profile"] = "shared"
	if got := saved(e.Up(theCluster(y2026)).OK().Quiet()); strings.Contains(got, "personal") || !strings.Contains(got, "shared") {
		t.Errorf("the kubeconfig is %s", got)
	}
}

func TestWorkloadsGoBeforeTheNodesAndTheirAccess(t *testing.T) {
	workload := enginetest.Custom("pulumi:providers:kubernetes", "own", `kubeconfig: !ref c.kubeconfigJson`)
	for _, edition := range []string{legacy, y2026} {
		run := newEngine(t).Up(theCluster(edition, `{selfManagedDefaultNodeGroup: true, authenticationMode: API_AND_CONFIG_MAP}`), workload).OK()
		nodes := run.Get(aws.AutoScalingGroupToken, "c")
		for _, kind := range []string{aws.SecurityGroupRuleToken, aws.AccessEntryToken, "ConfigMap"} {
			for _, needed := range run.All(kind) {
				wantOrder(t, needed, nodes, run.Get("pulumi:providers:kubernetes", "own"))
			}
		}
	}
}

func TestHybridNodesGetARoleAndAWayIn(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `remoteNetworkConfig: {remoteNodeNetworks: {cidrs: [192.168.0.0/24]}, remotePodNetworks: {cidrs: [192.168.8.0/21]}}`)).OK().Quiet()
	run.Get(aws.AccessEntryToken, "c-hybridNodeRole").Inputs.Has(`type: HYBRID_LINUX`)
	run.Get(aws.SecurityGroupRuleToken, "c-hybridIngressRule").Inputs.Has(`{toPort: 443, cidrBlocks: [192.168.0.0/24, 192.168.8.0/21]}`)
	outputsOf(run).At("hybridNodeRoleName").Is(run.Get(aws.RoleToken, "c-hybridNodeRole-role").ID)
}

func TestAFlagThatIsAnOutputMeansWhatItHolds(t *testing.T) {
	const inputs = `{createOidcProvider: !output false, fargate: !output false}`
	run := newEngine(t).Up(theCluster(y2026, inputs)).OK().Quiet()
	wantNames(t, run, aws.OIDCProviderToken)
	wantNames(t, run, aws.NodeGroupToken, "c-default")

	run = newEngine(t).Up(theCluster(inputs)).OK().Warns("createOidcProvider", "although it is false").Warns("fargate", "although it is false")
	wantNames(t, run, aws.OIDCProviderToken, "c-oidcProvider")
	wantNames(t, run, aws.AutoScalingGroupToken)
	wantNames(t, run, aws.FargateProfileToken)

	for _, edition := range []string{legacy, y2026} {
		run = newEngine(t).Up(theCluster(edition, `{endpointPublicAccess: !output false, endpointPrivateAccess: true, storageClasses: gp2}`)).OK()
		if len(run.Connections) > 0 {
			t.Errorf("the private endpoint was probed: %v", run.Connections)
		}
	}
}
