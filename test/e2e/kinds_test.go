package e2e

import (
	"net/http"
	"slices"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

// A liveCluster reads one of a stack's clusters from the EKS API.
type liveCluster struct {
	aws  harness.AWS
	name string
}

// liveClusterOf returns the cluster that the Cluster of a name has made.
func liveClusterOf(aws harness.AWS, state harness.State, name string) liveCluster {
	return liveCluster{aws, state.Named("aws:eks/cluster:Cluster", name+"-eksCluster").ID}
}

func (c liveCluster) get(path string) harness.Value {
	return c.aws.EKS(http.MethodGet, "/clusters/"+c.name+path, nil)
}

func (c liveCluster) described() harness.Value { return c.get("").Get("cluster") }

func (c liveCluster) addonVersions() map[string]string {
	versions := map[string]string{}
	for _, name := range c.get("/addons").Get("addons").Strings() {
		versions[name] = c.get("/addons/"+name).Get("addon", "addonVersion").String()
	}
	return versions
}

func managedGroupName(state harness.State, name string) string {
	return state.Named("aws:eks/nodeGroup:NodeGroup", name).Outputs.Get("nodeGroupName").String()
}

func (c liveCluster) nodeGroup(state harness.State, name string) harness.Value {
	return c.get("/node-groups/" + managedGroupName(state, name)).Get("nodegroup")
}

func TestEveryKindOfClusterAndNodeGroupDeploys(t *testing.T) {
	t.Parallel()
	for _, edition := range []string{"legacy", "2026"} {
		t.Run(edition, func(t *testing.T) {
			t.Parallel()
			aws := harness.Cloud(t)
			stack := harness.Project(t, "testdata/kinds", harness.Config("eks:edition", edition), harness.Config("eks:tokenCommand", "slipway"))
			preview := stack.Preview()
			stack.Up().ExpectChanges(preview.Changes()...)

			state := stack.State()
			cluster := func(name string) liveCluster { return liveClusterOf(aws, state, name) }
			cluster("private").described().Get("resourcesVpcConfig", "endpointPublicAccess").Expect(t, false)
			cluster("auto").described().Get("computeConfig", "nodePools").Expect(t, []string{"general-purpose", "system"})
			cluster("ipv6").described().Get("kubernetesNetworkConfig", "ipFamily").Expect(t, "ipv6")
			cluster("fargate").get("/addons/coredns").Get("addon", "configurationValues").Expect(t, `{"computeType":"Fargate"}`)
			cluster("default").nodeGroup(state, "managed").Get("status").Expect(t, "ACTIVE")
			cluster("default").nodeGroup(state, "bottlerocket").Get("status").Expect(t, "ACTIVE")
			groups := aws.Query("autoscaling", "DescribeAutoScalingGroups").Get("AutoScalingGroups").Strings("AutoScalingGroupName")
			for _, name := range []string{
				state.One("eks:index:NodeGroup").Outputs.Get("autoScalingGroupName").String(),
				state.Named("aws:autoscaling/group:Group", "templated").ID,
			} {
				if !slices.Contains(groups, name) {
					t.Errorf("there is no Auto Scaling group %q among %q", name, groups)
				}
			}
			state.Named("aws:ec2/launchTemplate:LaunchTemplate", "templated-launchTemplate").Outputs.Get("networkInterfaces", 0, "securityGroups").
				Expect(t, []string{state.Named("aws:ec2/securityGroup:SecurityGroup", "security-nodeSecurityGroup").ID})

			stack.Up().ExpectNoChanges()
			stack.Refresh()
			stack.ExpectNoChanges()
		})
	}
}

func TestTheNewerInputsDeploy(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	stack := harness.Project(t, "testdata/newer")
	preview := stack.Preview().ExpectNoWarnings()
	stack.Up().ExpectChanges(preview.Changes()...).ExpectNoWarnings()

	state := stack.State()
	cluster := liveClusterOf(aws, state, "newer")
	described := cluster.described()
	described.Get("zonalShiftConfig", "enabled").Expect(t, true)
	described.Get("remoteNetworkConfig", "remoteNodeNetworks", 0, "cidrs").Expect(t, []string{"192.168.0.0/20"})
	jobs := state.Named("aws:eks/fargateProfile:FargateProfile", "newer-fargate-jobs").Outputs.Get("fargateProfileName").String()
	cluster.get("/fargate-profiles/"+jobs).Get("fargateProfile", "selectors", 0, "namespace").Expect(t, "jobs")
	cluster.get("/identity-provider-configs").Get("identityProviderConfigs", 0, "name").Expect(t, "staff")
	cluster.get("/capabilities/kro").Get("capability", "type").Expect(t, "KRO")
	entries := cluster.get("/access-entries").Get("accessEntries").Strings()
	for _, role := range []string{"creator-eksClusterCreatorRole", "newer-hybridNodeRole-role", "mixed-nodeRole-role"} {
		if arn := state.Named("aws:iam/role:Role", role).Outputs.Get("arn").String(); !slices.Contains(entries, arn) {
			t.Errorf("%s is not among the access entries %q", arn, entries)
		}
	}
	aws.Query("autoscaling", "DescribeAutoScalingGroups", "AutoScalingGroupNames.member.1", state.One("aws:autoscaling/group:Group").ID).
		Get("AutoScalingGroups", 0, "MixedInstancesPolicy", "LaunchTemplate", "Overrides", 1, "InstanceType").Expect(t, "m6i.large")

	stack.Refresh()
	stack.Up().ExpectNoChanges()
	stack.Destroy()
}
