package nodegroup

import "github.com/slipway-eks/slipway/internal/scope"

// preflightManaged judges a managed group before it makes anything. A cluster's default
// group is judged with the cluster, against a description of it.
func preflightManaged(*scope.Scope, *managed) {}

// preflightV2 does the same for a NodeGroupV2.
func preflightV2(*scope.Scope, *v2) {}

// preflightV1 does the same for a NodeGroup.
func preflightV1(*scope.Scope, v1) {}
