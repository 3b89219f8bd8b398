package provider

import (
	"reflect"

	"github.com/slipway-eks/slipway/internal/component/access"
	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/cluster"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/existing"
	"github.com/slipway-eks/slipway/internal/component/identity"
	"github.com/slipway-eks/slipway/internal/component/karpenter"
	"github.com/slipway-eks/slipway/internal/component/loadbalancer"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Components lists the resources of the package.
func Components() []scope.Definition {
	v1 := scope.Define("eks:index:NodeGroup", nodegroup.NewV1)
	v1.Deprecated = "AWS is retiring launch configurations; use ManagedNodeGroup or NodeGroupV2."
	cni := scope.Define(core.VpcCniAddonToken, addon.NewCNI)
	cni.FormerTokens = []string{addon.FormerCNIToken}
	return []scope.Definition{
		scope.Define(core.ClusterToken, cluster.New),
		scope.Define("eks:index:ManagedNodeGroup", nodegroup.NewManaged),
		scope.Define("eks:index:NodeGroupV2", nodegroup.NewV2),
		v1,
		scope.Define("eks:index:NodeGroupSecurityGroup", nodegroup.NewSecurityGroup),
		scope.Define("eks:index:Addon", addon.New),
		cni,
		scope.Define(cluster.CreationRoleToken, cluster.NewCreationRole),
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
		scope.Define(core.ClusterToken+"/getKubeconfig", core.GetKubeconfig[core.ClusterRef]),
		scope.Define(core.ClusterToken+"/getProvider", core.GetProvider[core.ClusterRef]),
		scope.Define(core.ExistingClusterToken+"/getKubeconfig", core.GetKubeconfig[core.ExistingClusterRef]),
		scope.Define(core.ExistingClusterToken+"/getProvider", core.GetProvider[core.ExistingClusterRef]),
	}
}

// Types lists the enumerations that the SDKs offer for inputs which take any string.
func Types() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[nodegroup.AmiType](), reflect.TypeFor[cluster.ClusterNodePools]()}
}
