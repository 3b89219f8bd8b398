package identity_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/partition"
	"github.com/slipway-eks/slipway/internal/policy"
)

const (
	readOnly = "arn:aws:iam::aws:policy/ReadOnlyAccess"
	orders   = "arn:aws:iam::123456789012:policy/orders"
	issuer   = "arn:aws:iam::123456789012:oidc-provider/oidc.example/id/1"
)

func web(name string, inputs ...any) et.Step {
	return ct.On("WorkloadIdentity", name, append([]any{`{namespace: shop, serviceAccount: web}`}, inputs...)...)
}

func TestPodIdentityIsTheDefault(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := ct.Settle(t, e, cluster, web("web", `{roleName: web, permissionsBoundary: "`+orders+`", policyArns: ["`+readOnly+`"], tags: {app: web}}`))
		role, association := run.Get("Role", "web-role"), run.Get("PodIdentityAssociation", "web")
		arn := role.Outputs.At("arn").Text()
		role.Inputs.Has(`{name: web, permissionsBoundary: "` + orders + `", tags: {team: platform, app: web}}`)
		role.Inputs.At("assumeRolePolicy").Parsed().At("Statement.0.Condition.StringEquals").Is(fmt.Sprintf(`
			aws:RequestTag/eks-cluster-arn: ["arn:%s:eks:%s:123456789012:cluster/blue"]
			aws:RequestTag/kubernetes-namespace: [shop]
			aws:RequestTag/kubernetes-service-account: [web]
		`, partition.Of(e.AWS.Region).ID, e.AWS.Region))
		association.Inputs.Is(`{clusterName: blue, namespace: shop, serviceAccount: web, roleArn: "` + arn + `", tags: {team: platform, app: web}}`)
		run.Get("WorkloadIdentity", "web").Outputs.Is(`{roleArn: "` + arn + `", roleName: web, namespace: shop, serviceAccount: web, serviceAccountAnnotations: {}}`)
		if run.Find(kube.ProviderToken, "c-kubernetes") != nil {
			t.Error("an identity without a ServiceAccount made a Kubernetes provider")
		}
	})
}

