package aws

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// These look-ups serve only preflight, so a deployment can do without each of them.

// A KubernetesVersion is what EKS says of one of its versions.
type KubernetesVersion struct {
	Version string `pulumi:"clusterVersion"`
	Status  string `pulumi:"versionStatus"`
	// StandardEnds is a time in RFC 3339.
	StandardEnds string `pulumi:"endOfStandardSupportDate"`
}

// KubernetesVersions returns the versions that EKS lists.
func KubernetesVersions(s *scope.Scope) prop.Value[[]KubernetesVersion] {
	return prop.At[[]KubernetesVersion](scope.Invoke[any](s, "aws:eks/getClusterVersions:getClusterVersions", prop.Object{}), "clusterVersions")
}

// VPCSettings is what EC2 says of a VPC.
type VPCSettings struct {
	DNSSupport   bool `pulumi:"enableDnsSupport"`
	DNSHostnames bool `pulumi:"enableDnsHostnames"`
	Ranges       []struct {
		CIDR  string `pulumi:"cidrBlock"`
		State string `pulumi:"state"`
	} `pulumi:"cidrBlockAssociations"`
}

// LookUpVPCSettings describes a VPC.
func LookUpVPCSettings(s *scope.Scope, id prop.Value[string]) prop.Value[VPCSettings] {
	return scope.Invoke[VPCSettings](s, "aws:ec2/getVpc:getVpc", prop.Object{"id": id})
}

// HasOwnRouteTable tells whether a subnet has left its VPC's main route table.
func HasOwnRouteTable(s *scope.Scope, subnetID prop.Value[string]) prop.Value[bool] {
	tables := scope.Invoke[any](s, "aws:ec2/getRouteTables:getRouteTables", prop.Object{
		"filters": []prop.Object{filter("association.subnet-id", prop.List(subnetID))},
	})
	return prop.Map(prop.At[string](tables, "ids.0"), func(string) bool { return true }).Or(false)
}

// SubnetsWithTag returns the ids of a VPC's subnets that have a tag, whatever its value.
func SubnetsWithTag(s *scope.Scope, vpcID prop.Value[string], key string) prop.Value[[]string] {
	return findSubnets(s, filter("vpc-id", prop.List(vpcID)), filter("tag-key", []string{key}))
}

// HasEndpoint tells whether a VPC has an endpoint for a service, such as ecr.api.
func HasEndpoint(s *scope.Scope, vpcID prop.Value[string], service string) prop.Value[bool] {
	names := prop.Map(Region(s), func(region string) []string {
		name := "com.amazonaws." + region + "." + service
		return []string{name, "cn." + name} // China has the prefix for some services only.
	})
	endpoint := scope.Invoke[any](s, "aws:ec2/getVpcEndpoint:getVpcEndpoint", prop.Object{
		"filters": []prop.Object{filter("vpc-id", prop.List(vpcID)), filter("service-name", names)},
	})
	return prop.Map(endpoint, func(any) bool { return true }).Recover(func(err error) prop.Value[bool] {
		switch {
		case IsNotFound(err):
			return prop.Of(false)
		case strings.Contains(err.Error(), "multiple"): // S3 may have a gateway and an interface.
			return prop.Of(true)
		}
		return prop.Fail[bool](err)
	})
}

// A Permission is one rule of a security group.
type Permission struct {
	IsEgress bool   `pulumi:"isEgress"`
	Protocol string `pulumi:"ipProtocol"`
	FromPort int    `pulumi:"fromPort"`
	ToPort   int    `pulumi:"toPort"`
}

// Permissions returns a security group's rules, or nothing if there are more than are
// worth a look-up each.
func Permissions(s *scope.Scope, groupID prop.Value[string]) prop.Value[[]Permission] {
	const most = 30
	ids := prop.At[[]string](scope.Invoke[any](s, "aws:vpc/getSecurityGroupRules:getSecurityGroupRules", prop.Object{
		"filters": []prop.Object{filter("group-id", prop.List(groupID))},
	}), "ids")
	few := prop.Then(ids, func(all []string) prop.Value[[]string] { return ids.If(len(all) <= most) })
	return prop.Each(few, func(id prop.Value[string]) prop.Value[Permission] {
		rule := scope.Invoke[Permission](s, "aws:vpc/getSecurityGroupRule:getSecurityGroupRule", prop.Object{"securityGroupRuleId": id})
		scope.Prefetch(rule)
		return rule
	})
}

// LookUpLaunchTemplate describes the latest version of a template. Where the resource has
// a block, this has a list of one, under a plural name.
func LookUpLaunchTemplate(s *scope.Scope, id, name prop.Value[string]) prop.Value[any] {
	return scope.Invoke[any](s, "aws:ec2/getLaunchTemplate:getLaunchTemplate", prop.Object{"id": id, "name": name})
}

// KeySpec returns the kind of a KMS key, such as SYMMETRIC_DEFAULT.
func KeySpec(s *scope.Scope, keyARN prop.Value[string]) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:kms/getKey:getKey", prop.Object{"keyId": keyARN}), "keySpec")
}

// RolePolicies is what gives a role its permissions.
type RolePolicies struct {
	Attached []struct {
		ARN string `pulumi:"policyArn"`
	} `pulumi:"attachedPolicies"`
	Inline []string `pulumi:"policyNames"`
}

// LookUpRolePolicies lists a role's policies.
func LookUpRolePolicies(s *scope.Scope, roleName prop.Value[string]) prop.Value[RolePolicies] {
	args := prop.Object{"roleName": roleName}
	attached := scope.Invoke[RolePolicies](s, "aws:iam/getRolePolicyAttachments:getRolePolicyAttachments", args)
	inline := scope.Invoke[RolePolicies](s, "aws:iam/getRolePolicies:getRolePolicies", args)
	scope.Prefetch(inline)
	return prop.Merge(attached, inline)
}

// IssuerIsTrusted tells whether IAM has an OIDC provider for an issuer.
func IssuerIsTrusted(s *scope.Scope, issuerURL prop.Value[string]) prop.Value[bool] {
	provider := scope.Invoke[any](s, "aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider", prop.Object{"url": issuerURL})
	return prop.Map(provider, func(any) bool { return true }).Recover(func(err error) prop.Value[bool] {
		if IsNotFound(err) {
			return prop.Of(false)
		}
		return prop.Fail[bool](err)
	})
}

// Hardware is what EC2 says of an instance type's processor and network.
type Hardware struct {
	Architectures []string `pulumi:"supportedArchitectures"`
	SupportsEFA   bool     `pulumi:"efaSupported"`
}

// LookUpHardware describes an instance type.
func LookUpHardware(s *scope.Scope, instanceType prop.Value[string]) prop.Value[Hardware] {
	return prop.Cast[Hardware](LookUpInstanceType(s, instanceType))
}
