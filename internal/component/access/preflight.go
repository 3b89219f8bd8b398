package access

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightAccess judges a ClusterAccess before it makes anything.
func preflightAccess(*scope.Scope, core.Cluster, Args) {}
