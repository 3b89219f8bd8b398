package preflight

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

var controlPlaneRules = []Rule{{
	Number: 8, Name: "encryption-key-unchanged", Level: Warning,
	Summary: "The key that encrypts the cluster's secrets has changed.",
	Detail:  "EKS lets a key be added and never changed. The update succeeds, and the cluster goes on using the old key, so do not delete that.",
	checks:  on(encryptionKeyUnchanged),
}, {
	Number: 9, Name: "encryption-key-usable", Level: Error, Waivers: IfExists,
	Summary: "The key for the cluster's secrets is asymmetric, or in another region.",
	Detail:  "EKS takes a symmetric encryption key in the cluster's own region.",
	checks:  on(encryptionKeyUsable),
}, {
	Number: 10, Name: "control-plane-settings-in-range", Level: Error,
	Summary: "A setting of the scheduler, the API server or the controller manager is out of range.",
	Detail: "Weights run from 1 to 100, `eventTtl` from `10m` to `60m`, node ports from 10260 to 32767, and the autoscaler's period from `10s` to `15s`. " +
		"A duration has one unit.",
	Limits: "A tier, strategy or resource that Slipway does not know is a warning, since EKS may have added it. " +
		"So is a `terminatedPodGcThreshold` outside 10000 to 12500, because AWS's sources disagree on its range.",
	checks: on(tuningInRange),
}, {
	Number: 11, Name: "controller-settings-need-tier", Level: Error,
	Summary: "The controller manager is configured on the standard tier.",
	Detail:  "Its settings can leave their defaults only on a provisioned control plane. Set `controlPlaneScalingConfig.tier`, or remove them.",
	checks:  on(controllerSettingsNeedTier),
}, {
	Number: 12, Name: "control-plane-settings-not-dropped", Level: Warning,
	Summary: "A control plane setting has been removed from the program.",
	Detail:  "EKS keeps the value of a setting that an update leaves out. To reset one, give its default.",
	checks:  on(tuningNotDropped),
}, {
	Number: 13, Name: "auto-mode-parts-agree", Level: Error,
	Summary: "Auto Mode's compute, storage and load balancing are not all on or all off.",
	Detail:  "EKS turns the three on and off together. Use `autoMode.enabled` alone.",
	Limits:  "A Cluster sets all three from that one input, so none of today's inputs can break this.",
	checks:  on(autoModePartsAgree),
}, {
	Number: 14, Name: "auto-mode-prerequisites", Level: Error,
	Summary: "Auto Mode is asked for with self-managed add-ons, or without access entries.",
	Detail:  "A new Auto Mode cluster needs `bootstrapSelfManagedAddons` off, and any needs the authentication mode `API` or `API_AND_CONFIG_MAP`.",
	Limits:  componentRefuses,
	checks:  on(autoModePrerequisites),
}, {
	Number: 15, Name: "auto-mode-pools-have-role", Level: Error, Waivers: IfExists,
	Summary: "Auto Mode has built-in pools and no node role, or a role and no pools.",
	Detail:  "EKS takes `nodePools` and `nodeRoleArn` together or not at all.",
	checks:  on(autoModePoolsHaveRole),
}, {
	Number: 16, Name: "cluster-role-sufficient", Level: Warning,
	Summary: "The cluster's role does not trust EKS, or lacks a policy that EKS needs.",
	Detail: "A `serviceRole` must trust `eks.amazonaws.com` and have `AmazonEKSClusterPolicy`. " +
		"Auto Mode also needs `sts:TagSession` in the trust, and its compute, block storage, load balancing and networking policies.",
	Limits: "Policies are read only before the cluster is made, from a role that exists and has none but AWS's.",
	checks: on(clusterRoleSufficient),
}}

