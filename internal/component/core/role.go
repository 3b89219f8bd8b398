package core

import (
	"crypto/sha1"
	"encoding/hex"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A RoleSpec describes an IAM role.
type RoleSpec struct {
	// Trust is the policy that says who may assume the role.
	Trust       prop.Value[string]
	Description prop.Value[string]
	// Name and PermissionsBoundary are the program's, and usually absent.
	Name, PermissionsBoundary prop.Value[string]
	// ManagedPolicies are names of AWS's policies, as [policy.Managed] takes them.
	ManagedPolicies []string
	// InlinePolicies are documents, by a name that never changes.
	InlinePolicies map[string]prop.Value[string]
	Tags           aws.Tags
}

// ServiceTrust returns the trust of an AWS service, such as ec2.
func ServiceTrust(service string) prop.Value[string] {
	// The principal ends in amazonaws.com in every partition.
	return prop.Of(policy.ServiceTrust(service+".amazonaws.com", service == "eks"))
}

// NewRole makes a role under a ServiceRole component. Whatever uses the role that is
// returned waits for its policies.
func NewRole(s *scope.Scope, name string, spec RoleSpec) aws.Role {
	var ready prop.Resource
	s.Nest("eks:index:ServiceRole", name, func(s *scope.Scope) any {
		role := s.Register(aws.RoleToken, name+"-role", prop.Object{
			"assumeRolePolicy": spec.Trust, "description": spec.Description, "tags": spec.Tags,
			"name": spec.Name, "permissionsBoundary": spec.PermissionsBoundary,
		})
		var policies []prop.Any
		for _, managed := range spec.ManagedPolicies {
			// The hash is part of the attachment's URN, and is of the ARN in the aws partition
			// wherever the role is. Changing it would detach the policy from every existing role.
			policies = append(policies, s.Register(aws.RolePolicyAttachmentToken, name+"-"+ShortHash(policy.Managed("aws", managed)), prop.Object{
				"role":      role.ID(),
				"policyArn": prop.Map(aws.Partition(s), func(partition string) string { return policy.Managed(partition, managed) }),
			}))
		}
		for key, document := range spec.InlinePolicies {
			policies = append(policies, s.Register(aws.RolePolicyToken, name+"-"+key, prop.Object{"role": role.ID(), "policy": document}))
		}
		ready = role.After(policies...)
		return prop.Object{"directRole": role, "resolvedRole": ready}
	})
	return aws.Role{Resource: ready}
}

// ShortHash returns eight hexadecimal digits that stand for a text in a child's name.
func ShortHash(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:4])
}

// The names of managed policies that more than one component attaches.
const (
	WorkerPolicy   = "AmazonEKSWorkerNodePolicy"
	PullOnlyPolicy = "AmazonEC2ContainerRegistryPullOnly"
	CNIPolicy      = "AmazonEKS_CNI_Policy"
)

// NodeRole describes the role of a cluster's EC2 nodes. It has the VPC CNI's
// permissions only if the CNI has no role of its own.
func NodeRole(s *scope.Scope, cniHasRole, ipv6 bool, tags aws.Tags) RoleSpec {
	spec := RoleSpec{Trust: ServiceTrust("ec2"), ManagedPolicies: []string{WorkerPolicy, PullOnlyPolicy}, Tags: tags}
	if !cniHasRole {
		spec.GrantCNI(s, ipv6)
	}
	return spec
}

// GrantCNI adds what the VPC CNI needs in a cluster of either IP family.
func (spec *RoleSpec) GrantCNI(s *scope.Scope, ipv6 bool) {
	if !ipv6 {
		spec.ManagedPolicies = append(spec.ManagedPolicies, CNIPolicy)
		return
	}
	spec.Inline("cni-ipv6", prop.Map(aws.Partition(s), func(partition string) string { return policy.IPv6CNI(partition).JSON() }))
}
