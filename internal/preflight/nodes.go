package preflight

import (
	"math"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/ami"
)

var nodeRules = []Rule{{
	Number: 49, Name: "sizes-in-order", Level: Error,
	Summary: "A group's sizes are not minimum ≤ desired ≤ maximum, or it has more than 20 instance types.",
	Detail:  "No size is negative, and a managed group's maximum is at least 1. In `legacy`, the desired size of a group that exists only warns.",
	checks:  on(sizesInOrder),
}, {
	Number: 50, Name: "update-pace-valid", Level: Error,
	Summary: "An update or repair limit is given both as a count and as a percentage, or is out of range.",
	Detail:  "`updateConfig` takes exactly one of `maxUnavailable` and `maxUnavailablePercentage`, from 1 to 100. Each limit of `nodeRepairConfig` takes at most one form.",
	checks:  on(updatePaceValid),
}, {
	Number: 51, Name: "instances-match-image", Level: Error,
	Summary: "A group mixes architectures, or its instance types do not fit its image.",
	Detail:  "A group has one image, for x86_64 or for arm64. Make one group for each. " + acceptedSilently,
	checks:  on(instancesMatchImage),
}, {
	Number: 52, Name: "accelerators-have-drivers", Level: Warning,
	Summary: "Instances with NVIDIA or Neuron hardware boot an image without its drivers.",
	Detail:  "The nodes join, and pods cannot use the hardware unless something else installs drivers. Set `gpu`, or an `amiType` that has them.",
	Limits:  "Only EKS's own images are judged.",
	checks:  on(acceleratorsHaveDrivers),
}, {
	Number: 53, Name: "amazon-linux-2-retired", Level: Error, Waivers: IfExists,
	Summary: "Nodes run Amazon Linux 2.",
	Detail:  "EKS has no such image after Kubernetes 1.32, which is an error. The older ones get no more patches, which is a warning. Use AL2023 or Bottlerocket.",
	checks:  on(amazonLinux2Retired),
}, {
	Number: 54, Name: "node-version-within-skew", Level: Error,
	Summary: "Nodes are newer than the control plane, or three or more minor versions older.",
	Detail: "Kubelet must never be ahead. It may be three behind; reaching or passing that is a warning, as is a new managed group on another version than its cluster's, which EKS may refuse. " +
		acceptedSilently,
	checks: on(nodeVersionWithinSkew),
}, {
	Number: 60, Name: "efa-supported", Level: Error,
	Summary: "EFA is on for an instance type that lacks it, or across zones.",
	Detail: "Only some sizes of a family have an Elastic Fabric Adapter. Its traffic stays within one zone, so subnets in several are a warning. " +
		"Once the group exists, both are warnings.",
	checks: on(efaSupported),
}, {
	Number: 61, Name: "warm-pool-fits-system", Level: Error,
	Summary: "A Bottlerocket group has a warm pool that hibernates or reuses instances.",
	Detail:  "EKS supports neither on Bottlerocket. Use the state `STOPPED` or `RUNNING`, without `reuseOnScaleIn`.",
	checks:  on(warmPoolFitsSystem),
}, {
	Number: 62, Name: "ssh-not-open-to-world", Level: Warning,
	Summary: "A managed group has an SSH key and no source security groups.",
	Detail:  "EKS then opens port 22 to `0.0.0.0/0`. Give `remoteAccess.sourceSecurityGroupIds`, or use Session Manager.",
	checks:  on(sshNotOpenToWorld),
}, {
	Number: 63, Name: "volume-key-usable", Level: Warning,
	Summary: "The policy of the key for node volumes does not name Auto Scaling's role.",
	Detail:  "Instances end as soon as they start unless `AWSServiceRoleForAutoScaling` may use the key. Allow it in the key's policy, or by a grant.",
	Limits:  "The AWS provider cannot read a key's policy or grants. Only a key of the same program is judged, and only before the group exists.",
	checks:  on(volumeKeyUsable),
}, {
	Number: 64, Name: "desired-size-left-to-autoscaler", Level: Warning,
	Summary: "A group is tagged for the Cluster Autoscaler, and Pulumi also sets its desired size.",
	Detail:  "An update after a refresh puts the size back, and so ends nodes that are in use. Set `ignoreScalingChanges`.",
	checks:  on(desiredSizeLeftToAutoscaler),
}}

