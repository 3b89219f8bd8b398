package eks

import "regexp"

// An association gives a service account an IAM role through Pod Identity.
type association struct {
	record
	ID                 string `json:"associationId"`
	ARN                string `json:"associationArn"`
	ClusterName        string `json:"clusterName"`
	Namespace          string `json:"namespace"`
	ServiceAccount     string `json:"serviceAccount"`
	RoleARN            string `json:"roleArn"`
	TargetRoleARN      string `json:"targetRoleArn,omitempty"`
	DisableSessionTags bool   `json:"disableSessionTags"`
	Policy             string `json:"policy,omitempty"`
	ExternalID         string `json:"externalId,omitempty"`
	OwnerARN           string `json:"ownerArn,omitempty"`
}

var kubernetesName = regexp.MustCompile(`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`)

func createAssociation(r *request, c *cluster) (object, error) {
	link := &association{}
	if err := r.decode(link); err != nil {
		return nil, err
	}
	return object{"association": link}, r.associate(c, c.associations, link)
}

// associate completes a new association and adds it to all.
func (r *request) associate(c *cluster, all map[string]*association, link *association) error {
	for _, other := range all {
		if other.Namespace == link.Namespace && other.ServiceAccount == link.ServiceAccount {
			return inUse("Association already exists for %s/%s: %s", link.Namespace, link.ServiceAccount, other.ID)
		}
	}
	if err := r.checkAssociation(link); err != nil {
		return err
	}
	link.record, link.ID, link.ClusterName = r.newRecord(link.Tags), "a-"+newID()[:17], c.Name
	link.ARN = r.arn("podidentityassociation", c.Name, link.ID)
	link.ExternalID = r.scope.Region + "/" + r.caller.Account + "/" + c.Name + "/" + link.Namespace + "/" + link.ServiceAccount
	all[link.ID] = link
	return nil
}

func (r *request) checkAssociation(link *association) error {
	switch {
	case !kubernetesName.MatchString(link.Namespace) || !kubernetesName.MatchString(link.ServiceAccount):
		return invalid("%q in %q is not the name of a Kubernetes service account and namespace", link.ServiceAccount, link.Namespace)
	case link.Policy != "" && !link.DisableSessionTags:
		return invalid("A policy can be given only when disableSessionTags is true")
	}
	return first(checkTags(link.Tags), r.checkRole("roleArn", link.RoleARN, "pods.eks"))
}

func updateAssociation(r *request, _ *cluster, link *association) (object, error) {
	next := *link
	// Decoding into the fields themselves leaves alone those that the request omits.
	in := struct {
		RoleARN, TargetRoleARN, Policy *string
		DisableSessionTags             *bool
	}{&next.RoleARN, &next.TargetRoleARN, &next.Policy, &next.DisableSessionTags}
	if err := first(r.decode(&in), r.checkAssociation(&next)); err != nil {
		return nil, err
	}
	*link = next
	link.ModifiedAt = r.now().Unix()
	return object{"association": link}, nil
}

func describeAssociation(_ *request, _ *cluster, link *association) (object, error) {
	return object{"association": link}, nil
}

func listAssociations(r *request, c *cluster) (object, error) {
	found := []*association{}
	for _, id := range names(c.associations) {
		if link := c.associations[id]; r.admits("namespace", link.Namespace) && r.admits("serviceAccount", link.ServiceAccount) {
			found = append(found, link)
		}
	}
	return object{"associations": found}, nil
}

func deleteAssociation(_ *request, c *cluster, link *association) (object, error) {
	delete(c.associations, link.ID)
	return object{"association": link}, nil
}
