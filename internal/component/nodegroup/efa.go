package nodegroup

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// fabricType returns the instance type whose network cards the template describes.
func (g *managed) fabricType() prop.Value[string] {
	return prop.At[string](g.instanceTypes, "0").Or(defaultInstanceType)
}

func (g *managed) fabricHardware(s *scope.Scope) prop.Value[aws.InstanceType] {
	return aws.Needed(aws.LookUpInstanceType(s, g.fabricType()),
		"%s: cannot read the network cards of the instance type %s; check its name", g.instanceTypes.Path(), g.fabricType())
}

func (g *managed) checkEFA(s *scope.Scope) {
	zone := g.args.PlacementZone
	if !g.args.EFA.IsSet() {
		g.c.Ignored(s, zone.IfSet(), "has no effect without enableEfaSupport; set that, or choose the zone with subnetIds")
		return
	}
	if !zone.IsSet() {
		s.Problems.Add(zone, "is needed with enableEfaSupport; give the one availability zone that the nodes are to share")
		return
	}
	hardware, offered := g.fabricHardware(s), aws.Optional(aws.ZonesOffering(s, g.fabricType()))
	scope.Prefetch(hardware, offered, g.subnets)
	if described, ok := hardware.Known(); ok && !described.SupportsEFA {
		s.Problems.Add(g.instanceTypes, "the instance type %s has no EFA; choose one that has, or remove enableEfaSupport", g.fabricType())
	}
	if zones, ok := offered.Known(); ok && !zone.IsUnknown() && !slices.Contains(zones, zone.Peek()) {
		s.Problems.Add(zone, "the availability zone %s does not offer %s; choose one of %s", zone, g.fabricType(), offered)
	}
	if ids, ok := g.subnets.Known(); ok && len(ids) == 0 {
		s.Problems.Add(zone, "none of the group's subnets is in the availability zone %s; choose another, or give subnetIds there", zone)
	}
}

// placementGroup makes the group that keeps EFA nodes close together, and returns its name.
func (g *managed) placementGroup(s *scope.Scope) prop.Value[string] {
	if !g.args.EFA.IsSet() {
		return prop.Value[string]{}
	}
	return s.Register(aws.PlacementGroupToken, s.Name, prop.Object{"strategy": "cluster", "tags": g.c.Tagged(g.tags)}).Text("name")
}

// fabricInterfaces returns one interface for each network card. Only the first carries IP traffic.
func (g *managed) fabricInterfaces(s *scope.Scope, securityGroups prop.Value[[]string]) prop.Value[[]prop.Object] {
	return prop.Map(g.fabricHardware(s), func(hardware aws.InstanceType) []prop.Object {
		interfaces := make([]prop.Object, max(hardware.NetworkCards, 1))
		for card := range interfaces {
			interfaces[card] = prop.Object{
				"networkCardIndex": card, "deviceIndex": min(card, 1), "interfaceType": "efa-only",
				"deleteOnTermination": "true", "securityGroups": securityGroups,
			}
		}
		interfaces[0]["interfaceType"] = "efa"
		return interfaces
	})
}