func encryptionKeyUnchanged(r report, c *Cluster) {
	if differs(c.KeyARN, c.Before.KeyARN) {
		r.add(c.KeyARN.Origin, "is %s, but EKS never changes a cluster's key, so secrets stay under the old one; put that back, and do not delete it", c.KeyARN)
	}
}

func encryptionKeyUsable(r report, c *Cluster) {
	if region := parseARN(c.KeyARN.Value).region; region != "" && c.Region != "" && region != c.Region {
		r.add(c.KeyARN.Origin, "%s is in another region than the cluster; use a key in %s", c.KeyARN, c.Region)
	} else if c.KeySpec != "" && c.KeySpec != "SYMMETRIC_DEFAULT" {
		r.add(c.KeyARN.Origin, "%s is a key of the kind %s; use a symmetric encryption key", c.KeyARN, c.KeySpec)
	}
}

const (
	defaultSyncPeriod     = "15s"
	defaultPodGCThreshold = 12500
	defaultMinPort        = 30000
)

func tuningInRange(r report, c *Cluster) {
	t := c.Tuning
	familiar(r, t.Tier, "standard", "tier-xl", "tier-2xl", "tier-4xl", "tier-8xl")
	familiar(r, t.ScoringStrategy, "LeastAllocated", "MostAllocated")
	for _, w := range t.Weights {
		familiar(r, w.Name, "cpu", "memory", "nvidia.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore")
		between(r, w.Weight, 1, 100)
	}
	durationBetween(r, t.EventTTL, "10m", "60m")
	durationBetween(r, t.SyncPeriod, "10s", defaultSyncPeriod)

	minFits, maxFits := between(r, t.MinPort, 10260, 32767), between(r, t.MaxPort, 10260, 32767)
	if minFits && maxFits && t.MinPort.Value > t.MaxPort.Value {
		r.add(t.MinPort.Origin, "%s is above maxPort, %s; swap them", t.MinPort, t.MaxPort)
	} else if maxFits && t.MinPort.Absent() && !r.Exists && t.MaxPort.Value < defaultMinPort {
		r.add(t.MaxPort.Origin, "%s is below the default minPort, %d; give minPort too", t.MaxPort, defaultMinPort)
	}
	if threshold := t.PodGCThreshold; between(r, threshold, 0, 1_000_000) && (threshold.Value < 10000 || threshold.Value > defaultPodGCThreshold) {
		r.as(Warning).add(threshold.Origin, "%s may be refused, since AWS's sources disagree on the range; 10000 to 12500 is within all of them", threshold)
	}
}

// familiar warns of a value that a table lacks. It may be newer than the table.
func familiar(r report, text Text, known ...string) {
	if text.Known() && !slices.Contains(known, text.Value) {
		r.as(Warning).add(text.Origin, "%s is none of %s; check its spelling", text, listed(known))
	}
}

// between reports a number that is out of range, and returns whether it is known to be in it.
func between(r report, n Number, low, high int) bool {
	fits := n.Value >= low && n.Value <= high
	if n.Known() && !fits {
		r.add(n.Origin, "%s is out of range; give a number from %d to %d", n, low, high)
	}
	return n.Known() && fits
}

var oneUnit = regexp.MustCompile(`^\d+[smh]$`)

func duration(text string) time.Duration {
	d, _ := time.ParseDuration(text) // What is no duration is 0, which is in no range.
	return d
}

func durationBetween(r report, text Text, low, high string) {
	if d := duration(text.Value); text.Known() && (!oneUnit.MatchString(text.Value) || d < duration(low) || d > duration(high)) {
		r.add(text.Origin, "%s is out of range; give a whole number and one unit, from %s to %s", text, low, high)
	}
}

