package addon_test

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/policy"
)

const key = "arn:aws:kms:us-west-2:123456789012:key/1"

func ebs(name string, inputs ...any) et.Step {
	return ct.On("Addon", name, append([]any{`addonName: aws-ebs-csi-driver`}, inputs...)...)
}

func TestAKnownAddonGetsItsRoleFirst(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := ct.Settle(t, e, cluster, ebs("ebs", `{createRole: true, defaultStorageClass: true, kmsKeyArns: ["`+key+`"]}`))
		addon, role, class := run.Get("Addon", "ebs"), run.Get("Role", "ebs-identity-role"), run.Get("StorageClass", "ebs-gp3")
		addon.Inputs.At("podIdentityAssociations").Is(`[{serviceAccount: ebs-csi-controller-sa, roleArn: "` + role.Outputs.At("arn").Text() + `"}]`)
		clusterARN := run.Get(aws.ClusterToken, "c-eksCluster").Outputs.At("arn").Text()
		role.Inputs.At("assumeRolePolicy").Parsed().Is(policy.PodIdentityTrust(clusterARN, "kube-system", "ebs-csi-controller-sa"))
		class.Inputs.Has(`
			metadata: {name: gp3, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
			provisioner: ebs.csi.aws.com
			parameters: {type: gp3, encrypted: "true", kmsKeyId: "` + key + `"}
		`)
		inline := run.Get("RolePolicy", "ebs-identity-ebs-csi")
		if !strings.Contains(inline.Inputs.At("policy").Text(), key) || !addon.DependsOn(inline) || !class.DependsOn(addon) || class.Provider != "c-kubernetes" {
			t.Errorf("the role lacks the key, the order is wrong, or the class has the provider %q", class.Provider)
		}
	})
}

func TestOnlyEdition2026MakesARoleUnasked(t *testing.T) {
	const own = `"arn:aws:iam::123456789012:role/own"`
	for _, c := range []struct {
		edition, inputs string
		roles           int
	}{
		{"legacy", `{}`, 0},
		{"2026", `{}`, 1},
		{"2026", `createRole: false`, 0},
		{"2026", `serviceAccountRoleArn: ` + own, 0},
		{"2026", `podIdentityAssociations: [{serviceAccount: sa, roleArn: ` + own + `}]`, 0},
		{"2026", `addonName: metrics-server`, 0},
	} {
		if got := ct.New(t).Up(ct.Existing("edition: "+c.edition), ebs("ebs", c.inputs)).OK().All("Role"); len(got) != c.roles {
			t.Errorf("%s, %s: got %q", c.edition, c.inputs, got)
		}
	}
	ct.New(t).Up(ct.Existing(`edition: legacy`), ebs("ebs")).OK().Get("Addon", "ebs").Inputs.Is(`{clusterName: blue, addonName: aws-ebs-csi-driver}`)
}

func TestTheRoleByIRSAFollowsTheNamespace(t *testing.T) {
	run := ct.Settle(t, ct.Empty(t), ct.Cluster("2026", `createOidcProvider: true`), ct.On("Addon", "dns", `
		addonName: external-dns
		identityType: irsa
		namespaceConfig: {namespace: dns}
		hostedZoneArns: ["arn:aws:route53:::hostedzone/Z1"]
	`))
	role := run.Get("Role", "dns-identity-role")
	role.Inputs.At("assumeRolePolicy").Parsed().Is(policy.IRSATrust(run.All(aws.OIDCProviderToken)[0].ID, "dns", "external-dns"))
	run.Get("Addon", "dns").Inputs.Has(map[string]any{"serviceAccountRoleArn": role.Outputs.At("arn").Text(), "podIdentityAssociations": nil})
	run.Get("RolePolicy", "dns-identity-external-dns").Inputs.At("policy").Parsed().At("Statement.0.Resource").Is(`["arn:aws:route53:::hostedzone/Z1"]`)
}

