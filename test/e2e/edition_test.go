package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

func TestNothingMovesUnaskedInEdition2026(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	aws.Region = "eu-north-1" // Its own, since a release is for a whole region.
	stack := harness.YAML(t, `
config:
  subnetIds: {type: array, items: {type: string}}
variables:
  most: 6
  follow: false
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      privateSubnetIds: ${subnetIds}
      maxSize: ${most}
      addons: {aws-ebs-csi-driver: {}}
  own:
    type: eks:NodeGroupV2
    properties:
      cluster: ${cluster}
      maxSize: ${most}
      followLatestImage: ${follow}
  metrics:
    type: eks:Addon
    properties: {cluster: "${cluster}", addonName: metrics-server}
`, harness.Config("aws:region", aws.Region), harness.Config("subnetIds", aws.NewVPC().PrivateSubnetIDs))
	stack.Preview().ExpectNoWarnings()
	stack.Up().ExpectNoWarnings()
	state := stack.State()
	cluster, own := liveClusterOf(aws, state, "cluster"), state.One("aws:autoscaling/group:Group").ID

	harness.Control(t, http.MethodPost, "/regions/"+aws.Region+"/release", nil)
	harness.Control(t, http.MethodPost, "/regions/"+aws.Region+"/clusters/"+cluster.name+"/node-groups/"+managedGroupName(state, "cluster-default"),
		map[string]int{"desiredSize": 5})
	aws.Query("autoscaling", "SetDesiredCapacity", "AutoScalingGroupName", own, "DesiredCapacity", "4")
	stack.Preview().ExpectNoChanges().ExpectNoWarnings()

	// New bounds go to AWS with a size, and the state's is out of date.
	stack.Set(harness.Edit("most: 6", "most: 8")).Up().ExpectNoWarnings().
		ExpectChanges("update aws:eks/nodeGroup:NodeGroup cluster-default", "update aws:autoscaling/group:Group own")
	cluster.nodeGroup(state, "cluster-default").Get("scalingConfig").Expect(t, map[string]int{"minSize": 1, "desiredSize": 5, "maxSize": 8})
	aws.Query("autoscaling", "DescribeAutoScalingGroups", "AutoScalingGroupNames.member.1", own).Get("AutoScalingGroups", 0, "DesiredCapacity").Expect(t, "4")
	stack.Refresh()
	stack.ExpectNoChanges()

	stack.Set(harness.Edit("follow: false", "follow: true")).Preview().ExpectWarning(`rolls the nodes of "own"`, "the image")
}

// The steps are those of docs/editions.md.
func TestARunningLegacyStackMovesTo2026(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	stack := harness.Project(t, "testdata/move", harness.Config("eks:tokenCommand", "slipway"))
	stack.Up()
	state := stack.State()
	cluster := liveClusterOf(aws, state, "moved")
	kubectl := harness.Kubernetes(t, state.One("pulumi:pulumi:Stack").Outputs.Get("kubeconfig"))
	installed := cluster.addonVersions()

	// step takes one and returns its preview. It checks what must hold after each, and what becomes of the node groups.
	step := func(name string, edit harness.Option, nodeChanges ...string) *harness.Result {
		t.Helper()
		preview, result := stack.Set(edit).Preview(), stack.Up()
		lost := matching(append(preview.Changes(), result.Changes()...), `^(replace|delete) (aws:eks/(cluster|addon|accessEntry):|aws:iam/(role|instanceProfile):|aws:ec2/securityGroup:|kubernetes:|pulumi:providers:)`)
		if lost = slices.DeleteFunc(lost, func(change string) bool { return strings.HasSuffix(change, "-nodeAccess") }); len(lost) > 0 {
			t.Errorf("%s: %q", name, lost)
		}
		if got := matching(result.Changes(), ` aws:(eks/nodeGroup|autoscaling/group):`); !slices.Equal(got, nodeChanges) {
			t.Errorf("%s: the node groups' changes are %q, want %q", name, got, nodeChanges)
		}
		for addon, version := range cluster.addonVersions() {
			if slices.Compare(versionNumbers(version), versionNumbers(installed[addon])) < 0 {
				t.Errorf("%s: %s goes back from %s to %s", name, addon, installed[addon], version)
			}
		}
		kubectl.Get("namespace", "shop")
		for role, group := range map[string]string{"moved-instanceRole-role": "system:nodes", "moved-nodes": "system:nodes", "moved-team": "developers"} {
			arn := state.Named("aws:iam/role:Role", role).Outputs.Get("arn").String()
			token := harness.ParseJSON(t, harness.Run(t, "slipway", "token", "--cluster-name", cluster.name, "--role-arn", arn)).Get("status", "token").String()
			who := harness.ParseJSON(t, kubectl.Run("auth", "whoami", "--output=json", "--token", token))
			if groups := who.Get("status", "userInfo", "groups").Strings(); !slices.Contains(groups, group) {
				t.Errorf("%s: %s is in the groups %q", name, role, groups)
			}
		}
		return preview
	}
	const settings = "      # The steps add their inputs here.\n"
	add := func(inputs ...string) harness.Option {
		return harness.Edit(settings, settings+"      "+strings.Join(inputs, "\n      ")+"\n")
	}

	step("access entries", add(`authenticationMode: API_AND_CONFIG_MAP`, `accessEntries: {team: {principalArn: "${moved-team.arn}", kubernetesGroups: [developers]}}`))

	step("the edition", add(`edition: "2026"`, `selfManagedDefaultNodeGroup: true`),
		"replace aws:eks/nodeGroup:NodeGroup managed", "update aws:autoscaling/group:Group moved", "update aws:autoscaling/group:Group own",
	).ExpectWarning(`rolls the nodes of "moved"`).ExpectWarning(`rolls the nodes of "own"`).ExpectWarning(`replaces the node group "managed"`).
		ExpectWarning("takes over the log group")
	aws.JSON("logs", "DescribeLogGroups", map[string]string{"logGroupNamePrefix": "/aws/eks/" + cluster.name}).Get("logGroups", 0, "retentionInDays").Expect(t, 90)

	stack.Set(harness.Edit("roleMappings: ${mappings}", ""))
	step("leaving aws-auth", harness.Edit("API_AND_CONFIG_MAP", "API"))
	if found := kubectl.Run("get", "configmap", "aws-auth", "--namespace=kube-system", "--ignore-not-found"); found != "" {
		t.Errorf("aws-auth is still there:\n%s", found)
	}

	step("a managed default group", harness.Edit("selfManagedDefaultNodeGroup: true", "selfManagedDefaultNodeGroup: false"),
		"create aws:eks/nodeGroup:NodeGroup moved-default", "delete aws:autoscaling/group:Group moved",
	).ExpectWarning("replaces the default node group with a managed one")

	stack.Preview().ExpectNoChanges().ExpectNoWarnings()

	stack.Set(add(`skipDefaultSecurityGroups: true`)).Up()
	if groups := cluster.described().Get("resourcesVpcConfig", "securityGroupIds").Strings(); len(groups) > 0 {
		t.Errorf("the cluster still has the security groups %q", groups)
	}
}

func matching(texts []string, pattern string) []string {
	wanted := regexp.MustCompile(pattern)
	return slices.DeleteFunc(texts, func(text string) bool { return !wanted.MatchString(text) })
}

// versionNumbers returns the numbers in a version such as v1.20.1-eksbuild.3.
func versionNumbers(version string) (numbers []int) {
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(version, -1) {
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	return numbers
}
