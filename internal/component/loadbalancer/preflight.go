package loadbalancer

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightController judges a LoadBalancerController before it makes anything.
func preflightController(*scope.Scope, core.Cluster, Args) {}
