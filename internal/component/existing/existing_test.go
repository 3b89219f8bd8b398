package existing_test

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/kube"
)

func outputs(run *et.Run) et.Value { return run.Get("ExistingCluster", "c").Outputs }

func TestItReadsTheClusterAndMakesNothing(t *testing.T) {
	e := ct.New(t)
	run := ct.Settle(t, e, ct.Existing(`name: " blue\n"`)).Quiet().Changed("create ExistingCluster c")
	cluster := run.Get("Cluster", "c-eksCluster")
	issuer := cluster.Outputs.At("identities.0.oidcs.0.issuer").Text()
	outputs(run).Has(map[string]any{
		"edition": "2026", "eksCluster": "<c-eksCluster>", "clusterIdentifier": cluster.Outputs.At("endpoint").Text(),
		"clusterSecurityGroupId": cluster.Outputs.At("vpcConfig.clusterSecurityGroupId").Text(),
		"oidcProviderUrl":        issuer, "oidcIssuer": strings.TrimPrefix(issuer, "https://"), "oidcProviderArn": "",
	})
	outputs(run).At("core").Has(`{vpcId: vpc-11111111, subnetIds: [subnet-1111111a, subnet-1111111b, subnet-2222222a]}`)
	outputs(run).At("kubeconfigJson").Parsed().Is(outputs(run).At("kubeconfig").Node)
	e.Up().OK().Changed("delete ExistingCluster c")
}

func TestItFindsTheOIDCProviderIfItMay(t *testing.T) {
	e := ct.New(t)
	url := outputs(e.Preview(ct.Existing()).OK()).At("oidcProviderUrl").Text()
	arn := e.AWS.Add(aws.OIDCProviderToken, map[string]any{"url": url})
	expect := func(why, want string, denied ...string) {
		t.Helper()
		e.AWS.Denied = denied
		if got := outputs(e.Up(ct.Existing()).OK()).At("oidcProviderArn"); got.V != want {
			t.Errorf("%s: got %s", why, got)
		}
	}
	expect("it may not look", "", "getOpenIdConnectProvider")
	expect("it looks", arn)
	expect("a failed look-up keeps what it found", arn, "getOpenIdConnectProvider")
	e.AWS.Delete(aws.OIDCProviderToken, arn)
	expect("the provider is gone", "")
}

func TestTheKubeconfigFollowsInputsThenSettingsThenTheEdition(t *testing.T) {
	type config = map[string]string
	for _, c := range []struct {
		config           config
		inputs, contains string
	}{
		{nil, `{}`, `"command":"slipway"`},
		{nil, `edition: legacy`, `"command":"aws"`},
		{config{"eks:edition": "legacy"}, `{}`, `"command":"aws"`},
		{config{"eks:edition": "legacy"}, `edition: 2026`, `"command":"slipway"`},
		{config{"eks:tokenCommand": "aws"}, `{}`, `"command":"aws"`},
		{config{"eks:tokenCommand": "aws"}, `tokenCommand: Slipway`, `"command":"slipway"`},
		{config{"aws:profile": "work"}, `{}`, `"work"`},
		{config{"aws:profile": "work"}, `providerCredentialOpts: {profileName: admin}`, `"admin"`},
		{nil, `providerCredentialOpts: {roleArn: "arn:aws:iam::123456789012:role/admin"}`, `role/admin"`},
		{nil, `proxy: proxy.example:3128`, `"proxy-url":"http://proxy.example:3128"`},
	} {
		e := ct.New(t)
		for key, value := range c.config {
			e.Config[key] = value
		}
		if got := outputs(e.Preview(ct.Existing(c.inputs)).OK()).At("kubeconfigJson").Text(); !strings.Contains(got, c.contains) {
			t.Errorf("%v, %s: no %s in %s", c.config, c.inputs, c.contains, got)
		}
	}
}

func TestAnExplicitProviderServesWhatBuildsOnTheCluster(t *testing.T) {
	e := ct.New(t)
	e.Config["aws:profile"] = "other"
	run := e.Up(
		et.Custom(aws.ProviderToken, "work", `profile: work`), ct.Existing().Providers("work"),
		ct.On("WorkloadIdentity", "web", `{namespace: shop, serviceAccount: web}`), ct.On("Addon", "dns", `addonName: coredns`),
	).OK()
	if got := outputs(run).At("kubeconfigJson").Text(); !strings.Contains(got, `"work"`) {
		t.Errorf("the kubeconfig lacks the provider's profile: %s", got)
	}
	for _, resource := range run.Resources {
		if strings.HasPrefix(resource.Type, "aws:") && resource.Provider != "work" {
			t.Errorf("%s has the provider %q", resource, resource.Provider)
		}
	}
}

