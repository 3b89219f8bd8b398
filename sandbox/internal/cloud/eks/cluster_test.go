package eks

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const (
	withEntries = "accessConfig: {authenticationMode: API}"
	withIPv6    = "kubernetesNetworkConfig: {ipFamily: ipv6}"
	autoFlags   = "kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: true}}, storageConfig: {blockStorage: {enabled: true}}, "
	autoCompute = "computeConfig: {enabled: true, nodePools: [system], nodeRoleArn: " + iam + "role/ec2}"
	autoMode    = autoFlags + autoCompute + ", " + withEntries
)

func inVPC(settings string) call {
	return newCluster("resourcesVpcConfig: {subnetIds: [a, b], " + settings + "}")
}

func withKey(arn string) string {
	return "encryptionConfig: [{resources: [secrets], provider: {keyArn: " + arn + "}}]"
}

func TestNewClusterRules(t *testing.T) {
	checkAfter(t, nil, []verdict{
		{newCluster("name: " + strings.Repeat("n", 100)), accepted, ""},
		{newCluster("name: " + strings.Repeat("n", 101)), badParameter, "at most 100"},
		{newCluster("name: _c"), badParameter, "must match"},
		{newCluster("name: c.1"), badParameter, "must match"},
		{newCluster("version: '1.32'"), accepted, ""},
		{newCluster("version: '1.31'"), badParameter, "unsupported Kubernetes version"},
		{newCluster("version: '1.3'"), badParameter, "unsupported Kubernetes version"},
		{newCluster("version: 1.35"), badParameter, "malformed"},
		{newCluster("tags: {" + repeated(50, "k%d: v") + "}"), accepted, ""},
		{newCluster("tags: {" + repeated(51, "k%d: v") + "}"), badParameter, "at most 50 tags"},
		{newCluster("tags: {k: " + strings.Repeat("é", 256) + "}"), accepted, ""},
		{newCluster("tags: {k: " + strings.Repeat("v", 257) + "}"), badParameter, "at most 256"},
		{newCluster("tags: {'AWS:k': v}"), badParameter, "reserved prefix"},
		{newCluster("roleArn: eks"), badParameter, "not the ARN"},
		{newCluster("roleArn: " + iam + "role/missing"), badParameter, "cannot be found"},
		{newCluster("roleArn: " + iam + "role/ec2"), badParameter, "trust policy"},
		{newCluster("roleArn: arn:aws:iam::999999999999:role/eks"), badParameter, "Cross-account"},
		{newCluster("logging: {clusterLogging: [{types: [Audit], enabled: true}]}"), badParameter, "log type"},
		{newCluster("accessConfig: {bootstrapClusterCreatorAdminPermissions: false}"), badParameter, "must be true"},
		{newCluster(withKey(keys + "aes")), accepted, ""},
		{newCluster(withKey(keys + "rsa")), badParameter, "symmetric"},
		{newCluster(withKey("arn:aws:kms:eu-west-1:123456789012:key/aes")), badParameter, "in us-west-2"},
		{newCluster("outpostConfig: {}"), "SandboxUnsupported", "Outposts"},
	})
}

