package cluster

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type guardArgs struct {
	// ChangeGuard refuses, at preview, a change that would replace the cluster or its
	// Kubernetes resources, or that EKS cannot make, and announces one that rolls nodes.
	// It is on by default in edition 2026. It never blocks `pulumi destroy`.
	ChangeGuard prop.Value[bool] `pulumi:"changeGuard,plain"`
	// AllowReplacement lets one replacement past the guard. Give the text that the refusal
	// shows; it fits no other cluster, and no later replacement.
	AllowReplacement prop.Value[string] `pulumi:"allowReplacement,trim"`
}

// A change is an input that EKS cannot change in place, with its old and its new value.
type change struct {
	path    string
	was, is prop.Value[string]
}

// certain reports whether the change is sure to be one. An unknown role is a new role.
func (c change) certain() bool { return !c.is.IsUnknown() || strings.Contains(c.was.Peek(), ":role/") }

func (c change) String() string {
	if c.is.IsUnknown() {
		return fmt.Sprintf("changes from %s to a value that is not known until the update", c.was)
	}
	return fmt.Sprintf("changes from %s to %s", c.was, c.is)
}

// differing returns those of the changes whose old value is known, and is not the new one.
func differing(changes ...change) []change {
	return slices.DeleteFunc(changes, func(c change) bool {
		was, known := c.was.Known()
		return !known || !c.is.IsUnknown() && was == c.is.Peek()
	})
}

// replacing returns the changes among the inputs that would replace the cluster.
func (p *plan) replacing(s *scope.Scope) []change {
	args, h := p.args, p.before
	if moved := p.relocation(s); moved != nil || !h.exists() {
		return moved
	}
	compare := func(input prop.Value[string], was prop.Value[string], counts bool) change {
		return change{input.Path(), was.If(counts), input}
	}
	network, outpost := p.serviceNetwork().Fields(), args.Outpost.Fields()
	autoRole := args.AutoMode.Fields().Compute.Fields().NodeRoleARN
	egress := h.fact("egressMode")
	return differing(
		compare(args.Name.IfSet(), h.name, args.Name.IsSet() || h.NamedBy.Peek() == byProgram),
		compare(args.ServiceRole.Text("arn"), h.fact("roleArn"), args.ServiceRole.Given()),
		compare(network.IPFamily.At(args.IPFamily.Path()), h.fact("ipFamily"), network.IPFamily.Given()),
		compare(network.CIDR.At(args.ServiceCIDR.Path()), h.fact("serviceCidr"), network.CIDR.Given()),
		compare(autoRole, h.fact("autoModeRoleArn"), autoRole.IsSet() && p.hasAutoModePools()),
		compare(args.KeyARN.IfSet(), h.KeyARN.IfSet(), !args.KeyARN.IsSet()),
		compare(args.EgressMode, egress, egress.Peek() == "CUSTOMER_ROUTED"),
		compare(outpost.InstanceType, h.fact("outpostInstanceType"), true),
		compare(outpost.Placement.Fields().GroupName, h.fact("outpostGroup"), true),
	)
}

// relocation returns a change of the AWS provider's region or account, where the cluster
// would look as if it were gone.
func (p *plan) relocation(s *scope.Scope) []change {
	text, known := p.before.recorded("arn").Known()
	if !known || p.before.live.Node().V != nil && p.before.fact("arn").Peek() == text {
		return nil
	}
	arn, region, account := aws.ParseARN(text), aws.Optional(aws.Region(s)), prop.At[string](aws.Optional(aws.LookUpCaller(s)), "accountId")
	moved := differing(
		change{"the AWS provider's region", prop.Of(arn.Region).If(region.Given()), region},
		change{"the AWS provider's account", prop.Of(arn.AccountID).If(account.Given() && !p.args.CreationRole.Given()), account},
	)
	if len(moved) == 0 {
		return nil
	}
	return moved
}

// A guard knows what this update would replace, and what the program allows.
type guard struct {
	changes []change
	// pass is the value of allowReplacement that lets this cluster be replaced.
	pass    string
	allowed bool
}

