package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type nodeRoleArgs struct {
	// InstanceRole is the role of the default node group, in place of a new one. The cluster lets it in.
	InstanceRole aws.Role `pulumi:"instanceRole"`
	// InstanceRoles are node roles to let in through aws-auth, in place of `instanceRole`.
	InstanceRoles prop.Value[[]aws.Role] `pulumi:"instanceRoles"`
	// CreateInstanceRole makes a node role and an instance profile, which self-managed groups
	// use unless they have their own. In `legacy` that is the default unless
	// `skipDefaultNodeGroup` is set. Edition 2026 makes what the default node group needs,
	// and keeps what the cluster has already.
	CreateInstanceRole prop.Value[bool] `pulumi:"createInstanceRole,plain"`
	// InstanceProfileName is an existing instance profile that holds the role, in place of a new one.
	InstanceProfileName prop.Value[string] `pulumi:"instanceProfileName,trim"`
}

type nodeRole struct {
	given, made bool
	// hasProfile says that the cluster makes an instance profile, or reads one.
	hasProfile bool
}

// single reports whether the cluster has one node role, rather than a list or none.
func (r nodeRole) single() bool { return r.given || r.made }

func (p *plan) planNodeRole(s *scope.Scope) nodeRole {
	args := p.args
	wanted, wantsProfile := !args.SkipNodes.Peek(), true
	if p.c.Defaults.OnlyWhatIsUsed {
		// Separate groups may have taken on the profile, and would lose it.
		kept := wasOwn(p.before.outputs.Core.Fields().NodeGroupOptions.Fields().InstanceProfile.Resource)
		needed := p.nodes.exist && !p.nodes.hasOwnProfile()
		wanted, wantsProfile = kept || needed, kept || needed && !p.nodes.managed || args.CreateInstanceRole.IsSet() || args.InstanceProfileName.IsSet()
	}
	role := nodeRole{given: args.InstanceRole.Given()}
	role.made = !role.given && !args.InstanceRoles.Given() && core.Decide(s, args.CreateInstanceRole, wanted)
	role.hasProfile = wantsProfile && (role.made || role.given && p.nodes.exist)
	return role
}

func (p *plan) checkNodeRole(s *scope.Scope) {
	args, c := p.args, p.c
	s.Problems.Conflict(args.InstanceRole, args.InstanceRoles)
	core.Incomplete(s, args.InstanceProfileName)
	if args.InstanceRole.Node().V != nil || args.InstanceRoles.Node().V != nil {
		c.Ignored(s, args.CreateInstanceRole.IfSet(), "has no effect, as the program gives the role; remove it")
	}
	if p.nodeRole.made && c.Traits.IPv6 && !c.Defaults.Corrected && !c.Traits.CNIHasRole && !c.Traits.AutoMode {
		s.Problems.Warn(args.IPFamily, "is ipv6, but the node role lets the VPC CNI assign only IPv4 addresses; set createCniRole, or %s", core.UseEdition)
	}
}

// nodeIdentity gives the cluster its node roles, and returns its instance profile, if any.
func (p *plan) nodeIdentity(s *scope.Scope, c *core.Cluster) (profile aws.InstanceProfile) {
	role, name := p.args.InstanceRole, p.args.InstanceProfileName
	if p.nodeRole.made {
		spec := core.NodeRole(s, c.Traits.CNIHasRole, c.Traits.IPv6, c.Tags)
		if !c.Defaults.Corrected {
			spec.ManagedPolicies, spec.InlinePolicies = []string{core.WorkerPolicy, core.CNIPolicy, "AmazonEC2ContainerRegistryReadOnly"}, nil
		}
		role = core.NewRole(s, s.Name+"-instanceRole", spec)
	}
	c.InstanceRoles = prop.Of([]aws.Role{role}).If(p.nodeRole.single()).Else(p.args.InstanceRoles).Or([]aws.Role{})
	switch {
	case !p.nodeRole.hasProfile:
	case name.IsSet():
		profile.Resource = s.Read(aws.InstanceProfileToken, s.Name+"-instanceProfile", name)
	default:
		profile.Resource = s.Register(aws.InstanceProfileToken, s.Name+"-instanceProfile", prop.Object{"role": role.ID(), "tags": c.Tagged()})
	}
	return profile
}
