package eks

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
)

func userData(text string) account.LaunchTemplate {
	return account.LaunchTemplate{UserData: base64.StdEncoding.EncodeToString([]byte(text))}
}

var templates = map[string]account.LaunchTemplate{
	"empty": {}, "image": {ImageID: "ami-1"}, "type": {InstanceType: "t3.medium"}, "profile": {ProfileName: "nodes"},
	"subnet": {SubnetIDs: []string{"a"}}, "spot": {MarketType: "spot"}, "efa": {InterfaceTypes: []string{"efa"}},
	"public": {AssignsPublicIP: []bool{true}},

	"script":    userData("#!/bin/bash\necho hello"),
	"toml":      userData("# settings\n[settings.kubernetes]\nmax-pods = 20"),
	"mime":      userData("Content-Type: multipart/mixed; boundary=b\n\n--b--"),
	"bootstrap": userData("Content-Type: multipart/mixed; boundary=b\n\n--b\n\n/etc/eks/bootstrap.sh c\n--b--"),
}

func newGroup(body string) call { return post("node-groups", body) }

func template(version string) string { return "launchTemplate: {id: lt, version: " + version + "}, " }

func TestNewNodegroupRules(t *testing.T) {
	checkAfter(t, []call{newCluster("")}, []verdict{
		{newGroup("nodegroupName: " + strings.Repeat("n", 63)), accepted, ""},
		{newGroup("nodegroupName: " + strings.Repeat("n", 64)), badParameter, "at most 63"},
		{newGroup("subnets: []"), badParameter, "at least one subnet"},
		{newGroup("subnets: [a-foreign]"), badParameter, "cluster's VPC"},
		{newGroup("nodeRole: " + iam + "role/eks"), badParameter, "ec2.amazonaws.com"},
		{newGroup("capacityType: spot"), badParameter, "SPOT"},
		{newGroup("capacityType: CAPACITY_BLOCK"), badParameter, "launch template"},
		{newGroup("scalingConfig: {minSize: 0, desiredSize: 0, maxSize: 1}"), accepted, ""},
		{newGroup("scalingConfig: {minSize: 0, desiredSize: 0, maxSize: 0}"), badParameter, "maxSize"},
		{newGroup("scalingConfig: {minSize: 3, desiredSize: 3, maxSize: 2}"), badParameter, "minSize"},
		{newGroup("scalingConfig: {minSize: 1, desiredSize: 3, maxSize: 2}"), badParameter, "desiredSize"},
		{newGroup("scalingConfig: {minSize: 1, desiredSize: 1, maxSize: 451}"), tooMany, "450"},
		{newGroup("scalingConfig: {maxSize: 1}"), badParameter, "all of"},
		{newGroup("updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: 1}"), badParameter, "exactly one"},
		{newGroup("updateConfig: {maxUnavailable: 101}"), badParameter, "between 1 and 100"},
		{newGroup("nodeRepairConfig: {maxParallelNodesRepairedCount: 1, maxParallelNodesRepairedPercentage: 1}"), badParameter, "not both"},
		{newGroup("amiType: BOTTLEROCKET_x86_64, warmPoolConfig: {poolState: HIBERNATED}"), badParameter, "HIBERNATED"},
		{newGroup("labels: {example.com/team: a, node.kubernetes.io/lifecycle: spot}"), accepted, ""},
		{newGroup("labels: {node-role.kubernetes.io/worker: a}"), badParameter, "reserved prefix"},
		{newGroup("labels: {eks.amazonaws.com/pool: a}"), badParameter, "reserved prefix"},
		{newGroup("labels: {team: ''}"), badParameter, "1 to 63"},
		{newGroup("taints: [{key: gpu, effect: NO_SCHEDULE}]"), accepted, ""},
		{newGroup("taints: [{key: gpu, effect: NoSchedule}]"), badParameter, "NO_SCHEDULE"},
		{newGroup("taints: [" + repeated(51, "{key: k%d, effect: NO_EXECUTE}") + "]"), badParameter, "at most 50"},
	})
}

func TestImageAndInstanceRules(t *testing.T) {
	checkAfter(t, []call{newCluster("version: '1.36'")}, []verdict{
		{newGroup("amiType: AL2023_ARM_64_STANDARD, instanceTypes: [m7g.large]"), accepted, ""},
		{newGroup("instanceTypes: [t3.medium, m7g.large]"), badParameter, "[m7g.large] is not a valid instance type"},
		{newGroup("instanceTypes: [t3.medum]"), badParameter, "cannot be found"},
		{newGroup("instanceTypes: [" + repeated(21, "t%d.large") + "]"), badParameter, "at most 20"},
		{newGroup("amiType: AL2_x86_64"), badParameter, "1.32 or earlier"},
		{newGroup("amiType: CUSTOM"), badParameter, "image id"},
		{newGroup("version: '1.33'"), accepted, ""},
		{newGroup("version: '1.32'"), badParameter, "at most 3"},
		{newGroup("version: '1.37'"), badParameter, "cluster's version"},
		{newGroup("releaseVersion: 1.36.1-20260601"), accepted, ""},
		{newGroup("releaseVersion: 1.35.1-20260601"), badParameter, "release version"},
	})
	checkAfter(t, []call{newCluster("version: '1.32'")}, []verdict{{newGroup("amiType: AL2_x86_64"), accepted, ""}})
	checkAfter(t, []call{newCluster(withIPv6)}, []verdict{
		{newGroup(""), accepted, ""},
		{newGroup("instanceTypes: [m4.large]"), badParameter, "Nitro"},
		{newGroup("amiType: WINDOWS_CORE_2022_x86_64"), badParameter, "Windows"},
	})
}

