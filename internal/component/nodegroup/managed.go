package nodegroup

import (
	"maps"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// ManagedOutputs are those of a ManagedNodeGroup.
type ManagedOutputs struct {
	// NodeGroup is the EKS node group.
	NodeGroup aws.NodeGroup `pulumi:"nodeGroup,expected"`
	// RoleARN is the ARN of the nodes' role.
	RoleARN prop.Value[string] `pulumi:"nodeRoleArn"`
	// PlacementGroupName is the name of the placement group for EFA, or empty.
	PlacementGroupName prop.Value[string] `pulumi:"placementGroupName,expected"`
	remembered
}

// NewManaged builds a ManagedNodeGroup.
func NewManaged(s *scope.Scope, args ManagedArgs) (ManagedOutputs, error) {
	c := core.Resolve(s, args.Cluster)
	g := planManaged(s, c, args, launch{})
	g.check(s)
	if c.Traits.SelfManagedNodes && !c.Defaults.Corrected && !args.LaunchTemplate.Given() && !g.extraSecurityGroups().Given() {
		s.Problems.Warn(args.Cluster, "has a default node group that no rule joins to these nodes, so pods on one cannot reach DNS on the other; "+
			"put its nodeSecurityGroupId in extraNodeSecurityGroupIds, set its skipDefaultNodeGroup, or %s", core.UseEdition)
	}
	if err := s.Check(); err != nil {
		return ManagedOutputs{}, err
	}
	return g.build(s, recall(s), c.Component, c.NodeAccess, c.VPCCNI), nil
}

// managed is the plan for a ManagedNodeGroup.
type managed struct {
	launch
	args    ManagedArgs
	scaling scaling
	subnets prop.Value[[]string]
	// roleARN is absent if the group is to make a role.
	roleARN prop.Value[string]

	// hasTemplate says that Slipway makes a launch template.
	hasTemplate bool
	// ownsImage says that the template names the image and has the whole user data.
	// Otherwise EKS chooses the one, by what follows, and completes the other.
	ownsImage                           bool
	amiType, eksVersion, releaseVersion prop.Value[string]
}

// planManaged takes in l what a cluster's default group has and a ManagedNodeGroup lacks.
func planManaged(s *scope.Scope, c core.Cluster, args ManagedArgs, l launch) *managed {
	l.Machine, l.kind, l.c, l.tags = args.Machine, userdata.Managed, c, args.Tags
	l.instanceTypes, l.volumeSize, l.release = args.InstanceTypes, args.DiskSize, args.ReleaseVersion
	l.kubeletArgs, l.bootstrapArgs, l.wholeUserData = args.KubeletExtraArgs, args.BootstrapExtraArgs, l.wholeUserData.Else(args.UserData)
	l.keyName = l.keyName.Else(args.RemoteAccess.Fields().EC2SSHKey)
	l.taints = func(r *prop.Reader) []userdata.Taint { return kubeletTaints(r, args.Taints) }

	g := &managed{launch: l, args: args, roleARN: args.RoleARN.IfSet().Else(args.Role.Text("arn"))}
	g.resolve(s)
	scale := args.Scaling.Fields()
	g.scaling = newScaling(&g.launch, size{scale.MinSize, scale.DesiredSize, scale.MaxSize}, args.IgnoreScalingChanges)
	g.subnets = args.SubnetIDs.Else(c.NodeSubnets(s).If(c.Defaults.HardenedNodes)).Else(c.SubnetIDs)
	if args.EFA.IsSet() {
		g.subnets = aws.SubnetsInZone(s, g.subnets, args.PlacementZone).At(g.subnets.Path())
	}
	g.ownsImage = g.needsOwnImage()
	g.hasTemplate = !args.LaunchTemplate.Given() && (c.Defaults.HardenedNodes || anyGiven(g.templateInputs()...))
	if !g.ownsImage {
		g.chooseByEKS(s)
	}
	return g
}

func kubeletTaints(r *prop.Reader, list prop.Value[[]aws.Taint]) []userdata.Taint {
	given, ok := list.Lookup(r)
	if !ok {
		return nil
	}
	taints := []userdata.Taint{}
	for _, taint := range given {
		effect, _ := userdata.KubeletEffect(taint.Effect.Get(r))
		taints = append(taints, userdata.Taint{Key: taint.Key.Get(r), Value: taint.Value.Get(r), Effect: effect})
	}
	return taints
}

func anyGiven(inputs ...prop.Any) bool {
	for _, input := range inputs {
		if !input.Node().Absent() {
			return true
		}
	}
	return false
}

// customUserData lists the inputs for which pulumi-eks writes the whole user data.
func (g *managed) customUserData() []prop.Any {
	return []prop.Any{g.kubeletArgs, g.bootstrapArgs, g.BottlerocketSettings, g.NodeadmExtraOptions}
}

// templateInputs lists the inputs that need a launch template.
func (g *managed) templateInputs() []prop.Any {
	return append(g.customUserData(), g.wholeUserData, g.AMIID, g.args.IMDSv2, g.args.EFA,
		g.KubeletConfig, g.NodeUserData, g.VolumeType, g.VolumeEncrypted, g.VolumeKMSKeyID, g.VolumeIOPS, g.VolumeThroughput,
		g.VolumeDeleteOnTermination, g.ExtraSecurityGroups, g.ExtraSecurityGroupIDs, g.MetadataOptions, g.DetailedMonitoring, g.args.CapacityReservationID)
}

func (g *managed) needsOwnImage() bool {
	if g.wholeUserData.IsSet() || g.AMIID.IsSet() {
		return true
	}
	if !g.c.Defaults.Corrected {
		return anyGiven(g.customUserData()...)
	}
	return userdata.NeedsImage(g.spec(new(prop.Reader), "", true))
}

// chooseByEKS fills in what EKS needs to choose the image. A template of the program's
// own may name one, and EKS then refuses all three, so only what is asked for is sent.
func (g *managed) chooseByEKS(s *scope.Scope) {
	ownTemplate, corrected := g.args.LaunchTemplate.Given(), g.c.Defaults.Corrected
	arch, _ := architecture(g.instanceTypes.Peek())
	g.amiType = g.imageType.If(g.AMIType.IsSet() || g.OperatingSystem.IsSet() || corrected && g.GPU.Given() || !ownTemplate && (corrected || arch == ami.ARM))
	g.eksVersion = g.Version.IfSet().Else(g.c.Cluster.Version().If(!ownTemplate))
	g.releaseVersion = g.release.Else(g.latestRelease(s).If(g.FollowLatestImage.IsSet()))
}

// build makes the group's resources. Its instances start after the given ones.
func (g *managed) build(s *scope.Scope, before Record, after ...prop.Any) ManagedOutputs {
	args := g.args
	if !g.roleARN.Given() {
		g.roleARN = g.makeRole(s).Text("arn")
	}
	placement := g.placementGroup(s)
	template, templateInputs := args.LaunchTemplate, prop.Object{}
	if g.hasTemplate {
		templateInputs = g.templateFor(s, placement)
		made := s.Register(aws.LaunchTemplateToken, s.Name+"-launchTemplate", templateInputs, scope.After(g.c.Cluster))
		template = prop.Of(aws.LaunchTemplateChoice{ID: made.ID(), Version: latestVersion(made)})
	}

	clusterName := args.ClusterName.Else(g.c.Cluster.Name())
	replacing := prop.Object{
		"clusterName": clusterName, "nodeGroupName": args.Name, "nodeGroupNamePrefix": args.NamePrefix,
		"nodeRoleArn": g.roleARN, "subnetIds": g.subnets, "amiType": g.amiType, "capacityType": args.CapacityType,
		"instanceTypes": args.InstanceTypes.If(!g.inCapacityBlock()),
		"diskSize":      args.DiskSize.If(!g.hasTemplate),
		"remoteAccess":  args.RemoteAccess.If(!g.hasTemplate),
	}
	rolling := prop.Object{"version": g.eksVersion, "releaseVersion": g.releaseVersion}
	desired, ignored := g.scaling.desired(before, func(name prop.Value[string]) prop.Value[int] {
		return prop.At[int](aws.LookUpNodeGroup(s, clusterName, name), "scalingConfigs.0.desiredSize")
	})
	inputs := prop.Object{
		"launchTemplate":     template,
		"scalingConfig":      size{g.scaling.Min, desired, g.scaling.Max},
		"labels":             args.Labels,
		"taints":             args.Taints,
		"updateConfig":       g.updateConfig(),
		"forceUpdateVersion": args.ForceUpdate,
		"nodeRepairConfig":   prop.Merge(prop.Of(NodeRepairConfig{Enabled: prop.Of(true)}).If(g.c.Defaults.NodeRepair), args.Repair),
		"warmPoolConfig":     args.WarmPool,
		"tags":               g.c.Tagged(args.Tags),
	}
	maps.Copy(inputs, replacing)
	maps.Copy(inputs, rolling)
	group := s.Register(aws.NodeGroupToken, s.Name, prop.Merge(args.Extra, prop.Of(inputs)),
		scope.After(after...), scope.If(ignored, scope.IgnoreChanges("scalingConfig.desiredSize")))

	own := args.LaunchTemplate.Fields()
	return ManagedOutputs{aws.NodeGroup{Resource: group}, g.roleARN, placement.Or(""), remembered{announce(s, g.c, before, record{
		Name: group.Text("nodeGroupName"), Size: g.scaling.asked(),
		Rolls:    brief(rolling, withoutTags(templateInputs), prop.Object{"launchTemplate.version": own.Version}),
		Replaces: brief(replacing, prop.Object{"launchTemplate": own.ID.Else(own.Name).Else(prop.Of("generated").If(g.hasTemplate))}),
	})}}
}

// updateConfig adds EKS's default of one node, since AWS wants a number beside a strategy.
func (g *managed) updateConfig() prop.Value[UpdateConfig] {
	update := g.args.Update.Fields()
	lacksNumber := update.Strategy.Given() && !update.MaxUnavailable.Given() && !update.MaxUnavailablePercentage.Given()
	return prop.Merge(prop.Of(UpdateConfig{MaxUnavailable: prop.Of(1)}).If(lacksNumber), g.args.Update).At(g.args.Update.Path())
}
