package eks

import "strings"

// An identityProvider is an outside OIDC issuer. The sandbox records it, and accepts none of its tokens.
type identityProvider struct {
	record
	Name           string            `json:"identityProviderConfigName"`
	ARN            string            `json:"identityProviderConfigArn"`
	ClusterName    string            `json:"clusterName"`
	Status         string            `json:"status"`
	IssuerURL      string            `json:"issuerUrl"`
	ClientID       string            `json:"clientId"`
	UsernameClaim  string            `json:"usernameClaim,omitempty"`
	UsernamePrefix string            `json:"usernamePrefix,omitempty"`
	GroupsClaim    string            `json:"groupsClaim,omitempty"`
	GroupsPrefix   string            `json:"groupsPrefix,omitempty"`
	RequiredClaims map[string]string `json:"requiredClaims,omitempty"`
}

func associateIdentityProvider(r *request, c *cluster) (object, error) {
	var in struct {
		OIDC identityProvider
		Tags map[string]string
	}
	if err := first(r.decode(&in), checkTags(in.Tags)); err != nil {
		return nil, err
	}
	p := &in.OIDC
	switch {
	case c.identityProvider != nil:
		return nil, inUse("Cluster %s already has the OIDC identity provider %s", c.Name, c.identityProvider.Name)
	case p.Name == "" || p.ClientID == "" || !strings.HasPrefix(p.IssuerURL, "https://"):
		return nil, invalid("An identity provider needs a name, a clientId and an issuerUrl that begins with https://")
	case strings.Contains(p.UsernamePrefix, "system:") || strings.Contains(p.GroupsPrefix, "system:"):
		return nil, invalid("usernamePrefix and groupsPrefix cannot contain system:")
	}
	p.record, p.ARN = r.newRecord(in.Tags), r.arn("identityproviderconfig", c.Name, "oidc", p.Name, newID())
	p.ClusterName, p.Status = c.Name, "ACTIVE"
	c.identityProvider = p
	return r.updated(c, "", "AssociateIdentityProviderConfig"), nil
}

func (r *request) checkNamesProvider(c *cluster) error {
	var in struct{ IdentityProviderConfig struct{ Name string } }
	if err := r.decode(&in); err != nil {
		return err
	}
	if name := in.IdentityProviderConfig.Name; c.identityProvider == nil || c.identityProvider.Name != name {
		return notFound("No identity provider config found for name: %s.", name)
	}
	return nil
}

func describeIdentityProvider(r *request, c *cluster) (object, error) {
	return object{"identityProviderConfig": object{"oidc": c.identityProvider}}, r.checkNamesProvider(c)
}

func disassociateIdentityProvider(r *request, c *cluster) (object, error) {
	if err := r.checkNamesProvider(c); err != nil {
		return nil, err
	}
	c.identityProvider = nil
	return r.updated(c, "", "DisassociateIdentityProviderConfig"), nil
}

func listIdentityProviders(_ *request, c *cluster) (object, error) {
	found := []object{}
	if c.identityProvider != nil {
		found = append(found, object{"type": "oidc", "name": c.identityProvider.Name})
	}
	return object{"identityProviderConfigs": found}, nil
}
