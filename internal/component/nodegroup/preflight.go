package nodegroup

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightManaged judges a managed group before it makes anything. A cluster's default
// group is judged with the cluster, against a description of it.
func preflightManaged(s *scope.Scope, g *managed) {
	i, on := inspect.Begin(s, g.c)
	if !on {
		return
	}
	args := g.args
	group := g.subject(s, i)
	group.Managed, group.Name, group.NamePrefix = true, inspect.Input(args.Name), inspect.Input(args.NamePrefix)
	group.EFA, group.Template = inspect.Input(args.EFA), i.Template(args.LaunchTemplate)
	group.Taints = inspect.List(args.Taints.If(!hasFault(s, args.Taints)), func(item prop.Value[aws.Taint]) preflight.Taint {
		taint := item.Fields()
		return preflight.Taint{Key: inspect.Input(taint.Key), Value: inspect.Input(taint.Value), Effect: inspect.Input(taint.Effect)}
	})
	if args.UserData.IsSet() {
		group.UserData = inspect.Input(prop.Then(args.UserData, func(encoded string) prop.Value[string] {
			decoded, err := base64.StdEncoding.DecodeString(encoded)
			return prop.Of(string(decoded)).If(err == nil)
		}))
	}
	g.scaling.describe(group, args.Tags)
	g.describeRollout(group)
	g.describeImage(i, group)
	if !g.hasTemplate {
		access := args.RemoteAccess.Fields()
		group.DiskSize, group.RemoteAccess = inspect.Input(args.DiskSize), inspect.Origin(args.RemoteAccess)
		group.SSHKey, group.SSHSources = inspect.Input(access.EC2SSHKey.If(!args.LaunchTemplate.Given())), inspect.Texts(access.SourceSecurityGroupIDs)
	}
	group.OwnedGroups = g.ownedGroups([]preflight.Origin{{}}) // The first is the one that EKS makes.
	if group.Cluster.IPv6 && group.Cluster.CNIUsesNodeRole && !isMadeBySlipway(g.roleARN) {
		group.Role = preflight.Role{Origin: inspect.Origin(g.roleARN), Policies: i.RolePolicies(g.roleARN)}
	}
	i.PlaceNodes(group, args.SubnetIDs, g.subnets)
	i.ConfirmHardware(group)
	i.Judge(group, inspect.Tags(args.Tags))
}

// preflightV2 does the same for a NodeGroupV2.
func preflightV2(s *scope.Scope, g *v2) {
	if i, on := inspect.Begin(s, g.c); on {
		group := g.subject(s, i)
		g.scaling.describe(group, g.args.AutoScalingGroupTags)
		i.Judge(group, inspect.Tags(g.args.AutoScalingGroupTags))
	}
}

// preflightV1 does the same for a NodeGroup.
func preflightV1(s *scope.Scope, g v1) {
	if i, on := inspect.Begin(s, g.c); on {
		group := g.subject(s, i)
		scaling{size: g.size().withDefaults(true)}.describe(group, aws.Tags{})
		i.Judge(group, inspect.Tags(g.args.AutoScalingGroupTags), inspect.Tags(g.args.CloudFormationTags))
	}
}

// subject describes what groups of all kinds have alike.
func (l *launch) subject(s *scope.Scope, i *inspect.Inspection) *preflight.NodeGroup {
	group := &preflight.NodeGroup{
		Cluster:       i.Host(),
		Version:       inspect.Input(l.Version.IfSet().If(!l.AMIID.IsSet())),
		InstanceTypes: inspect.List(l.instanceTypes, inspect.InstanceType),
		Labels:        inspect.Pairs(l.Labels.If(!hasFault(s, l.Labels))),
		UserData:      inspect.Input(l.wholeUserData.IfSet()),
		Scripts:       []preflight.Text{inspect.Input(l.NodeUserData)},
		VolumeKey:     inspect.Input(l.VolumeKMSKeyID), VolumeKeyPolicy: i.KeyPolicy(l.VolumeKMSKeyID),
	}
	if types := &group.InstanceTypes; len(types.Items) == 1 {
		types.Items[0].Name.Path = types.Path // The input may be instanceType, which is no list.
	}
	for _, part := range prop.Items(l.NodeadmExtraOptions) {
		group.Scripts = append(group.Scripts, inspect.Input(part.Fields().Content))
	}
	return group
}

// hasFault reports whether there is a warning already that the user data garbles an input.
func hasFault(s *scope.Scope, input prop.Any) bool {
	return s.Problems.Cover(input.Path(), prop.Warning)
}

// image describes the image that Slipway chooses, or that the program names.
func (l *launch) image(i *inspect.Inspection) preflight.Image {
	if l.AMIID.IsSet() {
		image := i.Image(l.AMIID)
		if l.AMIType.IsSet() || l.OperatingSystem.IsSet() {
			image.OS = l.os.Peek()
		}
		return image
	}
	chosenBy := prop.Any(l.OperatingSystem)
	if l.AMIType.IsSet() {
		chosenBy = l.AMIType
	}
	line, _ := ami.Parse(l.imageType.Peek())
	return preflight.Image{Origin: inspect.Origin(chosenBy), OS: l.os.Peek(), Arch: line.Arch, Line: line}
}