func TestMethodsKeepTheProxyAndItsPassword(t *testing.T) {
	getProvider := et.Call(ct.Definition("ExistingCluster/getProvider"), "c")
	run := ct.Settle(t, ct.New(t), ct.Existing(`proxy: "http://me:hunter2@proxy.example"`), getProvider, getProvider,
		et.Call(ct.Definition("ExistingCluster/getKubeconfig"), "c", `profileName: admin`))

	run.Results[0].Is(`res: <c-kubernetes>`)
	run.Results[1].Is(`res: <c-kubernetes>`)
	provider := run.Get(kube.ProviderToken, "c-kubernetes")
	provider.Inputs.At("clusterIdentifier").Is(outputs(run).At("clusterIdentifier").Node)
	for _, kubeconfig := range []et.Value{provider.Inputs.At("kubeconfig"), run.Results[2].At("result"), outputs(run).At("kubeconfigJson")} {
		kubeconfig.Parsed().At("clusters.0.cluster.proxy-url").Is(`!secret http://me:hunter2@proxy.example`)
	}
	if !strings.Contains(run.Results[2].At("result").Text(), `"admin"`) {
		t.Errorf("getKubeconfig ignores its profile: %s", run.Results[2])
	}
}

func TestNodeGroupsBuildOnIt(t *testing.T) {
	for inputs, want := range map[string]struct {
		subnets  string
		policies int
	}{
		`{}`: {`[subnet-1111111a, subnet-1111111b]`, 3},
		`{privateSubnetIds: [subnet-1111111c], cniHasRole: true}`: {`[subnet-1111111c]`, 2},
	} {
		for _, reference := range []string{`cluster: !ref c`, `cluster: !ref c.core`} {
			run := ct.Settle(t, ct.New(t), ct.Existing(inputs, `tags: {team: data}`), ct.On("ManagedNodeGroup", "g", reference))
			run.Get(aws.NodeGroupToken, "g").Inputs.Has(`{clusterName: blue, tags: {team: data}, subnetIds: ` + want.subnets + `}`)
			if got := run.Names("RolePolicyAttachment"); len(got) != want.policies {
				t.Errorf("%s: the nodes' role has %q", inputs, got)
			}
		}
	}
	run := ct.Settle(t, ct.New(t), ct.Existing(), ct.On("NodeGroupV2", "g"))
	run.Get("AccessEntry", "g-nodes").Inputs.Has(`{clusterName: blue, type: EC2_LINUX}`)
}

func TestAClusterThatTheSameUpdateMakes(t *testing.T) {
	made := et.Custom(aws.ClusterToken, "raw", `{name: blue, accessConfig: {authenticationMode: API}, vpcConfig: {subnetIds: [subnet-1111111a]}}`)
	for _, name := range []string{`name: !ref raw.name`, `name: !ref raw.id`} {
		run := ct.Settle(t, ct.Empty(t), made, ct.Existing(name), ct.On("Karpenter", "k"), ct.On("NodePool", "p", `karpenter: !ref k`))
		if !run.Get("NodePool", "p").DependsOn(run.Get("Cluster", "raw")) {
			t.Errorf("%s: the pool does not depend on the cluster", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	build := func(inputs string) et.Step {
		return et.Component(ct.Definition("ExistingCluster"), "it", `name: blue`, inputs)
	}
	ct.Refuses(t, ct.New(t), nil, build, []ct.Refusal{
		{Inputs: `name: green`, Says: `name: EKS has no cluster "green" in the region "us-west-2" of the account "123456789012"`},
		{Inputs: `name: !output green`, Says: `name: EKS has no cluster "green"`},
		{Inputs: `name: !secret green`, Says: `name: EKS has no cluster [secret]`},
		{Inputs: `name: ""`, Says: "name: is empty"},
		{Inputs: `name: null`, Says: "name: is required"},
		{Inputs: `name: "arn:aws:eks:us-west-2:123456789012:cluster/blue"`, Says: "name: is an ARN"},
		{Inputs: `privateSubnetIds: []`, Says: "privateSubnetIds: is empty"},
		{Inputs: `proxy: "ftp://"`, Says: "proxy: "},
		{Inputs: `{edition: legacy, clusterName: blue}`, Says: "clusterName: is not an input"},
	})
	ct.New(t, `{endpoint: "", status: CREATING}`).Preview(ct.Existing()).Fails(`its status is "CREATING"`)

	e := ct.New(t)
	e.AWS.Denied = []string{"getCluster"}
	e.Preview(ct.Existing()).Fails("name: cannot read", "eks:DescribeCluster", "AccessDenied")
}
