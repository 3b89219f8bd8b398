// Package core is the contract between a cluster and the components that build on it:
// what a cluster tells them, how they read it, and the parts that they all need.
package core

import (
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// The types of the components that others refer to.
const (
	ClusterToken         = "eks:index:Cluster"
	ExistingClusterToken = "eks:index:ExistingCluster"
	VpcCniAddonToken     = "eks:index:VpcCniAddon"
)

// ClusterRef refers to a Cluster.
type ClusterRef struct{ prop.Resource }

// Token implements [prop.Typed].
func (ClusterRef) Token() string { return ClusterToken }

// ExistingClusterRef refers to an ExistingCluster.
type ExistingClusterRef struct{ prop.Resource }

// Token implements [prop.Typed].
func (ExistingClusterRef) Token() string { return ExistingClusterToken }

// VpcCniAddonRef refers to a VpcCniAddon.
type VpcCniAddonRef struct{ prop.Resource }

// Token implements [prop.Typed].
func (VpcCniAddonRef) Token() string { return VpcCniAddonToken }

// Input is the `cluster` input: a Cluster, its `core`, or an ExistingCluster.
type Input = prop.Value[prop.Union[ClusterRef, prop.Union[CoreData, ExistingClusterRef]]]

// A Cluster is a cluster as another component sees it.
type Cluster struct {
	CoreData
	// Component is the Cluster or ExistingCluster. It is absent for a `core` that was
	// not made in this stack.
	Component prop.Resource
	// Outputs are the component's, and absent with it.
	Outputs Outputs
	// NodeSecurityGroup is the group that the cluster made for self-managed nodes, if any.
	NodeSecurityGroup prop.Resource

	Traits   Traits
	Defaults edition.Defaults
	Settings Settings
}

// Resolve reads a `cluster` input, and takes on the cluster's edition.
func Resolve(s *scope.Scope, input Input) Cluster {
	choice := input.Fields()
	given := choice.B.Fields().A
	component := Reference(input)
	if component.Ref() == nil {
		component = owner(s, given)
	}
	c := Of(s, component)
	if !given.Given() || given.IsUnknown() && c.Outputs.Core.Given() {
		given = c.Outputs.Core.At(input.Path()).After(given)
	}
	c.CoreData = given.Fields()
	Need(s, c.Cluster)
	return c
}

// Reference returns the Cluster or ExistingCluster that an input refers to, if any.
func Reference(input Input) prop.Resource {
	choice := input.Fields()
	return choice.A.Fields().Else(choice.B.Fields().B.Fields().Resource)
}

// Of returns the cluster that a component, which may be absent, stands for.
func Of(s *scope.Scope, component prop.Resource) Cluster {
	c := Cluster{Component: component, Outputs: prop.Outputs[Outputs](component).Fields(), Settings: ReadSettings(s)}
	c.CoreData, c.Traits = c.Outputs.Core.Fields(), c.Outputs.Traits.Peek()
	c.NodeSecurityGroup.Value = prop.Output[prop.Ref](component, "nodeSecurityGroup")
	c.Defaults = Enter(s, c.Outputs.Edition.Else(c.Settings.Edition).Peek())
	return c
}

// Enter returns an edition's defaults, and makes the scope follow it.
func Enter(s *scope.Scope, e edition.Edition) edition.Defaults {
	defaults := e.Defaults()
	if defaults.Corrected {
		s.RefuseStrays()
	}
	return defaults
}

// owner finds the component that made a `core`. In a first preview SDKs send it as one
// unknown, but still say which resources it came from.
func owner(s *scope.Scope, data prop.Value[CoreData]) prop.Resource {
	if cluster := data.Fields().Cluster; cluster.Ref() != nil {
		return Owner(s, cluster)
	}
	return OwnerOfValue(s, data)
}

// OwnerOfValue returns the one cluster that a value came from, or nothing.
func OwnerOfValue(s *scope.Scope, v prop.Any) prop.Resource {
	owners := slices.DeleteFunc(slices.Clone(v.Node().Deps), func(urn string) bool {
		return prop.URN(urn).Type() != ClusterToken && prop.URN(urn).Type() != ExistingClusterToken
	})
	if len(owners) != 1 {
		return prop.Resource{}
	}
	return s.Component(prop.URN(owners[0]))
}

// EKSClusterSuffix follows a component's name in that of its EKS cluster.
const EKSClusterSuffix = "-eksCluster"

// Owner returns the component whose child an EKS cluster is, or nothing.
func Owner(s *scope.Scope, cluster aws.Cluster) prop.Resource {
	if ref := cluster.Ref(); ref != nil {
		for _, token := range []string{ClusterToken, ExistingClusterToken} {
			if urn, ok := ref.URN.Parent(token, strings.TrimSuffix(ref.URN.Name(), EKSClusterSuffix)); ok {
				return s.Component(urn)
			}
		}
	}
	return prop.Resource{}
}

// Need records a problem for each field that a hand-made `core` lacks.
func Need(s *scope.Scope, fields ...prop.Any) {
	for _, field := range fields {
		if field.Node().Absent() {
			s.Problems.Add(field, "is missing; pass the Cluster itself, or the whole of its core")
		}
	}
}

// AuthenticationMode returns the cluster's mode, also in a first preview.
func (c Cluster) AuthenticationMode() prop.Value[string] {
	return prop.Lazy[string](func() prop.Node {
		if actual := c.Cluster.AuthenticationMode(); !actual.IsUnknown() || c.Traits.AuthenticationMode == "" {
			return actual.Node()
		}
		return prop.Encode(c.Traits.AuthenticationMode)
	})
}

// HasAddon reports whether the cluster itself installs an add-on.
func (c Cluster) HasAddon(name string) bool { return slices.Contains(c.Traits.Addons, name) }
