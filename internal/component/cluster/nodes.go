package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type nodeArgs struct {
	// SkipNodes makes no default node group. A cluster with `fargate` or Auto Mode has none either.
	SkipNodes prop.Value[bool] `pulumi:"skipDefaultNodeGroup,plain"`
	// SelfManagedNodes makes the default node group an Auto Scaling group, which is the default
	// in `legacy`. In edition 2026 it is a managed group. Changing it replaces the nodes.
	SelfManagedNodes prop.Value[bool] `pulumi:"selfManagedDefaultNodeGroup,plain"`
	// NodeGroupOptions describes the default node group in full, in place of `instanceType`
	// and the other inputs for it.
	NodeGroupOptions prop.Value[core.ClusterNodeGroupOptions] `pulumi:"nodeGroupOptions,plain"`

	// InstanceType is that of the default node group. The default is `t3.medium`.
	InstanceType prop.Value[string] `pulumi:"instanceType,trim"`
	// MinSize is the fewest nodes in it. The default is 1.
	MinSize prop.Value[int] `pulumi:"minSize"`
	// DesiredCapacity is the number of nodes in it. The default is 2, or the nearest size in range.
	DesiredCapacity prop.Value[int] `pulumi:"desiredCapacity"`
	// MaxSize is the most nodes in it. The default is 2, or the least that the other sizes allow.
	MaxSize prop.Value[int] `pulumi:"maxSize"`
	// GPU gives it an image with NVIDIA's drivers.
	GPU prop.Value[bool] `pulumi:"gpu"`
	// NodeAMIID is an image for it, in place of EKS's.
	NodeAMIID prop.Value[string] `pulumi:"nodeAmiId,trim"`
	// NodeSubnetIDs are its subnets. The default is the cluster's private ones, or all if none is private.
	NodeSubnetIDs prop.Value[[]string] `pulumi:"nodeSubnetIds,trim"`
	// NodePublicIP gives each of its nodes a public address. The default is true in `legacy`;
	// in edition 2026 the subnet decides.
	NodePublicIP prop.Value[bool] `pulumi:"nodeAssociatePublicIpAddress,plain"`
	// NodePublicKey is an SSH public key for its nodes.
	NodePublicKey prop.Value[string] `pulumi:"nodePublicKey"`
	// NodeVolumeSize is the size in GiB of their root volume.
	NodeVolumeSize prop.Value[int] `pulumi:"nodeRootVolumeSize"`
	// NodeVolumeEncrypted encrypts that volume, as edition 2026 does by default.
	NodeVolumeEncrypted prop.Value[bool] `pulumi:"nodeRootVolumeEncrypted"`
	// NodeUserData is a script to run as each of its nodes starts.
	NodeUserData prop.Value[string] `pulumi:"nodeUserData"`
}

// NodeGroupData describes a self-managed default node group.
type NodeGroupData struct {
	// AutoScalingGroup is the Auto Scaling group that runs the nodes.
	AutoScalingGroup aws.AutoScalingGroup `pulumi:"autoScalingGroup,expected"`
	// SecurityGroup is the nodes' security group.
	SecurityGroup   aws.SecurityGroup  `pulumi:"nodeSecurityGroup,expected"`
	SecurityGroupID prop.Value[string] `pulumi:"nodeSecurityGroupId,hidden"`
	// ExtraSecurityGroups are the groups in `extraNodeSecurityGroups`.
	ExtraSecurityGroups prop.Value[[]aws.SecurityGroup] `pulumi:"extraNodeSecurityGroups,expected"`
}

// nodes is the plan for the default node group.
type nodes struct {
	exist, managed bool
	// options are the program's, each under the path at which it gave it.
	options core.ClusterNodeGroupOptions
}

func (n nodes) hasOwnProfile() bool {
	return n.options.InstanceProfile.Given() || n.options.InstanceProfileName.IsSet()
}

