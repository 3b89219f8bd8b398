package preflight

import (
	"net/netip"
	"slices"
)

var endpointRules = []Rule{{
	Number: 22, Name: "endpoint-enabled", Level: Error,
	Summary: "Both the public and the private endpoint are off.",
	Detail:  "Nothing could reach the Kubernetes API. Set `endpointPrivateAccess` or `endpointPublicAccess` to true.",
	checks:  on(endpointEnabled),
}, {
	Number: 23, Name: "public-cidrs-valid", Level: Error, Waivers: InLegacy,
	Summary: "`publicAccessCidrs` has a private, reserved or malformed range, or more than 40.",
	Detail:  "The list holds the public addresses from which clients call, such as that of a NAT gateway. IPv6 ranges need an IPv6 cluster.",
	checks:  on(publicCIDRsValid),
}, {
	Number: 24, Name: "nodes-not-locked-out", Level: Warning,
	Summary: "The public endpoint is restricted while the private one is off.",
	Detail:  "Nodes then call the public endpoint, and join only if their public addresses are in `publicAccessCidrs`. Set `endpointPrivateAccess` to true.",
	checks:  on(nodesNotLockedOut),
}, {
	Number: 25, Name: "control-plane-hardened", Level: Advice,
	Summary: "The public endpoint is open to every address, or the control plane keeps no logs.",
	Detail:  "Restrict `publicAccessCidrs` or turn the public endpoint off, and name at least `audit` in `enabledClusterLogTypes`.",
	checks:  on(controlPlaneHardened),
}, {
	Number: 26, Name: "private-endpoint-reachable", Level: Warning,
	Summary: "A new cluster has only a private endpoint, Kubernetes resources, and no proxy.",
	Detail:  "Pulumi must reach the endpoint to make those resources. Run it inside the VPC or a connected network, or give `proxy`.",
	Limits:  "Slipway cannot tell where Pulumi runs, so it warns only until the cluster exists.",
	checks:  on(privateEndpointReachable),
}, {
	Number: 27, Name: "service-cidr-valid", Level: Error,
	Summary: "The service range is not a private /12 to /24 outside the VPC, or is given for an IPv6 cluster.",
	Detail: "Choose a range within `10.0.0.0/8`, `172.16.0.0/12` or `192.168.0.0/16` that the VPC does not use, or leave the choice to EKS. " +
		"Once the cluster exists this is a warning, since its VPC may have grown.",
	checks: on(serviceCIDRValid),
}, {
	Number: 37, Name: "remote-networks-valid", Level: Error,
	Summary: "A range of hybrid nodes is not private or overlaps another network, or the cluster has no access entries.",
	Detail: "Remote ranges lie within RFC 1918 or `100.64.0.0/10`, apart from each other, the VPC and the service range. " +
		"Hybrid nodes need the authentication mode `API` or `API_AND_CONFIG_MAP`.",
	checks: on(remoteNetworksValid),
}, {
	Number: 38, Name: "hybrid-nodes-one-endpoint", Level: Warning,
	Summary: "A cluster with hybrid nodes has both endpoints on.",
	Detail:  "Outside the VPC, the endpoint's name then resolves to public addresses, which hybrid nodes may be unable to use. Turn one endpoint off.",
	checks:  on(hybridNodesOneEndpoint),
}}

var (
	rfc1918    = ranges("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")
	unroutable = slices.Concat(rfc1918, ranges("100.64.0.0/10"))
	reserved   = slices.Concat(unroutable, ranges("127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3", "fc00::/7", "fe80::/10"))
)

func ranges(texts ...string) []netip.Prefix {
	all := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		all[i] = netip.MustParsePrefix(text)
	}
	return all
}

func inside(p netip.Prefix, blocks []netip.Prefix) bool {
	return slices.ContainsFunc(blocks, func(block netip.Prefix) bool { return block.Bits() <= p.Bits() && block.Contains(p.Addr()) })
}

// parseRange reports a text that is no range, and returns whether it is known to be one.
func parseRange(r report, text Text) (netip.Prefix, bool) {
	p, err := netip.ParsePrefix(text.Value)
	if err != nil && text.Known() {
		r.add(text.Origin, "%s is not a range of addresses; write it as ADDRESS/LENGTH, with /32 for one IPv4 address", text)
	}
	return p, err == nil
}

// isPublic reports whether the public endpoint, which is on by default, is certain to be.
func (c *Cluster) isPublic() bool { return c.PublicEndpoint.Absent() || c.PublicEndpoint.Value }

func isEverywhere(cidr Text) bool { return cidr.Value == "0.0.0.0/0" }

func endpointEnabled(r report, c *Cluster) {
	if isFalse(c.PublicEndpoint) && isOff(c.PrivateEndpoint) {
		r.add(c.PublicEndpoint.Origin, "is false and the private endpoint is off too, so nothing could reach the cluster; set endpointPrivateAccess to true")
	}
}