func TestTheVersionMovesOnlyWithKubernetesAndNeverDown(t *testing.T) {
	e := ct.New(t)
	expect := func(inputs, want string) {
		t.Helper()
		e.Up(ct.Existing(), ebs("ebs", inputs)).OK().Get("Addon", "ebs").Inputs.At("addonVersion").Is(want)
	}
	expect(`{}`, "v1.35.1-eksbuild.1")
	e.AWS.Release++
	expect(`{}`, "v1.35.1-eksbuild.1")
	e.AWS.Edit(aws.ClusterToken, "blue", `version: "1.36"`)
	expect(`{}`, "v1.36.2-eksbuild.1")
	expect(`addonVersion: Latest`, "v1.36.2-eksbuild.2")
	expect(`{}`, "v1.36.2-eksbuild.2")
}

func TestASecretInTheConfigurationHidesAllOfIt(t *testing.T) {
	run := ct.New(t).Up(ct.Existing(), ebs("ebs", `configurationValues: {a: {token: !secret hunter2}}`)).OK()
	run.Get("Addon", "ebs").Inputs.At("configurationValues").Is(et.Secret(`{"a":{"token":"hunter2"}}`))
}

func TestAClustersAddonsComeInOrderAgainstItsNodes(t *testing.T) {
	run := ct.Settle(t, ct.Empty(t), ct.Cluster("2026", `addons: {aws-ebs-csi-driver: {defaultStorageClass: true}, eks-node-monitoring-agent: {}}`))
	nodes, byName := run.All(aws.NodeGroupToken)[0], map[string]*et.Resource{}
	for _, addon := range run.All(aws.AddonToken) {
		byName[addon.Inputs.At("addonName").Text()] = addon
	}
	for name, afterNodes := range map[string]bool{"vpc-cni": false, "eks-pod-identity-agent": false, "coredns": true, "aws-ebs-csi-driver": true} {
		if addon := byName[name]; addon == nil || addon.DependsOn(nodes) != afterNodes || nodes.DependsOn(addon) == afterNodes {
			t.Errorf("%s is missing, or out of order", name)
		}
	}
	if len(run.All("StorageClass")) != 1 || byName["aws-ebs-csi-driver"].Inputs.At("podIdentityAssociations").Absent() {
		t.Errorf("the driver lacks its class or its role: %q", run.Resources)
	}
}

func TestAnAddonThatWouldWaitForNodesIsReportedWithItsCure(t *testing.T) {
	cluster, group := ct.Cluster("2026", `skipDefaultNodeGroup: true`), ct.On("ManagedNodeGroup", "g")
	et.New(t).Preview(cluster, group, ebs("ebs")).OK().Warns("aws-ebs-csi-driver", "dependsOn")
	et.New(t).Preview(cluster, group, ebs("ebs").DependsOn("g")).OK().Quiet()
}

func TestRefusals(t *testing.T) {
	ct.Refuses(t, ct.New(t), []et.Step{ct.Existing()}, func(inputs string) et.Step { return ebs("it", inputs) }, []ct.Refusal{
		{Inputs: `{createRole: true, serviceAccountRoleArn: "arn:aws:iam::1:role/r"}`, Says: "createRole: cannot be combined with serviceAccountRoleArn"},
		{Inputs: `{addonName: coredns, createRole: true}`, Says: "createRole: Slipway knows of no permissions"},
		{Inputs: `{addonName: coredns, defaultStorageClass: true}`, Says: "defaultStorageClass: is for the add-on aws-ebs-csi-driver"},
		{Inputs: `{createRole: false, identityType: irsa}`, Says: "identityType: is for the role that createRole makes"},
		{Inputs: `{createRole: false, kmsKeyArns: ["` + key + `"]}`, Says: "kmsKeyArns: is for the role"},
		{Inputs: `kmsKeyArns: [alias/ebs]`, Says: `kmsKeyArns[0]: "alias/ebs" is not the ARN of a KMS key`},
		{Inputs: `hostedZoneArns: [z]`, Says: "hostedZoneArns: is for the role"},
		{Inputs: `{addonName: external-dns, hostedZoneArns: []}`, Says: "hostedZoneArns: is empty"},
		{Inputs: `identityType: irsa`, Says: "make the role with a WorkloadIdentity"},
	})
	ct.Empty(t).Preview(ct.Cluster("2026"), ct.On("Addon", "dns", `addonName: coredns`)).Fails(`the cluster installs "coredns" itself`)
}
