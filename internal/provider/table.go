package provider

import (
	"reflect"

	"github.com/slipway-eks/slipway/internal/component/access"
	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/existing"
	"github.com/slipway-eks/slipway/internal/component/identity"
	"github.com/slipway-eks/slipway/internal/component/karpenter"
	"github.com/slipway-eks/slipway/internal/component/loadbalancer"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Components lists the resources of the package.
func Components() []scope.Definition {
	return []scope.Definition{
		scope.Define("eks:index:Addon", addon.New),
		scope.Define(core.VpcCniAddonToken, addon.NewCNI),
		scope.Define(core.ExistingClusterToken, existing.New),
		scope.Define("eks:index:WorkloadIdentity", identity.New),
		scope.Define("eks:index:ClusterAccess", access.New),
		scope.Define("eks:index:LoadBalancerController", loadbalancer.New),
		scope.Define(karpenter.Token, karpenter.New),
		scope.Define("eks:index:NodePool", karpenter.NewPool),
	}
}

// Methods lists the methods of those resources.
func Methods() []scope.Definition {
	return []scope.Definition{
		scope.Define(core.ExistingClusterToken+"/getKubeconfig", core.GetKubeconfig[core.ExistingClusterRef]),
		scope.Define(core.ExistingClusterToken+"/getProvider", core.GetProvider[core.ExistingClusterRef]),
	}
}

// Types lists the enumerations that the SDKs offer for inputs which take any string.
func Types() []reflect.Type {
	return []reflect.Type{}
}
