package nodegroup

import (
	"maps"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

const capacityBlock = "CAPACITY_BLOCK"

// inCapacityBlock reports whether the template, not the group, must name the instance type.
func (g *managed) inCapacityBlock() bool {
	return g.hasTemplate && g.args.CapacityType.Peek() == capacityBlock
}

// templateFor returns the inputs of the group's launch template.
func (g *managed) templateFor(s *scope.Scope, placementGroup prop.Value[string]) prop.Object {
	var imageID prop.Value[string]
	if g.ownsImage {
		imageID = g.imageID(s)
	}
	inputs := g.template(s, imageID, g.userData(s, !g.ownsImage, signal{}))

	// A template that names any security group loses the one that EKS would attach.
	extra := prop.NonEmpty(prop.Concat(g.extraSecurityGroups(), prop.List(g.remoteAccessGroup(s))))
	securityGroups := prop.Concat(prop.List(g.c.Cluster.SecurityGroupID()), extra)
	switch {
	case g.args.EFA.IsSet():
		inputs["networkInterfaces"] = g.fabricInterfaces(s, securityGroups)
	case g.publicIP.Given():
		inputs["networkInterfaces"] = []any{prop.Object{"associatePublicIpAddress": asText(g.publicIP), "securityGroups": securityGroups}}
	default:
		inputs["vpcSecurityGroupIds"] = prop.Then(extra, func([]string) prop.Value[[]string] { return securityGroups })
	}
	maps.Copy(inputs, prop.Object{
		"blockDeviceMappings":   prop.NonEmpty(g.blockDeviceMappings(s)),
		"metadataOptions":       g.metadata(metadataService(g.args.IMDSv2)),
		"placement":             prop.Optional(prop.Object{"groupName": placementGroup}),
		"instanceType":          prop.At[string](g.instanceTypes, "0").If(g.inCapacityBlock()),
		"instanceMarketOptions": prop.When(g.inCapacityBlock(), prop.Object{"marketType": "capacity-block"}),
		"capacityReservationSpecification": prop.Map(g.args.CapacityReservationID.IfSet(), func(id string) prop.Object {
			return prop.Object{"capacityReservationTarget": prop.Object{"capacityReservationId": id}}
		}),
	})
	return inputs
}

// remoteAccessGroup makes the security group that EKS makes for a group without a template.
func (g *managed) remoteAccessGroup(s *scope.Scope) prop.Value[string] {
	sources := prop.NonEmpty(g.args.RemoteAccess.Fields().SourceSecurityGroupIDs)
	if !sources.Given() {
		return prop.Value[string]{}
	}
	port := prop.Map(g.os, func(os ami.OS) int {
		const ssh, rdp = 22, 3389
		if os == ami.Windows {
			return rdp
		}
		return ssh
	})
	return s.Register(aws.SecurityGroupToken, s.Name+"-remoteAccess", prop.Object{
		"vpcId": g.c.VPCID, "description": "Remote access to nodes", "tags": g.c.Tagged(g.tags),
		"ingress": []any{prop.Object{"protocol": "tcp", "fromPort": port, "toPort": port, "securityGroups": sources}},
	}).ID()
}
