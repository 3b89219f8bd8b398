package cluster

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// beginPreflight gathers the facts about a cluster, which its default node group needs
// too, and returns the function that judges it. Call that after the component's own checks.
func (p *plan) beginPreflight(s *scope.Scope) (judge func()) {
	i, on := inspect.Begin(s, p.c)
	if !on {
		return func() {}
	}
	cluster := p.subject()
	i.Together(
		func() { p.describeNetwork(i, cluster) },
		func() { p.describePast(s, i, cluster) },
	)
	host := p.host(cluster)
	i.Leave(p.note(s, i, host))

	subjects := make([][]any, 3+len(p.addons.all()))
	steps := []func(){
		func() { subjects[0] = []any{p.fargateSubject(i)} },
		func() { subjects[1] = []any{p.accessSubject(i), p.nodeRoleSubject(i, host)} },
		func() { subjects[2] = append(p.tagSubjects(), cluster); p.describeRoleAndKey(s, i, cluster) },
	}
	for n, spec := range p.addons.all() {
		// A core add-on has no entry in addons, but options of its own.
		spec.Name = spec.Name.At(cmp.Or(spec.Name.Path(), strings.TrimSuffix(inspect.Beside(spec.Version, ""), ".")))
		steps = append(steps, func() { subjects[3+n] = spec.Subjects(i, p.c, p.before.succeeded() && !p.hadAddon(spec.Name.Peek())) })
	}
	i.Together(steps...)
	return func() { i.Judge(slices.Concat(subjects...)...) }
}

// subject describes what the inputs alone say of the control plane.
func (p *plan) subject() *preflight.Cluster {
	args := p.args
	remote := args.RemoteNetworks.Fields()
	return &preflight.Cluster{
		Name: inspect.Input(p.name.sent.At(args.Name.Path())), Version: inspect.Input(args.Version.IfSet()),
		SupportType: inspect.Input(args.UpgradePolicy.Fields().SupportType), AuthenticationMode: p.modeSubject(),
		KeyARN: inspect.Input(args.KeyARN.IfSet()), LogTypes: inspect.Texts(p.logs.types),
		Tuning: args.tuningSubject(), AutoMode: p.autoModeSubject(), BootstrapsAddons: inspect.Input(p.bootstrapsAddons()),

		IPv6:        inspect.Input(prop.Map(args.IPFamily, func(family string) bool { return family == "ipv6" })),
		ServiceCIDR: inspect.Input(p.serviceNetwork().Fields().CIDR.At(args.ServiceCIDR.Path())),
		RemoteNodes: inspect.Texts(remote.Nodes.Fields().CIDRs), RemotePods: inspect.Texts(remote.Pods.Fields().CIDRs),

		PublicEndpoint: inspect.Input(args.PublicEndpoint), PrivateEndpoint: inspect.Input(p.privateEndpoint()),
		PublicCIDRs: inspect.Texts(args.PublicCIDRs), CallsKubernetes: p.callsKubernetes(),
		HasProxy: args.Proxy.IsSet() || os.Getenv("HTTPS_PROXY")+os.Getenv("https_proxy")+os.Getenv("HTTP_PROXY")+os.Getenv("http_proxy") != "",
	}
}

// modeSubject is the authentication mode. Without any, one that exists keeps its own.
func (p *plan) modeSubject() preflight.Text {
	return inspect.Input(p.mode.Else(prop.Of(configMapMode).If(!p.before.name.Given())).At(p.args.AuthenticationMode.Path()))
}

func (t tuning) tuningSubject() preflight.Tuning {
	scoring := t.Scheduler.Fields().NodeResourcesFit.Fields().ScoringStrategy.Fields()
	server, manager := t.APIServer.Fields(), t.ControllerManager.Fields()
	return preflight.Tuning{
		Tier: inspect.Input(t.Scaling.Fields().Tier), ScoringStrategy: inspect.Input(scoring.Type),
		Weights: inspect.List(scoring.Resources, func(item prop.Value[ScoredResource]) preflight.Weight {
			return preflight.Weight{Name: inspect.Input(item.Fields().Name), Weight: inspect.Input(item.Fields().Weight)}
		}).Items,
		EventTTL: inspect.Input(server.EventTTL), MinPort: inspect.Input(server.NodePorts.Fields().Min), MaxPort: inspect.Input(server.NodePorts.Fields().Max),
		SyncPeriod: inspect.Input(manager.Autoscaler.Fields().SyncPeriod), PodGCThreshold: inspect.Input(manager.PodGC.Fields().Threshold),
	}
}

