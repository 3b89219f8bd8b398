package karpenter

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// defaultReplicas is the chart's.
const defaultReplicas = 2

// preflightKarpenter judges a Karpenter before it makes anything.
func preflightKarpenter(s *scope.Scope, c core.Cluster, args Args) {
	i, on := inspect.Begin(s, c)
	if !on {
		return
	}
	installer := args.For(Chart)
	controller := &preflight.Karpenter{
		Cluster: inspect.Origin(args.Cluster), Kubernetes: c.Cluster.Version().Peek(), Capacity: i.Capacity(),
		Version: inspect.Input(installer.Version), Replicas: inspect.Input(prop.At[int](args.Values, "replicas").Or(defaultReplicas)),
	}
	if _, lacksEntries := c.LacksAccessEntries(); lacksEntries {
		if role := args.NodeRoleARN.IfSet().Else(args.NodeRole.Text("arn")); i.Unadmitted(role) {
			controller.UnadmittedRole = inspect.Origin(role)
		}
	}
	i.Judge(controller, args.Subject(i, installer.Namespace), inspect.Tags(args.Tags))
}

// preflightPool judges a NodePool before it makes anything. Its controller decides which
// labels it may have.
func preflightPool(s *scope.Scope, c core.Cluster, args PoolArgs) {
	i, on := inspect.Begin(s, c)
	if !on {
		return
	}
	host := i.Host()
	nodes := &preflight.NodeGroup{
		Cluster: preflight.Host{IPv6: host.IPv6},
		Taints: inspect.List(args.Taints, func(item prop.Value[NodePoolTaint]) preflight.Taint {
			return preflight.Taint{Key: inspect.Input(item.Fields().Key), Value: inspect.Input(item.Fields().Value)}
		}),
	}
	if args.SubnetIDs.Given() {
		i.PlaceNodes(nodes, args.SubnetIDs, args.SubnetIDs)
	}
	i.Judge(nodes, inspect.Tags(args.Tags))
}