// shorthand returns the inputs for the default node group that lie on the cluster itself.
func (args Args) shorthand() (o core.ClusterNodeGroupOptions, all []prop.Any) {
	o.InstanceType, o.MinSize, o.DesiredCapacity, o.MaxSize = args.InstanceType, args.MinSize, args.DesiredCapacity, args.MaxSize
	o.GPU, o.AMIID, o.SubnetIDs, o.PublicIP = args.GPU, args.NodeAMIID, args.NodeSubnetIDs, args.NodePublicIP
	o.PublicKey, o.VolumeSize, o.VolumeEncrypted, o.NodeUserData = args.NodePublicKey, args.NodeVolumeSize, args.NodeVolumeEncrypted, args.NodeUserData
	return o, []prop.Any{
		o.InstanceType, o.MinSize, o.DesiredCapacity, o.MaxSize, o.GPU, o.AMIID, o.SubnetIDs, o.PublicIP, o.PublicKey, o.VolumeSize, o.VolumeEncrypted, o.NodeUserData,
	}
}

func (p *plan) planNodes(s *scope.Scope) nodes {
	args := p.args
	n := nodes{
		exist:   !core.Decide(s, args.SkipNodes, false) && !p.fargate.displacesNodes && !p.c.Traits.AutoMode,
		managed: !core.Decide(s, args.SelfManagedNodes, !p.c.Defaults.ManagedDefaultGroup),
	}
	shorthand, _ := args.shorthand()
	given := args.NodeGroupOptions
	if !given.Given() {
		// The other options are absent, and a message about one says where it would go.
		n.options = shorthand
		n.options.InstanceProfile, n.options.Version = given.Fields().InstanceProfile, args.Version.If(false)
		return n
	}
	n.options = prop.Merge(prop.Of(shorthand).If(p.c.Defaults.Corrected), given).At(given.Path()).Fields()
	return n
}

func (p *plan) checkNodes(s *scope.Scope) {
	args, c := p.args, p.c
	_, shorthand := args.shorthand()
	if args.NodeGroupOptions.Node().V != nil {
		for _, input := range append(shorthand, args.InstanceProfileName) {
			p.checkBesideOptions(s, prop.FromNode[any](input.Node()).At(input.Path()))
		}
	}
	if !p.nodes.exist {
		const why = "has no effect, as the cluster has no default node group; remove it, or give it to a node group of your own"
		for key, option := range prop.Entries(prop.Cast[map[string]any](args.NodeGroupOptions)) {
			// Separate groups take on the profile.
			c.Ignored(s, option.If(key != "instanceProfile" && key != "instanceProfileName"), why)
		}
		for _, input := range append(shorthand, args.SelfManagedNodes) {
			c.Ignored(s, input, why)
		}
		return
	}
	o := p.nodes.options
	for _, own := range []prop.Any{o.SecurityGroup.If(p.network.hasGroups), o.InstanceProfile.If(p.nodeRole.hasProfile)} {
		if own.Node().V != nil && !p.nodes.managed && !c.Defaults.Corrected {
			s.Problems.Warn(own, "is replaced by the one that the cluster makes; give it by id or name instead, or %s", core.UseEdition)
		}
	}
	if p.nodes.managed && args.InstanceProfileName.Node().V != nil {
		s.Problems.Add(args.InstanceProfileName, "is for self-managed nodes, and the default group is a managed one; give instanceRole alone, or set selfManagedDefaultNodeGroup")
	}
	made := toCome(p.network.hasGroups)
	group := p.defaultGroup(p.nodeOptions(aws.InstanceProfile{Resource: toCome(p.nodeRole.hasProfile)},
		nodegroup.SecurityGroup{Group: aws.SecurityGroup{Resource: made}, Ingress: aws.SecurityGroupRule{Resource: made}}))
	group.RoleARN = prop.Unknown[string]().If(p.nodeRole.single() || prop.NonEmpty(args.InstanceRoles).Given())
	group.Check(s, c)
}

// checkBesideOptions judges one of the cluster's own node inputs where nodeGroupOptions is
// given too. pulumi-eks refuses most of them, and drops the rest.
func (p *plan) checkBesideOptions(s *scope.Scope, input prop.Value[any]) {
	option := prop.Entry(prop.Cast[map[string]any](p.args.NodeGroupOptions), input.Path())
	switch {
	case input.Node().V == nil:
	case input.IsSet() && input.Path() != p.args.NodeVolumeEncrypted.Path():
		s.Problems.Add(input, "cannot be combined with nodeGroupOptions; move it in there")
	case option.Node().V == input.Node().V:
	case !p.c.Defaults.Corrected:
		s.Problems.Warn(input, "is ignored beside nodeGroupOptions; move it in there, or %s", core.UseEdition)
	default:
		s.Problems.Conflict(input, option)
	}
}

