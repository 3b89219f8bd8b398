package cluster

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type addonArgs struct {
	// Addons are EKS add-ons, by name, such as `aws-ebs-csi-driver`. One that Slipway knows
	// gets its role, and each is installed in the right order against the default node group.
	// On a cluster with only separate node groups, use an Addon for one that needs nodes.
	Addons prop.Value[map[string]addon.AddonOptions] `pulumi:"addons,plain"`
	// BootstrapAddons has EKS install unmanaged copies of the VPC CNI, kube-proxy and CoreDNS,
	// as it does by default. EKS reads it only at creation, so a later change has no effect.
	BootstrapAddons prop.Value[bool] `pulumi:"bootstrapSelfManagedAddons"`

	// UseDefaultCNI leaves the VPC CNI as EKS installs it, and makes no add-on of it. That is
	// the default with Auto Mode.
	UseDefaultCNI prop.Value[bool] `pulumi:"useDefaultVpcCni,plain"`
	// CNI configures the VPC CNI add-on.
	CNI prop.Value[addon.VpcCniOptions] `pulumi:"vpcCniOptions,plain"`
	// CreateCNIRole gives the CNI a role of its own, by Pod Identity, so that nodes need not
	// have its permissions. That is the default in edition 2026.
	CreateCNIRole prop.Value[bool] `pulumi:"createCniRole,plain"`
	// WindowsSupport sets the control plane and the CNI up to give addresses to pods on Windows nodes.
	WindowsSupport prop.Value[bool] `pulumi:"windowsSupport,plain"`
	// KubeProxy configures the kube-proxy add-on, which every cluster but one in Auto Mode has by default.
	KubeProxy prop.Value[KubeProxyAddonOptions] `pulumi:"kubeProxyAddonOptions,plain"`
	// CoreDNS configures the CoreDNS add-on, which a cluster has by default if it has a default
	// node group or `fargate`, or in `legacy` Auto Mode. Any other keeps the CoreDNS that EKS installs.
	CoreDNS prop.Value[CoreDnsAddonOptions] `pulumi:"corednsAddonOptions,plain"`
	// PodIdentityAgent installs the add-on through which pods get roles. That is the default
	// in edition 2026, and wherever one of the cluster's add-ons needs it. Auto Mode has it built in.
	PodIdentityAgent prop.Value[bool] `pulumi:"installPodIdentityAgent,plain"`
}

// KubeProxyAddonOptions configures the kube-proxy add-on.
type KubeProxyAddonOptions struct {
	// Enabled installs the add-on. Removing it leaves kube-proxy running.
	Enabled prop.Value[bool] `pulumi:"enabled,plain"`
	coreOptions
}

// CoreDnsAddonOptions configures the CoreDNS add-on.
//
//nolint:revive // The name is that of the type in the schema.
type CoreDnsAddonOptions struct {
	// Enabled installs the add-on. Removing it leaves CoreDNS running.
	Enabled prop.Value[bool] `pulumi:"enabled,plain" default:"true"`
	coreOptions
}

type coreOptions struct {
	// Version is the add-on's version, or `latest` to follow the most recent, which is the
	// default in `legacy`. Edition 2026 keeps EKS's default for the Kubernetes version.
	Version prop.Value[string] `pulumi:"version,trim"`
	// Configuration is the add-on's settings, as `aws eks describe-addon-configuration` lists them.
	Configuration prop.Value[map[string]any] `pulumi:"configurationValues"`
	addon.Conflicts
}

// addons is the plan for all of a cluster's add-ons.
type addons struct {
	// cni has no name unless the cluster installs it.
	cni addon.Spec
	// others are the rest, in no order.
	others []addon.Spec
}

func (a addons) all() []addon.Spec {
	if a.cni.Name.Given() {
		return append([]addon.Spec{a.cni}, a.others...)
	}
	return a.others
}

func (a addons) names() []string {
	names := []string{}
	for _, spec := range a.all() {
		names = append(names, spec.Name.Peek())
	}
	return names
}

func (p *plan) bootstrapsAddons() prop.Value[bool] {
	if p.c.Traits.AutoMode {
		return prop.Of(false)
	}
	return p.args.BootstrapAddons.Or(true)
}

// listed returns an add-on's entry in the input addons.
func (p *plan) listed(name string) prop.Value[addon.AddonOptions] {
	return prop.Entry(p.args.Addons, name).If(!p.args.Addons.IsUnknown())
}

// coreAddon returns a core add-on, with what its entry in addons says laid over it.
func (p *plan) coreAddon(spec addon.Spec) addon.Spec {
	if listed := p.listed(spec.Name.Peek()); listed.Given() {
		configuration := spec.Configuration
		spec.AddonOptions = prop.Merge(prop.Of(spec.AddonOptions), listed).At(listed.Path()).Fields()
		spec.Configuration = configuration
	}
	return spec
}

func (p *plan) plainCoreAddon(name string, o coreOptions, base prop.Value[map[string]any]) addon.Spec {
	configuration := prop.Merge(base, o.Configuration.Else(p.listed(name).Fields().Configuration))
	return p.coreAddon(addon.Core(p.c, name, o.Version, configuration, o.Conflicts))
}

