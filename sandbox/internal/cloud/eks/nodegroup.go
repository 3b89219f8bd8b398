package eks

import (
	"cmp"
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

const maxNodegroups = 30

func createNodegroup(r *request, c *cluster) (object, error) {
	g := &nodegroup{}
	if err := r.decode(g); err != nil {
		return nil, err
	}
	switch {
	case c.nodegroups[g.Name] != nil:
		return nil, inUse("NodeGroup already exists with name %s and cluster name %s", g.Name, c.Name)
	case len(c.nodegroups) >= maxNodegroups:
		return nil, overLimit("A cluster takes at most %d node groups", maxNodegroups)
	}
	template, templateErr := r.resolveTemplate(g)
	subnets, subnetsErr := r.subnets(g.Subnets)
	if err := first(templateErr, subnetsErr, r.checkNewNodegroup(c, g, template, subnets)); err != nil {
		return nil, err
	}
	g.fillDefaults(template)
	if err := first(r.resolveImage(c, g, template), g.checkSettings(), r.checkInstanceTypes(c, g, template)); err != nil {
		return nil, err
	}

	id := newID()
	g.record, g.ARN, g.ClusterName = r.newRecord(g.Tags), r.arn("nodegroup", c.Name, g.Name, id), c.Name
	g.Resources = object{"autoScalingGroups": []object{{"name": "eks-" + g.Name + "-" + id}}}
	g.Status, g.Health.Issues = "ACTIVE", slices.Concat(subnetIssues(c, template, subnets), userDataIssues(g, template))
	if len(g.Health.Issues) > 0 {
		g.Status = "CREATE_FAILED"
	}
	c.nodegroups[g.Name] = g
	r.registerNodeRole(c, g.NodeRole, g.nodeKind())
	return object{"nodegroup": g}, nil
}

// resolveTemplate looks up the group's launch template, if it has one, and completes the reference to it.
func (r *request) resolveTemplate(g *nodegroup) (account.LaunchTemplate, error) {
	ref := g.Template
	if ref == nil {
		return account.LaunchTemplate{}, nil
	}
	if (ref.ID == "") == (ref.Name == "") {
		return account.LaunchTemplate{}, invalid("Either provide launch template ID or launch template name in the request")
	}
	template, err := r.account.LaunchTemplate(r.scope, ref.ID, ref.Name, ref.Version)
	if err != nil {
		return template, unusable(err, "Launch template "+ref.ID+ref.Name+" version "+cmp.Or(ref.Version, "$Default"))
	}
	g.Template = &templateRef{template.ID, template.Name, template.Version}
	return template, nil
}

func (g *nodegroup) fillDefaults(template account.LaunchTemplate) {
	if template.ImageID == "" {
		g.AMIType = cmp.Or(g.AMIType, "AL2023_x86_64_STANDARD")
	}
	if len(g.InstanceTypes) == 0 && template.InstanceType == "" {
		g.InstanceTypes = []string{"t3.medium"}
	}
	if g.Template == nil && g.family() == catalog.Windows {
		g.DiskSize = cmp.Or(g.DiskSize, new(50))
	} else if g.Template == nil {
		g.DiskSize = cmp.Or(g.DiskSize, new(20))
	}
	g.CapacityType = cmp.Or(g.CapacityType, "ON_DEMAND")
	g.Scaling = cmp.Or(g.Scaling, &scaling{Min: new(1), Max: new(2), Desired: new(2)})
	g.Update = cmp.Or(g.Update, &updateConfig{MaxUnavailable: new(1)})
}

// resolveImage turns the versions that were asked for, which may be empty, into those that the nodes get.
func (r *request) resolveImage(c *cluster, g *nodegroup, template account.LaunchTemplate) error {
	if template.ImageID != "" {
		if g.Version != "" || g.ReleaseVersion != "" || cmp.Or(g.AMIType, customAMI) != customAMI {
			return invalid("You cannot specify version, releaseVersion or an amiType other than CUSTOM when the launch template has an image id")
		}
		g.AMIType, g.Version, g.ReleaseVersion = customAMI, c.Version, template.ImageID
		return nil
	}
	amiType, ok := catalog.FindAMIType(g.AMIType)
	if !ok {
		return invalid("amiType %s is not valid; CUSTOM needs a launch template with an image id", g.AMIType)
	}
	g.Version = cmp.Or(g.Version, c.Version)
	version, ok := catalog.FindVersion(g.Version)
	if !ok || !withinSkew(version, c.version()) {
		return invalid("Nodegroup Kubernetes version %s must equal the cluster's version %s or trail it by at most %d minor versions",
			g.Version, c.Version, maxKubeletLag)
	}
	image, ok := amiType.Latest(version, r.generation())
	if !ok {
		return invalid("AMI Type %s is only supported for kubernetes versions 1.32 or earlier", g.AMIType)
	}
	g.ReleaseVersion = cmp.Or(g.ReleaseVersion, image.Release())
	if _, ok := image.Earlier(g.ReleaseVersion); !ok {
		return invalid("Requested Nodegroup release version %s is invalid. The latest for %s at %s is %s",
			g.ReleaseVersion, g.AMIType, g.Version, image.Release())
	}
	return nil
}

// family is empty for a custom image.
func (g *nodegroup) family() catalog.Family {
	amiType, _ := catalog.FindAMIType(g.AMIType)
	return amiType.Family
}

func (g *nodegroup) nodeKind() nodeKind {
	if g.family() == catalog.Windows {
		return windowsNodes
	}
	return linuxNodes
}

func updateNodegroupConfig(r *request, c *cluster, g *nodegroup) (object, error) {
	var in struct {
		nodegroupSettings
		Labels struct {
			AddOrUpdateLabels map[string]string
			RemoveLabels      []string
		}
		Taints struct{ AddOrUpdateTaints, RemoveTaints []taint }
	}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	next := *g
	next.Scaling, next.WarmPool = overlay(g.Scaling, cmp.Or(in.Scaling, g.Scaling)), overlay(g.WarmPool, cmp.Or(in.WarmPool, g.WarmPool))
	next.Update, next.Repair = cmp.Or(in.Update, g.Update), cmp.Or(in.Repair, g.Repair)
	next.Labels = merged(g.Labels, in.Labels.AddOrUpdateLabels)
	for _, key := range in.Labels.RemoveLabels {
		delete(next.Labels, key)
	}
	next.Taints = slices.Clone(g.Taints)
	for _, gone := range slices.Concat(in.Taints.RemoveTaints, in.Taints.AddOrUpdateTaints) {
		next.Taints = slices.DeleteFunc(next.Taints, func(t taint) bool { return t.Key == gone.Key && t.Effect == gone.Effect })
	}
	next.Taints = append(next.Taints, in.Taints.AddOrUpdateTaints...)
	if err := next.checkSettings(); err != nil {
		return nil, err
	}
	*g = next
	g.ModifiedAt = r.now().Unix()
	return r.updated(c, g.Name, "ConfigUpdate"), nil
}

func updateNodegroupVersion(r *request, c *cluster, g *nodegroup) (object, error) {
	var in struct {
		Version, ReleaseVersion string
		LaunchTemplate          *templateRef
	}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	next := *g
	next.Version, next.ReleaseVersion, next.Template = in.Version, in.ReleaseVersion, in.LaunchTemplate
	if in.LaunchTemplate == nil && g.Template != nil {
		next.Template = &templateRef{ID: g.Template.ID, Version: g.Template.Version}
	}
	if in.Version == "" && in.ReleaseVersion != "" {
		next.Version = g.Version // A release belongs to the group's own version, not the cluster's.
	}
	template, err := r.resolveTemplate(&next)
	if err != nil {
		return nil, err
	}
	if err := first(checkSameTemplate(g, template), checkTemplate(&next, template), r.resolveImage(c, &next, template)); err != nil {
		return nil, err
	}
	if err := r.checkInstanceTypes(c, &next, template); err != nil {
		return nil, err
	}
	if issues := userDataIssues(&next, template); len(issues) > 0 {
		return nil, invalidRequest("%s", issues[0].Message)
	}
	*g = next
	g.ModifiedAt = r.now().Unix()
	return r.updated(c, g.Name, "VersionUpdate"), nil
}

func describeNodegroup(_ *request, _ *cluster, g *nodegroup) (object, error) {
	return object{"nodegroup": g}, nil
}

func listNodegroups(_ *request, c *cluster) (object, error) {
	return object{"nodegroups": names(c.nodegroups)}, nil
}

func deleteNodegroup(_ *request, c *cluster, g *nodegroup) (object, error) {
	delete(c.nodegroups, g.Name)
	c.releaseNodeRole(g.NodeRole)
	g.Status = "DELETING"
	return object{"nodegroup": g}, nil
}