// nodeOptions returns the program's options with the cluster's profile and security group filled in.
func (p *plan) nodeOptions(profile aws.InstanceProfile, group nodegroup.SecurityGroup) core.ClusterNodeGroupOptions {
	o, corrected := p.nodes.options, p.c.Defaults.Corrected
	switch {
	case o.InstanceProfileName.IsSet(), corrected && o.InstanceProfile.Given():
	case p.nodeRole.hasProfile:
		o.InstanceProfile = profile
	default:
		o.InstanceProfileName = p.args.InstanceProfileName.IfSet().If(!o.InstanceProfile.Given())
	}
	if p.network.hasGroups && !o.SecurityGroupID.IsSet() && (!corrected || !o.SecurityGroup.Given()) {
		o.SecurityGroup = group.Group
		if !o.IngressRuleID.IsSet() && (!corrected || !o.IngressRule.Given()) {
			o.IngressRule = group.Ingress
		}
	}
	return o
}

// exportedNodeOptions adds the version, which pulumi-eks counts among the cluster's node inputs.
func (p *plan) exportedNodeOptions(options core.ClusterNodeGroupOptions) prop.Value[core.ClusterNodeGroupOptions] {
	options.Version = options.Version.Else(p.args.Version.If(!p.args.NodeGroupOptions.Given()))
	return prop.Of(options)
}

// defaultGroup describes the group. A managed one needs nothing that is filled in.
func (p *plan) defaultGroup(filled core.ClusterNodeGroupOptions) nodegroup.Default {
	if p.nodes.managed {
		return nodegroup.Default{Options: p.nodes.options, Managed: true}
	}
	return nodegroup.Default{Options: filled}
}

// defaultNodes makes the group, if there is to be one. Its nodes start after the given resources.
func (p *plan) defaultNodes(s *scope.Scope, c core.Cluster, filled core.ClusterNodeGroupOptions, after []prop.Any) nodegroup.DefaultOutputs {
	if !p.nodes.exist {
		return nodegroup.DefaultOutputs{}
	}
	group := p.defaultGroup(filled)
	group.RoleARN = prop.Resource{Value: prop.At[prop.Ref](c.InstanceRoles, "0")}.Text("arn")
	c.Cluster.Resource = c.Cluster.After(c.InstanceRoles) // Running stacks have this order.
	sameKind := p.before.outputs.DefaultManagedNodeGroup.Given() == p.nodes.managed
	return group.Build(s, c, p.before.Nodes.If(sameKind), after...)
}

func (p *plan) announceDefaultNodes(s *scope.Scope) {
	old := p.before.outputs
	switch {
	case p.nodes.exist && p.nodes.managed && old.DefaultNodeGroup.Given():
		s.Problems.Warn(p.args.SelfManagedNodes, "is false, so this update replaces the default node group with a managed one, "+
			"and then ends the old nodes without draining them; set it to true to keep them")
	case p.nodes.exist && !p.nodes.managed && old.DefaultManagedNodeGroup.Given():
		s.Problems.Warn(p.args.SelfManagedNodes, "is true, so this update replaces the default node group with a self-managed one; set it to false to keep the nodes")
	case !p.nodes.exist && (old.DefaultNodeGroup.Given() || old.DefaultManagedNodeGroup.Given()):
		s.Problems.Warn(p.args.SkipNodes, "this update deletes the default node group, because of skipDefaultNodeGroup, fargate or autoMode")
	}
}

func (p *plan) nodeGroupData(nodes nodegroup.DefaultOutputs) prop.Value[NodeGroupData] {
	group := nodes.SelfManaged
	return prop.Of(NodeGroupData{group.AutoScalingGroup, group.SecurityGroup, group.SecurityGroupID, p.nodes.options.ExtraSecurityGroups}).If(p.c.Traits.SelfManagedNodes)
}

func autoScalingGroupName(nodes nodegroup.DefaultOutputs) prop.Value[string] {
	return nodes.SelfManaged.AutoScalingGroup.Text("name").Else(nodes.Managed.NodeGroup.Text("resources.0.autoscalingGroups.0.name")).Or("")
}
