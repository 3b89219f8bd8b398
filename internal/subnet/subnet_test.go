package subnet

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func via(destination, gateway string) Route {
	return Route{DestinationCIDR: destination, GatewayID: gateway}
}

var (
	toInternet = via("0.0.0.0/0", "igw-1")
	toNAT      = Route{DestinationCIDR: "0.0.0.0/0", NATGatewayID: "nat-1"}
)

func TestRoutesTellWhatASubnetIs(t *testing.T) {
	for _, c := range []struct {
		name                    string
		routes                  []Route
		public, gateway, wayOut bool
	}{
		{"no routes", nil, false, false, false},
		{"an internet gateway", []Route{toInternet}, true, true, true},
		{"the same after an IPv6 route", []Route{{IPv6CIDR: "::/0", GatewayID: "igw-1"}, toInternet}, true, true, true},
		{"an internet gateway for IPv6 alone", []Route{{IPv6CIDR: "::/0", GatewayID: "igw-1"}, toNAT}, false, true, true},
		{"NAT and an egress-only gateway", []Route{toNAT, {IPv6CIDR: "::/0", OtherTarget: "eigw-1"}}, false, false, true},
		{"a gateway endpoint", []Route{{PrefixListID: "pl-1", GatewayID: "vpce-1"}}, false, false, false},
		{"a firewall endpoint", []Route{via("0.0.0.0/0", "vpce-1")}, false, false, true},
		{"a VPC outside RFC 1918", []Route{via("100.64.0.0/16", "local")}, false, false, false},
		{"a VPN to an office", []Route{via("192.168.8.0/24", "vgw-1"), via("172.16.0.0/12", "vgw-1")}, false, false, false},
		{"a VPN to a range wider than the private one", []Route{via("10.0.0.0/7", "vgw-1")}, true, false, false},
		{"a VPN to everywhere", []Route{via("0.0.0.0/0", "vgw-1")}, true, false, true},
		{"a transit gateway for both halves", []Route{
			{DestinationCIDR: "0.0.0.0/1", OtherTarget: "tgw-1"}, {DestinationCIDR: "128.0.0.0/1", OtherTarget: "tgw-1"},
		}, false, false, true},
	} {
		got := []bool{IsPublic(c.routes), HasInternetGateway(c.routes), HasDefaultRoute(c.routes)}
		if diff := cmp.Diff([]bool{c.public, c.gateway, c.wayOut}, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestZonesAreRefusedByID(t *testing.T) {
	for zone, want := range map[string]bool{"use1-az3": true, "usw1-az2": true, "cac1-az3": true, "use1-az2": false, "us-east-1e": false} {
		if RefusedZone(zone) != want {
			t.Errorf("%s: want %v", zone, want)
		}
	}
}

const (
	elb      = "kubernetes.io/role/elb"
	internal = "kubernetes.io/role/internal-elb"
	blue     = "kubernetes.io/cluster/blue"
	green    = "kubernetes.io/cluster/green"
)

type tags = map[string]string

// in returns a subnet in the zone that its id starts with.
func in(id string, route Route, tags tags) Subnet {
	return Subnet{ID: id, Zone: id[:1], FreeAddresses: 8, Routes: []Route{route}, Tags: tags}
}

func TestTagsOverwriteNothing(t *testing.T) {
	for _, c := range []struct {
		subnet   Subnet
		want     tags
		withheld bool
	}{
		{in("a1", toInternet, nil), tags{blue: "shared", elb: "1"}, false},
		{in("a2", toNAT, tags{"Name": "n", green: "owned"}), tags{blue: "shared", internal: "1"}, false},
		{in("a3", toNAT, tags{blue: "owned", internal: ""}), tags{blue: "owned", internal: ""}, false},
		{in("a4", toInternet, tags{elb: "0"}), tags{blue: "shared", elb: "0"}, true},
	} {
		scheme := c.subnet.Scheme()
		if diff := cmp.Diff([]any{c.want, c.withheld}, []any{Tags(c.subnet, "blue", scheme), c.subnet.Withheld(scheme)}); diff != "" {
			t.Errorf("%s: %s", c.subnet.ID, diff)
		}
	}
}

func TestSelectFollowsTheController(t *testing.T) {
	full := in("b1", toNAT, tags{internal: "1"})
	full.FreeAddresses = 7
	for _, c := range []struct {
		name    string
		subnets []Subnet
		want    []string
	}{
		{"routes decide where nothing has the role", []Subnet{in("b1", toNAT, nil), in("a1", toInternet, tags{elb: "1"}), in("a2", toNAT, nil)}, []string{"a2", "b1"}},
		{"one role tag ends that", []Subnet{in("a1", toNAT, nil), in("b1", toNAT, tags{internal: ""})}, []string{"b1"}},
		{"another value is no role", []Subnet{in("a1", toNAT, tags{internal: "true"}), in("b1", toNAT, tags{internal: "1"})}, []string{"b1"}},
		{"the lowest id wins a zone", []Subnet{in("a2", toNAT, nil), in("a1", toNAT, nil)}, []string{"a1"}},
		{"unless another is the cluster's", []Subnet{in("a1", toNAT, nil), in("a2", toNAT, tags{blue: "shared", green: "shared"})}, []string{"a2"}},
		{"another cluster's is skipped", []Subnet{in("a1", toNAT, tags{green: "shared"})}, nil},
		{"so is a full one", []Subnet{full, in("b2", toNAT, tags{internal: "1"})}, []string{"b2"}},
	} {
		var got []string
		for _, s := range Select(c.subnets, "blue", Internal) {
			got = append(got, s.ID)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestHiddenFindsWhatANeighbourLoses(t *testing.T) {
	for _, c := range []struct {
		name    string
		subnets []Subnet // blue tags the first
		want    []Loss
	}{
		{"a first cluster tag closes a subnet", []Subnet{in("a1", toInternet, tags{elb: "1"})}, []Loss{{"green", "a1", InternetFacing}}},
		{"not to a cluster with its own tag", []Subnet{in("a1", toInternet, tags{green: "shared"})}, nil},
		{"a first role tag hides the others", []Subnet{in("a1", toNAT, tags{green: "shared"}), in("b1", toNAT, nil), in("c1", toInternet, nil)},
			[]Loss{{"green", "b1", Internal}}},
		{"a subnet that it does not use is no loss", []Subnet{in("a2", toNAT, tags{internal: "1"}), in("a1", toNAT, tags{internal: "1"})}, nil},
	} {
		ours := c.subnets[0]
		got := Hidden(c.subnets, map[string]tags{ours.ID: Tags(ours, "blue", ours.Scheme())}, []string{"green", "green"})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
		if _, changed := ours.Tags[blue]; changed {
			t.Errorf("%s: the input was changed", c.name)
		}
	}
}