func TestNetworkRules(t *testing.T) {
	subnets := func(ids string) string { return "resourcesVpcConfig: {subnetIds: [" + ids + "]}" }
	services := func(cidr string) call { return newCluster("kubernetesNetworkConfig: {serviceIpv4Cidr: " + cidr + "}") }
	hybrid := func(nodes, pods string) string {
		return fmt.Sprintf("remoteNetworkConfig: {remoteNodeNetworks: [{cidrs: [%s]}], remotePodNetworks: [{cidrs: [%s]}]}, ", nodes, pods)
	}
	checkAfter(t, nil, []verdict{
		{newCluster(subnets("")), badParameter, "two different AZs"},
		{newCluster(subnets("a, a-second")), badParameter, "two different AZs"},
		{newCluster(subnets("a, b-foreign")), badParameter, "same VPC"},
		{newCluster(subnets("a, b-missing")), badParameter, "cannot be found"},
		{newCluster(subnets("a, b-full")), badParameter, "at least 6"},
		{newCluster(subnets("a, b-refused")), "UnsupportedAvailabilityZoneException", "use1-az3"},
		{newCluster(subnets("a, b-ipv4")), accepted, ""},
		{newCluster(subnets("a, b-ipv4") + ", " + withIPv6), badParameter, "no IPv6 CIDR"},
		{inVPC("securityGroupIds: [sg]"), accepted, ""},
		{inVPC("securityGroupIds: [sg-foreign]"), badParameter, "same VPC"},
		{inVPC("securityGroupIds: [sg, sg, sg, sg, sg, sg]"), badParameter, "At most 5"},
		{inVPC("endpointPublicAccess: false"), badParameter, "both be false"},
		{inVPC("publicAccessCidrs: [" + repeated(40, "1.2.%d.0/24") + "]"), accepted, ""},
		{inVPC("publicAccessCidrs: [" + repeated(41, "1.2.%d.0/24") + "]"), badParameter, "at most 40"},
		{inVPC("publicAccessCidrs: [10.1.0.0/16]"), badParameter, "not allowed"},
		{inVPC("publicAccessCidrs: [1.2.3.4]"), badParameter, "invalid"},
		{inVPC("publicAccessCidrs: ['2001:db8::/32']"), badParameter, "IPv6 cluster"},
		{services("172.16.0.0/12"), accepted, ""},
		{services("10.1.0.0/24"), accepted, ""},
		{services("10.1.0.0/25"), badParameter, "between /12 and /24"},
		{services("10.32.0.0/11"), badParameter, "between /12 and /24"},
		{services("100.64.0.0/16"), badParameter, "within"},
		{services("10.0.8.0/24"), badParameter, "overlaps"},
		{services("10.1.0.0/16, ipFamily: ipv6"), badParameter, "ipFamily is ipv6"},
		{newCluster(hybrid("10.8.0.0/16", "100.64.0.0/16") + withEntries), accepted, ""},
		{newCluster(hybrid("10.8.0.0/16", "100.64.0.0/16")), badParameter, "authentication mode"},
		{newCluster(hybrid("10.8.0.0/16", "10.8.1.0/24") + withEntries), badParameter, "overlaps"},
		{newCluster(hybrid("10.0.1.0/24", "10.9.0.0/16") + withEntries), badParameter, "overlaps"},
		{newCluster(hybrid("8.8.0.0/16", "10.9.0.0/16") + withEntries), badParameter, "within"},
	})
}

func TestAutoModeRules(t *testing.T) {
	checkAfter(t, nil, []verdict{
		{newCluster(autoMode), accepted, ""},
		{newCluster(autoMode + ", bootstrapSelfManagedAddons: true"), badParameter, "bootstrapSelfManagedAddons"},
		{newCluster(autoFlags + autoCompute), badParameter, "authentication mode"},
		{newCluster(autoCompute + ", " + withEntries), badParameter, "all enabled or all disabled"},
		{newCluster(autoFlags + "computeConfig: {enabled: true}, " + withEntries), accepted, ""},
		{newCluster(autoFlags + "computeConfig: {enabled: true, nodePools: [system]}, " + withEntries), badParameter, "together"},
		{newCluster(strings.Replace(autoMode, "system", "gpu", 1)), badParameter, "general-purpose"},
	})
}

func TestControlPlaneComponentRules(t *testing.T) {
	const provisioned = "controlPlaneScalingConfig: {tier: tier-xl}, "
	server := func(config string) call { return newCluster("kubeApiServerConfig: {" + config + "}") }
	scoring := func(config string) call {
		return newCluster("kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {" + config + "}}}")
	}
	period := func(text string) string {
		return "kubeControllerManagerConfig: {horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: " + text + "}}"
	}
	checkAfter(t, nil, []verdict{
		{server("eventTtl: 10m"), accepted, ""},
		{server("eventTtl: 9m"), badParameter, "eventTtl"},
		{server("eventTtl: 61m"), badParameter, "eventTtl"},
		{server("eventTtl: 10m30s"), badParameter, "one unit"},
		{server("serviceNodePortRange: {minPort: 10260}"), accepted, ""},
		{server("serviceNodePortRange: {minPort: 10259}"), badParameter, "minPort"},
		{server("serviceNodePortRange: {maxPort: 29999}"), badParameter, "maxPort"},
		{scoring("type: MostAllocated, resources: [{name: cpu, weight: 100}]"), accepted, ""},
		{scoring("type: Balanced"), badParameter, "LeastAllocated"},
		{scoring("resources: [{name: disk, weight: 1}]"), badParameter, "resources.name"},
		{scoring("resources: [{name: cpu, weight: 0}]"), badParameter, "weight"},
		{newCluster("controlPlaneScalingConfig: {tier: xl}"), badParameter, "tier-xl"},
		{newCluster(period("15s")), accepted, ""},
		{newCluster(period("10s")), badParameter, "provisioned"},
		{newCluster(provisioned + period("10s")), accepted, ""},
		{newCluster(provisioned + period("9s")), badParameter, "between 10s and 15s"},
	})
	checkAfter(t, []call{newCluster(provisioned + period("10s"))}, []verdict{
		{post("update-config", "controlPlaneScalingConfig: {tier: standard}"), badParameter, "provisioned"},
	})
}

