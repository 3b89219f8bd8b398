package preflight

import (
	"cmp"
	"slices"
	"time"
)

var versionRules = []Rule{{
	Number: 2, Name: "version-supported", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "The Kubernetes version is past the end of extended support.",
	Detail:  "EKS makes no cluster on such a version, and upgrades one that runs it at a time of its own choosing. Give a supported `version`.",
	Limits:  "EKS is asked for its versions. One that is newer than all it lists is let through.",
	checks:  on(versionSupported),
}, {
	Number: 3, Name: "version-in-standard-support", Level: Warning,
	Summary: "The Kubernetes version is in extended support, or within 30 days of it.",
	Detail:  "Extended support costs more for each hour. With the support type `STANDARD`, EKS upgrades the control plane instead. Upgrade before either happens.",
	checks:  on(versionInStandardSupport),
}, {
	Number: 4, Name: "support-type-fits-version", Level: Error, Waivers: IfUnguarded,
	Summary: "The support type is `STANDARD` on a version that has left standard support.",
	Detail:  "EKS does not let such a cluster switch to `STANDARD`. Upgrade first. For a new cluster this is a warning, because AWS does not document what happens.",
	checks:  on(supportTypeFitsVersion),
}, {
	Number: 5, Name: "version-moves-one-minor", Level: Error, Waivers: IfUnguarded,
	Summary: "The Kubernetes version changes by more than one minor version.",
	Detail:  "EKS moves a control plane one minor version at a time. Run one update for each.",
	Limits:  guardReports,
	checks:  on(versionMovesOneMinor),
}, {
	Number: 6, Name: "version-does-not-go-back", Level: Error, Waivers: IfUnguarded,
	Summary: "The Kubernetes version is lowered.",
	Detail: "EKS rolls back one minor version, within seven days of an upgrade, after the nodes and add-ons have gone back. " +
		"That is a warning. It is an error if the older version has ended, or is in extended support while the support type is `STANDARD`.",
	Limits: "The AWS provider does not tell when the cluster was upgraded.",
	checks: on(versionDoesNotGoBack),
}, {
	Number: 7, Name: "cluster-not-replaced", Level: Error, Waivers: IfUnguarded,
	Summary: "An input has changed that EKS cannot change in place.",
	Detail: "Pulumi would make a new, empty cluster and delete this one with all that runs on it. " +
		"The name, the role, the IP family, the service range and the bootstrap flags are such inputs. Put the old value back.",
	Limits: guardReports,
	checks: on(clusterNotReplaced),
}}

const guardReports = "With the change guard on, the guard reports this, and neither `eks:preflight` nor `eks:ignoreRules` silences it."

const (
	standardSupport = "STANDARD_SUPPORT"
	extendedSupport = "EXTENDED_SUPPORT"
	unsupported     = "UNSUPPORTED"
)

// version is the one that the cluster will run: the program's, or else the one it has.
func (c *Cluster) version() Text {
	if c.Version.Absent() && c.Before.Version != "" {
		return Text{Origin{Path: c.Version.Path, State: Known}, c.Before.Version}
	}
	return c.Version
}

// release describes that version. EKS drops long-ended versions from its list.
func (c *Cluster) release() Release {
	version := c.version().Value
	if i := slices.IndexFunc(c.Releases, func(r Release) bool { return r.Version == version }); i >= 0 {
		return c.Releases[i]
	}
	if len(c.Releases) > 0 && !slices.ContainsFunc(c.Releases, func(r Release) bool { return minorsBetween(version, r.Version) <= 0 }) {
		return Release{Version: version, Status: unsupported}
	}
	return Release{}
}

// oldestStandard is the nearest version that is safe to recommend.
func (c *Cluster) oldestStandard() string {
	oldest := ""
	for _, r := range c.Releases {
		if r.Status == standardSupport && (oldest == "" || minorsBetween(r.Version, oldest) > 0) {
			oldest = r.Version
		}
	}
	return cmp.Or(oldest, "a newer version")
}

func versionSupported(r report, c *Cluster) {
	if c.release().Status == unsupported {
		r.add(c.Version.Origin, "%s is past the end of extended support, so EKS makes no cluster on it and upgrades those that run it; move to %s or later",
			c.version(), c.oldestStandard())
	}
}

func versionInStandardSupport(r report, c *Cluster) {
	const notice = 30 * 24 * time.Hour
	release := c.release()
	switch left := release.StandardEnds.Sub(r.Now); {
	case release.Status == extendedSupport:
		r.add(c.Version.Origin, "%s is in extended support, which costs more for each hour; move to %s or later", c.version(), c.oldestStandard())
	case release.Status == standardSupport && left > 0 && left <= notice:
		r.add(c.Version.Origin, "%s leaves standard support on %s; upgrade before then", c.version(), release.StandardEnds.Format(time.DateOnly))
	}
}

func supportTypeFitsVersion(r report, c *Cluster) {
	if c.SupportType.Value != "STANDARD" || c.release().Status != extendedSupport {
		return
	}
	switch {
	case !r.Exists:
		r.as(Warning).add(c.SupportType.Origin, "is %s, but %s has left standard support, so EKS may refuse the cluster or upgrade it at once; use %s or later",
			c.SupportType, c.version(), c.oldestStandard())
	case differs(c.SupportType, c.Before.SupportType):
		r.add(c.SupportType.Origin, "cannot become %s while the cluster is on %s, which is in extended support; upgrade first", c.SupportType, c.version())
	}
}

func versionMovesOneMinor(r report, c *Cluster) {
	if step := minorsBetween(c.Before.Version, c.Version.Value); !r.Guarded && (step > 1 || step < -1) {
		r.add(c.Version.Origin, "is %s and the cluster runs %s, but EKS moves one minor version at a time; run one update for each", c.Version, c.Before.Version)
	}
}

func versionDoesNotGoBack(r report, c *Cluster) {
	if minorsBetween(c.Before.Version, c.Version.Value) != -1 {
		return
	}
	if status := c.release().Status; status == unsupported || status == extendedSupport && c.SupportType.Value == "STANDARD" {
		r.add(c.Version.Origin, "is %s and the cluster runs %s, but EKS rolls back only to a version that the cluster's support type covers; set it to %[2]s",
			c.Version, c.Before.Version)
		return
	}
	r.as(Warning).add(c.Version.Origin, "is %s and the cluster runs %s. EKS rolls back only within seven days of an upgrade, "+
		"and after the nodes and add-ons; unless you mean that, set it to %[2]s", c.Version, c.Before.Version)
}

func clusterNotReplaced(r report, c *Cluster) {
	if r.Guarded {
		return
	}
	for _, change := range c.Before.Replacing {
		r.add(Origin{Path: change.Path}, "changes from %s to %s, which replaces the cluster and all that runs on it; "+
			"put the old value back, and set changeGuard to have such a change refused", change.Old, change.New)
	}
}
