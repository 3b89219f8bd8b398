package eks

import (
	"net/http"
	"net/netip"
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

var (
	refusedZones  = []string{"use1-az3", "usw1-az2", "cac1-az3"}
	privateRanges = prefixes("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
	hybridRanges  = slices.Concat(privateRanges, prefixes("100.64.0.0/10"))
	reserved      = slices.Concat(hybridRanges, prefixes("127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3", "fc00::/7", "fe80::/10"))
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

func within(p netip.Prefix, ranges []netip.Prefix) bool {
	return slices.ContainsFunc(ranges, func(outer netip.Prefix) bool { return outer.Contains(p.Addr()) && outer.Bits() <= p.Bits() })
}

func zones(subnets []account.Subnet) []string {
	found := map[string]bool{}
	for _, subnet := range subnets {
		found[subnet.Zone] = true
	}
	return names(found)
}

func checkClusterSubnets(c *cluster) error {
	for _, subnet := range c.subnets {
		switch {
		case subnet.VPCID != c.subnets[0].VPCID:
			return invalid("Subnets specified must belong to the same VPC")
		case slices.Contains(refusedZones, subnet.ZoneID):
			return awsapi.Errorf(http.StatusBadRequest, "UnsupportedAvailabilityZoneException",
				"Cannot create cluster '%s' because EKS does not support control plane instances in %s (%s)", c.Name, subnet.Zone, subnet.ZoneID)
		case subnet.FreeAddresses < 6:
			return invalid("Subnet %s has %d free IP addresses, and needs at least 6", subnet.ID, subnet.FreeAddresses)
		case c.ipv6() && len(subnet.IPv6Ranges) == 0:
			return invalid("Subnet %s has no IPv6 CIDR block, which an IPv6 cluster needs", subnet.ID)
		}
	}
	if len(zones(c.subnets)) < 2 {
		return invalid("Subnets specified must be in at least two different AZs")
	}
	return nil
}

func checkSameZones(old, next *cluster) error {
	if !slices.Equal(zones(old.subnets), zones(next.subnets)) {
		return invalid("The subnets must be in the same set of AZs as when the cluster was created: %v", zones(old.subnets))
	}
	return checkInVPC(next.subnets, old)
}

func checkInVPC(subnets []account.Subnet, c *cluster) error {
	for _, subnet := range subnets {
		if subnet.VPCID != c.VPC.VPCID {
			return invalid("Subnet %s must belong to the cluster's VPC, %s", subnet.ID, c.VPC.VPCID)
		}
	}
	return nil
}

func (r *request) checkSecurityGroups(ids []string, c *cluster) error {
	if len(ids) > 5 {
		return invalid("At most 5 security groups can be specified, not %d", len(ids))
	}
	for _, id := range ids {
		vpc, err := r.account.SecurityGroupVPC(r.scope, id)
		if err != nil {
			return unusable(err, "The security group '"+id+"'")
		}
		if vpc != c.subnets[0].VPCID {
			return invalid("Security group %s is not in the same VPC as the subnets", id)
		}
	}
	return nil
}

func checkEndpoints(s settings) error {
	switch {
	case !*s.VPC.Public && !*s.VPC.Private:
		return invalid("Private and public endpoint access cannot both be false")
	case len(s.VPC.PublicCIDRs) > 40:
		return invalid("publicAccessCidrs takes at most 40 ranges, not %d", len(s.VPC.PublicCIDRs))
	}
	for _, text := range s.VPC.PublicCIDRs {
		switch p, err := netip.ParsePrefix(text); {
		case err != nil:
			return invalid("The following CIDRs are invalid in publicAccessCidrs: [%s]", text)
		case within(p, reserved):
			return invalid("The following CIDRs are not allowed in publicAccessCidrs: [%s]", text)
		case p.Addr().Is6() && !s.ipv6():
			return invalid("publicAccessCidrs takes the IPv6 range %s only in an IPv6 cluster", text)
		}
	}
	return nil
}

func checkServiceRange(c *cluster) error {
	text := c.Network.ServiceIPv4
	switch p, err := netip.ParsePrefix(text); {
	case text == "":
		return nil
	case c.ipv6():
		return invalid("serviceIpv4Cidr cannot be specified when ipFamily is ipv6")
	case err != nil || p.Bits() < 12 || p.Bits() > 24 || !within(p, privateRanges):
		return invalid("serviceIpv4Cidr %s must be between /12 and /24, within %v", text, privateRanges)
	case slices.ContainsFunc(c.subnets[0].VPCRanges, p.Overlaps):
		return invalid("serviceIpv4Cidr %s overlaps the VPC's ranges %v", text, c.subnets[0].VPCRanges)
	}
	return nil
}

func checkRemoteNetworks(c *cluster) error {
	switch {
	case c.Remote == nil || len(c.Remote.Nodes)+len(c.Remote.Pods) == 0:
		return nil
	case len(c.Remote.Nodes) != 1 || len(c.Remote.Pods) > 1:
		return invalid("remoteNetworkConfig takes one remote node network and at most one remote pod network")
	case c.Access.Mode == configMapMode:
		return invalid("remoteNetworkConfig requires the authentication mode API or API_AND_CONFIG_MAP")
	case c.ipv6():
		return invalid("remoteNetworkConfig cannot be used when ipFamily is ipv6")
	}
	taken := slices.Clone(c.subnets[0].VPCRanges)
	if services, err := netip.ParsePrefix(c.Network.ServiceIPv4); err == nil {
		taken = append(taken, services)
	}
	for _, network := range slices.Concat(c.Remote.Nodes, c.Remote.Pods) {
		for _, text := range network.CIDRs {
			p, err := netip.ParsePrefix(text)
			if err != nil || !within(p, hybridRanges) {
				return invalid("The remote network %s must be a range within %v", text, hybridRanges)
			}
			if slices.ContainsFunc(taken, p.Overlaps) {
				return invalid("The remote network %s overlaps the VPC, the service range or another remote network", text)
			}
			taken = append(taken, p)
		}
	}
	return nil
}
