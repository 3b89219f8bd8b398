package eks

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

const maxNodes = 450

func (r *request) checkNewNodegroup(c *cluster, g *nodegroup, template account.LaunchTemplate, subnets []account.Subnet) error {
	switch {
	case len(g.Subnets) == 0:
		return invalid("subnets must name at least one subnet")
	case len(g.InstanceTypes) > 20:
		return invalid("instanceTypes takes at most 20 types, not %d", len(g.InstanceTypes))
	case g.CapacityType == "CAPACITY_BLOCK" && g.Template == nil:
		return invalid("capacityType CAPACITY_BLOCK needs a launch template that names the reservation")
	case c.ipv6() && g.family() == catalog.Windows:
		return invalid("Windows nodes cannot join an IPv6 cluster")
	}
	return first(
		checkName("nodegroupName", g.Name, 63),
		checkTags(g.Tags),
		oneOf("capacityType", cmp.Or(g.CapacityType, "ON_DEMAND"), "ON_DEMAND", "SPOT", "CAPACITY_BLOCK"),
		checkInVPC(subnets, c),
		r.checkRole("nodeRole", g.NodeRole, "ec2"),
		checkTemplate(g, template),
	)
}

func checkTemplate(g *nodegroup, t account.LaunchTemplate) error {
	switch {
	case g.Template == nil:
		return nil
	case g.DiskSize != nil:
		return invalid("Disk size must be specified within the launch template")
	case g.RemoteAccess != nil:
		return invalid("Remote access configuration cannot be specified with a launch template")
	case t.InstanceType != "" && len(g.InstanceTypes) > 0:
		return invalidRequest("Cannot specify instance types in both the launch template and the API request")
	}
	forbidden := map[string]bool{
		"an instance profile":  t.ProfileARN+t.ProfileName != "",
		"a subnet":             strings.Join(t.SubnetIDs, "") != "",
		"a Spot request":       t.MarketType == "spot",
		"hibernation":          t.Hibernates,
		"a shutdown behaviour": t.ShutdownBehavior != "",
	}
	for _, what := range names(forbidden) {
		if forbidden[what] {
			return invalidRequest("Launch template %s must not specify %s", t.ID, what)
		}
	}
	return nil
}

func checkSameTemplate(g *nodegroup, t account.LaunchTemplate) error {
	switch {
	case cmp.Or(g.Template, &templateRef{}).ID != t.ID:
		return invalid("A node group can move only to another version of the launch template with which it was created")
	case (g.AMIType == customAMI) != (t.ImageID != ""):
		return invalid("A new launch template version cannot add or remove the image id")
	}
	return nil
}

func (r *request) checkInstanceTypes(c *cluster, g *nodegroup, template account.LaunchTemplate) error {
	amiType, managed := catalog.FindAMIType(g.AMIType)
	types := g.InstanceTypes
	if template.InstanceType != "" {
		types = []string{template.InstanceType}
	}
	for _, name := range types {
		instance, err := r.account.InstanceType(r.scope, name)
		switch {
		case err != nil:
			return unusable(err, "The instance type "+name)
		case managed && !slices.Contains(instance.Architectures, amiType.Architecture):
			return invalid("[%s] is not a valid instance type for requested amiType %s", name, g.AMIType)
		case c.ipv6() && instance.Hypervisor == "xen":
			return invalid("The instance type %s is not built on Nitro, which an IPv6 cluster needs", name)
		case !instance.EFA && slices.Contains(template.InterfaceTypes, "efa"):
			return invalidRequest("The instance type %s does not support EFA interfaces", name)
		}
	}
	return nil
}

// checkSettings covers all that UpdateNodegroupConfig can change.
func (g *nodegroup) checkSettings() error {
	return first(
		g.Scaling.check(),
		g.Update.check(),
		cmp.Or(g.Repair, &repairConfig{}).check(),
		cmp.Or(g.WarmPool, &warmPool{}).check(g.family()),
		checkLabels(g.Labels),
		checkTaints(g.Taints),
	)
}

