package karpenter

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/identity"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// nodes is what Karpenter's nodes act as.
type nodes struct {
	roleARN, roleName prop.Value[string]
	// profileName is ready when a node with the profile can join.
	profileName prop.Value[string]
}

func (args Args) hasOwnNodeRole() bool { return args.NodeRole.Given() || args.NodeRoleARN.IsSet() }

func (args Args) checkNodeRole(s *scope.Scope, c core.Cluster) {
	arn := args.NodeRoleARN.IfSet()
	s.Problems.Conflict(args.NodeRole, arn)
	s.Problems.Conflict(args.NodePolicyARNs, args.NodeRole, arn)
	core.Incomplete(s, args.NodeRole, arn)
	identity.CheckPolicyARNs(s, args.NodePolicyARNs)
	core.CheckARN(s, arn, "a role", "arn:aws:iam::111122223333:role/nodes")
	if remedy, lacks := c.LacksAccessEntries(); lacks && !args.hasOwnNodeRole() {
		s.Problems.Add(args.Cluster, "takes no access entries, so Karpenter's nodes could not join; %s, or give a nodeRole that aws-auth maps", remedy)
	}
}

// newNodes makes the nodes' role, access and instance profile. Karpenter can make profiles
// itself, but not from an isolated VPC, and one that it leaves behind blocks the role's deletion.
func (args Args) newNodes(s *scope.Scope, c core.Cluster, tags aws.Tags) nodes {
	name := s.Name + "-node"
	var n nodes
	var entry prop.Resource
	if args.hasOwnNodeRole() {
		n.roleARN = args.NodeRole.Text("arn").Else(args.NodeRoleARN)
		n.roleName = args.NodeRole.Text("name").Else(prop.Map(n.roleARN, func(arn string) string { return aws.ParseARN(arn).Name() }))
		if _, lacks := c.LacksAccessEntries(); !lacks {
			entry = core.AdmitNodes(s, c, n.roleName, n.roleARN, core.LinuxNode)
			s.Require(entry)
		}
	} else {
		spec := core.NodeRole(s, c.Traits.CNIHasRole, c.Traits.IPv6, tags)
		role := identity.Role{RoleSpec: spec, PolicyARNs: args.NodePolicyARNs}.Make(s, name)
		n.roleARN, n.roleName = role.Text("arn"), role.Text("name")
		entry = admit(s, name, c, n.roleARN, core.LinuxNode, tags)
	}
	profile := s.Register(aws.InstanceProfileToken, name, prop.Object{"role": n.roleName, "tags": tags})
	n.profileName = profile.Text("name").After(entry)
	return n
}

// admit makes the access entry of a node role that nothing else uses.
func admit(s *scope.Scope, name string, c core.Cluster, roleARN prop.Value[string], kind core.AccessEntryType, tags aws.Tags) prop.Resource {
	entry := core.NodeEntry(s, roleARN, kind)
	entry.Tags = tags
	return core.NewAccessEntry(s, name, c, entry)
}

// securityGroupID returns the group in which nodes can talk to the rest of the cluster. In
// legacy no rule joins a self-managed default group, where CoreDNS runs, to EKS's group.
func securityGroupID(c core.Cluster) prop.Value[string] {
	defaultGroup := c.NodeGroupOptions.Fields()
	return defaultGroup.SecurityGroup.ID().Else(defaultGroup.SecurityGroupID).
		If(c.Traits.SelfManagedNodes && !c.Defaults.Corrected).Else(c.Cluster.SecurityGroupID())
}
