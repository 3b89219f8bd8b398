package core

import (
	"cmp"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Join is [Resolve] for a component that pulumi-eks does not have. No running stack
// holds one, so it refuses strays in every edition. The scope that is returned works in
// the cluster's account and region, unless the program gave it an AWS provider.
func Join(s *scope.Scope, input Input) (*scope.Scope, Cluster) {
	s.RefuseStrays()
	c := Resolve(s, input)
	if s.HasProvider("aws") {
		return s, c
	}
	model := c.Cluster.Resource
	if c.AWSProvider.Ref() != nil {
		// A creation role may make the EKS cluster and nothing else.
		model = c.ClusterIAMRole.Resource
	}
	return s.WithProviderOf("aws", model), c
}

// IsExisting reports whether the cluster is an ExistingCluster, whose settings the
// program cannot change.
func (c Cluster) IsExisting() bool {
	component := c.Component.Ref()
	return component != nil && component.URN.Type() == ExistingClusterToken
}

// IsAutoMode reports whether EKS runs the cluster's nodes, and whether that is known yet.
func (c Cluster) IsAutoMode() (autoMode, known bool) {
	if c.Component.Ref() != nil && !c.IsExisting() {
		return c.Traits.AutoMode, true
	}
	enabled := prop.Output[bool](c.Cluster.Resource, "computeConfig.enabled")
	return enabled.Peek(), !enabled.IsUnknown()
}

// LacksAccessEntries returns the remedy if the cluster reads only aws-auth.
func (c Cluster) LacksAccessEntries() (remedy string, lacks bool) {
	if c.AuthenticationMode().Peek() != "CONFIG_MAP" || c.Cluster.Ref() == nil {
		return "", false
	}
	if c.IsExisting() {
		return "have whatever manages the cluster move its authentication mode to API_AND_CONFIG_MAP, which keeps aws-auth working", true
	}
	return "set the Cluster's authenticationMode to API_AND_CONFIG_MAP, which keeps aws-auth working", true
}

type claimKey struct{ cluster, what string }

// Claim reserves for the component something that a cluster can have only one of. If
// another component of the program has done so, it returns that one's name.
func (c Cluster) Claim(s *scope.Scope, what string) (rival string, taken bool) {
	cluster, self := c.Cluster.Ref(), s.Self().Ref().URN
	if cluster == nil {
		return "", false
	}
	// Two ExistingClusters may stand for one cluster, which its ARN tells once it exists.
	key := claimKey{cmp.Or(c.Cluster.Text("arn").Peek(), string(cluster.URN)), what}
	first := scope.Once(s, key, func() prop.URN { return self })
	return first.Name(), first != self
}