func (p *plan) autoModeSubject() preflight.AutoMode {
	options := p.args.AutoMode.Fields()
	enabled, role := inspect.Input(options.Enabled), options.Compute.Fields().NodeRoleARN
	return preflight.AutoMode{
		Compute: enabled, Storage: enabled, LoadBalancing: enabled, Pools: inspect.Texts(p.autoModePools()),
		NodeRole: inspect.Input(role.IfSet().Else(prop.Unknown[string]().If(p.makesAutoModeRole())).If(p.hasAutoModePools())),
	}
}

func (p *plan) describeNetwork(i *inspect.Inspection, cluster *preflight.Cluster) {
	args := p.args
	// The component has said what is wrong if it could not find the network.
	if args.Outpost.Given() || p.network.vpcID.Node().Err != nil {
		return
	}
	vpcID := args.VPCID.IfSet()
	i.Together(func() { cluster.VPC = i.VPC(vpcID) }, func() {
		if args.SubnetIDs.Given() || !p.givenSubnets().Given() {
			cluster.Subnets = i.Subnets(p.network.subnetIDs)
		} else {
			cluster.Subnets = i.Subnets(args.PublicSubnetIDs, args.PrivateSubnetIDs)
			cluster.Subnets.Origin = inspect.Origin(p.network.subnetIDs)
		}
	})
	if subnets := cluster.Subnets.Items; !vpcID.Given() && len(subnets) > 0 && subnets[0].Described {
		cluster.VPC = i.VPC(prop.Of(subnets[0].VPCID).After(p.network.subnetIDs).At(args.VPCID.Path()))
	}
	cluster.VPC.InUse = args.VPCID.IsSet() && (p.c.Defaults.Corrected || p.network.hasGroups && !args.SecurityGroup.Given())
}

// describePast adds the cluster as it is now, and what EKS says of its version.
func (p *plan) describePast(s *scope.Scope, i *inspect.Inspection, cluster *preflight.Cluster) {
	h := p.before
	exists := h.exists() && !p.guard.replaces()
	if i.Is(exists, h.name, p.args.Version.IfSet().Else(h.fact("version"))); exists {
		cluster.Before = preflight.Before{
			Version: h.fact("version").Peek(), AuthenticationMode: h.fact("authenticationMode").Peek(), KeyARN: h.KeyARN.Peek(),
			SupportType:   prop.At[string](h.live, "upgradePolicies.0.supportType").Peek(),
			DroppedTuning: dropped(h.Tuning.Peek(), p.args.givenTuning()),
		}
		for _, c := range p.replacing(s) {
			if c.certain() {
				cluster.Before.Replacing = append(cluster.Before.Replacing, preflight.Change{Path: c.path, Old: c.was.String(), New: c.is.String()})
			}
		}
		was := prop.At[[]string](h.live, "vpcConfig.subnetIds")
		if now, known := p.network.subnetIDs.Known(); known && !slices.Equal(slices.Sorted(slices.Values(now)), slices.Sorted(slices.Values(was.Peek()))) {
			cluster.Before.Subnets = i.Subnets(was).Items
		}
	}
	if cluster.Version.Known() || cluster.Before.Version != "" {
		cluster.Releases = i.Releases()
	}
}

// dropped returns the paths that are no longer given. One may lie inside an unknown block.
func dropped(before, now []string) []string {
	return slices.DeleteFunc(before, func(path string) bool {
		return slices.ContainsFunc(now, func(given string) bool { return strings.HasPrefix(path+".", given+".") })
	})
}

// describeRoleAndKey asks only about what EKS has yet to accept.
func (p *plan) describeRoleAndKey(s *scope.Scope, i *inspect.Inspection, cluster *preflight.Cluster) {
	args := p.args
	if args.ServiceRole.Given() && !i.Exists() {
		cluster.Role = preflight.Role{
			Origin: inspect.Origin(args.ServiceRole), Trust: inspect.Input(args.ServiceRole.Text("assumeRolePolicy")),
			Policies: i.RolePolicies(args.ServiceRole.Text("arn")),
		}
	}
	// A creation role's provider may be for another region.
	if args.KeyARN.IsSet() && cluster.Before.KeyARN == "" && !args.CreationRole.Given() {
		cluster.Region, cluster.KeySpec = aws.Region(s).Peek(), i.KeySpec(args.KeyARN)
	}
}

