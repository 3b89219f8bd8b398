package addon

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Args installs an EKS add-on on a cluster. An add-on that runs a Deployment needs
// nodes: on a cluster without a default node group, give it `dependsOn` a node group.
// Its parent is the cluster, whatever the program says.
type Args struct {
	// Cluster is the cluster.
	Cluster core.Input `pulumi:"cluster,required"`
	// Name is the add-on, such as `aws-ebs-csi-driver`.
	Name prop.Value[string] `pulumi:"addonName,required,trim"`
	AddonOptions

	Extra prop.Value[map[string]any] `pulumi:",rest"`
}

// Parent implements [scope.Parented].
func (args Args) Parent() prop.Resource { return core.Reference(args.Cluster) }

// Outputs are those of an Addon and of a VpcCniAddon.
type Outputs struct {
	// Addon is the EKS add-on.
	Addon aws.Addon `pulumi:"addon"`
}

// New builds an Addon.
func New(s *scope.Scope, args Args) (Outputs, error) {
	c := core.Resolve(s, args.Cluster)
	if !s.HasProvider("aws") {
		// The engine gives the children their grandparent's provider; look-ups must agree.
		s = s.WithProviderOf("aws", c.Cluster.Resource)
	}
	spec := Spec{AddonOptions: args.AddonOptions, Name: args.Name, GetsRole: c.Defaults.AddonIdentity, Extra: args.Extra}
	if c.Defaults.Pinned {
		spec = spec.Overwriting()
		spec.Versioning = Pinned
	}
	spec.Check(s, c)
	if name, ok := args.Name.Known(); ok && c.HasAddon(name) && c.Component.Ref().URN.Type() == core.ClusterToken {
		s.Problems.Add(args.Name, "the cluster installs %s itself, and EKS takes only one; remove this Addon, or turn the cluster's off", args.Name)
	}
	if args.DefaultStorageClass.IsSet() {
		c.CheckReachable(s)
	}
	preflightAddon(s, c, spec)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}
	if args.DefaultStorageClass.IsSet() {
		s = c.OnCluster(s)
	}
	return Outputs{Install(s, s.Name, c, spec)}, nil
}
