package cluster

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/subnet"
)

type networkArgs struct {
	// VPCID is the cluster's VPC. The default is the region's default VPC or, in edition
	// 2026, the one that the subnets are in.
	VPCID prop.Value[string] `pulumi:"vpcId,trim"`
	// SubnetIDs are the cluster's subnets, in at least two zones. Nodes go in those that
	// their routes show to be private. The default is those of the default VPC.
	SubnetIDs prop.Value[[]string] `pulumi:"subnetIds,trim"`
	// PublicSubnetIDs are the cluster's public subnets, in place of `subnetIds`.
	PublicSubnetIDs prop.Value[[]string] `pulumi:"publicSubnetIds,trim"`
	// PrivateSubnetIDs are the cluster's private subnets, in place of `subnetIds`. Nodes go in these.
	PrivateSubnetIDs prop.Value[[]string] `pulumi:"privateSubnetIds,trim"`

	// IPFamily is that of pods and services: `ipv4`, the default, or `ipv6`. Changing it replaces the cluster.
	IPFamily prop.Value[string] `pulumi:"ipFamily" oneof:"ipv4 ipv6"`
	// ServiceCIDR is the IPv4 range of services' addresses. Changing it replaces the cluster.
	ServiceCIDR prop.Value[string] `pulumi:"kubernetesServiceIpAddressRange,trim"`
	// EgressMode is `CUSTOMER_ROUTED` to send what the control plane calls out to through
	// your VPC, or `AWS_MANAGED`, the default. Going back replaces the cluster.
	EgressMode prop.Value[string] `pulumi:"controlPlaneEgressMode" oneof:"AWS_MANAGED CUSTOMER_ROUTED"`

	// PublicEndpoint serves the Kubernetes API on the internet, as it is by default.
	PublicEndpoint prop.Value[bool] `pulumi:"endpointPublicAccess"`
	// PrivateEndpoint serves it inside the VPC. The default is true in edition 2026.
	PrivateEndpoint prop.Value[bool] `pulumi:"endpointPrivateAccess"`
	// PublicCIDRs are the addresses that may reach the public endpoint. The default is all.
	PublicCIDRs prop.Value[[]string] `pulumi:"publicAccessCidrs,trim"`

	// SkipSecurityGroups makes no security groups, so that the cluster has only the one that
	// EKS makes. That is the default with Auto Mode, and in edition 2026 unless the default
	// node group is self-managed or the cluster has them already.
	SkipSecurityGroups prop.Value[bool] `pulumi:"skipDefaultSecurityGroups,plain"`
	// SecurityGroup is the control plane's security group, in place of a new one.
	SecurityGroup aws.SecurityGroup `pulumi:"clusterSecurityGroup"`
	// SecurityGroupTags are put on the control plane's security group, if the cluster makes it.
	SecurityGroupTags aws.Tags `pulumi:"clusterSecurityGroupTags"`
	// NodeSecurityGroupTags are put on the security groups that are made for self-managed nodes.
	NodeSecurityGroupTags aws.Tags `pulumi:"nodeSecurityGroupTags"`
}

type network struct {
	vpcID     prop.Value[string]
	subnetIDs prop.Value[[]string]
	// hasGroups says that the cluster makes security groups.
	hasGroups bool
}

func (p *plan) planNetwork(s *scope.Scope) network {
	args, defaults := p.args, p.c.Defaults
	n := network{vpcID: args.VPCID.IfSet(), subnetIDs: p.givenSubnets()}
	defaultVPC := aws.Needed(aws.DefaultVPC(s), "vpcId: found no default VPC in this region; give vpcId and subnetIds")
	switch {
	case prop.NonEmpty(n.subnetIDs).Given():
		ofSubnets := aws.Needed(p.vpcOfSubnets(s), "vpcId: cannot tell the VPC from %s; check the ids, or give vpcId", n.subnetIDs.Path())
		n.vpcID = n.vpcID.Else(aws.Optional(defaultVPC).If(!defaults.Corrected)).Else(ofSubnets)
	case n.vpcID.Given() || n.subnetIDs.Given():
		s.Problems.Add(args.SubnetIDs, "is needed: give subnets of the VPC in at least two zones, here or in publicSubnetIds and privateSubnetIds")
		n.vpcID, n.subnetIDs = n.vpcID.Else(prop.Unknown[string]()), prop.Unknown[[]string]()
	default:
		n.vpcID, n.subnetIDs = defaultVPC.At(args.VPCID.Path()), p.usableSubnets(s, defaultVPC)
	}

	wanted := !p.c.Traits.AutoMode
	if defaults.OnlyWhatIsUsed {
		wanted = p.nodes.exist && !p.nodes.managed || p.before.outputs.NodeSecurityGroup.Given()
	}
	n.hasGroups = !core.Decide(s, args.SkipSecurityGroups, !wanted)
	return n
}

func (p *plan) givenSubnets() prop.Value[[]string] {
	public, private := p.args.PublicSubnetIDs, p.args.PrivateSubnetIDs
	return p.args.SubnetIDs.Else(prop.Concat(public, private).At(private.Else(public).Path()).If(public.Given() || private.Given()))
}

func (p *plan) vpcOfSubnets(s *scope.Scope) prop.Value[string] {
	first := prop.At[string](p.givenSubnets(), "0")
	return prop.Then(first, func(string) prop.Value[string] { return prop.At[string](aws.LookUpSubnet(s, first), "vpcId") })
}

