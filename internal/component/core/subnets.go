package core

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/subnet"
)

// WorkerSubnets returns the private subnets of a list, in order, or all of it if none
// is private.
func WorkerSubnets(s *scope.Scope, defaults edition.Defaults, ids prop.Value[[]string]) prop.Value[[]string] {
	isPublic := subnet.IsPublic
	if defaults.Corrected {
		isPublic = subnet.HasInternetGateway
	}
	tables := aws.Needed(aws.EachSubnet(s, ids, aws.LookUpRoutes),
		"%s: cannot tell which subnets are private; check the ids, or list the private ones in privateSubnetIds", ids.Path())
	return prop.Derive(func(r *prop.Reader) []string {
		all, routes := ids.Get(r), tables.Get(r)
		var private []string
		for i := range routes {
			if !isPublic(routes[i].List()) {
				private = append(private, all[i])
			}
		}
		if private == nil {
			return all
		}
		return private
	}).At(ids.Path())
}

// NodeSubnets returns the subnets for nodes that name none.
func (c Cluster) NodeSubnets(s *scope.Scope) prop.Value[[]string] {
	return prop.NonEmpty(c.PrivateSubnetIDs).Else(prop.NonEmpty(c.PublicSubnetIDs)).Else(WorkerSubnets(s, c.Defaults, c.SubnetIDs))
}