// instanceTypes returns the known types, wherever they are named.
func (g *NodeGroup) instanceTypes() []InstanceType {
	all := append(slices.Clip(g.InstanceTypes.Items), g.Template.InstanceType)
	return slices.DeleteFunc(all, func(t InstanceType) bool { return !t.Name.Known() })
}

func sizesInOrder(r report, g *NodeGroup) {
	above := func(a, b Number) bool { return a.Known() && b.Known() && a.Value > b.Value }
	for _, size := range []Number{g.Min, g.Desired, g.Max} {
		if size.Value < 0 {
			r.add(size.Origin, "%s is negative; give 0 or more", size)
			return
		}
	}
	// A transform may have Pulumi ignore the desired size of a group that runs.
	lenient := r.waived(InLegacy, r.Exists)
	switch {
	case g.Managed && g.Max.Known() && g.Max.Value == 0:
		r.add(g.Max.Origin, "is 0, and a managed group's maximum is at least 1; for no nodes, set the minimum and the desired size to 0")
	case above(g.Min, g.Max):
		r.add(g.Min.Origin, "%s is above the maximum, %s; lower it, or raise %s", g.Min, g.Max, g.Max.Path)
	case r.Exists && !g.ResetsDesired:
	case above(g.Desired, g.Max):
		lenient.add(g.Desired.Origin, "%s is above the maximum, %s; lower it, or raise %s", g.Desired, g.Max, g.Max.Path)
	case above(g.Min, g.Desired):
		lenient.add(g.Desired.Origin, "%s is below the minimum, %s; raise it, or lower %s", g.Desired, g.Min, g.Min.Path)
	}
	const mostTypes = 20
	if count := len(g.InstanceTypes.Items); g.Managed && count > mostTypes {
		r.waived(IfExists, true).add(g.InstanceTypes.Origin, "has %d types, and a managed group takes %d; remove some", count, mostTypes)
	}
}

func updatePaceValid(r report, g *NodeGroup) {
	if pace := g.Update; pace.Known() && pace.Count.Absent() && pace.Percentage.Absent() {
		r.add(pace.Origin, "needs one of maxUnavailable and maxUnavailablePercentage; give one, such as maxUnavailable: 1")
	}
	paceValid(r, g.Update, 100)
	for _, pace := range g.Repair {
		paceValid(r, pace, math.MaxInt32)
	}
}

func paceValid(r report, pace Pace, mostNodes int) {
	if pace.Count.Known() && pace.Percentage.Known() {
		r.add(pace.Count.Origin, "%s cannot be combined with %s; remove one of them", pace.Count, pace.Percentage.Path)
		return
	}
	between(r, pace.Count, 1, mostNodes)
	between(r, pace.Percentage, 1, 100)
}

func instancesMatchImage(r report, g *NodeGroup) {
	r = r.waived(InLegacy, !g.Managed || r.Exists)
	types := slices.DeleteFunc(g.instanceTypes(), func(t InstanceType) bool { return t.Arch == "" })
	if i := slices.IndexFunc(types, func(t InstanceType) bool { return t.Arch != types[0].Arch }); i >= 0 {
		r.add(g.InstanceTypes.Origin, "%s is %s and %s is %s, but a group has one image; make a group for each", types[0].Name, types[0].Arch, types[i].Name, types[i].Arch)
	} else if len(types) > 0 && g.Image.Arch != "" && types[0].Arch != g.Image.Arch {
		r.waived(IfExists, g.Template.InstanceType.Name.Known()).
			add(types[0].Name.Origin, "%s is %s, but the image is for %s; change it, or %s", types[0].Name, types[0].Arch, g.Image.Arch, g.Image.Path)
	}
}

func acceleratorsHaveDrivers(r report, g *NodeGroup) {
	line := g.Image.Line
	for _, instance := range g.instanceTypes() {
		if accelerator := ami.InstanceAccelerator(instance.Name.Value); line.Name != "" && !line.Drives(accelerator) {
			remedy := "choose another operating system"
			if better, err := ami.Select(line.OS, line.Arch, accelerator); err == nil {
				remedy = "set amiType to " + better.Name
			}
			r.add(instance.Name.Origin, "%s has %s hardware, and %s has no drivers for it; %s", instance.Name, accelerator, line.Name, remedy)
		}
	}
}

