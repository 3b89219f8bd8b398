package nodegroup

import (
	"maps"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// SecurityGroupArgs makes a security group for self-managed nodes, with the rules that
// let them and the control plane reach each other.
type SecurityGroupArgs struct {
	// Cluster is the EKS cluster.
	Cluster aws.Cluster `pulumi:"eksCluster,required"`
	// ControlPlane is the control plane's security group.
	ControlPlane aws.SecurityGroup `pulumi:"clusterSecurityGroup,required"`
	// VPCID is the cluster's VPC.
	VPCID prop.Value[string] `pulumi:"vpcId,required,trim"`
	// Tags are put on the group.
	Tags aws.Tags `pulumi:"tags"`
}

// SecurityGroup is a security group for nodes.
type SecurityGroup struct {
	// Group is the security group.
	Group aws.SecurityGroup `pulumi:"securityGroup,expected"`
	// Ingress is the rule that lets the nodes reach the control plane.
	Ingress aws.SecurityGroupRule `pulumi:"securityGroupRule,expected"`
}

// NewSecurityGroup builds a NodeGroupSecurityGroup.
func NewSecurityGroup(s *scope.Scope, args SecurityGroupArgs) (SecurityGroup, error) {
	c := core.Of(s, core.Owner(s, args.Cluster).Else(core.OwnerOfValue(s, args.Cluster)))
	c.Cluster, c.VPCID, c.ClusterSecurityGroup = args.Cluster, args.VPCID, args.ControlPlane
	if err := s.Check(); err != nil {
		return SecurityGroup{}, err
	}
	return newSecurityGroup(s, c, c.Tagged(core.NameTag(s.Name+"-nodeSecurityGroup"), core.OwnedTag(c.Cluster.Name())), args.Tags), nil
}

// MakeSecurityGroup makes the group for a cluster's or a node group's own nodes.
func MakeSecurityGroup(s *scope.Scope, c core.Cluster) SecurityGroup {
	// Load balancers need exactly one of a node's groups to bear the cluster's tag.
	owned := core.OwnedTag(c.Cluster.Name()).If(!sharesEKSGroup(c))
	return newSecurityGroup(s, c, c.Named(prop.Merge(core.NameTag(s.Name+"-nodeSecurityGroup"), owned), c.NodeSecurityGroupTags))
}

// sharesEKSGroup reports whether nodes in a group that Slipway makes are in the one that
// EKS makes as well, through which the nodes of any two groups reach each other.
func sharesEKSGroup(c core.Cluster) bool { return c.Defaults.Corrected }

func newSecurityGroup(s *scope.Scope, c core.Cluster, tags ...aws.Tags) SecurityGroup {
	// Were its VPC to depend on the cluster, replacing that would delete the group from under its nodes.
	group := Group(s, "nodeSecurityGroup", c.VPCID, prop.Merge(tags...), scope.After(c.Cluster))
	nodes, eks := group.ID(), c.Cluster.SecurityGroupID()
	controlPlane := c.ClusterSecurityGroup.ID().Else(eks)
	from := func(source prop.Value[string]) prop.Object { return prop.Object{"sourceSecurityGroupId": source} }

	others := append(AllowEgress(s, "eksNode", nodes, c),
		Rule{"eksNodeIngressRule", "Allow nodes to communicate with each other", 0, 0}.Ingress(s, nodes, prop.Object{"self": true}),
		Rule{"eksNodeClusterIngressRule", "Allow worker Kubelets and pods to receive communication from the cluster control plane", 1025, 65535}.
			Ingress(s, nodes, from(controlPlane)),
		Rule{"eksExtApiServerClusterIngressRule", "Allow pods running extension API servers on port 443 to receive communication from cluster control plane", 443, 443}.
			Ingress(s, nodes, from(controlPlane)),
	)
	if c.Defaults.Corrected {
		others = append(others,
			Rule{"fromManagedNodesRule", "Managed nodes and Fargate pods reach these nodes", 0, 0}.Ingress(s, nodes, from(eks)),
			Rule{"toManagedNodesRule", "Self-managed nodes reach managed nodes and Fargate pods", 0, 0}.Ingress(s, eks, from(nodes)),
		)
	}
	ingress := Rule{"eksClusterIngressRule", "Allow pods to communicate with the cluster API Server", 443, 443}.Ingress(s, controlPlane, from(nodes))
	// Nodes wait for this rule, and so for all: none is then deleted from under them.
	return SecurityGroup{group, aws.SecurityGroupRule{Resource: ingress.After(others...)}}
}

// Group makes a security group without rules.
func Group(s *scope.Scope, suffix string, vpcID prop.Value[string], tags aws.Tags, options ...scope.Option) aws.SecurityGroup {
	return aws.SecurityGroup{Resource: s.Register(aws.SecurityGroupToken, s.Name+"-"+suffix, prop.Object{
		"vpcId": vpcID, "description": "Managed by Pulumi", "revokeRulesOnDelete": true, "tags": tags,
	}, options...)}
}

// A Rule opens a range of TCP ports or, if that is 0 to 0, everything.
type Rule struct {
	// Suffix follows the component's name in the rule's.
	Suffix, Description string
	FromPort, ToPort    int
}

// Ingress opens a group to a peer, which is spelled as the rule's inputs.
func (r Rule) Ingress(s *scope.Scope, group prop.Value[string], peer prop.Object) prop.Resource {
	return r.register(s, "ingress", group, peer)
}

func (r Rule) register(s *scope.Scope, direction string, group prop.Value[string], peer prop.Object) prop.Resource {
	inputs := prop.Object{
		"type": direction, "securityGroupId": group, "description": r.Description, "protocol": "tcp", "fromPort": r.FromPort, "toPort": r.ToPort,
	}
	if r.ToPort == 0 {
		inputs["protocol"] = "-1"
	}
	maps.Copy(inputs, peer)
	return s.Register(aws.SecurityGroupRuleToken, s.Name+"-"+r.Suffix, inputs)
}

// AllowEgress lets a group reach any address. IPv6 has a rule of its own, as changing
// the other would replace it, and cut the nodes off meanwhile.
func AllowEgress(s *scope.Scope, prefix string, group prop.Value[string], c core.Cluster) []prop.Any {
	rules := []prop.Any{
		Rule{prefix + "InternetEgressRule", "Allow internet access.", 0, 0}.register(s, "egress", group, prop.Object{"cidrBlocks": []string{"0.0.0.0/0"}}),
	}
	if c.Defaults.Corrected && c.Traits.IPv6 {
		rules = append(rules, Rule{prefix + "IPv6EgressRule", "Allow access over IPv6.", 0, 0}.register(s, "egress", group, prop.Object{"ipv6CidrBlocks": []string{"::/0"}}))
	}
	return rules
}