func TestChangedClusterRules(t *testing.T) {
	change := func(body string) call { return post("update-config", body) }
	checkAfter(t, []call{newCluster("version: '1.34'")}, []verdict{
		{newCluster(""), taken, "already exists"},
		{change("accessConfig: {authenticationMode: API_AND_CONFIG_MAP}"), accepted, ""},
		{change(withEntries), badParameter, "from CONFIG_MAP to API"},
		{change("resourcesVpcConfig: {subnetIds: [a-second, b]}"), accepted, ""},
		{change("resourcesVpcConfig: {subnetIds: [a, c]}"), badParameter, "same set of AZs"},
		{change("resourcesVpcConfig: {subnetIds: [a-foreign, b-foreign]}"), badParameter, "cluster's VPC"},
		{change("resourcesVpcConfig: {endpointPublicAccess: false}"), badParameter, "both be false"},
		{change("kubernetesNetworkConfig: {serviceIpv4Cidr: 10.1.0.0/16}"), badParameter, "cannot be changed"},
		{change("upgradePolicy: {supportType: STANDARD}"), badParameter, "extended support"},
		{change("deletionProtection: true, zonalShiftConfig: {enabled: true}"), badParameter, "one type of update"},
		{post("encryption-config/associate", withKey(keys+"aes")), accepted, ""},
		{post("updates", "version: '1.35'"), accepted, ""},
		{post("updates", "version: '1.36'"), badParameter, "from 1.34 to 1.36"},
		{post("updates", "version: '1.33'"), badParameter, "rolled back"},
		{get("insights"), "SandboxUnsupported", "GET /clusters/c/insights"},
		{call{route: "GET /clusters/other"}, absent, "No cluster found"},
	})
	checkAfter(t, []call{newCluster(autoMode + ", deletionProtection: true, " + withKey(keys+"aes"))}, []verdict{
		{change("accessConfig: {authenticationMode: API_AND_CONFIG_MAP}"), badParameter, ""},
		{change(autoFlags + strings.Replace(autoCompute, "role/", "role/new/", 1)), badParameter, "cannot be changed"},
		{post("encryption-config/associate", withKey(keys+"aes")), badParameter, "already enabled"},
		{remove(""), badRequest, "deletion protection"},
	})
}

func TestRollbackNeedsARecentUpgradeAndNoNodesAhead(t *testing.T) {
	f := newFixture(t)
	back := post("updates", "version: '1.35'")
	f.do(newCluster(""), post("updates", "version: '1.36'"), newGroup(""))
	f.check(verdict{back, badRequest, "Nodegroup g is at 1.36"})
	f.do(remove("node-groups/g"))
	f.expect(back, "update.type", "VersionRollback")

	f.do(post("updates", "version: '1.36'"))
	f.clock = f.clock.Add(7*24*time.Hour + time.Second)
	f.check(verdict{back, badParameter, "last 7 days"})
}

func TestAnUpdateKeepsWhatItOmitsAndARefusedOneKeepsAll(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster("kubeApiServerConfig: {eventTtl: 20m}"), post("update-config", "kubeApiServerConfig: {serviceNodePortRange: {minPort: 20000}}"))
	f.check(verdict{post("update-config", "kubeApiServerConfig: {eventTtl: 1m}"), badParameter, "eventTtl"})
	f.expect(get(""), "cluster.kubeApiServerConfig", "{eventTtl: 20m, serviceNodePortRange: {minPort: 20000}}")
}

func TestAClusterGetsTheDefaultsOfEKS(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster(""))
	for path, want := range map[string]string{
		"accessConfig.authenticationMode": "CONFIG_MAP", "upgradePolicy.supportType": "EXTENDED",
		"kubernetesNetworkConfig.serviceIpv4Cidr": "172.20.0.0/16", "resourcesVpcConfig.publicAccessCidrs": "[0.0.0.0/0]",
	} {
		f.expect(get(""), "cluster."+path, want)
	}
}

func TestADeletedClusterTakesItsSecurityGroupAndLeavesItsLogs(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster("logging: {clusterLogging: [{types: [audit], enabled: true}]}"), newGroup(""))
	if len(f.account.groups) != 1 {
		t.Errorf("the cluster has the security groups %v", f.account.groups)
	}
	f.check(verdict{remove(""), taken, "nodegroups attached"})
	f.do(remove("node-groups/g"), remove(""))
	if len(f.account.groups) != 0 || !f.account.logGroups["/aws/eks/c/cluster"] {
		t.Errorf("what is left is %v and %v", f.account.groups, f.account.logGroups)
	}
}

func TestARepeatedRequestGetsTheSameAnswer(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster("clientRequestToken: first"))
	f.expect(newCluster("clientRequestToken: first"), "cluster.name", "c")
	f.check(verdict{newCluster("clientRequestToken: second"), taken, "already exists"})
}
