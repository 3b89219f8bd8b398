package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/test/harness"
)

const (
	publicRoleTag    = "kubernetes.io/role/elb"
	internalRoleTag  = "kubernetes.io/role/internal-elb"
	clusterTagPrefix = "kubernetes.io/cluster/"
)

// A taggedSubnet is a subnet as EC2 describes it.
type taggedSubnet struct {
	zone string
	tags map[string]string
}

type taggedSubnets map[string]taggedSubnet

func readSubnets(t *testing.T, vpcID string) taggedSubnets {
	t.Helper()
	subnets := taggedSubnets{}
	for _, found := range harness.Cloud(t).Query("ec2", "DescribeSubnets", "Filter.1.Name", "vpc-id", "Filter.1.Value.1", vpcID).Get("subnetSet").List() {
		tags := map[string]string{}
		for _, tag := range found.Get("tagSet").List() {
			tags[tag.Get("key").String()] = tag.Get("value").String()
		}
		subnets[found.Get("subnetId").String()] = taggedSubnet{found.Get("availabilityZone").String(), tags}
	}
	return subnets
}

// selected follows the AWS Load Balancer Controller's documentation of discovery by role
// tags, and shares no code with the plugin. Every subnet here has addresses to spare.
func (subnets taggedSubnets) selected(cluster, role string) []string {
	isOurs := func(id string) bool {
		return slices.Contains([]string{"owned", "shared"}, subnets[id].tags[clusterTagPrefix+cluster])
	}
	byZone := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(subnets)) {
		subnet := subnets[id]
		value, hasRole := subnet.tags[role]
		isClaimed := slices.ContainsFunc(slices.Collect(maps.Keys(subnet.tags)), func(key string) bool { return strings.HasPrefix(key, clusterTagPrefix) })
		if !hasRole || value != "1" && value != "" || isClaimed && !isOurs(id) {
			continue
		}
		if rival, taken := byZone[subnet.zone]; !taken || isOurs(id) && !isOurs(rival) {
			byZone[subnet.zone] = id
		}
	}
	return slices.Sorted(maps.Values(byZone))
}

func (subnets taggedSubnets) expectSelected(t *testing.T, cluster, role string, want []string) {
	t.Helper()
	if got := subnets.selected(cluster, role); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("by %s the controller selects %q, not %q, among %v", role, got, want, subnets)
	}
}

// untaggedVPC returns a VPC of the test's own without role tags, and a second pair of private subnets in it.
func untaggedVPC(t *testing.T) (vpc harness.VPC, further []string) {
	t.Helper()
	aws := harness.Cloud(t)
	vpc = aws.NewVPC()
	for _, id := range slices.Concat(vpc.PublicSubnetIDs, vpc.PrivateSubnetIDs) {
		aws.Query("ec2", "DeleteTags", "ResourceId.1", id, "Tag.1.Key", publicRoleTag, "Tag.2.Key", internalRoleTag)
	}
	for i, zone := range vpc.Zones {
		created := aws.Query("ec2", "CreateSubnet", "VpcId", vpc.ID, "AvailabilityZone", zone, "CidrBlock", fmt.Sprintf("10.0.%d.0/24", 200+i))
		further = append(further, created.Get("subnet", "subnetId").String())
	}
	return vpc, further
}

func TestLoadBalancersFindSubnetsMadeElsewhere(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	vpc, internal := untaggedVPC(t)
	public := vpc.PublicSubnetIDs
	// A neighbour has claimed one public subnet, and gets the other because nobody has.
	aws.Query("ec2", "CreateTags", "ResourceId.1", public[0], "ResourceId.2", public[1], "Tag.1.Key", publicRoleTag, "Tag.1.Value", "")
	aws.Query("ec2", "CreateTags", "ResourceId.1", public[0], "Tag.1.Key", clusterTagPrefix+"neighbour", "Tag.1.Value", "owned")
	before := readSubnets(t, vpc.ID)
	before.expectSelected(t, "neighbour", publicRoleTag, public)
	before.expectSelected(t, "new", publicRoleTag, public[1:])
	before.expectSelected(t, "new", internalRoleTag, nil)

	stack := harness.Example(t, "subnet-discovery",
		harness.Config("nodeSubnetIds", vpc.PrivateSubnetIDs), harness.Config("publicSubnetIds", public), harness.Config("internalSubnetIds", internal))
	preview := stack.Preview().ExpectWarning("hide the subnet "+public[1], `"neighbour"`, clusterTagPrefix+"neighbour=shared")
	stack.Up().ExpectChanges(preview.Changes()...)
	name := stack.Outputs().Get("clusterName").String()
	tagged := readSubnets(t, vpc.ID)
	tagged.expectSelected(t, name, publicRoleTag, public)
	tagged.expectSelected(t, name, internalRoleTag, internal)
	tagged.expectSelected(t, "neighbour", publicRoleTag, public[:1])

	// This setting hides the tags from look-ups, which must not be taken for their absence.
	stack.Set(harness.Config("aws:ignoreTags", map[string][]string{"keyPrefixes": {"kubernetes.io/"}}))
	stack.Up().ExpectChanges("update pulumi:providers:aws default").ExpectNoWarnings()

	stack.Destroy()
	for _, id := range internal {
		before[id].tags[internalRoleTag] = "1"
	}
	if diff := cmp.Diff(before, readSubnets(t, vpc.ID), cmp.AllowUnexported(taggedSubnet{})); diff != "" {
		t.Errorf("the destroy did not leave the old tags and the role tags (-want +got):\n%s", diff)
	}
}

func TestProgramThatOwnsTheSubnetsKeepsTheirTags(t *testing.T) {
	t.Parallel()
	stack := harness.Example(t, "subnet-discovery/own-subnets",
		// The setting is the only way with the SDKs of pulumi-eks.
		harness.Edit("      subnetDiscovery: {enabled: true}\n", ""),
		harness.Config("eks:subnetDiscovery", map[string]any{"cluster": map[string]bool{"enabled": true}}))
	stack.Up()
	stack.Refresh()
	stack.Up().ExpectNoChanges()
	outputs := stack.Outputs()
	readSubnets(t, outputs.Get("vpcId").String()).expectSelected(t, outputs.Get("clusterName").String(), internalRoleTag, outputs.Get("subnetIds").Strings())

	// Without the option, the fight begins.
	stack.Set(harness.Edit("    options: {ignoreChanges: [tags, tagsAll]}\n", "")).Preview().ExpectChanges("update aws:ec2/subnet:Subnet b")
}
