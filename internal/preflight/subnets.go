package preflight

import (
	"maps"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/subnet"
)

var subnetRules = []Rule{{
	Number: 17, Name: "subnets-span-two-zones", Level: Error,
	Summary: "The cluster's subnets are all in one zone, or in several VPCs.",
	Detail:  "EKS spreads the control plane's interfaces over at least two zones of one VPC. Add a subnet in another zone.",
	checks:  on(subnetsSpanTwoZones),
}, {
	Number: 18, Name: "subnets-in-served-zones", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "A cluster subnet is in a zone that EKS refuses, on an Outpost, or in Wavelength.",
	Detail:  "EKS runs no control plane in `use1-az3`, `usw1-az2` or `cac1-az3`, or at the edge. Leave the subnet out of the cluster's; node groups may still use it.",
	checks:  on(subnetsInServedZones),
}, {
	Number: 19, Name: "subnets-have-free-addresses", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "A cluster subnet has fewer than six free addresses.",
	Detail:  "EKS needs six in each subnet to make a cluster, and up to five for each upgrade. Free some, or use a larger subnet.",
	checks:  on(subnetsHaveFreeAddresses),
}, {
	Number: 20, Name: "subnets-keep-vpc-and-zones", Level: Error, Waivers: IfUnguarded,
	Summary: "The cluster's subnets move to another VPC or another set of zones.",
	Detail:  "A cluster's subnets can change only within the VPC and the zones that it was made in.",
	checks:  on(subnetsKeepVPCAndZones),
}, {
	Number: 21, Name: "vpc-has-dns", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "The VPC has DNS support or DNS host names turned off.",
	Detail:  "Nodes cannot register without both. Set `enableDnsSupport` and `enableDnsHostnames` on the VPC; the second is off in a new one.",
	checks:  on(vpcHasDNS),
}, {
	Number: 28, Name: "ipv6-subnets-dual-stack", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "An IPv6 cluster has a subnet with no IPv6 range, or nodes in one that assigns no IPv6 address.",
	Detail:  "Give each subnet an `ipv6CidrBlock`, and those of nodes `assignIpv6AddressOnCreation`.",
	checks:  on(clusterSubnetsDualStack, on(nodeSubnetsDualStack)),
}, {
	Number: 31, Name: "public-subnets-assign-addresses", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "A managed group is in a public subnet that gives instances no public address.",
	Detail: "Its nodes would have no way out, so EKS fails the group. Use private subnets, or set `mapPublicIpOnLaunch` on the subnet. " +
		"If the group's own launch template assigns an address, this is a warning.",
	checks: on(publicSubnetsAssignAddresses),
}, {
	Number: 32, Name: "nodes-can-reach-aws", Level: Warning,
	Summary: "A node subnet has no way out, and the VPC lacks the endpoints that nodes need.",
	Detail:  "A node calls EC2 and pulls images from ECR and S3 before it is ready. Add a route to a NAT gateway, or endpoints for `ec2`, `ecr.api`, `ecr.dkr` and `s3`.",
	Limits:  "A route to another network is taken to lead to those services. Routes that the same update may still be making are not judged.",
	checks:  on(nodesCanReachAWS),
}, {
	Number: 35, Name: "load-balancers-find-subnets", Level: Warning,
	Summary: "Subnets with a load balancer role tag are all in one zone, or nodes have two security groups with a cluster's tag.",
	Detail: "An Application Load Balancer needs tagged subnets in two zones; `subnetDiscovery` on the Cluster tags them. " +
		"With no role tag at all the controller goes by route tables, so that is only advice. " +
		"It also needs exactly one of a node's security groups to have the tag `kubernetes.io/cluster/NAME`.",
	Limits: "Subnets are judged for a LoadBalancerController. Security groups are judged where they are given as resources.",
	checks: on(loadBalancersFindSubnets, on(oneOwnedSecurityGroup)),
}, {
	Number: 73, Name: "subnets-exist", Level: Error, Waivers: IfExists,
	Summary: "A subnet does not exist, or is outside the cluster's VPC.",
	Detail:  "Check the id, and the region and account of the AWS provider. A managed group's subnets must be in the cluster's VPC.",
	checks:  on(clusterSubnetsExist, on(nodeSubnetsExist), on(fargateSubnetsExist)),
}}

