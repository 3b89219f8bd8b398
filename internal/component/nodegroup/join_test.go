package nodegroup_test

import (
	"slices"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

func TestAManagedGroupMakesItsRoleIn2026(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026), group(managedKind, "g")).OK().Quiet()
	nodeGroup(run).At("nodeRoleArn").Is(run.Get(aws.RoleToken, "g-nodeRole-role").Outputs.At("arn").Text())
	newEngine(t).Up(theCluster(legacy), group(managedKind, "g")).Fails("nodeRole")
}

func TestGroupsThatShareARoleShareOneEntry(t *testing.T) {
	const profile = `{instanceProfileName: shared, nodeAssociatePublicIpAddress: false}`
	groups := enginetest.Together(group(v2Kind, "a", profile), group(v2Kind, "b", profile), group(v1Kind, "d", profile))
	run := newEngine(t).Up(theCluster(y2026), groups).OK().Quiet()
	entries := run.All(aws.AccessEntryToken)
	if len(entries) != 1 || entries[0].Parent != "c" {
		t.Fatalf("the entries are %v", entries)
	}
	for _, nodes := range run.All(aws.AutoScalingGroupToken) {
		if !nodes.DependsOn(entries[0]) {
			t.Errorf("%s does not wait for its entry", nodes)
		}
	}
	enginetest.New(t).Up(theCluster(legacy, `authenticationMode: API`), group(v2Kind, "g", profile)).OK().Warns("createAccessEntry")
}

func TestAGroupsProfileWinsOverTheClusters(t *testing.T) {
	for _, edition := range editions {
		template(up(t, edition, v2(`instanceProfileName: mine`)).OK()).At("iamInstanceProfile.name").Is(`mine`)
	}
}

func TestSelfManagedAndManagedNodesReachEachOther(t *testing.T) {
	const defaultGroup = `{skipDefaultNodeGroup: false, selfManagedDefaultNodeGroup: true}`
	run := newEngine(t).Up(theCluster(y2026, defaultGroup), managed()).OK().Quiet()
	ours, eks := run.Get(aws.SecurityGroupToken, "c-nodeSecurityGroup").ID, run.Get(aws.ClusterToken, "c-eksCluster").Outputs.At("vpcConfig.clusterSecurityGroupId").Text()
	for _, way := range [][2]string{{ours, eks}, {eks, ours}} {
		if !slices.ContainsFunc(run.All(aws.SecurityGroupRuleToken), func(rule *enginetest.Resource) bool {
			in := rule.Inputs
			return in.At("sourceSecurityGroupId").Text() == way[0] && in.At("securityGroupId").Text() == way[1] && in.At("protocol").Text() == "-1"
		}) {
			t.Errorf("no rule lets %s reach %s", way[0], way[1])
		}
	}
	newEngine(t).Up(theCluster(legacy, defaultGroup), managed()).OK().Warns("cluster:", "DNS")
}

func TestAPartialCoreNamesWhatItLacks(t *testing.T) {
	for _, kind := range []func(...any) enginetest.Step{managed, v2, v1} {
		up(t, legacy, kind(`cluster: {vpcId: vpc-11111111}`)).Fails("cluster.cluster: is missing")
	}
	up(t, legacy, v2(`{cluster: {cluster: !ref c.eksCluster}, instanceProfileName: p}`)).Fails("cluster.vpcId: is missing", "cluster.subnetIds: is missing")
}

func TestAGroupFollowsItsClustersEditionInAFirstPreview(t *testing.T) {
	for _, given := range []string{`cluster: !ref c`, `cluster: !ref c.core`} {
		newEngine(t).Preview(theCluster(y2026), group(managedKind, "g", given)).OK().Quiet().Get(aws.RoleToken, "g-nodeRole-role")
	}
}
