package preflight

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/userdata"
)

var templateRules = []Rule{{
	Number: 55, Name: "template-settings-in-one-place", Level: Error,
	Summary: "A group with a launch template also has `diskSize` or `remoteAccess`, or both name instance types.",
	Detail:  "With a launch template, EKS takes the disk and the SSH key only from that, and instance types from one of the two.",
	Limits:  latestOnly,
	checks:  on(templateSettingsInOnePlace),
}, {
	Number: 56, Name: "template-leaves-eks-its-settings", Level: Error, Waivers: IfExists,
	Summary: "A managed group's launch template sets a subnet, an instance profile, a Spot request, hibernation or shutdown behaviour.",
	Detail:  "EKS sets these itself. Use the group's `subnetIds`, `nodeRole` and `capacityType`.",
	Limits:  latestOnly,
	checks:  on(templateLeavesEKSItsSettings),
}, {
	Number: 57, Name: "template-image-stands-alone", Level: Error, Waivers: IfExists,
	Summary: "A launch template names an image while the group has `version`, `releaseVersion` or `amiType`.",
	Detail:  "Those choose one of EKS's images. With an image of your own, EKS also adds no bootstrap, so a template without user data is a warning.",
	Limits:  latestOnly,
	checks:  on(templateImageStandsAlone),
}, {
	Number: 58, Name: "user-data-fits-system", Level: Error, Waivers: InLegacy,
	Summary: "User data is over 16 KB, is in the wrong format, or calls `bootstrap.sh` on AL2023.",
	Detail:  "Bottlerocket reads TOML. What EKS merges with its own on Amazon Linux must be MIME multipart. AL2023 is configured by a NodeConfig, and its `bootstrap.sh` only fails.",
	checks:  on(userDataFitsSystem),
}, {
	Number: 59, Name: "labels-and-taints-valid", Level: Error, Waivers: InLegacy,
	Summary: "A label or a taint is malformed, or has a prefix that nodes may not give themselves.",
	Detail: "Kubelet does not start with a label such as `node-role.kubernetes.io/worker`; use a domain of your own, or `node.kubernetes.io/`. " +
		"A managed group also refuses `eks.amazonaws.com/`, empty label values, and more than 50 taints.",
	checks: on(labelsValid, on(taintsValid)),
}}

const latestOnly = "A template's content is judged only if the group uses its latest version, which is the one that the AWS provider reads."

func templateSettingsInOnePlace(r report, g *NodeGroup) {
	if !g.Template.Known() {
		return
	}
	if g.DiskSize.Value != 0 {
		r.add(g.DiskSize.Origin, "%s cannot be sent beside a launch template; remove it, and size the volume in the template's blockDeviceMappings", g.DiskSize)
	}
	if g.RemoteAccess.Known() {
		r.add(g.RemoteAccess, "cannot be sent beside a launch template; remove it, and set the template's keyName")
	}
	if inTemplate := g.Template.InstanceType.Name; inTemplate.Known() && len(g.InstanceTypes.Items) > 0 {
		at := g.InstanceTypes.Origin
		at.Managed = g.Template.Managed
		r.waived(IfExists, true).add(at, "is given, and the launch template names %s too; keep one of the two", inTemplate)
	}
}

func templateLeavesEKSItsSettings(r report, g *NodeGroup) {
	if len(g.Template.Forbidden) > 0 {
		r.add(g.Template.Origin, "the template sets %s, which EKS does not take in a managed group's; remove that", listed(g.Template.Forbidden))
	}
}

func templateImageStandsAlone(r report, g *NodeGroup) {
	if !g.Template.HasImage {
		return
	}
	for _, choice := range []Text{g.SentVersion, g.Release, g.SentImage} {
		if choice.Value != "" && choice.Value != ami.Custom {
			at := choice.Origin
			at.Managed = g.Template.Managed
			r.add(at, "%s chooses one of EKS's images, but the launch template names its own; remove one of the two", choice)
		}
	}
	if g.Template.UserData.Absent() {
		r.as(Warning).add(g.Template.Origin, "the template names an image and has no user data, so EKS adds no bootstrap; add user data that joins the cluster")
	}
}

var (
	multipart     = regexp.MustCompile(`(?i)content-type:\s*"?multipart/`)
	bootstrapCall = regexp.MustCompile(`(?m)^(sudo +)?/etc/eks/bootstrap\.sh\b`)
)