func publicCIDRsValid(r report, c *Cluster) {
	const most = 40
	if count := len(c.PublicCIDRs.Items); count > most {
		r.add(c.PublicCIDRs.Origin, "has %d ranges, and EKS takes %d; merge some", count, most)
	}
	for _, cidr := range c.PublicCIDRs.Items {
		switch p, ok := parseRange(r, cidr); {
		case !ok:
		case inside(p, reserved):
			r.add(cidr.Origin, "%s is a private or reserved range, which EKS refuses here; give the public addresses from which clients call", cidr)
		case p.Addr().Is6() && isOff(c.IPv6):
			r.add(cidr.Origin, "%s is an IPv6 range, which only an IPv6 cluster takes; remove it", cidr)
		}
	}
}

func nodesNotLockedOut(r report, c *Cluster) {
	mayBeOpen := func(cidr Text) bool { return !cidr.Known() || isEverywhere(cidr) }
	if cidrs := c.PublicCIDRs; c.isPublic() && isOff(c.PrivateEndpoint) && len(cidrs.Items) > 0 && !slices.ContainsFunc(cidrs.Items, mayBeOpen) {
		r.add(cidrs.Origin, "lets in only %s while the private endpoint is off, so nodes with other public addresses cannot join; set endpointPrivateAccess to true",
			listed(cidrs.Items))
	}
}

func controlPlaneHardened(r report, c *Cluster) {
	if cidrs := c.PublicCIDRs; c.isPublic() && (cidrs.Absent() || slices.ContainsFunc(cidrs.Items, isEverywhere)) {
		r.add(cidrs.Origin, "the public endpoint is open to 0.0.0.0/0; list your own ranges, or set endpointPublicAccess to false")
	}
	if c.LogTypes.State != Unknown && len(c.LogTypes.Items) == 0 {
		r.add(c.LogTypes.Origin, "is empty, so nothing records who did what in the cluster; name at least audit")
	}
}

func privateEndpointReachable(r report, c *Cluster) {
	if isFalse(c.PublicEndpoint) && c.PrivateEndpoint.Value && c.CallsKubernetes && !c.HasProxy && !r.Exists {
		r.add(c.PublicEndpoint.Origin, "is false, and Pulumi must reach the cluster to make its Kubernetes resources; run it inside the VPC or a connected network, or give proxy")
	}
}

func serviceCIDRValid(r report, c *Cluster) {
	cidr := c.ServiceCIDR
	p, ok := parseRange(r, cidr)
	r = r.waived(IfExists, true)
	switch overlap := slices.IndexFunc(c.VPC.Ranges, p.Overlaps); {
	case !ok:
	case c.IPv6.Value:
		r.add(cidr.Origin, "%s is given for an IPv6 cluster, whose service range EKS chooses; remove it", cidr)
	case p.Bits() < 12 || p.Bits() > 24:
		r.add(cidr.Origin, "%s is not of a size that EKS takes; use a /12 to a /24", cidr)
	case !inside(p, rfc1918):
		r.add(cidr.Origin, "%s is not a private range; choose one within %s", cidr, "10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16")
	case overlap >= 0:
		r.add(cidr.Origin, "%s overlaps the VPC's range %s; choose one outside the VPC, or remove it", cidr, c.VPC.Ranges[overlap])
	}
}

func (c *Cluster) isHybrid() bool { return len(c.RemoteNodes.Items) > 0 }

func remoteNetworksValid(r report, c *Cluster) {
	if mode := c.AuthenticationMode; c.isHybrid() && mode.Value == configMap {
		r.add(mode.Origin, "is %s, but hybrid nodes need access entries; set it to API or API_AND_CONFIG_MAP", mode)
	}
	others := []Text{c.ServiceCIDR}
	for _, cidr := range slices.Concat(c.RemoteNodes.Items, c.RemotePods.Items) {
		p, ok := parseRange(r, cidr)
		clash := slices.IndexFunc(others, func(other Text) bool {
			q, err := netip.ParsePrefix(other.Value)
			return err == nil && q.Overlaps(p)
		})
		switch overlap := slices.IndexFunc(c.VPC.Ranges, p.Overlaps); {
		case !ok:
		case !inside(p, unroutable):
			r.add(cidr.Origin, "%s is not a private range; choose one within RFC 1918 or 100.64.0.0/10", cidr)
		case clash >= 0:
			r.add(cidr.Origin, "%s overlaps %s, %s; keep them apart", cidr, others[clash].Path, others[clash])
		case overlap >= 0:
			r.waived(IfExists, true).add(cidr.Origin, "%s overlaps the VPC's range %s; keep them apart", cidr, c.VPC.Ranges[overlap])
		}
		others = append(others, cidr)
	}
}

func hybridNodesOneEndpoint(r report, c *Cluster) {
	if c.isHybrid() && c.isPublic() && c.PrivateEndpoint.Value {
		r.add(c.PublicEndpoint.Origin, "both endpoints are on, so hybrid nodes are given the public addresses and may fail to join; turn one of them off")
	}
}
