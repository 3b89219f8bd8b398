package access_test

import (
	"testing"

	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/partition"
)

const developers = "arn:aws:iam::123456789012:role/teams/developers"

func grant(name string, inputs ...any) et.Step {
	return ct.On("ClusterAccess", name, append([]any{map[string]any{"principalArn": developers, "level": "view"}}, inputs...)...)
}

func TestItMakesAnEntryAndThenAGrant(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := ct.Settle(t, e, cluster, grant("team", `{username: dev, kubernetesGroups: [shop], tags: {cost: "1"}}`))
		entry, association := run.Get("AccessEntry", "team"), run.Get("AccessPolicyAssociation", "team")
		entry.Inputs.Is(`{clusterName: blue, principalArn: "` + developers + `", userName: dev, kubernetesGroups: [shop], tags: {team: platform, cost: "1"}}`)
		policy := "arn:" + partition.Of(e.AWS.Region).ID + ":eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
		association.Inputs.Has(map[string]any{"clusterName": "blue", "principalArn": developers, "policyArn": policy})
		run.Get("ClusterAccess", "team").Outputs.Is(map[string]any{"principalArn": developers, "policyArn": policy})
		if !association.DependsOn(entry) || !association.Options.GetDeleteBeforeReplace() {
			t.Error("the grant must follow its entry, and never exist twice")
		}
	})
}

func TestEachLevelHasItsPolicy(t *testing.T) {
	for inputs, want := range map[string][2]string{
		`level: Admin`: {"ClusterAdmin", `type: cluster`},
		`{level: admin, namespaces: [shop, "dev-*"]}`: {"Admin", `{type: namespace, namespaces: [shop, "dev-*"]}`},
		`{level: admin, namespaces: [!unknown shop]}`: {"Admin", `{type: namespace, namespaces: [!unknown ]}`},
		`level: edit`:                           {"Edit", `type: cluster`},
		`{level: view, namespaces: [" shop "]}`: {"View", `{type: namespace, namespaces: [shop]}`},
	} {
		association := ct.New(t).Preview(ct.Existing(), grant("team", inputs)).OK().Get("AccessPolicyAssociation", "team").Inputs
		association.At("policyArn").Is("arn:aws:eks::aws:cluster-access-policy/AmazonEKS" + want[0] + "Policy")
		association.At("accessScope").Is(want[1])
	}
}

func TestUnknownNamespacesNeverPreviewAsTheWholeCluster(t *testing.T) {
	run := ct.New(t).Preview(ct.Existing(), grant("team", `{level: admin, namespaces: !unknown [shop]}`)).OK()
	run.Get("AccessPolicyAssociation", "team").Inputs.Has(`{policyArn: !unknown , accessScope: {type: !unknown }}`)
}

func TestASecondGrantSharesTheEntry(t *testing.T) {
	run := ct.Settle(t, ct.New(t), ct.Existing(), grant("everywhere", `principalArn: !secret `+developers),
		grant("shop", `{principalArn: !ref everywhere.principalArn, level: edit, namespaces: [shop], createAccessEntry: false}`))
	second := run.Get("AccessPolicyAssociation", "shop")
	second.Inputs.At("principalArn").Is(et.Secret(developers))
	if len(run.All("AccessEntry")) != 1 || !second.DependsOn(run.Get("AccessEntry", "everywhere")) {
		t.Errorf("the second grant does not wait for the one entry: %q", run.Resources)
	}
}

func TestWhatEKSHasOnlyOneOfIsRefusedTwice(t *testing.T) {
	e := ct.New(t)
	e.Preview(ct.Existing(), grant("a"), grant("b", `level: edit`)).Fails(`principalArn: also gets an entry from the ClusterAccess "a"`)
	e.Preview(ct.Existing(), grant("a", `namespaces: [x]`), grant("b", `{namespaces: [y], createAccessEntry: false}`)).Fails("level: is also granted")
	listed := ct.Cluster("2026", `accessEntries: {team: {principalArn: "`+developers+`"}}`)
	ct.Empty(t).Preview(listed, grant("a")).Fails("principalArn: has an entry in the Cluster's accessEntries")
}

func TestAClusterWithoutAccessEntriesIsRefusedWithItsRemedy(t *testing.T) {
	ct.Empty(t).Preview(ct.Cluster("legacy", `authenticationMode: null`), grant("a")).Fails("cluster: takes no access entries", "set the Cluster's authenticationMode")
	ct.New(t, `accessConfig: {authenticationMode: CONFIG_MAP}`).Preview(ct.Existing(), grant("a")).Fails("whatever manages the cluster")
}

func TestRefusals(t *testing.T) {
	ct.Refuses(t, ct.New(t), []et.Step{ct.Existing(`edition: legacy`)}, func(inputs string) et.Step { return grant("it", inputs) }, []ct.Refusal{
		{Inputs: `principalArn: developers`, Says: `principalArn: "developers" is not an ARN`},
		{Inputs: `level: owner`, Says: "level: \"owner\" is not known; use one of admin, edit, view"},
		{Inputs: `level: ""`, Says: "level: is empty"},
		{Inputs: `namespaces: []`, Says: "namespaces: is empty"},
		{Inputs: `namespaces: [shop, Shop]`, Says: "namespaces[1]: "},
		{Inputs: `namespace: shop`, Says: "did you mean namespaces?"},
		{Inputs: `{createAccessEntry: false, username: dev}`, Says: "username: belongs to the access entry"},
		{Inputs: `{createAccessEntry: false, kubernetesGroups: [a]}`, Says: "kubernetesGroups: belongs to the access entry"},
		{Inputs: `{createAccessEntry: false, tags: {a: b}}`, Says: "tags: belongs to the access entry"},
	})
}
