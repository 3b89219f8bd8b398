// Package subnet tells what a subnet is from its routes, and decides which tags let
// load balancers find it. It looks nothing up.
package subnet

import (
	"net/netip"
	"slices"
	"strings"
)

// Route is an entry of a route table: one destination and one target.
type Route struct {
	DestinationCIDR, IPv6CIDR, PrefixListID string
	GatewayID, NATGatewayID                 string
	// OtherTarget is the id of any other kind of target, such as a transit gateway.
	OtherTarget string
}

// IsPublic reports whether pulumi-eks takes a subnet for public: it has a gateway route
// to IPv4 addresses outside RFC 1918. That includes a VPN gateway, but running stacks
// have their nodes placed by this rule. [HasInternetGateway] is the true test.
func IsPublic(routes []Route) bool {
	return slices.ContainsFunc(routes, func(r Route) bool {
		// EC2 calls these two gateways, but the look-up that pulumi-eks uses does not.
		if r.GatewayID == "" || r.GatewayID == "local" || strings.HasPrefix(r.GatewayID, "vpce-") {
			return false
		}
		destination, err := netip.ParsePrefix(r.DestinationCIDR)
		return err == nil && destination.Addr().Is4() && !isPrivate(destination)
	})
}

func isPrivate(destination netip.Prefix) bool {
	return slices.ContainsFunc([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}, func(block string) bool {
		private := netip.MustParsePrefix(block)
		return private.Bits() <= destination.Bits() && private.Contains(destination.Addr())
	})
}

// HasInternetGateway reports whether a subnet is public as AWS defines it: some route
// leads to an internet gateway.
func HasInternetGateway(routes []Route) bool {
	return slices.ContainsFunc(routes, func(r Route) bool { return strings.HasPrefix(r.GatewayID, "igw-") })
}

// HasDefaultRoute reports whether a subnet has a way out for any IPv4 address, which
// nodes need in order to reach AWS's services unless the VPC has endpoints for them.
func HasDefaultRoute(routes []Route) bool {
	leads := func(destination string) bool {
		return slices.ContainsFunc(routes, func(r Route) bool {
			return r.DestinationCIDR == destination && r.GatewayID+r.NATGatewayID+r.OtherTarget != ""
		})
	}
	return leads("0.0.0.0/0") || leads("0.0.0.0/1") && leads("128.0.0.0/1")
}

// RefusedZone reports whether EKS refuses cluster subnets in a zone. It takes the
// zone's id, since its name differs between accounts.
func RefusedZone(zoneID string) bool {
	return zoneID == "use1-az3" || zoneID == "usw1-az2" || zoneID == "cac1-az3"
}