func (p *plan) planGuard(s *scope.Scope) guard {
	core.Incomplete(s, p.args.ChangeGuard)
	if !p.c.Traits.ChangeGuard || !p.before.name.Given() {
		return guard{}
	}
	pass := p.pass("cluster")
	return guard{p.replacing(s), pass, p.allows(pass)}
}

// pass returns the text that allows one kind of replacement. A cluster's endpoint is
// never that of another, so the text is spent once the cluster has been replaced.
func (p *plan) pass(kind string, details ...string) string {
	return "replace-" + kind + "-" + core.ShortHash(p.before.name.Peek()+p.before.endpoint().Peek()+strings.Join(details, " "))
}

func (p *plan) allows(pass string) bool {
	return p.args.AllowReplacement.Else(p.c.Settings.AllowReplacement).Peek() == pass
}

// replaces reports whether the cluster is about to be replaced, with the program's consent.
func (g guard) replaces() bool { return g.allowed && slices.ContainsFunc(g.changes, change.certain) }

// judge returns what there is to say of a change.
func (g guard) judge(c change) prop.Problem {
	switch {
	case !c.certain():
		return prop.Problem{Severity: prop.Warning, Path: c.path, Message: fmt.Sprintf(
			"is not known until the update; unless it is still %s, the update stops there, as the cluster would be replaced", c.was)}
	case g.allowed:
		return prop.Problem{Severity: prop.Warning, Path: c.path, Message: fmt.Sprintf("%s, which replaces the cluster, as allowReplacement allows", c)}
	}
	return prop.Problem{Path: c.path, Message: fmt.Sprintf(
		"%s, which would replace the cluster and delete all that runs on it; change it back, or allow this one replacement: %s", c, howToAllow(g.pass))}
}

func howToAllow(pass string) string {
	return fmt.Sprintf("set allowReplacement (or the setting eks:allowReplacement) to %q", pass)
}

func (p *plan) checkChanges(s *scope.Scope) {
	if !p.guard.replaces() {
		p.checkProxyChange(s)
	}
	if !p.c.Traits.ChangeGuard {
		if p.args.AllowReplacement.Node().V != nil && !p.connection.changesProxy(p.before) {
			s.Problems.Warn(p.args.AllowReplacement, "has no effect while the guard is off; remove it, or set changeGuard")
		}
		return
	}
	for _, c := range p.guard.changes {
		s.Problems.Record(p.guard.judge(c))
	}
	if p.guard.replaces() && !p.overlaps() {
		s.Problems.Warn(p.args.Name, "stays the same, so the cluster is deleted before its successor is made, and Pulumi may fail "+
			"to delete its Kubernetes resources; give the new cluster another name")
	}
	if !p.before.exists() || p.guard.replaces() {
		return
	}
	if err := p.before.live.Node().Err; err != nil {
		s.Problems.Warn(p.args.ChangeGuard, "cannot see the cluster as it is now, and so compares with the last update; allow eks:DescribeCluster (%v)", err)
	}
	p.checkVersionStep(s)
	p.checkModeStep(s)
	p.checkFamilyKept(s)
	p.announceDefaultNodes(s)
}

// guardRoles fails if a role that the cluster makes is not the one that EKS has. That
// shows only once the role is registered.
func (p *plan) guardRoles(s *scope.Scope, roleARN, autoRoleARN prop.Value[string]) prop.Any {
	args, h := p.args, p.before
	return prop.Compute(func(*prop.Reader) (bool, error) {
		if err := prop.Await(prop.List(roleARN, autoRoleARN)).Err; err != nil {
			return false, err
		}
		ownAutoRole := args.AutoMode.Fields().Compute.Fields().NodeRoleARN
		var refusals []error
		for _, c := range differing(
			change{args.ServiceRole.Path(), h.fact("roleArn").If(!args.ServiceRole.Given()), roleARN},
			change{ownAutoRole.Path(), h.fact("autoModeRoleArn").If(!ownAutoRole.IsSet() && p.hasAutoModePools()), autoRoleARN},
		) {
			if problem := p.guard.judge(c); problem.Severity == prop.Error {
				refusals = append(refusals, errors.New(problem.String()))
			} else {
				s.Problems.Record(problem)
			}
		}
		return true, errors.Join(refusals...)
	}).If(p.c.Traits.ChangeGuard && h.exists())
}

