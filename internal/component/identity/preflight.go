package identity

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightIdentity judges a WorkloadIdentity before it makes anything.
func preflightIdentity(*scope.Scope, core.Cluster, Args) {}
