package catalog

import (
	"fmt"
	"strings"
)

// An Addon is software that EKS can install in a cluster.
type Addon struct {
	Name, Type, Owner, Namespace string
	// NeedsNodes is whether it has a Deployment. A DaemonSet is healthy with no node at all.
	NeedsNodes bool
	// ServiceAccount and Policies are set if it calls AWS.
	ServiceAccount string
	Policies       []string

	// major and minor are its version for Kubernetes 1.35. Each Kubernetes version adds one to minor.
	major, minor int
	// settings are the top-level keys of its configuration as key:type. If empty, any key is taken.
	settings string
}

const podSettings = " affinity:object nodeSelector:object podAnnotations:object podLabels:object resources:object tolerations:array"

// Addons are all that the sandbox knows.
var Addons = []Addon{
	{
		Name: "vpc-cni", Type: "networking", Owner: "aws", Namespace: "kube-system", major: 1, minor: 21,
		ServiceAccount: "aws-node", Policies: []string{"AmazonEKS_CNI_Policy"},
		settings: "env:object init:object nodeAgent:object eniConfig:object updateStrategy:object enableNetworkPolicy:string " +
			"enableWindowsIpam:string enableWindowsPrefixDelegation:string branchENICooldown:integer minimumWindowsIPTarget:integer " +
			"warmWindowsIPTarget:integer warmWindowsPrefixTarget:integer livenessProbeTimeoutSeconds:integer " +
			"readinessProbeTimeoutSeconds:integer" + podSettings,
	},
	{
		Name: "kube-proxy", Type: "networking", Owner: "aws", Namespace: "kube-system", major: 1, minor: 35,
		settings: "mode:string ipvs:object conntrack:object nftables:object" + podSettings,
	},
	{
		Name: "coredns", Type: "networking", Owner: "aws", Namespace: "kube-system", major: 1, minor: 13, NeedsNodes: true,
		settings: "computeType:string corefile:string replicaCount:integer autoScaling:object podDisruptionBudget:object " +
			"annotationTopologyMode:string topologySpreadConstraints:array" + podSettings,
	},
	{Name: "eks-pod-identity-agent", Type: "security", Owner: "aws", Namespace: "kube-system", major: 1, minor: 7},
	{Name: "eks-node-monitoring-agent", Type: "observability", Owner: "aws", Namespace: "kube-system", major: 1, minor: 8},
	{
		Name: "aws-ebs-csi-driver", Type: "storage", Owner: "aws", Namespace: "kube-system", major: 1, minor: 55, NeedsNodes: true,
		ServiceAccount: "ebs-csi-controller-sa", Policies: []string{"service-role/AmazonEBSCSIDriverPolicy"},
	},
	{
		Name: "aws-efs-csi-driver", Type: "storage", Owner: "aws", Namespace: "kube-system", major: 2, minor: 7, NeedsNodes: true,
		ServiceAccount: "efs-csi-controller-sa", Policies: []string{"service-role/AmazonEFSCSIDriverPolicy"},
	},
	{Name: "snapshot-controller", Type: "storage", Owner: "aws", Namespace: "kube-system", major: 8, minor: 7, NeedsNodes: true},
	{
		Name: "amazon-cloudwatch-observability", Type: "observability", Owner: "aws", Namespace: "amazon-cloudwatch", major: 4, minor: 10,
		NeedsNodes: true, ServiceAccount: "cloudwatch-agent", Policies: []string{"CloudWatchAgentServerPolicy"},
	},
	{Name: "metrics-server", Type: "observability", Owner: "community", Namespace: "kube-system", minor: 8, NeedsNodes: true},
	{
		Name: "external-dns", Type: "networking", Owner: "community", Namespace: "external-dns", minor: 20, NeedsNodes: true,
		ServiceAccount: "external-dns", Policies: []string{"AmazonRoute53FullAccess"},
	},
	{Name: "cert-manager", Type: "security", Owner: "community", Namespace: "cert-manager", major: 1, minor: 19, NeedsNodes: true},
}

// FindAddon looks up an add-on by name.
func FindAddon(name string) (Addon, bool) {
	for _, addon := range Addons {
		if addon.Name == name {
			return addon, true
		}
	}
	return Addon{}, false
}

func (a Addon) version(kubernetesMinor, patch int) string {
	return fmt.Sprintf("v%d.%d.%d-eksbuild.1", a.major, a.minor+kubernetesMinor-35, patch)
}

// DefaultVersion returns the version that EKS picks. It is never the most recent.
func (a Addon) DefaultVersion(v Version, g Generation) string { return a.version(v.Minor, int(g)) }

// VersionsFor returns the versions that run on a Kubernetes version, newest first. They include those
// of the three Kubernetes versions before it, so an add-on can be held back over an upgrade.
func (a Addon) VersionsFor(v Version, g Generation) []string {
	var versions []string
	for minor := v.Minor; minor >= v.Minor-3; minor-- {
		for patch := int(g) + 1; patch >= 0; patch-- {
			versions = append(versions, a.version(minor, patch))
		}
	}
	return versions
}

// Settings returns the JSON type of each top-level key of the configuration, or none if any key is taken.
func (a Addon) Settings() map[string]string {
	types := map[string]string{}
	for setting := range strings.FieldsSeq(a.settings) {
		key, kind, _ := strings.Cut(setting, ":")
		types[key] = kind
	}
	return types
}