func TestAPodThatNamesTheAccountWaitsForAllOfIt(t *testing.T) {
	run := ct.New(t).Up(ct.Existing(),
		web("web", `{createServiceAccount: true, policyArns: ["`+readOnly+`"], statements: [{actions: ["*"], resources: ["*"]}]}`),
		et.Custom("kubernetes:core/v1:Pod", "pod", `spec: {serviceAccountName: !ref web.serviceAccount}`)).OK()
	account := run.Get("ServiceAccount", "web")
	account.Inputs.Is(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: shop}}`)
	if account.Provider != "c-kubernetes" {
		t.Errorf("the account has the provider %q", account.Provider)
	}
	for _, kind := range []string{"ServiceAccount", "PodIdentityAssociation", "RolePolicy", "RolePolicyAttachment"} {
		if !run.Get("Pod", "pod").DependsOn(run.All(kind)[0]) {
			t.Errorf("the pod does not wait for the %s", kind)
		}
	}
}

func TestIRSA(t *testing.T) {
	const irsa = `{identityType: irsa, createServiceAccount: true}`
	check := func(run *et.Run, provider string) {
		t.Helper()
		role := run.Get("Role", "web-role")
		role.Inputs.At("assumeRolePolicy").Parsed().Is(policy.IRSATrust(provider, "shop", "web"))
		annotations := map[string]any{"eks.amazonaws.com/role-arn": role.Outputs.At("arn").Text()}
		run.Get("ServiceAccount", "web").Inputs.At("metadata.annotations").Is(annotations)
		run.Get("WorkloadIdentity", "web").Outputs.At("serviceAccountAnnotations").Is(annotations)
		if run.Find("PodIdentityAssociation", "web") != nil {
			t.Error("IRSA made an association")
		}
	}
	for _, edition := range []string{"legacy", "2026"} {
		run := ct.Settle(t, ct.Empty(t), ct.Cluster(edition, `createOidcProvider: true`), web("web", irsa))
		check(run, run.All(aws.OIDCProviderToken)[0].ID)
		ct.Empty(t).Preview(ct.Cluster(edition), web("web", irsa)).Fails("identityType: is irsa", "set the Cluster's createOidcProvider")
	}
	check(ct.Settle(t, ct.New(t), ct.Existing(), web("web", irsa, `oidcProviderArn: !output `+issuer)), issuer)
}

func TestStatementsBecomeOnePolicy(t *testing.T) {
	e, step := ct.New(t), web("web", `
		statements:
			- {sid: Send, actions: [" sqs:SendMessage "], resources: [!unknown "arn:aws:sqs:::q"]}
			- effect: deny
				notActions: ["s3:*"]
				notResources: ['arn:"<&>']
				conditions:
					- {test: StringEquals, variable: "aws:a", values: [!secret hunter2]}
					- {test: StringEquals, variable: "aws:b", values: ["1", "2"]}
	`)
	e.Preview(ct.Existing(), step).OK().Quiet().Get("RolePolicy", "web-statements").Inputs.At("policy").Is(`!unknown`)
	e.Up(ct.Existing(), step).OK().Get("RolePolicy", "web-statements").Inputs.At("policy").Parsed().At("Statement").Is(`!secret
		- {Sid: Send, Effect: Allow, Action: ["sqs:SendMessage"], Resource: ["arn:aws:sqs:::q"]}
		- {Effect: Deny, NotAction: ["s3:*"], NotResource: ['arn:"<&>'], Condition: {StringEquals: {"aws:a": [hunter2], "aws:b": ["1", "2"]}}}
	`)
}

func TestReorderingOrRepeatingPoliciesDetachesNone(t *testing.T) {
	e := ct.New(t)
	with := func(arns ...string) et.Step {
		return web("web", `preset: cloudwatch`, map[string]any{"policyArns": arns})
	}
	if got := e.Up(ct.Existing(), with(readOnly, orders)).OK().All("RolePolicyAttachment"); len(got) != 4 {
		t.Errorf("got %q", got)
	}
	e.Up(ct.Existing(), with(orders, "arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy", readOnly, orders)).OK().Changed()
}

func TestEachPresetImpliesItsAccountAndFollowsThePartition(t *testing.T) {
	for _, workload := range policy.Workloads() {
		e := ct.Empty(t)
		e.AWS.Region = "cn-north-1"
		ct.Outside(e)
		run := ct.Settle(t, e, ct.Existing(), ct.On("WorkloadIdentity", "w", "preset: "+strings.ToUpper(workload.Name)))
		run.Get("PodIdentityAssociation", "w").Inputs.Has(map[string]any{"namespace": workload.Namespace, "serviceAccount": workload.ServiceAccount})
		granted := append(run.All("RolePolicy"), run.All("RolePolicyAttachment")...)
		if len(granted) == 0 {
			t.Errorf("%s grants nothing", workload.Name)
		}
		for _, resource := range granted {
			if strings.Contains(resource.Inputs.String(), "arn:aws:") {
				t.Errorf("%s leaves the partition: %s", workload.Name, resource.Inputs)
			}
		}
	}
}

func TestAPresetTakesItsScope(t *testing.T) {
	for _, c := range []struct{ cluster, inputs, policy, holds string }{
		{`{}`, `{preset: external-dns, hostedZoneArns: ["arn:aws:route53:::hostedzone/Z1"]}`, "web-external-dns", "hostedzone/Z1"},
		{`{}`, `{preset: ebs-csi, kmsKeyArns: ["arn:aws:kms:us-west-2:123456789012:key/1"]}`, "web-ebs-csi", "key/1"},
		{`kubernetesNetworkConfig: {ipFamily: ipv6}`, `preset: vpc-cni`, "web-cni-ipv6", "AssignIpv6Addresses"},
	} {
		run := ct.New(t, c.cluster).Up(ct.Existing(), web("web", c.inputs)).OK()
		run.Get("PodIdentityAssociation", "web").Inputs.Has(`{namespace: shop, serviceAccount: web}`)
		if got := run.Get("RolePolicy", c.policy).Inputs.At("policy").Text(); !strings.Contains(got, c.holds) {
			t.Errorf("%s gives %s", c.inputs, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	const irsa = `identityType: irsa, oidcProviderArn: "` + issuer + `"`
	before := []et.Step{ct.Existing(`edition: legacy`), web("first", `serviceAccount: taken`)}
	ct.Refuses(t, ct.New(t), before, func(inputs string) et.Step { return web("it", inputs) }, []ct.Refusal{
		{Inputs: `namespace: null`, Says: "namespace: is required; give it, or a preset"},
		{Inputs: `serviceAccount: ""`, Says: "serviceAccount: is required"},
		{Inputs: `namespace: Shop`, Says: `namespace: "Shop" is not a name that Kubernetes takes`},
		{Inputs: `serviceAccount: taken`, Says: `serviceAccount: also gets a role from the WorkloadIdentity "first"`},
		{Inputs: `serviceAccount: "*"`, Says: "serviceAccount: has a wildcard, which Pod Identity does not take"},
		{Inputs: `{serviceAccount: "*", createServiceAccount: true, ` + irsa + `}`, Says: "no one ServiceAccount to make"},
		{Inputs: `identityType: irsa`, Says: "give its ARN in oidcProviderArn"},
		{Inputs: `oidcProviderArn: "` + issuer + `"`, Says: "oidcProviderArn: is for identityType irsa"},
		{Inputs: `{identityType: irsa, oidcProviderArn: "https://oidc.example/id/1"}`, Says: "is not the ARN of an IAM OIDC provider"},
		{Inputs: `preset: ebs`, Says: `preset: "ebs" is not known; use one of ebs-csi, `},
		{Inputs: `hostedZoneArns: ["arn:aws:route53:::hostedzone/Z1"]`, Says: "hostedZoneArns: is for the presets"},
		{Inputs: `{preset: cert-manager, hostedZoneArns: []}`, Says: "hostedZoneArns: is empty"},
		{Inputs: `{preset: cert-manager, hostedZoneArns: [Z1]}`, Says: `hostedZoneArns[0]: "Z1" is not the ARN of a hosted zone`},
		{Inputs: `{preset: efs-csi, kmsKeyArns: [k]}`, Says: "kmsKeyArns: is for the preset ebs-csi"},
		{Inputs: `{preset: ebs-csi, kmsKeyArns: ["arn:aws:kms:us-west-2:123456789012:alias/ebs"]}`, Says: "is not the ARN of a KMS key"},
		{Inputs: `policyArns: [ReadOnlyAccess]`, Says: `policyArns[0]: "ReadOnlyAccess" is not the ARN of an IAM policy`},
		{Inputs: `permissionsBoundary: !secret boundary`, Says: "permissionsBoundary: [secret] is not the ARN"},
		{Inputs: `statements: [{actions: ["s3:*"]}]`, Says: "statements[0].resources: is required"},
		{Inputs: `statements: [{actions: [GetObject], resources: ["*"]}]`, Says: "statements[0].actions[0]: "},
		{Inputs: `statements: [{actions: ["*"], notActions: ["s3:*"], resources: ["*"]}]`, Says: "cannot be combined with statements[0].notActions"},
		{Inputs: `statements: [{actions: ["s3:*"], resources: [reports]}]`, Says: `statements[0].resources[0]: "reports" is not an ARN`},
		{Inputs: `statements: [{sid: read-all, actions: ["*"], resources: ["*"]}]`, Says: "statements[0].sid: "},
		{Inputs: `statements: [&s {sid: Read, actions: ["*"], resources: ["*"]}, *s]`, Says: "statements[1].sid: "},
		{Inputs: `statements: [{effect: permit, actions: ["*"], resources: ["*"]}]`, Says: "use Allow or Deny"},
		{Inputs: `statements: [{Action: ["*"], resources: ["*"]}]`, Says: "did you mean actions?"},
		{
			Inputs: `statements: [{actions: ["*"], resources: ["*"], conditions: [&c {test: Bool, variable: v, values: ["true"]}, *c]}]`,
			Says:   "conditions[1]: repeats the test",
		},
	})
}
