package cluster_test

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

func TestTheDefaultVPCLosesTheZoneThatEKSRefuses(t *testing.T) {
	for _, edition := range []string{legacy, y2026} {
		e := newEngine(t)
		e.AWS.Region = "us-east-1" // Its zone c is use1-az3.
		run := e.Up(enginetest.Component(clusterDefinition, "c", edition)).OK()
		controlPlane(run).Inputs.At("vpcConfig.subnetIds").Is(`[subnet-ddddddda, subnet-dddddddb]`)
	}
}

func TestSubnetsWithAnyKindOfRouteAreClassified(t *testing.T) {
	for _, edition := range []string{legacy, y2026} {
		e := newEngine(t)
		e.AWS.Subnets = append(e.AWS.Subnets,
			enginetest.Subnet{ID: "subnet-public", VPC: enginetest.VPC, Zone: "a", Routes: []prop.Object{
				{"ipv6CidrBlock": "::/0", "gatewayId": "igw-1"}, {"cidrBlock": "0.0.0.0/0", "gatewayId": "igw-1"},
			}},
			enginetest.Subnet{ID: "subnet-private", VPC: enginetest.VPC, Zone: "b", Routes: []prop.Object{
				{"destinationPrefixListId": "pl-1", "gatewayId": "vpce-1"}, {"ipv6CidrBlock": "::/0", "egressOnlyGatewayId": "eigw-1"},
			}})
		run := e.Up(enginetest.Component(clusterDefinition, "c", edition, `{vpcId: vpc-11111111, subnetIds: [subnet-public, subnet-private], selfManagedDefaultNodeGroup: true}`)).OK()
		run.Get(aws.AutoScalingGroupToken, "c").Inputs.Has(`vpcZoneIdentifiers: [subnet-private]`)
	}
}

func TestTheVPCFollowsFromTheSubnets(t *testing.T) {
	const subnets = `subnetIds: [subnet-1111111a, subnet-1111111b]`
	outputsOf(newEngine(t).Up(enginetest.Component(clusterDefinition, "c", y2026, subnets)).OK().Quiet()).At("core.vpcId").Is(enginetest.VPC)
	enginetest.New(t).Preview(enginetest.Component(clusterDefinition, "c", subnets)).Warns("vpcId", enginetest.VPC)
	newEngine(t).Preview(enginetest.Component(clusterDefinition, "c", `vpcId: vpc-11111111`)).Fails("subnetIds: is needed")
}

func TestIPv6GetsOutAndHasItsPolicy(t *testing.T) {
	run := newEngine(t).Up(theCluster(y2026, `{ipFamily: ipv6, selfManagedDefaultNodeGroup: true}`)).OK().Quiet()
	for _, group := range []string{"eksNode", "eksCluster"} {
		run.Get(aws.SecurityGroupRuleToken, "c-"+group+"IPv6EgressRule").Inputs.Has(`{type: egress, ipv6CidrBlocks: ["::/0"]}`)
	}
	if policy := run.Get(aws.RolePolicyToken, "c-vpc-cni-identity-cni-ipv6").Inputs.At("policy").Text(); !strings.Contains(policy, "ec2:AssignIpv6Addresses") {
		t.Errorf("the CNI's policy is %s", policy)
	}
	newEngine(t).Up(theCluster(`ipFamily: ipv6`)).OK().Warns("ipFamily", "::/0").Warns("ipFamily", "createCniRole")
}

func TestInputsBesideNodeGroupOptionsAreMergedOrRefused(t *testing.T) {
	const beside = `{selfManagedDefaultNodeGroup: true, nodeRootVolumeEncrypted: true, minSize: 0, nodeGroupOptions: {operatingSystem: AL2}, version: "1.32"}`
	run := newEngine(t).Up(theCluster(beside)).OK().Warns("nodeRootVolumeEncrypted", "ignored").Warns("minSize", "ignored")
	run.Get(aws.LaunchTemplateToken, "c-launchTemplate").Inputs.At("blockDeviceMappings.0.ebs.encrypted").Is(`"false"`)

	run = newEngine(t).Up(theCluster(y2026, beside, `nodeRootVolumeEncrypted: false`)).OK().Quiet()
	run.Get(aws.LaunchTemplateToken, "c-launchTemplate").Inputs.At("blockDeviceMappings.0.ebs.encrypted").Is(`"false"`)
	run.Get(aws.AutoScalingGroupToken, "c").Inputs.Has(`minSize: 0`)
	newEngine(t).Preview(theCluster(y2026, beside, `nodeGroupOptions: {nodeRootVolumeEncrypted: false}`)).Fails("nodeRootVolumeEncrypted", "nodeGroupOptions")
}

func TestTheDefaultGroupTakesASecurityGroupAndAProfileOfTheProgramsOwn(t *testing.T) {
	own := []enginetest.Step{enginetest.Custom(aws.SecurityGroupToken, "sg"), enginetest.Custom(aws.SecurityGroupRuleToken, "rule")}
	const options = `{selfManagedDefaultNodeGroup: true, nodeGroupOptions: {nodeSecurityGroup: !ref sg, clusterIngressRule: !ref rule, instanceProfileName: mine}}`
	firstGroup := func(run *enginetest.Run) enginetest.Value {
		template := run.Get(aws.LaunchTemplateToken, "c-launchTemplate").Inputs
		template.At("iamInstanceProfile.name").Is(`mine`)
		return template.At("networkInterfaces.0.securityGroups.0")
	}
	run := newEngine(t).Up(append(own, theCluster(y2026, options))...).OK().Quiet()
	firstGroup(run).Is(run.Get(aws.SecurityGroupToken, "sg").ID)

	run = newEngine(t).Up(append(own, theCluster(options))...).OK().Warns("nodeGroupOptions.nodeSecurityGroup", "replaced")
	firstGroup(run).Is(run.Get(aws.SecurityGroupToken, "c-nodeSecurityGroup").ID)
}

func TestNodeInputsWithoutADefaultGroupAreReported(t *testing.T) {
	const inputs = `{skipDefaultNodeGroup: true, instanceType: m7g.large}`
	newEngine(t).Preview(theCluster(y2026, inputs)).Fails("instanceType", "no default node group")
	newEngine(t).Preview(theCluster(inputs)).OK().Warns("instanceType", "no default node group")
}
