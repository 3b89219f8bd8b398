package eks

import (
	"slices"
	"strings"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

const (
	platformVersion = "eks.1"
	maxKubeletLag   = 3
	rollbackWindow  = 7 * 24 * time.Hour
)

func describeClusterVersions(r *request) (object, error) {
	found := []object{}
	for _, v := range catalog.Versions {
		status := strings.ReplaceAll(strings.ToLower(v.Status()), "_", "-")
		isDefault := v.String() == catalog.DefaultVersion
		asked := r.query.Get("includeAll") == "true" || r.query.Has("status") || r.query.Has("versionStatus") || r.query.Has("clusterVersions")
		if !r.admits("clusterVersions", v.String()) || !r.admits("status", status) || !r.admits("versionStatus", v.Status()) ||
			r.query.Get("defaultOnly") == "true" && !isDefault || v.Status() == catalog.Unsupported && !asked {
			continue
		}
		found = append(found, object{
			"clusterVersion": v.String(), "kubernetesPatchVersion": v.PatchVersion(), "clusterType": "eks",
			"defaultPlatformVersion": platformVersion, "defaultVersion": isDefault, "status": status, "versionStatus": v.Status(),
			"releaseDate": v.Released().Unix(), "endOfStandardSupportDate": v.EndOfStandard.Unix(),
			"endOfExtendedSupportDate": v.EndOfExtended().Unix(),
		})
	}
	return object{"clusterVersions": found}, nil
}

// admits reports whether a filter in the query, if there is one, lets a value through.
func (r *request) admits(filter, value string) bool {
	return !r.query.Has(filter) || slices.Contains(r.query[filter], value)
}

func supportedVersion(name string) (catalog.Version, error) {
	v, ok := catalog.FindVersion(name)
	if !ok || v.Status() == catalog.Unsupported {
		return v, invalid("unsupported Kubernetes version %s; the supported ones are %s", name, catalog.Supported())
	}
	return v, nil
}

func checkSupportType(supportType string, v catalog.Version) error {
	if supportType == "STANDARD" && v.Status() != catalog.Standard {
		return invalid("Support type STANDARD cannot be used with Kubernetes version %s, which is in extended support", v)
	}
	return nil
}

func checkVersionStep(c *cluster, target catalog.Version, now time.Time) error {
	step := target.Minor - c.version().Minor
	switch {
	case step != 1 && step != -1:
		return invalid("Unsupported Kubernetes minor version update from %s to %s", c.Version, target)
	case step == -1 && now.Sub(c.upgradedAt) > rollbackWindow:
		return invalid("Cluster %s cannot be rolled back to %s: it was not upgraded from that version in the last 7 days", c.Name, target)
	}
	for _, name := range names(c.nodegroups) {
		group := c.nodegroups[name]
		if v, _ := catalog.FindVersion(group.Version); group.AMIType != customAMI && !withinSkew(v, target) {
			return invalidRequest("Nodegroup %s is at %s, which cannot run under a control plane at %s; update it first", name, v, target)
		}
	}
	if step == -1 {
		return checkSupportType(c.UpgradePolicy.SupportType, target)
	}
	return nil
}

func withinSkew(nodes, controlPlane catalog.Version) bool {
	lag := controlPlane.Minor - nodes.Minor
	return lag >= 0 && lag <= maxKubeletLag
}

func (c *cluster) moveTo(target catalog.Version, now time.Time) {
	c.upgradedAt = time.Time{}
	if target.Minor > c.version().Minor {
		c.upgradedAt = now
	}
	c.Version = target.String()
}
