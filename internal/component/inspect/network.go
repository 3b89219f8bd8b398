package inspect

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/subnet"
)

const (
	subnetToken = "aws:ec2/subnet:Subnet"
	vpcToken    = "aws:ec2/vpc:Vpc"
)

// Subnets returns the subnets of some lists, with what EC2 says of each.
func (i *Inspection) Subnets(lists ...prop.Value[[]string]) preflight.List[preflight.Subnet] {
	var ids []prop.Value[string]
	for _, list := range lists {
		ids = append(ids, prop.Items(list)...)
	}
	// Part of the subnets must not be taken for all of them.
	if len(ids) > 0 && slices.ContainsFunc(lists, prop.Value[[]string].IsUnknown) {
		ids = append(ids, prop.Unknown[string]())
	}
	subnets := preflight.List[preflight.Subnet]{Origin: Origin(lists[0]), Items: make([]preflight.Subnet, len(ids))}
	answers := make([]func() fact[aws.Subnet], len(ids))
	// Some SDKs say only what a whole list came from, and not which element came from what.
	lumped := slices.ContainsFunc(lists, func(list prop.Value[[]string]) bool { return len(list.Node().Deps) > 0 })
	for n, id := range ids {
		subnets.Items[n].ID, answers[n] = Input(id), askOf(i, askSubnet, id, aws.LookUpSubnet)
		if id.IsUnknown() && !lumped {
			subnets.Items[n].Zone, _ = i.source(id, subnetToken).Field("availabilityZone").V.(string)
		}
	}
	for n, answer := range answers {
		s := &subnets.Items[n]
		if described := answer(); described.known {
			s.SubnetFacts = subnetFacts(described.value)
		} else {
			s.Missing = described.missing
		}
	}
	return subnets
}

func subnetFacts(s aws.Subnet) preflight.SubnetFacts {
	return preflight.SubnetFacts{
		Described: true, VPCID: s.VPCID, Zone: s.Zone, ZoneID: s.ZoneID, FreeAddresses: s.FreeAddresses,
		OnOutpost: s.OutpostARN != "", HasIPv6: s.IPv6CIDR != "", AssignsPublic: s.AssignsPublic, AssignsIPv6: s.AssignsIPv6,
	}
}

// RoutedSubnets is [Inspection.Subnets] with where each one's routes lead.
func (i *Inspection) RoutedSubnets(ids prop.Value[[]string]) preflight.List[preflight.Subnet] {
	items := prop.Items(ids)
	tables := make([]func() fact[aws.Routes], len(items))
	for n, id := range items {
		tables[n] = askOf(i, askRoutes, id.If(i.mayReadRoutes(id)), aws.LookUpRoutes)
	}
	subnets := i.Subnets(ids)
	for n, table := range tables {
		s, routes := &subnets.Items[n], table()
		if !routes.known || s.Missing {
			continue
		}
		list := routes.value.List()
		s.Public = subnet.HasInternetGateway(list)
		if i.settled(s.ID.Origin) {
			s.Isolated = !slices.ContainsFunc(list, leadsOut)
		} else if s.Public {
			// The subnet may be on the main table only until the update gives it its own.
			s.Public = ask(i, askRoutes, [2]string{s.ID.Value, "own"}, func() prop.Value[bool] { return aws.HasOwnRouteTable(i.s, items[n]) })().value
		}
	}
	return subnets
}

// mayReadRoutes is false where the answer may be about to change. It would be kept for
// the whole run, and node groups choose their subnets by it.
func (i *Inspection) mayReadRoutes(ids prop.Any) bool {
	return i.s.Preview() || !i.InCluster() || !IsManaged(ids)
}

// leadsOut is true of any route but the VPC's own and those of gateway endpoints.
func leadsOut(r subnet.Route) bool {
	target := r.GatewayID + r.NATGatewayID + r.OtherTarget
	return target != "local" && (r.PrefixListID == "" || !strings.HasPrefix(target, "vpce-"))
}

// PlaceNodes gives a group its subnets: those in its own input or, without any, those that
// it takes from the cluster.
func (i *Inspection) PlaceNodes(g *preflight.NodeGroup, own, chosen prop.Value[[]string]) {
	g.InheritsSubnets = !own.Given()
	if g.InheritsSubnets {
		if !i.mayReadRoutes(i.c.SubnetIDs) {
			return
		}
		if i.c.IsExisting() || i.note().OutsideSubnets {
			chosen = chosen.WithoutDependencies()
		}
	}
	g.Subnets = i.RoutedSubnets(chosen.At(own.Path()))
	for n := range g.Subnets.Items {
		if g.InheritsSubnets {
			g.Subnets.Items[n].ID.Path = own.Path()
		}
	}
	if n := slices.IndexFunc(g.Subnets.Items, func(s preflight.Subnet) bool { return s.Isolated && s.Described }); n >= 0 {
		g.MissingEndpoints = i.missingEndpoints(g.Subnets.Items[n].VPCID)
	}
}

