package eks

import (
	"testing"
	"time"
)

func newAddon(name, body string) call { return post("addons", "addonName: "+name+", "+body) }

func TestAddonRules(t *testing.T) {
	const identity = "podIdentityAssociations: [{serviceAccount: aws-node, roleArn: " + iam + "role/pods.eks}]"
	checkAfter(t, []call{newCluster(""), newAddon("kube-proxy", "")}, []verdict{
		{newAddon("kube-proxy", ""), taken, "already exists"},
		{newAddon("vpc_cni", ""), badParameter, "not supported"},
		{newAddon("vpc-cni", "addonVersion: v1.21.1-eksbuild.1"), accepted, ""},
		{newAddon("vpc-cni", "addonVersion: v1.22.0-eksbuild.1"), badParameter, "version specified is not supported"},
		{newAddon("vpc-cni", "resolveConflicts: overwrite"), badParameter, "OVERWRITE"},
		{newAddon("vpc-cni", `configurationValues: '{"env": {"WARM_IP_TARGET": "1"}}'`), accepted, ""},
		{newAddon("vpc-cni", `configurationValues: '{"env": {"WARM_IP_TARGET": 1}}'`), badParameter, "string expected"},
		{newAddon("coredns", "configurationValues: 'replicaCount: 3'"), accepted, ""},
		{newAddon("coredns", "configurationValues: 'replicas: 3'"), badParameter, "not defined in the schema"},
		{newAddon("coredns", "configurationValues: '[]'"), badParameter, "not an object"},
		{newAddon("vpc-cni", identity), accepted, ""},
		{newAddon("coredns", identity), badParameter, "does not support pod identity"},
	})
}

func TestADeploymentAddonWaitsForCapacity(t *testing.T) {
	for name, c := range map[string]struct {
		provide func(*fixture)
		status  string
	}{
		"none":              {func(*fixture) {}, "CREATE_FAILED"},
		"an empty group":    {func(f *fixture) { f.do(newGroup("scalingConfig: {minSize: 0, desiredSize: 0, maxSize: 1}")) }, "CREATE_FAILED"},
		"a group":           {func(f *fixture) { f.do(newGroup("")) }, "ACTIVE"},
		"Fargate":           {func(f *fixture) { f.do(post("fargate-profiles", "")) }, "ACTIVE"},
		"self-managed ones": {func(f *fixture) { f.account.selfManagedNodes = true }, "ACTIVE"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.do(newCluster(""), newAddon("coredns", ""), newAddon("kube-proxy", ""))
			f.expect(get("addons/kube-proxy"), "addon.status", "ACTIVE")
			f.expect(get("addons/coredns"), "addon.status", "DEGRADED")
			c.provide(f)
			f.clock = f.clock.Add(defaultPatience + time.Second)
			f.expect(get("addons/coredns"), "addon.status", c.status)
		})
	}
}

func TestAReleaseMovesTheDefaultAndKeepsTheInstalledVersion(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster(""), newAddon("vpc-cni", ""))
	f.releases.Advance(region)
	f.expect(get("addons/vpc-cni"), "addon.addonVersion", "v1.21.0-eksbuild.1")
	f.do(post("addons/vpc-cni/update", "addonVersion: v1.21.0-eksbuild.1"), remove("addons/vpc-cni"))
	f.expect(newAddon("vpc-cni", ""), "addon.addonVersion", "v1.21.1-eksbuild.1")
}

func TestPodIdentityAndCapabilityRules(t *testing.T) {
	link := func(body string) call { return post("pod-identity-associations", body) }
	checkAfter(t, []call{newCluster(withEntries), link(""), post("capabilities", "")}, []verdict{
		{link(""), taken, "already exists"},
		{link("serviceAccount: Web"), badParameter, "not the name"},
		{link("serviceAccount: db, roleArn: " + iam + "role/ec2"), badParameter, "pods.eks"},
		{link("serviceAccount: db, policy: '{}'"), badParameter, "disableSessionTags"},
		{link("serviceAccount: db, policy: '{}', disableSessionTags: true"), accepted, ""},
		{post("capabilities", "capabilityName: second"), taken, "already has the ACK"},
		{post("capabilities", "capabilityName: second, type: KRO"), accepted, ""},
		{post("capabilities", "capabilityName: second, type: ARGOCD"), badParameter, "awsIdc"},
		{remove(""), taken, "capabilities attached"},
	})
}
