package karpenter

import (
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// NodePoolToken is the type of the Kubernetes object, for Karpenter and Auto Mode alike.
const NodePoolToken = "kubernetes:karpenter.sh/v1:NodePool"

// PoolArgs makes a node pool and its node class, for Karpenter or for EKS Auto Mode. By
// default it launches current general-purpose x86 instances on demand, in the cluster's
// private subnets, with encrypted volumes.
type PoolArgs struct {
	// Cluster is the cluster.
	Cluster core.Input `pulumi:"cluster,required"`
	// Karpenter is the controller that serves the pool, and that outlives it in a destroy.
	// Leave it out in Auto Mode.
	Karpenter Ref `pulumi:"karpenter"`
	// Name is that of the pool and of its class in Kubernetes. The default is the resource's
	// name in lower case. Changing it replaces every node.
	Name prop.Value[string] `pulumi:"name,trim"`
	Scheduling
	Launch
}

// PoolOutputs are those of a NodePool.
type PoolOutputs struct {
	// Name is the pool's name, which its nodes have in the label `karpenter.sh/nodepool`.
	Name prop.Value[string] `pulumi:"name,expected"`
	// NodeRoleName is the nodes' role.
	NodeRoleName prop.Value[string] `pulumi:"nodeRoleName,expected"`
}

// A flavour is one of the two controllers that serve pools.
type flavour struct {
	// group is the API group of the node class, and begins the labels that describe an instance.
	group, classKind string
}

var (
	selfHosted = flavour{"karpenter.k8s.aws", "EC2NodeClass"}
	autoMode   = flavour{"eks.amazonaws.com", "NodeClass"}
)

// reservedByAutoMode are the names of the pools and the class that EKS makes and resets.
var reservedByAutoMode = []string{"default", "general-purpose", "system"}

// NewPool builds a NodePool.
func NewPool(s *scope.Scope, args PoolArgs) (PoolOutputs, error) {
	s, c := core.Join(s, args.Cluster)
	args.Name = args.Name.IfSet().Or(strings.ToLower(s.Name))
	controller := prop.Outputs[Outputs](args.Karpenter.Resource).Fields()
	f := args.flavour(s, c, controller)
	args.checkName(s, c, f)
	args.Scheduling.check(s, f)
	args.Launch.check(s, f)
	c.CheckReachable(s)
	preflightPool(s, c, args)
	if err := s.Check(); err != nil {
		return PoolOutputs{}, err
	}

	launch := launcher{Launch: args.Launch, cluster: c, tags: instanceTags(prop.Merge(c.Tags, controller.Tags, args.Tags))}
	var spec prop.Object
	var roleName prop.Value[string]
	if f == autoMode {
		spec, roleName = launch.autoModeClass(s, args.Name)
	} else {
		spec, roleName = launch.ec2Class(s, controller)
	}
	onCluster, metadata := c.OnCluster(s), prop.Object{"name": args.Name}
	// The class has a finalizer that waits for its nodes to be gone. So with the pool after
	// the class, and the class after the controller, a destroy leaves no instance behind.
	class := kube.Register(onCluster, kube.Package+":"+f.group+"/v1:"+f.classKind, s.Name, prop.Object{
		"metadata": metadata, "spec": prop.Overlay(spec, args.ClassSpec),
	}, scope.After(args.Karpenter))
	pool := kube.Register(onCluster, NodePoolToken, s.Name, prop.Object{
		"metadata": metadata, "spec": args.spec(f, args.Name),
	}, scope.After(class))
	return PoolOutputs{Name: args.Name.After(pool), NodeRoleName: roleName}, nil
}

func (args PoolArgs) checkName(s *scope.Scope, c core.Cluster, f flavour) {
	kube.CheckLabel(&s.Problems, args.Name)
	name, known := args.Name.Known()
	if !known {
		return
	}
	if f == autoMode && slices.Contains(reservedByAutoMode, name) {
		s.Problems.Add(args.Name, "%s belongs to Auto Mode's built-in pools; choose another name", args.Name)
	}
	if rival, taken := c.Claim(s, "node pool "+name); taken {
		s.Problems.Add(args.Name, "%s is also that of the NodePool %q, and one would overwrite the other; choose another name", args.Name, rival)
	}
}

// flavour tells who serves the pool, and records a problem if nobody does.
func (args PoolArgs) flavour(s *scope.Scope, c core.Cluster, controller Outputs) flavour {
	isAutoMode, known := c.IsAutoMode()
	switch {
	case args.Karpenter.Given():
		s.Problems.Conflict(args.NodeRoleName.IfSet(), args.Karpenter)
		if own, its := c.Cluster.Name().Peek(), controller.ClusterName.Peek(); own != "" && its != "" && own != its {
			s.Problems.Add(args.Karpenter, "runs on the cluster %s, and this pool is for %s; give both the same cluster", controller.ClusterName, c.Cluster.Name())
		}
	case isAutoMode, !known && !args.NodeRoleName.IsSet():
		return autoMode
	case !args.NodeRoleName.IsSet():
		s.Problems.Add(args.Karpenter, "is needed, since the cluster is not in Auto Mode; give a Karpenter, or for one that is installed elsewhere, its nodeRoleName")
	}
	return selfHosted
}

// instanceTags leaves out the tags that the controller sets itself, and refuses in a class.
func instanceTags(tags aws.Tags) aws.Tags {
	return prop.NonEmpty(prop.Lazy[map[string]string](func() prop.Node {
		kept := prop.Object{}
		for key, value := range prop.Entries(tags) {
			if !isReservedTag(key) {
				kept[key] = value
			}
		}
		return prop.Encode(kept).With(tags.Node().Marks)
	}))
}

func isReservedTag(key string) bool {
	return strings.HasPrefix(key, "kubernetes.io/cluster") ||
		slices.Contains([]string{"eks:eks-cluster-name", "karpenter.sh/nodepool", "karpenter.sh/nodeclaim", "karpenter.k8s.aws/ec2nodeclass"}, key)
}