func (g *managed) describeImage(i *inspect.Inspection, group *preflight.NodeGroup) {
	group.SentVersion, group.Release = inspect.Input(g.eksVersion.If(g.Version.IsSet())), inspect.Input(g.release.If(!g.ownsImage))
	group.SentImage = inspect.Input(g.amiType)
	switch template := group.Template; {
	case g.ownsImage:
		group.Image = g.image(i)
	case g.amiType.Given():
		if g.amiType.Peek() != ami.Custom && !template.HasImage {
			group.Image = g.image(i)
		}
	case g.GPU.IsSet():
		// The component says that it is ignored.
	case template.Absent() || template.Described && !template.HasImage && !i.Exists():
		// This is EKS's default today. An older group may have AL2, and user data to match.
		line, _ := ami.Select(ami.AL2023, ami.X86, ami.None)
		group.Image = preflight.Image{Origin: inspect.Origin(g.AMIType), OS: line.OS, Arch: line.Arch, Line: line}
	}
	if group.SentImage.Known() && !g.AMIType.IsSet() {
		group.SentImage.Path = g.OperatingSystem.Path()
	}
}

func (g *managed) describeRollout(group *preflight.NodeGroup) {
	pace := func(block prop.Any, count, percentage prop.Value[int]) preflight.Pace {
		return preflight.Pace{Origin: inspect.Origin(block), Count: inspect.Input(count), Percentage: inspect.Input(percentage)}
	}
	if config := g.args.Update; config.Given() {
		update := g.updateConfig().Fields()
		group.Update = pace(config, update.MaxUnavailable, update.MaxUnavailablePercentage)
	}
	if config := g.args.Repair; config.Given() {
		repair := config.Fields()
		group.Repair = []preflight.Pace{
			pace(config, repair.MaxParallelCount, repair.MaxParallelPercentage), pace(config, repair.MaxUnhealthyCount, repair.MaxUnhealthyPercentage),
		}
	}
	if g.args.WarmPool.Given() {
		pool := g.args.WarmPool.Fields()
		group.WarmPoolState, group.WarmPoolReuse = inspect.Input(pool.State), inspect.Input(pool.ReuseOnScaleIn)
	}
}

func (z scaling) describe(group *preflight.NodeGroup, tags aws.Tags) {
	group.Min, group.Desired, group.Max = inspect.Input(z.Min), inspect.Input(z.Desired), inspect.Input(z.Max)
	ignores, told := z.ignoreChanges.Known()
	group.ResetsDesired = !ignores && (told || !z.keep)
	group.AutoscalerTag = inspect.Input(prop.Entry(tags, "k8s.io/cluster-autoscaler/enabled"))
}

func (g *selfManaged) subject(s *scope.Scope, i *inspect.Inspection) *preflight.NodeGroup {
	args := g.args
	group := g.launch.subject(s, i)
	group.Image = g.image(i)
	group.Taints = Taints(args.Taints.If(!hasFault(s, args.Taints)))
	g.describeRole(i, group)

	// A group that Slipway makes has the right rules, and one of a node's groups has the tag.
	owned := []preflight.Origin{{}}
	if id := g.securityGroupID(); g.hasSecurityGroup() && id.Peek() != g.c.NodeSecurityGroup.ID().Peek() {
		group.Firewall = i.Firewall(id, prop.Concat(prop.List(id), g.extraSecurityGroups()))
		owned = g.ifOwned(nil, args.SecurityGroup)
	}
	group.OwnedGroups = g.ownedGroups(owned)
	i.PlaceNodes(group, args.SubnetIDs, g.subnets)
	i.ConfirmHardware(group)
	return group
}

// Taints returns those of a self-managed group as the rules take them.
func Taints(byKey prop.Value[map[string]core.Taint]) preflight.List[preflight.Taint] {
	return inspect.Map(byKey, func(key preflight.Text, value prop.Value[core.Taint]) preflight.Taint {
		taint := value.Fields()
		return preflight.Taint{Key: key, Value: inspect.Input(taint.Value), Effect: inspect.Input(taint.Effect)}
	})
}

// describeRole is for a profile of the group's own. The cluster answers for its one.
func (g *selfManaged) describeRole(i *inspect.Inspection, group *preflight.NodeGroup) {
	own := profileName(g.args)
	if !own.Given() || i.InCluster() || own.Peek() == profileName(g.c.NodeGroupOptions.Fields().SelfManaged).Peek() {
		return
	}
	getsEntry := g.args.CreateAccessEntry.Or(g.c.Defaults.NodeIdentity).IsSet() && g.c.AuthenticationMode().Peek() != "CONFIG_MAP"
	servesCNI := group.Cluster.IPv6 && group.Cluster.CNIUsesNodeRole
	if getsEntry && !servesCNI {
		return
	}
	arn := i.ProfileRole(own)
	group.Role.Origin, group.Unadmitted = inspect.Origin(own), !getsEntry && i.Unadmitted(arn)
	if servesCNI {
		group.Role.Policies = i.RolePolicies(arn)
	}
}

// isMadeBySlipway reports whether a role's ARN comes from a component, which answers for it.
func isMadeBySlipway(arn prop.Value[string]) bool {
	return slices.ContainsFunc(arn.Node().Deps, func(urn string) bool {
		return prop.URN(urn).Type() == core.ClusterToken || strings.Contains(urn, "eks:index:ServiceRole$")
	})
}

// ownedGroups adds the extra security groups that have the cluster's tag to those that do.
func (l *launch) ownedGroups(owned []preflight.Origin) []preflight.Origin {
	for _, item := range prop.Items(l.ExtraSecurityGroups) {
		owned = l.ifOwned(owned, item.Fields())
	}
	return owned
}

func (l *launch) ifOwned(owned []preflight.Origin, group aws.SecurityGroup) []preflight.Origin {
	if prop.Entry(prop.Output[map[string]string](group.Resource, "tags"), "kubernetes.io/cluster/"+l.c.Cluster.Name().Peek()).Peek() == "" {
		return owned
	}
	return append(owned, inspect.Origin(group))
}