// usableSubnets returns a VPC's subnets, but for those in a zone that EKS refuses.
func (p *plan) usableSubnets(s *scope.Scope, vpcID prop.Value[string]) prop.Value[[]string] {
	inUse := p.before.outputs.Core.Fields().SubnetIDs.Peek()
	all := aws.Needed(aws.SubnetsOfVPC(s, vpcID), "subnetIds: cannot list the subnets of the default VPC; give vpcId and subnetIds")
	return aws.EachSubnet(s, all, func(s *scope.Scope, id prop.Value[string]) prop.Value[string] {
		return prop.Then(id, func(text string) prop.Value[string] {
			return id.If(slices.Contains(inUse, text) || !subnet.RefusedZone(aws.Optional(aws.LookUpSubnet(s, id)).Peek().ZoneID))
		})
	}).At(p.args.SubnetIDs.Path())
}

func (p *plan) checkNetwork(s *scope.Scope) {
	args, c := p.args, p.c
	s.Problems.Conflict(args.SubnetIDs, args.PublicSubnetIDs, args.PrivateSubnetIDs)
	if err := prop.Await(prop.List(prop.Cast[any](p.network.vpcID), prop.Cast[any](p.network.subnetIDs))).Err; err != nil {
		s.Problems.AddAt("", "%v", err)
	}
	if !args.VPCID.IsSet() && !c.Defaults.Corrected && c.Settings.Advises() {
		if actual, ok := aws.Optional(p.vpcOfSubnets(s)).Known(); ok && actual != p.network.vpcID.Peek() {
			s.Problems.Warn(args.VPCID, "is the default VPC unless it is given, but the subnets are in %s; set it to that, or %s", actual, core.UseEdition)
		}
	}
	if p.privateOnly() && args.PublicCIDRs.Node().V != nil {
		s.Problems.Add(args.PublicCIDRs, "is for the public endpoint, and endpointPublicAccess is false; remove one of them")
	}
	if c.Traits.IPv6 {
		c.Ignored(s, args.ServiceCIDR.IfSet(), "has no effect, as EKS chooses the range of an IPv6 cluster; remove it")
	}
	if c.Defaults.Corrected {
		core.Incomplete(s, args.IPFamily)
	} else if c.Traits.IPv6 && p.network.hasGroups {
		s.Problems.Warn(args.IPFamily, "is ipv6, but the cluster's security groups let only IPv4 out; add rules for ::/0, or %s", core.UseEdition)
	}
	if !p.network.hasGroups || args.SecurityGroup.Node().V != nil {
		c.Ignored(s, prop.NonEmpty(args.SecurityGroupTags), "has no effect, as the cluster makes no security group for its control plane; "+
			"remove it, or set skipDefaultSecurityGroups to false and give no clusterSecurityGroup")
	}
	c.WarnOfLostTags(s, args.SecurityGroupTags)
	c.WarnOfLostTags(s, args.NodeSecurityGroupTags)
}

// privateOnly reports whether the cluster is known to have no public endpoint.
func (p *plan) privateOnly() bool { return p.args.PublicEndpoint.Node().V == false }

func (p *plan) privateEndpoint() prop.Value[bool] {
	return p.args.PrivateEndpoint.Else(prop.Of(p.c.Defaults.PrivateEndpoint).IfSet())
}

func (p *plan) vpcConfig(c core.Cluster) prop.Object {
	return prop.Object{
		"subnetIds":              c.SubnetIDs,
		"securityGroupIds":       prop.NonEmpty(prop.List(c.ClusterSecurityGroup.ID())),
		"endpointPublicAccess":   p.args.PublicEndpoint,
		"endpointPrivateAccess":  p.privateEndpoint(),
		"publicAccessCidrs":      p.args.PublicCIDRs,
		"controlPlaneEgressMode": p.args.EgressMode,
	}
}

// A serviceNetwork is the cluster's kubernetesNetworkConfig, but for Auto Mode's part.
type serviceNetwork struct {
	IPFamily prop.Value[string] `pulumi:"ipFamily"`
	CIDR     prop.Value[string] `pulumi:"serviceIpv4Cidr"`
}

func (p *plan) serviceNetwork() prop.Value[serviceNetwork] {
	family, cidr := p.args.IPFamily.IfSet().Or("ipv4"), p.args.ServiceCIDR.IfSet()
	return prop.Of(serviceNetwork{
		IPFamily: family,
		CIDR:     prop.Then(family.If(cidr.Given()), func(family string) prop.Value[string] { return cidr.If(family != "ipv6") }),
	}).If(p.args.IPFamily.IsSet() || cidr.Given() || p.c.Traits.AutoMode)
}

// controlPlaneGroup gives the cluster its security group, and returns the rules that it made.
func (p *plan) controlPlaneGroup(s *scope.Scope, c *core.Cluster) []prop.Any {
	if c.ClusterSecurityGroup = p.args.SecurityGroup; c.ClusterSecurityGroup.Given() || !p.network.hasGroups {
		return nil
	}
	const suffix = "eksClusterSecurityGroup"
	c.ClusterSecurityGroup = nodegroup.Group(s, suffix, c.VPCID, c.Named(core.NameTag(s.Name+"-"+suffix), p.args.SecurityGroupTags))
	return nodegroup.AllowEgress(s, "eksCluster", c.ClusterSecurityGroup.ID(), *c)
}

func (p *plan) nodeSecurityGroup(s *scope.Scope, c *core.Cluster) (made nodegroup.SecurityGroup) {
	if p.network.hasGroups {
		made = nodegroup.MakeSecurityGroup(s, *c)
		c.NodeSecurityGroup = made.Group.Resource
	}
	return made
}