func (p *plan) host(cluster *preflight.Cluster) preflight.Host {
	cni, hasCNI := p.addons.cni, p.c.HasAddon(addon.VPCCNI)
	host := preflight.Host{
		Origin: inspect.Origin(p.args.BootstrapAddons), IPv6: p.c.Traits.IPv6,
		NoCNI:            !hasCNI && cluster.BootstrapsAddons.Known() && !cluster.BootstrapsAddons.Value,
		CNIUsesNodeRole:  hasCNI && !cni.HasRole(),
		PrefixDelegation: cni.Variable("ENABLE_PREFIX_DELEGATION").Peek() == "true", PodSecurityGroups: cni.Variable("ENABLE_POD_ENI").Peek() == "true",
	}
	if subnets := cluster.Subnets.Items; len(subnets) > 0 && !slices.ContainsFunc(subnets, func(s preflight.Subnet) bool { return s.VPCID != subnets[0].VPCID }) {
		host.VPCID = subnets[0].VPCID
	}
	return host
}

func (p *plan) note(s *scope.Scope, i *inspect.Inspection, host preflight.Host) inspect.Note {
	note := inspect.Note{
		Host: host, Capacity: p.capacity(), Existed: p.before.succeeded(),
		OutsideSubnets: !inspect.IsManaged(p.network.subnetIDs),
		TagsSubnets:    p.discoveryOptions(s).Enabled.IsSet(),
	}
	if !i.Exists() && p.args.CreatorIsAdmin.Or(true).Peek() {
		note.Creator = p.args.CreationRole.Fields().Role.Text("arn").Else(prop.At[string](aws.LookUpCaller(s), "arn"))
	}
	return note
}

func (p *plan) capacity() *preflight.Capacity {
	capacity := &preflight.Capacity{Elsewhere: p.c.Traits.AutoMode}
	for _, profile := range p.fargate.profiles {
		capacity.Selectors = append(capacity.Selectors, inspect.List(profile.Selectors, selectorSubject).Items...)
		capacity.Elsewhere = capacity.Elsewhere || profile.Selectors.IsUnknown()
	}
	if o := p.nodes.options; p.nodes.exist {
		const usual = 2
		capacity.Nodes = inspect.Input(o.DesiredCapacity.Else(prop.Map(o.MaxSize, func(most int) int { return min(most, usual) })).Or(usual))
		capacity.Taints, capacity.HopLimit = nodegroup.Taints(o.Taints).Items, inspect.Input(o.MetadataOptions.Fields().HopLimit)
		capacity.Windows = o.OperatingSystem.Peek() == "Windows" || strings.HasPrefix(strings.ToUpper(o.AMIType.Peek()), "WINDOWS")
	}
	return capacity
}

func selectorSubject(item prop.Value[aws.FargateSelector]) preflight.Selector {
	return preflight.Selector{Namespace: inspect.Input(item.Fields().Namespace), Labels: inspect.Pairs(item.Fields().Labels)}
}

func (p *plan) fargateSubject(i *inspect.Inspection) *preflight.Fargate {
	profiles := preflight.List[preflight.Profile]{Origin: inspect.Origin(p.args.FargateProfiles)}
	for _, profile := range p.fargate.profiles {
		subnets, inherits := i.RoutedSubnets(p.podSubnets(profile).At(profile.SubnetIDs.Path())), !prop.NonEmpty(profile.SubnetIDs).Given()
		// Public subnets are sent only where there is no other.
		allPublic := !slices.ContainsFunc(subnets.Items, func(s preflight.Subnet) bool { return !s.Public })
		for n := range subnets.Items {
			s := &subnets.Items[n]
			if s.Public = allPublic; inherits {
				s.ID.Path, s.Missing = subnets.Path, false
			}
		}
		profiles.Items = append(profiles.Items, preflight.Profile{
			Name: inspect.Input(profile.Name), Subnets: subnets, Selectors: inspect.List(profile.Selectors, selectorSubject),
		})
	}
	return &preflight.Fargate{Profiles: profiles}
}

