package loadbalancer

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightController judges a LoadBalancerController before it makes anything.
func preflightController(s *scope.Scope, c core.Cluster, args Args) {
	if i, on := inspect.Begin(s, c); on {
		i.Judge(i.LoadBalancing(args.Cluster), args.Subject(i, args.For(Chart).Namespace), inspect.Tags(args.Tags))
	}
}
