package eks

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

// defaultPatience is how long a new add-on waits for nodes. It has to cover a node group that the same
// deployment is still making.
const defaultPatience = time.Minute

type addon struct {
	record
	Name          string         `json:"addonName"`
	ARN           string         `json:"addonArn"`
	ClusterName   string         `json:"clusterName"`
	Version       string         `json:"addonVersion"`
	Status        string         `json:"status"`
	Health        health         `json:"health"`
	Owner         string         `json:"owner"`
	RoleARN       string         `json:"serviceAccountRoleArn,omitempty"`
	Configuration string         `json:"configurationValues,omitempty"`
	Associations  []string       `json:"podIdentityAssociations,omitempty"`
	Namespace     addonNamespace `json:"namespaceConfig"`

	offer catalog.Addon
	// deadline is when its creation fails for lack of nodes. It is zero once the add-on has been healthy.
	deadline time.Time
}

type addonNamespace struct {
	Name string `json:"namespace"`
}

// addonInput is what CreateAddon and UpdateAddon take. In an update, what is absent stays as it is.
type addonInput struct {
	AddonName, AddonVersion, ResolveConflicts  string
	ServiceAccountRoleARN, ConfigurationValues *string
	PodIdentityAssociations                    []struct{ ServiceAccount, RoleARN string }
	NamespaceConfig                            addonNamespace
	Tags                                       map[string]string
}

func createAddon(r *request, c *cluster) (object, error) {
	var in addonInput
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	offer, ok := catalog.FindAddon(in.AddonName)
	switch {
	case !ok:
		return nil, invalid("Addon %s specified is not supported in %s kubernetes version", in.AddonName, c.Version)
	case c.addons[offer.Name] != nil:
		return nil, inUse("Addon %s already exists.", offer.Name)
	}
	a := &addon{
		record: r.newRecord(in.Tags), Name: offer.Name, ARN: r.arn("addon", c.Name, offer.Name, newID()), ClusterName: c.Name,
		Version: offer.DefaultVersion(c.version(), r.generation()), Status: "CREATING", Owner: offer.Owner,
		Namespace: addonNamespace{cmp.Or(in.NamespaceConfig.Name, offer.Namespace)},
		offer:     offer, deadline: r.now().Add(cmp.Or(r.patience[r.scope.Region], defaultPatience)),
	}
	if err := r.changeAddon(c, a, in); err != nil {
		return nil, err
	}
	c.addons[a.Name] = a
	if a.Name == "vpc-cni" {
		c.plane.InstallCNI()
	}
	return object{"addon": a}, nil
}

func updateAddon(r *request, c *cluster, a *addon) (object, error) {
	var in addonInput
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if a.Status == "CREATE_FAILED" {
		return nil, inUse("Addon %s cannot be updated as it is in the state CREATE_FAILED; delete it first", a.Name)
	}
	if err := r.changeAddon(c, a, in); err != nil {
		return nil, err
	}
	return r.updated(c, a.Name, "AddonUpdate"), nil
}

// changeAddon makes all of a request's changes, or none.
func (r *request) changeAddon(c *cluster, a *addon, in addonInput) error {
	if err := r.checkAddon(c, a, in); err != nil {
		return err
	}
	if in.PodIdentityAssociations != nil {
		if err := r.replaceAssociations(c, a, in); err != nil {
			return err
		}
	}
	a.Version, a.ModifiedAt = cmp.Or(in.AddonVersion, a.Version), r.now().Unix()
	a.RoleARN, a.Configuration = *cmp.Or(in.ServiceAccountRoleARN, &a.RoleARN), *cmp.Or(in.ConfigurationValues, &a.Configuration)
	return nil
}

func (r *request) checkAddon(c *cluster, a *addon, in addonInput) error {
	if offered := a.offer.VersionsFor(c.version(), r.generation()); !slices.Contains(offered, cmp.Or(in.AddonVersion, offered[0])) {
		return invalid("Addon version specified is not supported: %s %s. For Kubernetes %s the sandbox offers %v",
			a.Name, in.AddonVersion, c.Version, offered)
	}
	return first(
		checkTags(in.Tags),
		oneOf("resolveConflicts", cmp.Or(in.ResolveConflicts, "NONE"), "NONE", "OVERWRITE", "PRESERVE"),
		checkConfiguration(a.offer, *cmp.Or(in.ConfigurationValues, new(""))),
	)
}

func (r *request) replaceAssociations(c *cluster, a *addon, in addonInput) error {
	all := maps.Clone(c.associations)
	maps.DeleteFunc(all, a.owns)
	var arns []string
	for _, asked := range in.PodIdentityAssociations {
		if a.offer.ServiceAccount == "" {
			return invalid("Addon %s does not support pod identity associations", a.Name)
		}
		link := &association{Namespace: a.Namespace.Name, ServiceAccount: asked.ServiceAccount, RoleARN: asked.RoleARN, OwnerARN: a.ARN}
		if err := r.associate(c, all, link); err != nil {
			return err
		}
		arns = append(arns, link.ARN)
	}
	c.associations, a.Associations = all, arns
	return nil
}

func (a *addon) owns(_ string, link *association) bool { return link.OwnerARN == a.ARN }

func describeAddon(r *request, c *cluster, a *addon) (object, error) {
	if a.Status == "CREATE_FAILED" {
		return object{"addon": a}, nil
	}
	healthy, err := !a.offer.NeedsNodes, error(nil)
	if !healthy {
		healthy, err = r.hasCapacity(c)
	}
	if err != nil {
		return nil, err
	}
	a.observe(healthy, r.now())
	return object{"addon": a}, nil
}

// observe sets the status. EKS would leave an add-on without nodes DEGRADED, and its caller waiting for
// twenty minutes; here its creation fails at the deadline.
func (a *addon) observe(healthy bool, now time.Time) {
	if healthy {
		a.Status, a.Health, a.deadline = "ACTIVE", health{}, time.Time{}
		return
	}
	a.Status, a.Health.Issues = "DEGRADED", []issue{{
		Code:    "InsufficientNumberOfReplicas",
		Message: "The add-on's pods cannot be scheduled: the cluster has no node group, Fargate profile or Auto Mode",
	}}
	if !a.deadline.IsZero() && now.After(a.deadline) {
		a.Status = "CREATE_FAILED"
	}
}

func listAddons(_ *request, c *cluster) (object, error) {
	return object{"addons": names(c.addons)}, nil
}

func deleteAddon(r *request, c *cluster, a *addon) (object, error) {
	delete(c.addons, a.Name)
	maps.DeleteFunc(c.associations, a.owns)
	if a.Name == "vpc-cni" && r.query.Get("preserve") != "true" {
		c.plane.RemoveCNI()
	}
	a.Status = "DELETING"
	return object{"addon": a}, nil
}
