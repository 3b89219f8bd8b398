package aws

import (
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Name returns the cluster's name.
func (c Cluster) Name() prop.Value[string] { return c.Text("name") }

// Version returns the Kubernetes version that the control plane runs.
func (c Cluster) Version() prop.Value[string] { return c.Text("version") }

// Region returns the region in the cluster's ARN.
func (c Cluster) Region() prop.Value[string] {
	return prop.Map(c.Text("arn"), func(arn string) string { return ParseARN(arn).Region })
}

// CertificateAuthority returns the cluster's CA, in base64.
func (c Cluster) CertificateAuthority() prop.Value[string] {
	return c.Text("certificateAuthority.data")
}

// SecurityGroupID returns the group that EKS makes for the control plane and managed nodes.
func (c Cluster) SecurityGroupID() prop.Value[string] {
	return c.Text("vpcConfig.clusterSecurityGroupId")
}

// IssuerURL returns the URL of the cluster's OIDC issuer.
func (c Cluster) IssuerURL() prop.Value[string] { return c.Text("identities.0.oidcs.0.issuer") }

// IsIPv6 tells whether pods and services get IPv6 addresses.
func (c Cluster) IsIPv6() prop.Value[bool] {
	return prop.Derive(func(r *prop.Reader) bool { return c.Text("kubernetesNetworkConfig.ipFamily").Get(r) == "ipv6" })
}

// ServiceCIDR returns the range of service addresses in the cluster's IP family.
func (c Cluster) ServiceCIDR() prop.Value[string] {
	return prop.Then(c.IsIPv6(), func(ipv6 bool) prop.Value[string] {
		if ipv6 {
			return c.Text("kubernetesNetworkConfig.serviceIpv6Cidr")
		}
		return c.Text("kubernetesNetworkConfig.serviceIpv4Cidr")
	})
}

// AuthenticationMode returns CONFIG_MAP, API_AND_CONFIG_MAP or API.
func (c Cluster) AuthenticationMode() prop.Value[string] {
	return c.Text("accessConfig.authenticationMode").Or("CONFIG_MAP")
}

// AddonVersion returns an add-on's default version for a Kubernetes version, or its most recent.
func AddonVersion(s *scope.Scope, addon, kubernetesVersion prop.Value[string], mostRecent bool) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:eks/getAddonVersion:getAddonVersion", prop.Object{
		"addonName": addon, "kubernetesVersion": kubernetesVersion, "mostRecent": mostRecent,
	}), "version")
}

// InstalledAddonVersion returns the version of an add-on that a cluster has.
func InstalledAddonVersion(s *scope.Scope, cluster, addon prop.Value[string]) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:eks/getAddon:getAddon", prop.Object{"clusterName": cluster, "addonName": addon}), "addonVersion")
}

// LookUpCluster describes a cluster as it is now. Its blocks are lists of one element,
// but for vpcConfig: accessConfigs.0.authenticationMode, for one.
func LookUpCluster(s *scope.Scope, name prop.Value[string]) prop.Value[any] {
	return scope.Invoke[any](s, "aws:eks/getCluster:getCluster", prop.Object{"name": name})
}

// ClusterNames returns the names of the region's clusters.
func ClusterNames(s *scope.Scope) prop.Value[[]string] {
	return prop.At[[]string](scope.Invoke[any](s, "aws:eks/getClusters:getClusters", prop.Object{}), "names")
}

// LookUpNodeGroup describes a managed node group as it is now.
func LookUpNodeGroup(s *scope.Scope, cluster, name prop.Value[string]) prop.Value[any] {
	return scope.Invoke[any](s, "aws:eks/getNodeGroup:getNodeGroup", prop.Object{"clusterName": cluster, "nodeGroupName": name})
}

// AccessEntryType returns the type of the entry that a cluster has for a principal.
func AccessEntryType(s *scope.Scope, cluster, principalARN prop.Value[string]) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:eks/getAccessEntry:getAccessEntry", prop.Object{
		"clusterName": cluster, "principalArn": principalARN,
	}), "type")
}

// LogGroups returns the names of the log groups that begin with a prefix.
func LogGroups(s *scope.Scope, prefix prop.Value[string]) prop.Value[[]string] {
	return prop.At[[]string](scope.Invoke[any](s, "aws:cloudwatch/getLogGroups:getLogGroups", prop.Object{"logGroupNamePrefix": prefix}), "logGroupNames")
}

// DescribedCluster returns a stand-in for a cluster that is no resource, or none yet.
// While its id is unknown, so is every output that the description lacks.
func DescribedCluster(id prop.Value[string], outputs prop.Object) Cluster {
	return Cluster{prop.Resource{Value: prop.Lazy[prop.Ref](func() prop.Node {
		return prop.Encode(prop.Ref{Custom: true, ID: id.Peek(), Outputs: prop.Of(outputs).Node})
	})}}
}
