package nodegroup

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// makeRole makes a role for the group's nodes alone.
func (l *launch) makeRole(s *scope.Scope) aws.Role {
	// The CNI does not run on Windows, whose addresses the control plane hands out.
	needsNoCNI := l.c.Traits.CNIHasRole || l.os.Peek() == ami.Windows
	return core.NewRole(s, s.Name+"-nodeRole", core.NodeRole(s, needsNoCNI, l.c.Traits.IPv6, l.c.Tagged(l.tags)))
}

// onlyAWSAuth reports whether nodes can join only with the roles that the cluster lists.
func onlyAWSAuth(c core.Cluster) bool {
	return c.AuthenticationMode().Peek() == "CONFIG_MAP" && c.NodeAccess.Given()
}

// checkWindows warns of Windows nodes in a cluster of ours that is not set up for them.
func (l *launch) checkWindows(s *scope.Scope) {
	if ref := l.c.Component.Ref(); l.os.Peek() == ami.Windows && !l.c.Traits.Windows && ref != nil && ref.URN.Type() == core.ClusterToken {
		s.Problems.Warn(l.AMIType.Else(prop.Cast[string](l.OperatingSystem)),
			"pods on Windows get no address until the cluster is set up for them; set the cluster's windowsSupport, unless you have done so by hand")
	}
}

func (g *selfManaged) checkProfile(s *scope.Scope) {
	args, mode := g.args, g.c.AuthenticationMode().Peek()
	s.Problems.Conflict(args.InstanceProfileName.IfSet(), args.InstanceProfile)
	g.checkWindows(s)
	core.Incomplete(s, args.CreateAccessEntry)
	if !g.profile.Given() && (!g.c.Defaults.NodeIdentity || mode == "CONFIG_MAP") {
		s.Problems.Add(args.InstanceProfile, "is needed, as the cluster has none; give it or instanceProfileName, with a role that the cluster lets in")
	}
	if args.CreateAccessEntry.IsSet() && mode == "CONFIG_MAP" {
		s.Problems.Add(args.CreateAccessEntry, "needs a cluster whose authenticationMode is API or API_AND_CONFIG_MAP; change that, or remove this")
	}
}

// admit returns the name of the instance profile, which it makes if there is none. It is
// ready when the nodes' role may join the cluster.
func (g *selfManaged) admit(s *scope.Scope) prop.Value[string] {
	c, kind := g.c, core.LinuxNode
	if g.os.Peek() == ami.Windows {
		kind = core.WindowsNode
	}
	wanted := g.args.CreateAccessEntry.Or(c.Defaults.NodeIdentity).Peek() && c.AuthenticationMode().Peek() != "CONFIG_MAP"
	if !g.profile.Given() {
		role := g.makeRole(s)
		profile := s.Register(aws.InstanceProfileToken, s.Name+"-instanceProfile", prop.Object{"role": role.ID(), "tags": c.Tagged()}).ID()
		if !wanted {
			return profile
		}
		return profile.After(core.NewAccessEntry(s, s.Name+"-nodes", c, core.NodeEntry(s, role.Text("arn"), kind)))
	}
	if !wanted {
		return g.profile
	}
	arn := aws.ProfileRoleARN(s, g.profile)
	if s.Preview() {
		arn = aws.Optional(arn).Else(prop.Unknown[string]()) // The same update may be about to make the profile.
	}
	arn = aws.Needed(arn, "%s: cannot read the role of the instance profile %s, to let it into the cluster; check the name, or set createAccessEntry to false",
		g.args.InstanceProfileName.Path(), g.profile)
	return g.profile.After(core.AdmitNodes(s, c, g.roleName(s, arn), arn, kind))
}

// roleName names the profile's role, which in a preview a new profile may know before AWS does.
func (g *selfManaged) roleName(s *scope.Scope, arn prop.Value[string]) prop.Value[string] {
	return prop.Lazy[string](func() prop.Node {
		name := prop.Map(arn, func(arn string) string { return aws.ParseARN(arn).Name() })
		if !name.IsUnknown() || name.Node().Err != nil {
			return name.Node()
		}
		name = g.args.InstanceProfile.Text("role").Else(name.After(g.profile)).At(g.args.InstanceProfileName.Path())
		if g.args.InstanceProfile.Given() {
			name = name.At(g.args.InstanceProfile.Path())
		}
		core.Incomplete(s, name.If(g.args.InstanceProfile.Given() || g.args.InstanceProfileName.Given()))
		return name.Node()
	})
}

func (g *managed) checkRole(s *scope.Scope) {
	args, c := g.args, g.c
	s.Problems.Conflict(args.RoleARN.IfSet(), args.Role)
	g.checkWindows(s)
	if !g.roleARN.Given() {
		if !c.Defaults.NodeIdentity || onlyAWSAuth(c) {
			s.Problems.Add(args.Role, "is needed; give it or nodeRoleArn. In edition \"2026\", a cluster with access entries needs neither")
		}
		return
	}
	if !onlyAWSAuth(c) || !g.isUnmapped() {
		return
	}
	s.Problems.Add(g.roleARN, "the role %s is not in the cluster's instanceRoles, so aws-auth would shut its nodes out; add it there, "+
		"or set the cluster's authenticationMode to API_AND_CONFIG_MAP", prop.Cast[string](args.Role.Value).Else(g.roleARN))
}

// isUnmapped reports whether the role is certainly none of the cluster's instanceRoles.
func (g *managed) isUnmapped() bool {
	var r prop.Reader
	arn := g.roleARN.Get(&r)
	mapped := slices.ContainsFunc(g.c.InstanceRoles.Get(&r), func(role aws.Role) bool { return role.Text("arn").Get(&r) == arn })
	return !mapped && !r.Unknown()
}