func (p *plan) checkVersionStep(s *scope.Scope) {
	was, is := p.before.fact("version"), p.args.Version
	from, fromKnown := preflight.MinorOf(was.Peek())
	to, toKnown := preflight.MinorOf(is.Peek())
	left, leftKnown := preflight.MinorOf(p.before.recorded("version").Peek())
	upgradedOutside := leftKnown && left < from
	switch {
	case !fromKnown || !toKnown:
	case upgradedOutside && to < from:
		// Once the state has been refreshed, the AWS provider would roll the control plane back.
		s.Problems.Add(is, "is %s, but the cluster has been upgraded to %s since the last update; set it to %s, and update with --refresh", is, was, was)
	case upgradedOutside && to == from:
		s.Problems.Warn(is, "the cluster has been upgraded to %s since the last update; unless the stack has been refreshed, "+
			"update with --refresh, or EKS is asked for the same upgrade again", was)
	case to > from+1:
		s.Problems.Add(is, `changes from %s to %s, but EKS upgrades one minor version at a time; set it to "1.%d" and update first`, was, is, from+1)
	case to < from-1:
		s.Problems.Add(is, "is %s, but the cluster runs %s, and EKS cannot go back that far; set it to %s", is, was, was)
	}
}

func (p *plan) checkModeStep(s *scope.Scope) {
	order := []string{configMapMode, bothModes, apiMode}
	was, is := p.before.fact("authenticationMode"), p.mode
	from, to := slices.Index(order, was.Peek()), slices.Index(order, is.Peek())
	switch {
	case from < 0 || to < 0:
	case to < from:
		s.Problems.Add(is, "changes from %s back to %s, which EKS never allows; set it to %s", was, is, was)
	case to > from+1:
		s.Problems.Add(is, "changes from %s to %s, but EKS takes one step at a time; set it to %q, give everyone in aws-auth an access entry, and update first", was, is, bothModes)
	}
}

// checkFamilyKept is for an input whose removal leaves the cluster as it is, but not its roles and rules.
func (p *plan) checkFamilyKept(s *scope.Scope) {
	if p.before.fact("ipFamily").Peek() == "ipv6" && !p.serviceNetwork().Given() {
		s.Problems.Add(p.args.IPFamily, `is ipv4 unless it is given, but the cluster is and stays ipv6; set it to "ipv6"`)
	}
}

// checkProxyChange keeps the Kubernetes provider from replacing all its resources. Only an
// input that pulumi-eks lacks can lead here, so it holds until the guard is turned off.
func (p *plan) checkProxyChange(s *scope.Scope) {
	if !p.connection.changesProxy(p.before) || !p.args.ChangeGuard.Else(p.c.Settings.ChangeGuard).Or(true).Peek() {
		return
	}
	was, is := p.before.Proxy.IfSet(), p.connection.kubeconfigProxy()
	pass, proxy := p.pass("kubernetes", shownProxy(was), shownProxy(is)), p.args.Proxy
	what := fmt.Sprintf("the kubeconfig's proxy changes from %s to %s", shownProxy(was), shownProxy(is))
	if shownProxy(was) == shownProxy(is) {
		what = "the credentials of the kubeconfig's proxy change"
	}
	switch {
	case p.before.Identified.Peek() && p.connection.identify.Or(true).Peek():
		s.Problems.Warn(proxy, "%s; that replaces the resources of any Kubernetes provider of your own that lacks the cluster's clusterIdentifier", what)
	case p.allows(pass):
		s.Problems.Warn(proxy, "%s, which replaces every Kubernetes resource, as allowReplacement allows", what)
	default:
		s.Problems.Add(proxy, "%s, which would replace every Kubernetes resource that uses it; first update with identifyCluster true and the kubeconfig as it was "+
			"(proxyInKubeconfig %t), and give your own providers the output clusterIdentifier. Or allow this one replacement: %s", what, was.Given(), howToAllow(pass))
	}
}
