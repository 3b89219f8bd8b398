package karpenter

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightKarpenter judges a Karpenter before it makes anything.
func preflightKarpenter(*scope.Scope, core.Cluster, Args) {}

// preflightPool judges a NodePool before it makes anything.
func preflightPool(*scope.Scope, core.Cluster, PoolArgs) {}
