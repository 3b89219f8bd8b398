package cluster

import (
	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

func (p *plan) checkAddons(s *scope.Scope) {
	args, c := p.args, p.c
	s.Problems.Conflict(p.listed(addon.VPCCNI), args.CNI, args.UseDefaultCNI.IfSet())
	s.Problems.Conflict(p.listed(addon.KubeProxy), args.KubeProxy)
	s.Problems.Conflict(p.listed(addon.CoreDNS), args.CoreDNS)
	s.Problems.Conflict(p.listed(addon.PodIdentityAgent), args.PodIdentityAgent)
	for _, spec := range p.addons.all() {
		spec.Check(s, c)
		p.checkCapacity(s, spec)
	}

	if c.HasAddon(addon.VPCCNI) {
		args.CNI.Fields().Check(s, c)
	} else {
		const why = "has no effect, as the cluster does not install the VPC CNI add-on; remove it, or set useDefaultVpcCni to false"
		for _, input := range []prop.Any{chosen(prop.Cast[map[string]any](args.CNI)), args.CreateCNIRole.IfSet(), args.WindowsSupport.IfSet()} {
			c.Ignored(s, input, why)
		}
	}
	if !c.HasAddon(addon.KubeProxy) {
		c.Ignored(s, chosen(prop.Cast[map[string]any](args.KubeProxy)), "has no effect unless its enabled is true; set that, or remove the rest")
	}
	switch options := prop.Cast[map[string]any](args.CoreDNS); {
	case c.HasAddon(addon.CoreDNS):
		if c.Traits.AutoMode && !options.Given() && !p.listed(addon.CoreDNS).Given() && !c.Defaults.OnlyWhatIsUsed {
			s.Problems.Warn(options, "is enabled by default, so CoreDNS keeps nodes running although Auto Mode has its own DNS; set its enabled to false, or %s", core.UseEdition)
		}
	case args.CoreDNS.Fields().Enabled.Node().V == false:
		if chosen(options).Given() {
			s.Problems.Warn(options, "has no effect while its enabled is false; remove the rest")
		}
	case options.Given() || p.listed(addon.CoreDNS).Given():
		s.Problems.Warn(options.Else(prop.Cast[map[string]any](p.listed(addon.CoreDNS))), "is left out, as the add-on would wait for nodes that cannot exist yet; "+
			"the CoreDNS that EKS installs serves meanwhile. To configure it, %s", separateAddon)
	}
}

const separateAddon = "make it an Addon with dependsOn a node group"

// chosen returns an add-on's options, or nothing if they hold only what SDKs fill in.
func chosen(options prop.Value[map[string]any]) prop.Value[map[string]any] {
	for key, value := range prop.Entries(options) {
		if key != "enabled" && value.Node().V != "OVERWRITE" {
			return options
		}
	}
	return options.If(false)
}

// checkCapacity reports an add-on that would wait for nodes, which wait for the cluster.
func (p *plan) checkCapacity(s *scope.Scope, spec addon.Spec) {
	name := spec.Name.Peek()
	if !addon.NeedsNodes(name) || p.c.Traits.HasCapacity || p.hadAddon(name) && (name == addon.CoreDNS || p.before.outputs.Traits.Given()) {
		return
	}
	problem := prop.Problem{Path: p.listed(name).Path(), Message: "needs nodes, and the cluster has none of its own; on a new cluster it waits " +
		"20 minutes for node groups that cannot start before it, and fails. Remove it here, and " + separateAddon}
	if name == addon.CoreDNS && p.args.CoreDNS.Given() {
		problem.Path = p.args.CoreDNS.Path()
	}
	if p.before.succeeded() || name == addon.CoreDNS && !p.listed(name).Given() {
		problem.Severity = prop.Warning
	}
	s.Problems.Record(problem)
}
