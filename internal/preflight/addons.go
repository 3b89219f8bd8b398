package preflight

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var addonRules = []Rule{{
	Number: 66, Name: "cni-before-nodes", Level: Warning,
	Summary: "Nodes start in a cluster that has no CNI.",
	Detail:  "They stay not ready, and a managed group fails after about 20 minutes. Let the cluster install the VPC CNI, or make the group depend on the CNI that you install.",
	Limits:  "A group that depends on an add-on or a Kubernetes resource is taken to have one.",
	checks:  on(cniBeforeNodes),
}, {
	Number: 67, Name: "addon-has-nodes", Level: Warning,
	Summary: "An add-on such as CoreDNS is installed before any node that could run it.",
	Detail: "It stays degraded, and the update fails after 20 minutes. Install it with an Addon that has `dependsOn` a node group. " +
		"Nodes that are all tainted or all Windows do not count, and on Fargate a profile must cover `kube-system`.",
	checks: on(addonHasNodes),
}, {
	Number: 68, Name: "addon-version-offered", Level: Error,
	Summary: "EKS has no such add-on or version for the cluster, or a VPC CNI variable is not a string.",
	Detail:  "`aws eks describe-addon-versions` lists what there is. A version looks like `v1.19.2-eksbuild.1`. A version beyond the newest, or such a variable, is a warning in `legacy`, and all are warnings once the add-on exists.",
	Limits:  "The AWS provider tells only an add-on's default and newest version, and not the schema of its configuration. EKS judges the rest.",
	checks:  on(addonVersionOffered),
}, {
	Number: 69, Name: "pod-identity-available", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "Pod Identity is used for pods on Fargate or Windows, or without its agent.",
	Detail: "The agent runs only on Linux EC2 nodes, so use IRSA for other pods. " +
		"It is a warning if the pods may have other nodes to run on, or if the cluster lacks the add-on `eks-pod-identity-agent`.",
	checks: on(podIdentityAvailable),
}, {
	Number: 70, Name: "irsa-has-provider", Level: Warning,
	Summary: "An add-on is given a role by IRSA, and the cluster has no IAM OIDC provider.",
	Detail:  "Its pods then get no credentials. Set the cluster's `createOidcProvider`, or use Pod Identity.",
	Limits:  "This is for a `serviceAccountRoleArn` from outside the program. A role that Slipway makes for IRSA is always refused without a provider.",
	checks:  on(irsaHasProvider),
}, {
	Number: 71, Name: "pods-can-get-credentials", Level: Warning,
	Summary: "An add-on relies on the node's role, which a metadata hop limit of 1 keeps from pods.",
	Detail:  "Give the add-on a role of its own with `createRole`, or raise `metadataOptions.httpPutResponseHopLimit` to 2.",
	Limits:  "Only the default node group is seen. A LoadBalancerController is always given its region and VPC, so it needs no metadata.",
	checks:  on(podsCanGetCredentials),
}, {
	Number: 72, Name: "karpenter-can-run", Level: Warning,
	Summary: "Karpenter is too old for the Kubernetes version, or has fewer nodes than replicas.",
	Detail:  "Each replica needs a node of its own that Karpenter does not manage. Make it depend on a node group of two nodes.",
	Limits:  "A Kubernetes version that is newer than Slipway's table is held to the newest requirement in it.",
	checks:  on(karpenterCanRun),
}}

func cniBeforeNodes(r report, g *NodeGroup) {
	if g.Cluster.NoCNI && !r.Exists && (!g.Desired.Known() || g.Desired.Value > 0) {
		r.add(g.Cluster.Origin, "nothing installs a CNI before these nodes, so they never become ready; "+
			"let the cluster install the VPC CNI, or use a node group with dependsOn the CNI that you install")
	}
}

// repels reports whether a taint keeps off the pods of the usual add-ons.
func (t Taint) repels() bool {
	effect := strings.ToLower(strings.ReplaceAll(t.Effect.Value, "_", ""))
	// A CNI takes its own taint off once it runs.
	passing := strings.Contains(t.Key.Value, "not-ready")
	return t.Key.Known() && t.Key.Value != "CriticalAddonsOnly" && !passing && (effect == "noschedule" || effect == "noexecute")
}

// lack says why pods in kube-system would have nowhere to run, if that is certain.
func (c Capacity) lack() string {
	onFargate := slices.ContainsFunc(c.Selectors, func(s Selector) bool { return !s.Namespace.Known() || s.covers("kube-system") })
	switch {
	case c.Elsewhere || onFargate || c.Nodes.State == Unknown:
	case c.Nodes.Absent() && len(c.Selectors) > 0:
		return "no Fargate profile covers kube-system"
	case c.Nodes.Absent():
		return "the cluster has no nodes of its own"
	case c.Nodes.Value == 0:
		return "the default node group has no nodes"
	case c.Windows:
		return "the default nodes run Windows"
	case slices.ContainsFunc(c.Taints, Taint.repels):
		return "the default nodes are tainted"
	}
	return ""
}

func addonHasNodes(r report, a *Addon) {
	capacity := a.Capacity
	if a.HasTolerations {
		capacity.Taints = nil
	}
	why := capacity.lack()
	if !a.NeedsNodes || why == "" || r.Exists {
		return
	}
	if capacity.InCluster {
		r.add(a.Name.Origin, "%s would wait 20 minutes for its pods to run, and fail, because %s; "+
			"turn it off here, and install it with an Addon that has dependsOn a node group", a.Name, why)
		return
	}
	r.add(a.Name.Origin, "%s fails unless its pods run within 20 minutes, and %s; give this Addon dependsOn a node group", a.Name, why)
}