func (i *Inspection) missingEndpoints(vpcID string) (missing []string) {
	services := []string{"ec2", "ecr.api", "ecr.dkr", "s3"}
	answers := make([]func() fact[bool], len(services))
	for n, service := range services {
		answers[n] = ask(i, askEndpoint, [2]string{vpcID, service}, func() prop.Value[bool] { return aws.HasEndpoint(i.s, prop.Of(vpcID), service) })
	}
	for n, answer := range answers {
		if has := answer(); has.known && !has.value {
			missing = append(missing, services[n])
		}
	}
	return missing
}

// VPC returns a VPC as the update leaves it, if the program makes it, and else as EC2 has it.
func (i *Inspection) VPC(id prop.Value[string]) preflight.VPC {
	vpc := preflight.VPC{ID: Input(id)}
	var blocks []string
	if planned := i.source(id, vpcToken); planned.V != nil {
		vpc.ID.Managed = false // What is planned is not about to be mended.
		vpc.NoDNSSupport, vpc.NoDNSHostnames = planned.Field("enableDnsSupport").V == false, planned.Field("enableDnsHostnames").V == false
		blocks = []string{prop.FromNode[string](planned.Field("cidrBlock")).Peek()}
	} else if settings := askOf(i, askVPC, id, aws.LookUpVPCSettings)(); settings.known {
		vpc.NoDNSSupport, vpc.NoDNSHostnames = !settings.value.DNSSupport, !settings.value.DNSHostnames
		for _, block := range settings.value.Ranges {
			if block.State == "associated" {
				blocks = append(blocks, block.CIDR)
			}
		}
	}
	for _, block := range blocks {
		if prefix, err := netip.ParsePrefix(block); err == nil {
			vpc.Ranges = append(vpc.Ranges, prefix)
		}
	}
	return vpc
}

// Firewall returns what some security groups let in together, if that can be told of all.
func (i *Inspection) Firewall(blame prop.Any, groupIDs prop.Value[[]string]) preflight.Firewall {
	var answers []func() fact[[]aws.Permission]
	for _, id := range prop.Items(groupIDs) {
		if origin := Origin(id); !origin.Known() || !i.settled(origin) || i.Exists() {
			return preflight.Firewall{}
		}
	}
	for _, id := range prop.Items(groupIDs) {
		answers = append(answers, askOf(i, askFirewall, id, aws.Permissions))
	}
	var firewall preflight.Firewall
	for _, answer := range answers {
		rules := answer()
		// Even a new group has a rule, for egress. With none, the id names no group.
		if len(rules.value) == 0 {
			return preflight.Firewall{}
		}
		firewall.Origin = preflight.Origin{Path: blame.Path(), State: preflight.Known}
		for _, rule := range rules.value {
			if !rule.IsEgress {
				firewall.Ingress = append(firewall.Ingress, preflight.Ports{Protocol: rule.Protocol, From: rule.FromPort, To: rule.ToPort})
			}
		}
	}
	return firewall
}

// LoadBalancing returns the subnets that the cluster's VPC offers to load balancers.
func (i *Inspection) LoadBalancing(blame prop.Any) *preflight.LoadBalancing {
	// With more subnets than this under one tag, they are taken to span two zones.
	const most = 8
	vpcID, known := i.c.VPCID.Known()
	if !known || i.note().TagsSubnets || !i.context.Runs("load-balancers-find-subnets") {
		return nil
	}
	answers := map[string]func() fact[[]string]{}
	for _, key := range []string{subnet.InternetFacing.RoleTag(), subnet.Internal.RoleTag()} {
		answers[key] = ask(i, askSubnet, [2]string{vpcID, key}, func() prop.Value[[]string] { return aws.SubnetsWithTag(i.s, i.c.VPCID, key) })
	}
	tagged := map[string][]preflight.Subnet{}
	for key, answer := range answers {
		switch ids := answer(); {
		case !ids.known:
			return nil
		case len(ids.value) > most:
			tagged[key] = make([]preflight.Subnet, len(ids.value))
		default:
			tagged[key] = i.Subnets(prop.Of(ids.value)).Items
		}
	}
	return &preflight.LoadBalancing{Origin: Origin(blame), Tagged: tagged}
}
