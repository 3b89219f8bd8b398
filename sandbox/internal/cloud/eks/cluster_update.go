package eks

import "cmp"

// An update is the record of a change.
type update struct {
	ID        string `json:"id"`
	Type      string `json:"type"`
	Status    string `json:"status"`
	CreatedAt int64  `json:"createdAt"`

	subject string // The node group, add-on or capability. Empty for the cluster.
}

// updated records a change that has been made, and returns the answer to the call that asked for it.
func (r *request) updated(c *cluster, subject, kind string) object {
	u := &update{ID: newID(), Type: kind, Status: "Successful", CreatedAt: r.now().Unix(), subject: subject}
	c.updates[u.ID] = u
	return object{"update": u}
}

func describeUpdate(r *request, c *cluster) (object, error) {
	u, err := find(c.updates, "update", r.params[1])
	return object{"update": u}, err
}

func listUpdates(r *request, c *cluster) (object, error) {
	subject := cmp.Or(r.query.Get("nodegroupName"), r.query.Get("addonName"), r.query.Get("capabilityName"))
	ids := []string{}
	for _, id := range names(c.updates) {
		if c.updates[id].subject == subject {
			ids = append(ids, id)
		}
	}
	return object{"updateIds": ids}, nil
}

// updateTypes returns the types of update that a request amounts to.
func (s settings) updateTypes() []string {
	vpc := cmp.Or(s.VPC, &vpcConfig{})
	asked := map[string]bool{
		"EndpointAccessUpdate":              vpc.Public != nil || vpc.Private != nil || vpc.PublicCIDRs != nil,
		"VpcConfigUpdate":                   vpc.SubnetIDs != nil || vpc.SecurityGroupIDs != nil,
		"ControlPlaneEgressUpdate":          vpc.EgressMode != "",
		"LoggingUpdate":                     s.Logging != nil,
		"AccessConfigUpdate":                s.Access != nil,
		"UpgradePolicyUpdate":               s.UpgradePolicy != nil,
		"ZonalShiftConfigUpdate":            s.ZonalShift != nil,
		"RemoteNetworkConfigUpdate":         s.Remote != nil,
		"AutoModeUpdate":                    s.Compute != nil || s.Storage != nil || s.Network != nil,
		"DeletionProtectionUpdate":          s.DeletionProtection != nil,
		"ControlPlaneScalingConfigUpdate":   s.Scaling != nil,
		"ControlPlaneComponentConfigUpdate": s.hasComponentConfig(),
	}
	var types []string
	for _, name := range names(asked) {
		if asked[name] {
			types = append(types, name)
		}
	}
	return types
}

func updateClusterConfig(r *request, c *cluster) (object, error) {
	var in settings
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	types := in.updateTypes()
	if len(types) != 1 {
		return nil, invalid("Exactly one type of update is allowed at a time; the request has %v", types)
	}
	next := *c
	next.settings = c.with(in)
	var err error
	if types[0] == "VpcConfigUpdate" {
		if next.subnets, err = r.subnets(next.VPC.SubnetIDs); err != nil {
			return nil, err
		}
	}
	if err := r.checkChangedCluster(in, c, &next); err != nil {
		return nil, err
	}
	gainsEntries := c.Access.Mode == configMapMode && next.Access.Mode != configMapMode
	c.settings, c.subnets = next.settings, next.subnets
	if gainsEntries {
		r.registerCreator(c)
		r.registerNodeRoles(c)
	}
	return r.updated(c, "", types[0]), r.applySettings(c)
}

func updateClusterVersion(r *request, c *cluster) (object, error) {
	var in struct{ Version string }
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	target, err := supportedVersion(in.Version)
	if err != nil {
		return nil, err
	}
	if err := checkVersionStep(c, target, r.now()); err != nil {
		return nil, err
	}
	kind := "VersionRollback"
	if target.Minor > c.version().Minor {
		kind = "VersionUpdate"
	}
	c.moveTo(target, r.now())
	return r.updated(c, "", kind), nil
}

func associateEncryptionConfig(r *request, c *cluster) (object, error) {
	var in struct{ EncryptionConfig []encryption }
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	switch {
	case len(c.Encryption) > 0:
		return nil, invalid("Encryption is already enabled for cluster %s, and its key cannot be changed", c.Name)
	case len(in.EncryptionConfig) == 0:
		return nil, invalid("encryptionConfig is required")
	}
	if err := r.checkEncryption(in.EncryptionConfig); err != nil {
		return nil, err
	}
	c.Encryption = in.EncryptionConfig
	return r.updated(c, "", "AssociateEncryptionConfig"), nil
}