var releaseNumber = regexp.MustCompile(`^v?(\d+)\.(\d+)\.(\d+)([-+].+)?$`)

// numbersOf returns the major, minor and patch number of a version, or nothing.
func numbersOf(version string) []int {
	match := releaseNumber.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	numbers := make([]int, 3)
	for i := range numbers {
		numbers[i], _ = strconv.Atoi(match[i+1]) // Too many digits give the largest number.
	}
	return numbers
}

func addonVersionOffered(r report, a *Addon) {
	r = r.waived(IfExists, !a.IsNew)
	switch given, newest := numbersOf(a.Version.Value), numbersOf(a.Newest); {
	case a.NotOffered:
		r.add(a.Name.Origin, "EKS has no add-on %s for Kubernetes %s; `aws eks describe-addon-versions` lists those that it has", a.Name, a.Kubernetes)
	case !a.Version.Known():
	case given == nil || !strings.HasPrefix(a.Version.Value, "v"):
		r.add(a.Version.Origin, "%s is not an add-on's version; give one such as v1.19.2-eksbuild.1, or latest", a.Version)
	case newest != nil && slices.Compare(given, newest) > 0:
		r.waived(InLegacy, true).add(a.Version.Origin, "%s is beyond %s, the newest that EKS has for Kubernetes %s; use that or an earlier one", a.Version, a.Newest, a.Kubernetes)
	}
	for _, variable := range a.NotText {
		r.waived(InLegacy, true).add(variable, "is not a string, which each of the VPC CNI's variables must be; put it in quotes")
	}
}

func podIdentityAvailable(r report, i *Identity) {
	const remedy = "where Pod Identity does not work; set identityType to irsa"
	c := i.Capacity
	// Labels leave the other pods of the namespace on nodes.
	takesAll := func(s Selector) bool {
		return s.covers(i.Namespace.Value) && s.Labels.State != Unknown && len(s.Labels.Items) == 0
	}
	switch onFargate := slices.ContainsFunc(c.Selectors, takesAll); {
	case i.IRSA:
	case onFargate && c.Nodes.Absent() && !c.Elsewhere:
		r.add(i.Origin, "the pods in %s run on Fargate, "+remedy, i.Namespace)
	case onFargate:
		r.as(Warning).add(i.Origin, "the pods in %s run on Fargate, "+remedy+", unless they are a DaemonSet's", i.Namespace)
	case c.Windows && !c.Elsewhere:
		r.as(Warning).add(i.Origin, "the default nodes run Windows, "+remedy+", unless these pods run on Linux nodes")
	case i.NoAgent:
		cure := "add eks-pod-identity-agent to the Cluster's addons"
		if i.ForeignCluster {
			cure = "make an Addon of eks-pod-identity-agent and name it in dependsOn"
		}
		r.as(Warning).add(i.Origin, "pods get no credentials by Pod Identity until the cluster has its agent; %s, or set identityType to irsa", cure)
	}
}

func irsaHasProvider(r report, i *Identity) {
	if i.IRSA && i.NoOIDCProvider {
		r.add(i.Origin, "is assumed by IRSA, which needs an IAM OIDC provider, and the cluster has none; set its createOidcProvider, or use podIdentityAssociations")
	}
}

func podsCanGetCredentials(r report, a *Addon) {
	if a.UsesNodeRole && a.Capacity.HopLimit.Value == 1 {
		r.add(a.Name.Origin, "%s has no role, and the default nodes' metadata hop limit of 1 keeps theirs from its pods; set createRole to true", a.Name)
	}
}

// karpenterNeeds holds the oldest Karpenter for each Kubernetes version, newest first.
var karpenterNeeds = []struct{ kubernetes, karpenter string }{
	{"1.36", "1.13.0"}, {"1.35", "1.9.0"}, {"1.34", "1.6.0"}, {"1.33", "1.5.0"}, {"1.32", "1.2.0"}, {"1.31", "1.0.5"},
}

func karpenterCanRun(r report, k *Karpenter) {
	for _, need := range karpenterNeeds {
		if k.Kubernetes != need.kubernetes && minorsBetween(need.kubernetes, k.Kubernetes) <= 0 {
			continue
		}
		if given := numbersOf(k.Version.Value); given != nil && slices.Compare(given, numbersOf(need.karpenter)) < 0 {
			r.add(k.Version.Origin, "%s is too old for Kubernetes %s; use %s or later", k.Version, k.Kubernetes, need.karpenter)
		}
		break
	}
	c := k.Capacity
	switch why := c.lack(); {
	case r.Exists:
	case why != "":
		r.add(k.Cluster, "Karpenter cannot run on nodes that it makes, and %s; give it dependsOn a node group of two nodes", why)
	case !c.Elsewhere && len(c.Selectors) == 0 && c.Nodes.Known() && c.Nodes.Value < k.Replicas.Value:
		r.add(k.Cluster, "Karpenter's %s replicas each need a node, and the default node group has %s; enlarge it, or give Karpenter dependsOn another group", k.Replicas, c.Nodes)
	}
}