func (s *scaling) check() error {
	switch {
	case s.Min == nil || s.Max == nil || s.Desired == nil:
		return invalid("scalingConfig needs all of minSize, maxSize and desiredSize, or none")
	case *s.Max > maxNodes:
		return overLimit("A node group takes at most %d nodes, not %d", maxNodes, *s.Max)
	}
	return first(
		between("maxSize", s.Max, 1, maxNodes),
		between("minSize", s.Min, 0, *s.Max),
		between("desiredSize", s.Desired, *s.Min, *s.Max),
	)
}

func (u *updateConfig) check() error {
	if (u.MaxUnavailable == nil) == (u.Percentage == nil) {
		return invalid("updateConfig needs exactly one of maxUnavailable and maxUnavailablePercentage")
	}
	return first(
		between("maxUnavailable", u.MaxUnavailable, 1, 100),
		between("maxUnavailablePercentage", u.Percentage, 1, 100),
		oneOf("updateStrategy", cmp.Or(u.Strategy, "DEFAULT"), "DEFAULT", "MINIMAL"),
	)
}

func (c *repairConfig) check() error {
	if c.UnhealthyCount != nil && c.UnhealthyPercentage != nil || c.ParallelCount != nil && c.ParallelPercentage != nil {
		return invalid("nodeRepairConfig takes a count or its percentage, not both")
	}
	return first(
		between("maxUnhealthyNodeThresholdCount", c.UnhealthyCount, 1, math.MaxInt32),
		between("maxUnhealthyNodeThresholdPercentage", c.UnhealthyPercentage, 1, 100),
		between("maxParallelNodesRepairedCount", c.ParallelCount, 1, math.MaxInt32),
		between("maxParallelNodesRepairedPercentage", c.ParallelPercentage, 1, 100),
	)
}

func (w *warmPool) check(family catalog.Family) error {
	if family == catalog.Bottlerocket && (w.State == "HIBERNATED" || isTrue(w.Reuse)) {
		return invalid("A Bottlerocket warm pool supports neither HIBERNATED nor reuseOnScaleIn")
	}
	return oneOf("poolState", cmp.Or(w.State, "STOPPED"), "STOPPED", "RUNNING", "HIBERNATED")
}

const labelName = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`

var (
	labelKey      = regexp.MustCompile(`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?` + labelName + `$`)
	labelValue    = regexp.MustCompile(`^` + labelName + `$`)
	reservedLabel = regexp.MustCompile(`^(eks\.amazonaws\.com|(.*\.)?(kubernetes|k8s)\.io)/`)
	kubeletLabel  = regexp.MustCompile(`^((.*\.)?(node|kubelet)\.kubernetes\.io/|` +
		`(topology|failure-domain\.beta)\.kubernetes\.io/(region|zone)$|beta\.kubernetes\.io/(arch|os|instance-type)$)`)
)

func checkLabels(labels map[string]string) error {
	for _, key := range names(labels) {
		switch {
		case !labelKey.MatchString(key) || !labelValue.MatchString(labels[key]):
			return invalid("The label %s=%s needs a valid Kubernetes key, and a valid value of 1 to 63 characters", key, labels[key])
		case reservedLabel.MatchString(key) && !kubeletLabel.MatchString(key):
			return invalid("The label %s has a reserved prefix", key)
		}
	}
	return nil
}

func checkTaints(taints []taint) error {
	if len(taints) > 50 {
		return invalid("A node group takes at most 50 taints, not %d", len(taints))
	}
	for _, t := range taints {
		if len(t.Key) > 63 || !labelKey.MatchString(t.Key) || t.Value != "" && !labelValue.MatchString(t.Value) {
			return invalid("The taint %s=%s needs a valid Kubernetes key and value, of at most 63 characters each", t.Key, t.Value)
		}
		if err := oneOf("The effect of taint "+t.Key, t.Effect, "NO_SCHEDULE", "NO_EXECUTE", "PREFER_NO_SCHEDULE"); err != nil {
			return err
		}
	}
	return nil
}