func userDataFitsSystem(r report, g *NodeGroup) {
	os := g.Image.OS
	merged := g.Template.Described && !g.Template.HasImage
	for _, data := range []Text{g.UserData, g.Template.UserData} {
		switch text := strings.TrimSpace(data.Value); {
		case text == "":
		case len(data.Value) > userdata.MaxSize:
			r.add(data.Origin, "is %d bytes, and EC2 takes %d; have a short script download the rest", len(data.Value), userdata.MaxSize)
		case os == ami.Bottlerocket && (strings.HasPrefix(text, "#!") || multipart.MatchString(text)):
			r.add(data.Origin, "the user data is a script or a MIME document, and Bottlerocket reads only TOML; write its settings instead")
		case merged && (os == ami.AL2 || os == ami.AL2023) && !multipart.MatchString(text):
			r.add(data.Origin, "the user data is not MIME multipart, so EKS cannot merge it with its own; wrap it in a multipart/mixed document")
		}
	}
	for _, script := range append([]Text{g.UserData, g.Template.UserData}, g.Scripts...) {
		// An indented call may be in a branch for other systems.
		if os == ami.AL2023 && bootstrapCall.MatchString(script.Value) {
			r.add(script.Origin, "calls /etc/eks/bootstrap.sh, which fails on AL2023; configure the node with a NodeConfig, or set operatingSystem to AL2")
		}
	}
}

var (
	labelName   = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)
	labelDomain = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)
	// kubeletLabels are those under Kubernetes's own domains that kubelet may set.
	kubeletLabels = []string{
		"kubernetes.io/arch", "kubernetes.io/hostname", "kubernetes.io/os",
		"beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type", "beta.kubernetes.io/os",
		"topology.kubernetes.io/region", "topology.kubernetes.io/zone",
		"failure-domain.beta.kubernetes.io/region", "failure-domain.beta.kubernetes.io/zone",
	}
)

const (
	longestLabel = 63
	labelSyntax  = "use at most 63 letters, digits, -, _ and ., with a letter or a digit at each end"
)

func isLabelName(text string) bool { return len(text) <= longestLabel && labelName.MatchString(text) }

// splitKey returns the domain of a label's or a taint's key, and whether the key is well formed.
func splitKey(key string) (domain string, ok bool) {
	domain, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		return "", isLabelName(key)
	}
	return domain, isLabelName(name) && len(domain) <= 253 && labelDomain.MatchString(domain)
}

func isUnder(domain string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool { return domain == parent || strings.HasSuffix(domain, "."+parent) })
}

func labelsValid(r report, g *NodeGroup) {
	for _, label := range g.Labels.Items {
		key, value := label.Key, label.Value
		switch domain, ok := splitKey(key.Value); {
		case !ok:
			r.add(key.Origin, "%s is not a label's key; after any domain and /, "+labelSyntax, key)
		case g.Managed && slices.Contains([]string{"kubernetes.io", "k8s.io", "eks.amazonaws.com"}, domain):
			r.add(key.Origin, "has a prefix that EKS refuses on a managed group; use a domain of your own")
		case isUnder(domain, "kubernetes.io", "k8s.io") && !isUnder(domain, "node.kubernetes.io", "kubelet.kubernetes.io") && !slices.Contains(kubeletLabels, key.Value):
			r.add(key.Origin, "is a label that kubelet may not set, so the nodes never join; use a domain of your own, or node.kubernetes.io/")
		case !value.Known():
		case value.Value == "" && g.Managed:
			r.add(value.Origin, "is empty, which EKS refuses on a managed group; give a value such as true")
		case value.Value != "" && !isLabelName(value.Value):
			r.add(value.Origin, "%s is not a label's value; "+labelSyntax, value)
		}
	}
}

func taintsValid(r report, g *NodeGroup) {
	const most = 50
	if count := len(g.Taints.Items); g.Managed && count > most {
		r.add(g.Taints.Origin, "has %d taints, and a managed group takes %d; remove some", count, most)
	}
	for _, t := range g.Taints.Items {
		if _, ok := splitKey(t.Key.Value); t.Key.Known() && !ok {
			r.add(t.Key.Origin, "%s is not a taint's key; after any domain and /, "+labelSyntax, t.Key)
		} else if g.Managed && len(t.Key.Value) > longestLabel {
			r.add(t.Key.Origin, "%s has %d characters, and a managed group takes %d; shorten it", t.Key, len(t.Key.Value), longestLabel)
		}
		if t.Value.Value != "" && !isLabelName(t.Value.Value) {
			r.add(t.Value.Origin, "%s is not a taint's value; "+labelSyntax, t.Value)
		}
		if !g.Managed && t.Effect.Known() && !slices.Contains([]string{"NoSchedule", "PreferNoSchedule", "NoExecute"}, t.Effect.Value) {
			r.add(t.Effect.Origin, "%s is not an effect that kubelet knows; use NoSchedule, PreferNoSchedule or NoExecute", t.Effect)
		}
	}
}