func amazonLinux2Retired(r report, g *NodeGroup) {
	const remedy = "set operatingSystem to AL2023 or Bottlerocket"
	version := g.Version
	if version.Absent() {
		version = Text{Origin{State: Known}, g.Cluster.Version}
	}
	switch {
	case g.Image.OS != ami.AL2:
	case g.Image.Line.Name != "" && minorsBetween("1.32", version.Value) > 0:
		r.add(g.Image.Origin, "EKS has no Amazon Linux 2 image for Kubernetes %s, or any after 1.32; "+remedy, version)
	default:
		r.as(Warning).add(g.Image.Origin, "EKS's Amazon Linux 2 images have had no patches since November 2025; "+remedy)
	}
}

func nodeVersionWithinSkew(r report, g *NodeGroup) {
	const mostBehind = 3
	switch behind := minorsBetween(g.Version.Value, g.Cluster.Version); {
	case behind < 0:
		// The state of a cluster that was upgraded outside Pulumi is behind until a refresh.
		r.waived(InLegacy, !g.Managed || r.Exists).
			add(g.Version.Origin, "%s is ahead of the control plane, which runs %s; upgrade the cluster first, or remove it", g.Version, g.Cluster.Version)
	case behind > mostBehind:
		r.as(Warning).add(g.Version.Origin, "%s is %d minor versions behind the control plane, and Kubernetes supports %d; upgrade the nodes", g.Version, behind, mostBehind)
	case behind == mostBehind:
		r.as(Warning).add(g.Version.Origin, "%s is %d minor versions behind the control plane, which cannot be upgraded again until the nodes are; upgrade them", g.Version, behind)
	case behind > 0 && g.Managed && !r.Exists && g.SentVersion.Known():
		r.as(Warning).add(g.Version.Origin, "%s is not the control plane's %s, and EKS may refuse a new group on another version; remove it", g.Version, g.Cluster.Version)
	}
}

func efaSupported(r report, g *NodeGroup) {
	if !g.EFA.Value && !g.Template.EFA {
		return
	}
	for _, instance := range g.instanceTypes() {
		if instance.LacksEFA {
			r.waived(IfExists, true).add(instance.Name.Origin, "%s has no Elastic Fabric Adapter; choose a size that has one, or turn EFA off", instance.Name)
		}
	}
	if zones := zonesOf(g.Subnets.Items); len(zones) > 1 {
		r.as(Warning).add(g.Subnets.Origin, "the subnets are in %s, but EFA traffic stays within a zone; use one", listed(zones))
	}
}

func warmPoolFitsSystem(r report, g *NodeGroup) {
	if g.Image.OS != ami.Bottlerocket {
		return
	}
	if g.WarmPoolState.Value == "HIBERNATED" {
		r.add(g.WarmPoolState.Origin, "is %s, which Bottlerocket cannot be; use STOPPED or RUNNING", g.WarmPoolState)
	}
	if g.WarmPoolReuse.Value {
		r.add(g.WarmPoolReuse.Origin, "is true, but Bottlerocket nodes cannot return to a warm pool; remove it")
	}
}

func sshNotOpenToWorld(r report, g *NodeGroup) {
	if g.SSHKey.Value != "" && g.SSHSources.State != Unknown && len(g.SSHSources.Items) == 0 {
		r.add(g.SSHKey.Origin, "%s is given without sourceSecurityGroupIds, so EKS opens port 22 to 0.0.0.0/0; name the groups that may connect", g.SSHKey)
	}
}

func volumeKeyUsable(r report, g *NodeGroup) {
	policy := strings.Join(strings.Fields(g.VolumeKeyPolicy), "")
	admits := func(sign string) bool { return strings.Contains(policy, sign) }
	if policy != "" && !r.Exists && !slices.ContainsFunc([]string{"AWSServiceRoleForAutoScaling", `"AWS":"*"`, `"AWS":["*"]`, `"Principal":"*"`}, admits) {
		r.add(g.VolumeKey.Origin, "the policy of the key %s does not name AWSServiceRoleForAutoScaling, so instances end as they start; "+
			"allow that role to use it, unless a grant does", g.VolumeKey)
	}
}

func desiredSizeLeftToAutoscaler(r report, g *NodeGroup) {
	if g.AutoscalerTag.Known() && g.ResetsDesired {
		r.add(g.AutoscalerTag.Origin, "hands the group to the Cluster Autoscaler, but an update may put its size back to %s; set ignoreScalingChanges to true", g.Desired)
	}
}