func (p *plan) planAddons(s *scope.Scope) (a addons) {
	args, c := p.args, p.c
	core.Incomplete(s, args.Addons)
	if !core.Decide(s, args.UseDefaultCNI, c.Traits.AutoMode && !p.listed(addon.VPCCNI).Given()) {
		o := args.CNI.Fields()
		o.Configuration = o.Configuration.Else(p.listed(addon.VPCCNI).Fields().Configuration)
		a.cni = p.coreAddon(o.Spec(c))
		a.cni.GetsRole, a.cni.CreateRole = c.Defaults.AddonIdentity && args.PodIdentityAgent.Node().V != false, a.cni.CreateRole.Else(args.CreateCNIRole)
	}
	if o := args.KubeProxy.Fields(); core.Decide(s, o.Enabled, !c.Traits.AutoMode || p.listed(addon.KubeProxy).Given()) {
		a.others = append(a.others, p.plainCoreAddon(addon.KubeProxy, o.coreOptions, prop.Value[map[string]any]{}))
	}
	if p.installsCoreDNS(s) {
		onFargate := p.fargate.single || !p.nodes.exist && !c.Traits.AutoMode && p.fargate.runsCoreDNS()
		a.others = append(a.others, p.plainCoreAddon(addon.CoreDNS, args.CoreDNS.Fields().coreOptions, prop.Of(prop.Object{"computeType": "Fargate"}).If(onFargate)))
	}
	for name, options := range prop.Entries(args.Addons) {
		if !slices.Contains([]string{addon.VPCCNI, addon.KubeProxy, addon.CoreDNS}, name) {
			a.others = append(a.others, addon.Spec{AddonOptions: options.Fields(), Name: prop.Of(name).At(options.Path()), Versioning: addon.Pinned, GetsRole: true}.Overwriting())
		}
	}
	needsAgent := a.cni.UsesPodIdentity() || !c.Traits.AutoMode && (c.Defaults.AddonIdentity || slices.ContainsFunc(a.others, addon.Spec.UsesPodIdentity))
	if core.Decide(s, args.PodIdentityAgent, needsAgent) && !p.listed(addon.PodIdentityAgent).Given() {
		unlisted := p.listed(addon.PodIdentityAgent).Fields()
		a.others = append(a.others, addon.Spec{AddonOptions: unlisted, Name: prop.Of(addon.PodIdentityAgent), Versioning: addon.Pinned}.Overwriting())
	}
	return a
}

// canRunCoreDNS reports whether the cluster has capacity of its own for it.
func (p *plan) canRunCoreDNS() bool {
	return p.nodes.exist || p.hasAutoModePools() || p.fargate.runsCoreDNS()
}

func (p *plan) installsCoreDNS(s *scope.Scope) bool {
	args, o := p.args, p.args.CoreDNS.Fields()
	asked := args.CoreDNS.Given() && o.Enabled.Node().V != false || p.listed(addon.CoreDNS).Given()
	core.Incomplete(s, args.CoreDNS, o.Enabled)
	switch {
	case o.Enabled.Node().V == false:
		kept := o.Configuration.Given() && !p.c.Defaults.Corrected
		if kept {
			s.Problems.Warn(o.Enabled, "is false, but CoreDNS is installed because configurationValues is given; remove that, or %s", core.UseEdition)
		}
		return kept
	case !p.c.Defaults.OnlyWhatIsUsed:
		return asked || p.fargate.displacesNodes || p.c.Traits.AutoMode || !args.SkipNodes.Peek()
	case asked:
		return p.canRunCoreDNS() || p.hadAddon(addon.CoreDNS)
	}
	return !p.c.Traits.AutoMode && p.canRunCoreDNS()
}

// hadAddon reports whether the last update installed an add-on that the program asks for.
// pulumi-eks keeps no list, and installs whatever it is asked.
func (p *plan) hadAddon(name string) bool {
	traits := p.before.outputs.Traits
	return p.before.succeeded() && (!traits.Given() || slices.Contains(traits.Peek().Addons, name))
}

// installDaemons installs the add-ons that need no node, and that nodes may need.
func (p *plan) installDaemons(s *scope.Scope, c *core.Cluster, access []prop.Any) (made []prop.Any) {
	var agent prop.Resource
	for _, spec := range p.addons.others {
		if name := spec.Name.Peek(); !addon.NeedsNodes(name) {
			installed := install(s, *c, spec)
			if made = append(made, installed); name == addon.PodIdentityAgent {
				agent = installed
			}
		}
	}
	if cni := p.addons.cni; cni.Name.Given() {
		// A running CNI that is given its role before the agent is there has no credentials.
		after := scope.After(append([]prop.Any{agent.If(cni.UsesPodIdentity())}, access...)...)
		c.VPCCNI.Resource = s.Nest(core.VpcCniAddonToken, s.Name+"-"+addon.VPCCNI, func(s *scope.Scope) any {
			return addon.InstallCNI(s, *c, p.args.CNI.Fields(), cni, after)
		}, scope.After(access...), scope.FormerTypes(addon.FormerCNIToken))
	}
	return append(made, c.VPCCNI)
}

// installDeployments installs the add-ons that stay degraded until their pods can run.
func (p *plan) installDeployments(s *scope.Scope, c core.Cluster, after []prop.Any) (made []prop.Any) {
	for _, spec := range p.addons.others {
		if addon.NeedsNodes(spec.Name.Peek()) {
			made = append(made, install(s, c, spec, scope.After(after...)))
		}
	}
	return made
}

func install(s *scope.Scope, c core.Cluster, spec addon.Spec, options ...scope.Option) prop.Resource {
	c.Defaults.TagEverything = true // A cluster's own add-ons get its tags in every edition.
	return addon.Install(s, s.Name+"-"+spec.Name.Peek(), c, spec, options...).Resource
}
