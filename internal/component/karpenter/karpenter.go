// Package karpenter installs Karpenter, and makes node pools for it and for EKS Auto
// Mode, which runs a Karpenter of its own.
package karpenter

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/chart"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/identity"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Token is the type of the component.
const Token = "eks:index:Karpenter"

// Chart is the controller's chart, at the version that new stacks get.
var Chart = chart.Chart{Name: "karpenter", Repository: "oci://public.ecr.aws/karpenter", Version: "1.14.1"}

// crdChart holds the CRDs as templates, which Helm upgrades. Those in Chart it only installs.
const crdChart = "karpenter-crd"

// Ref refers to a Karpenter.
type Ref struct{ prop.Resource }

// Token implements [prop.Typed].
func (Ref) Token() string { return Token }

// Args installs Karpenter, with its role, the role of its nodes, and its interruption
// queue. It runs on two nodes that it does not manage: on a cluster without a default node
// group, give it `dependsOn` a node group. It launches nothing until there is a NodePool.
type Args struct {
	// Cluster is the cluster.
	Cluster core.Input `pulumi:"cluster,required"`
	identity.Binding
	chart.Options

	// NodeRole is a role of your own for the nodes. By default one is made. Either gets an
	// access entry, unless the cluster reads only aws-auth.
	NodeRole aws.Role `pulumi:"nodeRole"`
	// NodeRoleARN is the same, by ARN.
	NodeRoleARN prop.Value[string] `pulumi:"nodeRoleArn,trim"`
	// NodePolicyARNs are further managed policies for the node role that is made.
	NodePolicyARNs prop.Value[[]string] `pulumi:"nodePolicyArns,trim"`

	// InterruptionQueue tells Karpenter of Spot interruptions and maintenance, so that it
	// drains nodes in time. The default is true.
	InterruptionQueue prop.Value[bool] `pulumi:"interruptionQueue,plain"`
	// IsolatedVPC is for a VPC with no way to the internet. Karpenter then does without the
	// APIs that have no VPC endpoint, such as that for prices.
	IsolatedVPC prop.Value[bool] `pulumi:"isolatedVpc"`
	// TagSubnets puts `karpenter.sh/discovery` on the nodes' subnets, for node classes that you
	// write yourself; a NodePool does not need it. A subnet that has the tag for another
	// cluster is left alone. The security group that EKS made always gets the tag.
	TagSubnets prop.Value[bool] `pulumi:"tagSubnets,plain"`
	// Tags are put on the roles, the queue, the rules and the pools' nodes, over the cluster's.
	Tags aws.Tags `pulumi:"tags"`
}

// Outputs are those of a Karpenter.
type Outputs struct {
	// ClusterName is the cluster's name, and the value of the tag `karpenter.sh/discovery`.
	ClusterName prop.Value[string] `pulumi:"clusterName,expected"`
	// RoleARN is the controller's role.
	RoleARN prop.Value[string] `pulumi:"roleArn,expected"`
	// NodeRoleARN is the nodes' role.
	NodeRoleARN prop.Value[string] `pulumi:"nodeRoleArn,expected"`
	// NodeRoleName is the name of that role.
	NodeRoleName prop.Value[string] `pulumi:"nodeRoleName,expected"`
	// InstanceProfileName is the profile that holds that role.
	InstanceProfileName prop.Value[string] `pulumi:"instanceProfileName,expected"`
	// QueueName is the interruption queue, if there is one.
	QueueName prop.Value[string] `pulumi:"queueName"`
	// ChartVersion is the version of the chart.
	ChartVersion prop.Value[string] `pulumi:"chartVersion,expected"`

	Tags aws.Tags `pulumi:"nodeTags,hidden"`
}

// New builds a Karpenter.
func New(s *scope.Scope, args Args) (Outputs, error) {
	s, c := core.Join(s, args.Cluster)
	installer, tags := args.For(Chart), prop.Merge(c.Tags, args.Tags)
	hasQueue, tagsSubnets := core.Decide(s, args.InterruptionQueue, true), core.Decide(s, args.TagSubnets, false)
	if autoMode, _ := c.IsAutoMode(); autoMode {
		s.Problems.Add(args.Cluster, "is in Auto Mode, where EKS runs Karpenter and owns its CRDs; remove this resource, and keep the NodePools without their karpenter input")
	}
	args.Check(s, c)
	args.checkNodeRole(s, c)
	installer.Check(s, c, crdChart)
	c.CheckReachable(s)
	preflightKarpenter(s, c, args)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}

	nodes := args.newNodes(s, c, tags)
	var queue prop.Resource
	if hasQueue {
		queue = newQueue(s, c, tags)
	}
	tagForDiscovery(s, c, tagsSubnets)

	role := identity.Role{RoleSpec: core.RoleSpec{Tags: tags}}
	role.Inline("nodes", prop.Derive(func(r *prop.Reader) string {
		return policy.KarpenterController(c.PolicyContext(r), nodes.roleARN.Get(r), queue.Text("arn").Get(r)).JSON()
	}))
	id := args.Bind(s, s.Name+"-controller", c, installer.Namespace, prop.Of(Chart.Name), role)

	onCluster, installer := c.OnCluster(s), installer.Pinned(s)
	// Removing this release deletes every pool and its nodes, so it never follows the
	// controller to another namespace.
	crds := chart.Install(onCluster, s.Name+"-crds", installer.Release(crdChart, prop.Of(chart.SystemNamespace)))
	controller := installer.Controller(id, args.values(c, queue))
	controller["skipCrds"] = true
	release := chart.Install(onCluster, s.Name, controller, scope.After(crds))

	return Outputs{
		ClusterName: c.Cluster.Name(), RoleARN: id.Role.Text("arn"), QueueName: queue.Text("name"), ChartVersion: release.Text("version"),
		NodeRoleARN: nodes.roleARN, NodeRoleName: nodes.roleName, InstanceProfileName: nodes.profileName.After(release), Tags: args.Tags,
	}, nil
}

func (args Args) values(c core.Cluster, queue prop.Resource) prop.Object {
	return prop.Object{
		"settings": prop.Object{
			"clusterName":       c.Cluster.Name(),
			"clusterEndpoint":   c.Endpoint,
			"eksControlPlane":   true,
			"interruptionQueue": queue.Text("name"),
			"isolatedVPC":       args.IsolatedVPC,
		},
		// CoreDNS may be waiting for a node that Karpenter has yet to launch.
		"dnsPolicy": "Default",
		// The chart asks for nothing, and so its pods would be the first to starve.
		"controller": prop.Object{"resources": prop.Object{
			"requests": prop.Object{"cpu": "500m", "memory": "1Gi"},
			"limits":   prop.Object{"memory": "1Gi"},
		}},
	}
}
