package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

const discovering = `{name: blue, subnetDiscovery: {enabled: true}}`

// wantSubnetTags compares a run's tags, as "2a role/elb=1" for subnet-2222222a. Those that
// a destroy keeps end in "kept".
func wantSubnetTags(t *testing.T, run *enginetest.Run, want ...string) {
	t.Helper()
	var got []string
	for _, tag := range run.All(aws.TagToken) {
		id, key := tag.Inputs.At("resourceId").Text(), strings.TrimPrefix(tag.Inputs.At("key").Text(), "kubernetes.io/")
		text := id[len(id)-2:] + " " + key + "=" + tag.Inputs.At("value").Text()
		if tag.Options.GetRetainOnDelete() {
			text += " kept"
		}
		got = append(got, text)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("tags (-want +got):\n%s", diff)
	}
}

func tagSubnet(e *enginetest.Engine, id string, tags map[string]string) {
	e.AWS.Subnets[slices.IndexFunc(e.AWS.Subnets, func(s enginetest.Subnet) bool { return s.ID == id })].Tags = tags
}

// hideSubnetTags answers look-ups of a subnet as a provider with ignoreTags does.
func hideSubnetTags(e *enginetest.Engine) {
	e.AWS.Answers["getSubnet"] = func(args enginetest.Value) (any, error) {
		id := args.At("id").Text()
		return map[string]any{"id": id, "vpcId": enginetest.VPC, "availabilityZone": "us-west-2" + id[len(id)-1:], "availableIpAddressCount": 4091}, nil
	}
}

func TestSubnetsAreTaggedByWhatTheyAre(t *testing.T) {
	e := newEngine(t)
	wantSubnetTags(t, e.Preview(theCluster(legacy)).OK())
	wantSubnetTags(t, e.Preview(theCluster(y2026)).OK())

	mixed := `{subnetIds: [subnet-1111111a, subnet-2222222b], publicSubnetIds: null, privateSubnetIds: null}`
	e.Config["eks:subnetDiscovery"] = `{"c": {"enabled": true}}`
	wantSubnetTags(t, e.Preview(theCluster(mixed, `subnetDiscovery: {enabled: false}`)).OK())
	wantSubnetTags(t, e.Up(theCluster(mixed, `name: blue`)).OK(),
		"1a cluster/blue=shared", "1a role/internal-elb=1 kept", "2b cluster/blue=shared", "2b role/elb=1 kept")
	e.Up(theCluster(mixed, `name: blue`)).OK().Changed()
}

func TestFurtherSubnetsHoldNoNodes(t *testing.T) {
	e := newEngine(t)
	run := e.Up(theCluster(y2026, `{name: blue, publicSubnetIds: null}`,
		`subnetDiscovery: {enabled: true, publicSubnetIds: [subnet-2222222a, subnet-2222222a], internalSubnetIds: [subnet-1111111c], exclusive: true}`)).OK()
	wantSubnetTags(t, run, "1a cluster/blue=shared", "1b cluster/blue=shared",
		"1c cluster/blue=shared", "1c role/internal-elb=1 kept", "2a cluster/blue=shared", "2a role/elb=1 kept")
	controlPlane(run).Inputs.At("vpcConfig.subnetIds").Is(`[subnet-1111111a, subnet-1111111b]`)
	run.All(aws.NodeGroupToken)[0].Inputs.At("subnetIds").Is(`[subnet-1111111a, subnet-1111111b]`)
}

func TestNoTagIsOverwritten(t *testing.T) {
	e := newEngine(t)
	tagSubnet(e, "subnet-1111111a", map[string]string{"kubernetes.io/cluster/blue": "owned", "kubernetes.io/role/internal-elb": ""})
	tagSubnet(e, "subnet-1111111b", map[string]string{"kubernetes.io/role/internal-elb": "0"})
	step := theCluster(discovering, `publicSubnetIds: null`)
	want := []string{"1a cluster/blue=owned", "1a role/internal-elb= kept", "1b cluster/blue=shared"}
	wantSubnetTags(t, e.Preview(step).OK().Warns("subnet-1111111b", "pass over"), append(want, "1b role/internal-elb=0 kept")...)
	hideSubnetTags(e)
	wantSubnetTags(t, e.Preview(step).OK().Warns("subnet-1111111b", "pass over"), want...)
}

func TestTagsThatWouldHideASubnetFromANeighbourAreReported(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		e := enginetest.New(t)
		if hidden {
			hideSubnetTags(e)
		}
		e.AWS.Add(aws.ClusterToken, `{name: green, vpcConfig: {subnetIds: [subnet-1111111a]}}`)
		e.AWS.Add(aws.ClusterToken, `{name: elsewhere, vpcConfig: {subnetIds: [subnet-ddddddda]}}`)
		step := theCluster(y2026, discovering, `publicSubnetIds: null`)
		e.Preview(step).OK().Warns("hide the subnet subnet-1111111a", `"green"`, "kubernetes.io/cluster/green=shared")

		// The remedy that the warning names.
		for _, id := range []string{"subnet-1111111a", "subnet-1111111b", "subnet-1111111c"} {
			tagSubnet(e, id, map[string]string{"kubernetes.io/cluster/green": "shared", "kubernetes.io/role/internal-elb": "1"})
		}
		if warnings := e.Preview(step).OK().Warnings; strings.Contains(strings.Join(warnings, "\n"), "hide") {
			t.Errorf("hidden %t: the warnings stay: %q", hidden, warnings)
		}
	}
}

func TestASubnetThatLosesToTheNodesOwnIsReported(t *testing.T) {
	e := enginetest.New(t)
	e.AWS.Subnets = append(e.AWS.Subnets, enginetest.Subnet{ID: "subnet-3333333a", VPC: enginetest.VPC, Zone: "a", FreeAddresses: 250})
	e.Preview(theCluster(`subnetDiscovery: {enabled: true, internalSubnetIds: [subnet-3333333a]}`)).OK().Warns("prefer subnet-1111111a", "exclusive")
}

func TestSubnetDiscoveryRefusesWhatCannotWork(t *testing.T) {
	e := newEngine(t)
	for options, says := range map[string]string{
		`publicSubnetIds: [subnet-99999999]`:   "subnetDiscovery.publicSubnetIds[0]: cannot read the subnet",
		`internalSubnetIds: [subnet-ddddddda]`: "is not in the cluster's VPC",
		`exclusive: true`:                      "subnetDiscovery.exclusive: has no effect",
	} {
		e.Preview(theCluster(`subnetDiscovery: {enabled: true, ` + options + `}`)).Fails(says)
	}
	e.Preview(theCluster(y2026, `{vpcId: null, subnetDiscovery: {enabled: true, publicSubnetIds: [subnet-ddddddda]}}`)).Fails("is not in the cluster's VPC")
}

func TestAnUnknownSubnetIsTaggedInTheUpdate(t *testing.T) {
	e, step := newEngine(t), theCluster(discovering, `{publicSubnetIds: null, privateSubnetIds: [subnet-1111111a, !unknown subnet-1111111b]}`)
	known := []string{"1a cluster/blue=shared", "1a role/internal-elb=1 kept"}
	wantSubnetTags(t, e.Preview(step).OK().Warns("privateSubnetIds[1]", "may not list every resource"), known...)
	wantSubnetTags(t, e.Up(step).OK(), append(known, "1b cluster/blue=shared", "1b role/internal-elb=1 kept")...)
}