func TestLaunchTemplateRules(t *testing.T) {
	checkAfter(t, []call{newCluster("")}, []verdict{
		{newGroup("launchTemplate: {id: lt, name: lt}"), badParameter, "ID or launch template name"},
		{newGroup(template("missing")), badParameter, "cannot be found"},
		{newGroup(template("empty") + "diskSize: 20"), badParameter, "Disk size"},
		{newGroup(template("empty") + "remoteAccess: {ec2SshKey: k}"), badParameter, "Remote access"},
		{newGroup(template("type")), accepted, ""},
		{newGroup(template("type") + "instanceTypes: [t3.medium]"), badRequest, "both"},
		{newGroup(template("profile")), badRequest, "instance profile"},
		{newGroup(template("subnet")), badRequest, "subnet"},
		{newGroup(template("spot")), badRequest, "Spot"},
		{newGroup(template("efa")), badRequest, "EFA"},
		{newGroup(template("efa") + "instanceTypes: [g5.8xlarge]"), accepted, ""},
		{newGroup(template("image") + "amiType: CUSTOM"), accepted, ""},
		{newGroup(template("image") + "amiType: AL2023_x86_64_STANDARD"), badParameter, "image id"},
		{newGroup(template("image") + "version: '1.35'"), badParameter, "image id"},
	})
	upgrade := func(body string) call { return post("node-groups/g/update-version", body) }
	checkAfter(t, []call{newCluster(""), newGroup(template("empty"))}, []verdict{
		{newGroup(""), taken, "already exists"},
		{upgrade(template("mime")), accepted, ""},
		{upgrade(template("script")), badRequest, "MIME"},
		{upgrade(template("image")), badParameter, "add or remove the image id"},
		{upgrade("launchTemplate: {id: other, version: empty}"), badParameter, "another version"},
		{upgrade("version: '1.36'"), badParameter, "cluster's version"},
	})
}

func TestSomeMistakesFailAGroupOnlyAfterItIsAccepted(t *testing.T) {
	const bottlerocket = "amiType: BOTTLEROCKET_x86_64"
	for body, issue := range map[string]string{
		"subnets: [a-public]":                      "",
		"subnets: [a-manual]":                      "Ec2SubnetInvalidConfiguration",
		template("public") + "subnets: [a-manual]": "",
		"subnets: [a-manualv6]":                    "Ec2SubnetMissingIpv6Assignment",
		template("mime"):                           "",
		template("script"):                         "Ec2LaunchTemplateInvalidConfiguration",
		template("bootstrap"):                      "NodeCreationFailure",
		template("toml") + bottlerocket:            "",
		template("mime") + bottlerocket:            "Ec2LaunchTemplateInvalidConfiguration",
	} {
		t.Run(body, func(t *testing.T) {
			f, status := newFixture(t), "CREATE_FAILED"
			if issue == "" {
				status = "ACTIVE"
			}
			f.do(newCluster(withIPv6))
			f.expect(newGroup(body), "nodegroup.status", status)
			f.expect(get("node-groups/g"), "nodegroup.health.issues.code", issue)
		})
	}
}

func TestAGroupIsChangedInPlace(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster(""), newGroup("labels: {old: a, kept: b}, taints: [{key: k, value: old, effect: NO_EXECUTE}]"),
		post("node-groups/g/update-config", "scalingConfig: {maxSize: 9}, labels: {addOrUpdateLabels: {new: c}, removeLabels: [old]}, "+
			"taints: {addOrUpdateTaints: [{key: k, value: new, effect: NO_EXECUTE}]}"),
		post("updates", "version: '1.36'"), post("node-groups/g/update-version", ""))
	if err := f.SetDesiredSize(region, "c", "g", 7); err != nil {
		t.Fatal(err)
	}
	f.check(verdict{post("node-groups/g/update-config", "scalingConfig: {maxSize: 6}"), badParameter, "desiredSize"})
	for path, want := range map[string]string{
		"scalingConfig": "{minSize: 1, desiredSize: 7, maxSize: 9}", "labels": "{kept: b, new: c}",
		"taints": "[{key: k, value: new, effect: NO_EXECUTE}]", "version": "'1.36'",
	} {
		f.expect(get("node-groups/g"), "nodegroup."+path, want)
	}
}

func TestFargateRules(t *testing.T) {
	profile := func(body string) call { return post("fargate-profiles", body) }
	checkAfter(t, []call{newCluster("")}, []verdict{
		{profile(""), accepted, ""},
		{profile("fargateProfileName: eks-p"), badParameter, "reserved prefix"},
		{profile("subnets: [a-public]"), badParameter, "not a private subnet"},
		{profile("selectors: []"), badParameter, "1 to 5"},
		{profile("selectors: [" + repeated(6, "{namespace: n%d}") + "]"), badParameter, "1 to 5"},
		{profile("selectors: [{labels: {a: b}}]"), badParameter, "needs a namespace"},
		{profile("podExecutionRoleArn: " + iam + "role/ec2"), badParameter, "eks-fargate-pods"},
	})
}

func TestQuotas(t *testing.T) {
	for path, quota := range map[string]int{"node-groups": 30, "fargate-profiles": 10} {
		f := newFixture(t)
		f.do(newCluster(""))
		for name := range strings.SplitSeq(repeated(quota, "n%d"), ", ") {
			f.do(post(path, "nodegroupName: "+name+", fargateProfileName: "+name))
		}
		f.check(verdict{post(path, ""), tooMany, "at most"})
	}
}