func controllerSettingsNeedTier(r report, c *Cluster) {
	t := c.Tuning
	if !t.Tier.Absent() && t.Tier.Value != "standard" {
		return
	}
	// An update that names no tier keeps the one that the cluster has.
	r = r.waived(IfExists, t.Tier.Absent())
	const problem = "%s needs a provisioned control plane; set controlPlaneScalingConfig.tier to tier-xl or above, or remove it"
	if t.SyncPeriod.Known() && t.SyncPeriod.Value != defaultSyncPeriod {
		r.add(t.SyncPeriod.Origin, problem, t.SyncPeriod)
	}
	if t.PodGCThreshold.Known() && t.PodGCThreshold.Value != defaultPodGCThreshold {
		r.add(t.PodGCThreshold.Origin, problem, t.PodGCThreshold)
	}
}

func tuningNotDropped(r report, c *Cluster) {
	for _, path := range c.Before.DroppedTuning {
		r.add(Origin{Path: path}, "is no longer given, but EKS keeps its last value; to reset it, give its default")
	}
}

func autoModePartsAgree(r report, c *Cluster) {
	a := c.AutoMode
	parts := []Flag{a.Compute, a.Storage, a.LoadBalancing}
	if slices.ContainsFunc(parts, isOff) && slices.ContainsFunc(parts, func(f Flag) bool { return f.Value }) {
		r.add(a.Compute.Origin, "compute is %s, storage %s and load balancing %s, but EKS needs them all on or all off; use autoMode.enabled alone",
			a.Compute, a.Storage, a.LoadBalancing)
	}
}

func autoModePrerequisites(r report, c *Cluster) {
	if !c.AutoMode.Compute.Value {
		return
	}
	if c.BootstrapsAddons.Value && !r.Exists {
		r.add(c.BootstrapsAddons.Origin, "is true, but Auto Mode brings its own add-ons; set it to false")
	}
	if mode := c.AuthenticationMode; mode.Value == configMap {
		r.add(c.AutoMode.Compute.Origin, "needs access entries, which the authentication mode %s lacks; set that to API or API_AND_CONFIG_MAP", mode)
	}
}

func autoModePoolsHaveRole(r report, c *Cluster) {
	switch a := c.AutoMode; {
	case !a.Compute.Value:
	case len(a.Pools.Items) > 0 && a.NodeRole.Absent():
		r.add(a.NodeRole.Origin, "is needed for the pools %s; give it, let autoMode.createNodeRole make one, or set nodePools to []", listed(a.Pools.Items))
	case len(a.Pools.Items) == 0 && a.Pools.State != Unknown && a.NodeRole.Known():
		r.add(a.NodeRole.Origin, "%s is for the built-in pools, and there is none; remove it, or name one in nodePools", a.NodeRole)
	}
}

func clusterRoleSufficient(r report, c *Cluster) {
	needed := []string{"AmazonEKSClusterPolicy"}
	auto := c.AutoMode.Compute.Value
	if auto {
		needed = append(needed, "AmazonEKSComputePolicy", "AmazonEKSBlockStoragePolicy", "AmazonEKSLoadBalancingPolicy", "AmazonEKSNetworkingPolicy")
	}
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(c.Role.Trust.Value), word) })
	}
	switch {
	case !c.Role.Trust.Known():
	case !mentions(`"eks.`, `"*"`):
		r.add(c.Role.Origin, "the role's trust policy does not name eks.amazonaws.com, so EKS cannot assume it; allow that service sts:AssumeRole")
	case auto && !mentions("sts:tagsession", `*"`):
		r.add(c.Role.Origin, "the role's trust policy lacks sts:TagSession, which Auto Mode needs; add that action")
	}
	// AWS publishes later editions of a policy under the same name with a suffix.
	missing := slices.DeleteFunc(needed, func(name string) bool {
		return slices.ContainsFunc(c.Role.Policies, func(has string) bool { return strings.HasPrefix(has, name) || has == "AdministratorAccess" })
	})
	if c.Role.Policies != nil && len(missing) > 0 {
		r.add(c.Role.Origin, "the role lacks %s, without which EKS cannot manage the cluster's resources; attach what it lacks", listed(missing))
	}
}
