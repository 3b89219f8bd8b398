package inspect

import (
	"cmp"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A Note is what a Cluster's inspection leaves for those of the components that build on
// it. It lasts for the run, so the state carries nothing for preflight. What is zero
// raises no alarm.
type Note struct {
	// Host has the cluster's VPC, and its settings for pod networking.
	Host preflight.Host
	// Capacity is where pods can run without a separate node group. It is nil if unknown.
	Capacity *preflight.Capacity
	// Existed says that an earlier update made the cluster, so it may have other nodes by now.
	Existed bool
	// OutsideSubnets says that the program does not make the cluster's subnets.
	OutsideSubnets bool
	// TagsSubnets says that the cluster tags its subnets for load balancers.
	TagsSubnets bool
	// Creator is the principal that EKS is about to make an administrator, if any.
	Creator prop.Value[string]
}

type noteKey prop.URN

// Leave keeps a Cluster's note. It must come before any other inspection of the Cluster.
func (i *Inspection) Leave(note Note) {
	scope.Once(i.s, noteKey(i.s.Self().Ref().URN), func() Note { return note })
}

// note is zero for a cluster that this run of the plugin has not made.
func (i *Inspection) note() Note {
	cluster := i.c.Component.Ref()
	if i.InCluster() {
		cluster = i.s.Self().Ref()
	}
	if cluster == nil {
		return Note{}
	}
	return scope.Once(i.s, noteKey(cluster.URN), func() Note { return Note{} })
}

// Creator returns the principal that EKS is about to make an administrator, if any.
func (i *Inspection) Creator() string { return i.note().Creator.Peek() }

const addonToken = "eks:index:Addon"

// Host returns what the rules about nodes need to know of the cluster.
func (i *Inspection) Host() preflight.Host {
	host, c := i.note().Host, i.c
	if !i.InCluster() {
		host.Origin = preflight.Origin{Path: "cluster"}
		host.NoCNI = host.NoCNI && !i.note().Existed && !i.waitsFor(addonToken, core.VpcCniAddonToken, aws.AddonToken, "kubernetes:")
	}
	host.Version, host.IPv6 = c.Cluster.Version().Peek(), c.Traits.IPv6
	host.VPCID = cmp.Or(c.Cluster.Text("vpcConfig.vpcId").Peek(), host.VPCID)
	return host
}

// capacityTypes are the resources that bring nodes, or that are likely to wait for some.
var capacityTypes = []string{
	"eks:index:ManagedNodeGroup", "eks:index:NodeGroup", "eks:index:NodePool", "eks:index:Karpenter", "eks:index:LoadBalancerController", addonToken,
	aws.NodeGroupToken, aws.AutoScalingGroupToken, aws.StackToken, aws.FargateProfileToken, "kubernetes:",
}

// Capacity returns where the component's pods could run by the time that it is installed.
func (i *Inspection) Capacity() preflight.Capacity {
	note := i.note()
	if note.Capacity == nil {
		return preflight.Capacity{Elsewhere: true}
	}
	capacity := *note.Capacity
	capacity.InCluster = i.InCluster()
	capacity.Elsewhere = capacity.Elsewhere || note.Existed || !capacity.InCluster && i.waitsFor(capacityTypes...)
	return capacity
}
