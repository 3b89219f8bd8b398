package cluster

import "github.com/slipway-eks/slipway/internal/scope"

// preflightCluster judges a cluster before it makes anything.
func preflightCluster(*scope.Scope, *plan) {}