func (p *plan) accessSubject(i *inspect.Inspection) *preflight.Access {
	args := p.args
	access := &preflight.Access{
		Mode: p.modeSubject(), CreatorIsAdmin: inspect.Input(args.CreatorIsAdmin), Entries: inspect.Map(args.AccessEntries, entrySubject),
	}
	// Edition 2026 takes the path off, and the component refuses mappings that nothing reads.
	if p.hasAWSAuth() && !p.c.Defaults.Corrected {
		arns := []prop.Value[string]{args.InstanceRole.Text("arn").If(!p.hasEntries())}
		for _, role := range prop.Items(args.InstanceRoles) {
			arns = append(arns, role.Fields().Text("arn"))
		}
		for _, mapping := range prop.Items(args.RoleMappings) {
			arns = append(arns, mapping.Fields().ARN)
		}
		for _, arn := range arns {
			access.Mappings.Items = append(access.Mappings.Items, inspect.Input(arn))
		}
	}
	if len(access.Entries.Items) == 0 || !p.hasEntries() {
		return access
	}
	if !args.CreationRole.Given() {
		access.AccountID = i.Caller().AccountID
	}
	access.Taken = []preflight.Taken{
		{ARN: i.Creator(), Why: "is the cluster's creator, for whom EKS makes an entry; remove this one, or set bootstrapClusterCreatorAdminPermissions to false"},
		{ARN: args.InstanceRole.Text("arn").Peek(), Why: "is the instanceRole, for which the cluster makes an entry; remove this one"},
		{ARN: args.AutoMode.Fields().Compute.Fields().NodeRoleARN.If(p.hasAutoModePools()).Peek(), Why: "is the role of Auto Mode's pools, for which EKS makes an entry; remove this one"},
	}
	had := p.before.outputs.Core.Fields().AccessEntries.Peek()
	for _, entry := range prop.Entries(args.AccessEntries.If(p.before.succeeded())) {
		principal := entry.Fields().PrincipalARN
		if !slices.ContainsFunc(had, func(old core.AccessEntry) bool { return old.PrincipalARN.Peek() == principal.Peek() }) && i.HasEntry(principal) {
			access.Taken = append(access.Taken, preflight.Taken{
				ARN: principal.Peek(), MayBeOwn: true, Why: "has an access entry already; remove this one, or use a ClusterAccess with createAccessEntry false",
			})
		}
	}
	return access
}

func entrySubject(_ preflight.Text, value prop.Value[core.AccessEntry]) preflight.Entry {
	entry := value.Fields()
	return preflight.Entry{
		Principal: inspect.Input(entry.PrincipalARN), Type: inspect.Text(entry.Type), Username: inspect.Input(entry.Username),
		Groups: inspect.Texts(entry.KubernetesGroups),
		Policies: inspect.Map(entry.AccessPolicies, func(_ preflight.Text, value prop.Value[core.AccessPolicyAssociation]) preflight.Association {
			within := value.Fields().AccessScope.Fields()
			return preflight.Association{Policy: inspect.Input(value.Fields().PolicyARN), Scope: inspect.Input(within.Type), Namespaces: inspect.Texts(within.Namespaces)}
		}),
	}
}

// nodeRoleSubject describes a role that the program gives the default node group.
func (p *plan) nodeRoleSubject(i *inspect.Inspection, host preflight.Host) *preflight.NodeGroup {
	role := p.args.InstanceRole
	if !host.IPv6 || !host.CNIUsesNodeRole || !p.nodes.exist || !role.Given() {
		return nil
	}
	return &preflight.NodeGroup{
		Cluster: preflight.Host{IPv6: true, CNIUsesNodeRole: true},
		Role:    preflight.Role{Origin: inspect.Origin(role), Policies: i.RolePolicies(role.Text("arn"))},
	}
}

func (p *plan) tagSubjects() (subjects []any) {
	args := p.args
	all := []aws.Tags{args.Tags, args.ClusterTags, args.SecurityGroupTags, args.NodeSecurityGroupTags}
	for _, entry := range prop.Entries(args.AccessEntries) {
		all = append(all, entry.Fields().Tags)
	}
	for _, profile := range p.fargate.profiles {
		all = append(all, profile.Tags)
	}
	for _, tags := range all {
		subjects = append(subjects, inspect.Tags(tags))
	}
	return subjects
}