// distinct returns one fact of every subnet, sorted, or nothing unless all are known.
func distinct(subnets []Subnet, fact func(Subnet) string) []string {
	values := make([]string, len(subnets))
	for i, s := range subnets {
		if values[i] = fact(s); values[i] == "" {
			return nil
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func zonesOf(subnets []Subnet) []string {
	return distinct(subnets, func(s Subnet) string { return s.Zone })
}

func vpcsOf(subnets []Subnet) []string {
	return distinct(subnets, func(s Subnet) string { return s.VPCID })
}

func subnetsSpanTwoZones(r report, c *Cluster) {
	const remedy = "and EKS needs two zones; add a subnet in another"
	subnets := c.Subnets.Items
	switch zones := zonesOf(subnets); {
	case len(subnets) == 1:
		r.add(c.Subnets.Origin, "%s is the only subnet, "+remedy, subnets[0])
	case len(vpcsOf(subnets)) > 1:
		r.add(c.Subnets.Origin, "%s are in the VPCs %s; use subnets of one VPC", listed(subnets), listed(vpcsOf(subnets)))
	case len(zones) == 1:
		r.add(c.Subnets.Origin, "every subnet is in %s, "+remedy, zones[0])
	}
}

func subnetsInServedZones(r report, c *Cluster) {
	const remedy = "where EKS runs no control plane; leave it out of the cluster's subnets"
	for _, s := range c.Subnets.Items {
		switch {
		case subnet.RefusedZone(s.ZoneID):
			r.add(s.ID.Origin, "%s is in %s (%s), "+remedy, s, s.Zone, s.ZoneID)
		case s.OnOutpost:
			r.add(s.ID.Origin, "%s is on an Outpost, "+remedy, s)
		case strings.Contains(s.Zone, "-wlz-"):
			r.add(s.ID.Origin, "%s is in the Wavelength Zone %s, "+remedy, s, s.Zone)
		}
	}
}

func subnetsHaveFreeAddresses(r report, c *Cluster) {
	const needed = 6
	for _, s := range c.Subnets.Items {
		if s.Described && s.FreeAddresses < needed {
			r.add(s.ID.Origin, "%s has %d free addresses, and EKS needs %d; free some, or use a larger subnet", s, s.FreeAddresses, needed)
		}
	}
}

func subnetsKeepVPCAndZones(r report, c *Cluster) {
	if len(c.Before.Replacing) > 0 {
		return
	}
	for _, of := range []func([]Subnet) []string{vpcsOf, zonesOf} {
		if before, now := of(c.Before.Subnets), of(c.Subnets.Items); len(before) > 0 && len(now) > 0 && !slices.Equal(before, now) {
			r.add(c.Subnets.Origin, "the subnets are in %s, but EKS keeps a cluster in %s; choose subnets there", listed(now), listed(before))
			return
		}
	}
}

func vpcHasDNS(r report, c *Cluster) {
	const problem = "the VPC has %s off, so nodes cannot register; turn it on"
	if c.VPC.NoDNSSupport {
		r.add(c.VPC.ID.Origin, problem, "enableDnsSupport")
	}
	if c.VPC.NoDNSHostnames {
		r.add(c.VPC.ID.Origin, problem, "enableDnsHostnames")
	}
}

const noIPv6Range = "%s has no IPv6 range, which an IPv6 cluster needs; give it an ipv6CidrBlock"

func clusterSubnetsDualStack(r report, c *Cluster) {
	for _, s := range c.Subnets.Items {
		if c.IPv6.Value && s.Described && !s.HasIPv6 {
			r.add(s.ID.Origin, noIPv6Range, s)
		}
	}
}

func nodeSubnetsDualStack(r report, g *NodeGroup) {
	for _, s := range g.Subnets.Items {
		switch {
		case !g.Cluster.IPv6 || !s.Described || !s.HasIPv6 && g.InheritsSubnets:
		case !s.HasIPv6:
			r.add(s.ID.Origin, noIPv6Range, s)
		case !s.AssignsIPv6:
			r.add(s.ID.Origin, "%s gives instances no IPv6 address, which nodes of an IPv6 cluster need; set its assignIpv6AddressOnCreation", s)
		}
	}
}

func publicSubnetsAssignAddresses(r report, g *NodeGroup) {
	if g.Template.AssignsPublicIP || !g.Template.Absent() && !g.Template.Described {
		r = r.as(Warning)
	}
	for _, s := range g.Subnets.Items {
		if g.Managed && s.Public && s.Described && !s.AssignsPublic {
			r.add(s.ID.Origin, "%s is public but gives instances no public address, so EKS fails the group; use private subnets, or set its mapPublicIpOnLaunch", s)
		}
	}
}

func nodesCanReachAWS(r report, g *NodeGroup) {
	for _, s := range g.Subnets.Items {
		if s.Isolated && len(g.MissingEndpoints) > 0 {
			r.add(s.ID.Origin, "%s has no route out, and the VPC has no endpoint for %s, so nodes cannot join; add a route to a NAT gateway, or those endpoints",
				s, listed(g.MissingEndpoints))
		}
	}
}

func loadBalancersFindSubnets(r report, lb *LoadBalancing) {
	tagged := false
	for _, key := range slices.Sorted(maps.Keys(lb.Tagged)) {
		tagged = tagged || len(lb.Tagged[key]) > 0
		if zones := zonesOf(lb.Tagged[key]); len(zones) == 1 {
			r.add(lb.Origin, "only subnets in %s have the tag %s, and an Application Load Balancer needs two zones; tag one in another, as subnetDiscovery does",
				zones[0], key)
		}
	}
	if lb.Tagged != nil && !tagged {
		r.as(Advice).add(lb.Origin, "no subnet of the VPC has a load balancer role tag, so any may be chosen; set the Cluster's subnetDiscovery")
	}
}

func oneOwnedSecurityGroup(r report, g *NodeGroup) {
	if count := len(g.OwnedGroups); count > 1 {
		r.add(g.OwnedGroups[count-1], "is one of %d security groups on these nodes with a tag kubernetes.io/cluster/NAME, "+
			"and load balancer controllers need exactly one; remove the tag from this one", count)
	}
}

func clusterSubnetsExist(r report, c *Cluster) {
	subnetsExist(r, c.Subnets, "")
	if vpcs, id := vpcsOf(c.Subnets.Items), c.VPC.ID; c.VPC.InUse && len(vpcs) == 1 && differs(id, vpcs[0]) {
		r.add(id.Origin, "is %s, but the subnets are in %s; set it to that", id, vpcs[0])
	}
}

func nodeSubnetsExist(r report, g *NodeGroup) {
	// Self-managed nodes can reach a cluster from a peered VPC.
	vpcID := ""
	if g.Managed {
		vpcID = g.Cluster.VPCID
	}
	if !g.InheritsSubnets {
		subnetsExist(r, g.Subnets, vpcID)
	}
}

func fargateSubnetsExist(r report, f *Fargate) {
	for _, profile := range f.Profiles.Items {
		subnetsExist(r, profile.Subnets, "")
	}
}

func subnetsExist(r report, subnets List[Subnet], vpcID string) {
	for _, s := range subnets.Items {
		switch {
		// EC2 may not yet list a subnet that the program has only just made.
		case s.Missing && !s.ID.Managed:
			r.add(s.ID.Origin, "EC2 has no subnet %s; check the id, and the provider's region and account", s)
		case s.Described && vpcID != "" && s.VPCID != vpcID:
			r.add(s.ID.Origin, "%s is in %s, not in the cluster's VPC; use subnets of that", s, s.VPCID)
		}
	}
}
