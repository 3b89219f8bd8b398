package addon

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightAddon judges an Addon or a VpcCniAddon before it makes anything.
func preflightAddon(*scope.Scope, core.Cluster, Spec) {}
