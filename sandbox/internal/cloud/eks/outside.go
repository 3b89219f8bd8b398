package eks

import "time"

// These are the changes that others make to a cluster, behind the back of whoever deploys it.

// SetDesiredSize scales a node group, as an autoscaler would.
func (s *Service) SetDesiredSize(region, clusterName, group string, size int) error {
	return s.change(region, clusterName, func(c *cluster) error {
		g, err := find(c.nodegroups, "node group", group)
		if err != nil {
			return err
		}
		next := &scaling{Min: g.Scaling.Min, Max: g.Scaling.Max, Desired: &size}
		if err := next.check(); err != nil {
			return err
		}
		g.Scaling = next
		return nil
	})
}

// SetVersion moves a control plane to any supported version, as a series of upgrades in the console would.
func (s *Service) SetVersion(region, clusterName, version string) error {
	return s.change(region, clusterName, func(c *cluster) error {
		target, err := supportedVersion(version)
		if err == nil {
			c.moveTo(target, s.now())
		}
		return err
	})
}

// SetAddonPatience sets how long a region's new add-ons wait for nodes. Zero restores the default.
func (s *Service) SetAddonPatience(region string, patience time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.patience[region] = patience
}

func (s *Service) change(region, name string, apply func(*cluster) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.clusters {
		if c.scope.Region == region && c.Name == name {
			return apply(c)
		}
	}
	return notFound("No cluster found in %s for name: %s.", region, name)
}
