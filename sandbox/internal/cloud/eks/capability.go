package eks

import (
	"cmp"
	"slices"
)

// A capability is software that EKS runs for a cluster. The sandbox records it, and runs nothing.
type capability struct {
	record
	Name          string `json:"capabilityName"`
	ARN           string `json:"arn"`
	ClusterName   string `json:"clusterName"`
	Type          string `json:"type"`
	RoleARN       string `json:"roleArn"`
	Status        string `json:"status"`
	Version       string `json:"version"`
	DeletePolicy  string `json:"deletePropagationPolicy"`
	Configuration struct {
		ArgoCD *argoCD `json:"argoCd"`
	} `json:"configuration,omitzero"`
}

type argoCD struct {
	Namespace      string            `json:"namespace"`
	IdentityCenter map[string]string `json:"awsIdc"`
	Mappings       []roleMapping     `json:"rbacRoleMappings,omitempty"`
	NetworkAccess  object            `json:"networkAccess,omitempty"`
	ServerURL      string            `json:"serverUrl"`
}

type roleMapping struct {
	Role       string        `json:"role"`
	Identities []ssoIdentity `json:"identities"`
}

type ssoIdentity struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

func createCapability(r *request, c *cluster) (object, error) {
	k := &capability{}
	if err := r.decode(k); err != nil {
		return nil, err
	}
	err := first(c.checkHasEntries(), k.checkIsNew(c), checkName("capabilityName", k.Name, 100), checkTags(k.Tags),
		oneOf("type", k.Type, "ACK", "ARGOCD", "KRO"), oneOf("deletePropagationPolicy", k.DeletePolicy, "RETAIN"),
		r.checkRole("roleArn", k.RoleARN, "capabilities.eks"))
	if err != nil {
		return nil, err
	}
	id := newID()
	k.record, k.ARN = r.newRecord(k.Tags), r.arn("capability", c.Name, k.Type, k.Name, id)
	k.ClusterName, k.Status, k.Version = c.Name, "ACTIVE", "1.0.0-eks-1"
	if argo := k.Configuration.ArgoCD; argo != nil {
		argo.Namespace, argo.ServerURL = cmp.Or(argo.Namespace, "argocd"), "https://"+id+".argocd.sandbox.invalid"
		argo.IdentityCenter = merged(map[string]string{
			"idcRegion":                r.scope.Region,
			"idcManagedApplicationArn": "arn:" + r.caller.Partition + ":sso::" + r.caller.Account + ":application/" + id,
		}, argo.IdentityCenter)
	}
	c.capabilities[k.Name] = k
	return object{"capability": k}, nil
}

func (k *capability) checkIsNew(c *cluster) error {
	for _, other := range c.capabilities {
		if other.Name == k.Name || other.Type == k.Type {
			return inUse("Cluster %s already has the %s capability %s", c.Name, other.Type, other.Name)
		}
	}
	if argo := k.Configuration.ArgoCD; (k.Type == "ARGOCD") != (argo != nil && argo.IdentityCenter["idcInstanceArn"] != "") {
		return invalid("A capability of type ARGOCD, and no other, needs configuration.argoCd.awsIdc")
	}
	return nil
}

func updateCapability(r *request, c *cluster, k *capability) (object, error) {
	var in struct {
		RoleARN       string
		Configuration struct {
			ArgoCD struct {
				RBACRoleMappings struct{ AddOrUpdateRoleMappings, RemoveRoleMappings []roleMapping }
				NetworkAccess    object
			}
		}
	}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	role := cmp.Or(in.RoleARN, k.RoleARN)
	if err := r.checkRole("roleArn", role, "capabilities.eks"); err != nil {
		return nil, err
	}
	k.RoleARN, k.ModifiedAt = role, r.now().Unix()
	if argo, changes := k.Configuration.ArgoCD, in.Configuration.ArgoCD; argo != nil {
		argo.remap(changes.RBACRoleMappings.RemoveRoleMappings, changes.RBACRoleMappings.AddOrUpdateRoleMappings)
		if changes.NetworkAccess != nil {
			argo.NetworkAccess = changes.NetworkAccess
		}
	}
	return r.updated(c, k.Name, "CapabilityUpdate"), nil
}

// remap takes identities from their roles, and then replaces whole roles.
func (a *argoCD) remap(remove, put []roleMapping) {
	roles := map[string][]ssoIdentity{}
	for _, m := range a.Mappings {
		roles[m.Role] = m.Identities
	}
	for _, m := range remove {
		roles[m.Role] = slices.DeleteFunc(roles[m.Role], func(id ssoIdentity) bool { return slices.Contains(m.Identities, id) })
	}
	for _, m := range put {
		roles[m.Role] = m.Identities
	}
	a.Mappings = nil
	for _, role := range names(roles) {
		if len(roles[role]) > 0 {
			a.Mappings = append(a.Mappings, roleMapping{role, roles[role]})
		}
	}
}

func describeCapability(_ *request, _ *cluster, k *capability) (object, error) {
	return object{"capability": k}, nil
}

func listCapabilities(_ *request, c *cluster) (object, error) {
	found := []*capability{}
	for _, name := range names(c.capabilities) {
		found = append(found, c.capabilities[name])
	}
	return object{"capabilities": found}, nil
}

func deleteCapability(_ *request, c *cluster, k *capability) (object, error) {
	delete(c.capabilities, k.Name)
	k.Status = "DELETING"
	return object{"capability": k}, nil
}
