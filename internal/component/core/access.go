package core

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// AccessEntry lets an IAM principal into the cluster.
type AccessEntry struct {
	// PrincipalARN is the IAM role or user. A principal can have only one entry.
	PrincipalARN prop.Value[string] `pulumi:"principalArn,required,trim"`
	// Type says whether the principal is a person or program, the default, or a kind of node.
	Type prop.Value[AccessEntryType] `pulumi:"type"`
	// Username is the principal's name in Kubernetes. By default EKS derives one from the ARN.
	Username prop.Value[string] `pulumi:"username"`
	// KubernetesGroups are the principal's groups, for role bindings to name.
	KubernetesGroups prop.Value[[]string] `pulumi:"kubernetesGroups"`
	// AccessPolicies are EKS's ready-made permissions for the principal, under keys of your choice.
	AccessPolicies prop.Value[map[string]AccessPolicyAssociation] `pulumi:"accessPolicies,plain"`
	// Tags are put on the entry.
	Tags aws.Tags `pulumi:"tags"`
}

// AccessPolicyAssociation gives a principal one of EKS's access policies.
type AccessPolicyAssociation struct {
	// PolicyARN is the access policy, such as
	// `arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy`. It is not an IAM policy.
	PolicyARN prop.Value[string] `pulumi:"policyArn,required,trim"`
	// AccessScope is the whole cluster or some namespaces.
	AccessScope prop.Value[aws.AccessScope] `pulumi:"accessScope,required"`
}

// AccessEntryType is the kind of principal that an access entry is for.
type AccessEntryType string

// The types of entry for nodes.
const (
	LinuxNode    AccessEntryType = "EC2_LINUX"
	WindowsNode  AccessEntryType = "EC2_WINDOWS"
	AutoModeNode AccessEntryType = "EC2"
	HybridNode   AccessEntryType = "HYBRID_LINUX"
)

// Values implements [prop.Enum].
func (AccessEntryType) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "Standard", Value: "STANDARD", Description: "A person or a program."},
		{Name: "FargateLinux", Value: "FARGATE_LINUX", Description: "A Fargate pod execution role."},
		{Name: "EC2Linux", Value: string(LinuxNode), Description: "The role of self-managed or Karpenter nodes on Linux."},
		{Name: "EC2Windows", Value: string(WindowsNode), Description: "The role of self-managed nodes on Windows."},
		{Name: "EC2", Value: string(AutoModeNode), Description: "The role of an Auto Mode node class."},
		{Name: "HybridLinux", Value: string(HybridNode), Description: "The role of nodes outside AWS."},
		{Name: "HyperpodLinux", Value: "HYPERPOD_LINUX", Description: "The role of SageMaker HyperPod nodes."},
	}
}

// NewAccessEntry makes an entry and, under it, its policy associations. What is
// returned is ready when they all are.
func NewAccessEntry(s *scope.Scope, name string, c Cluster, e AccessEntry, options ...scope.Option) prop.Resource {
	entry := s.Register(aws.AccessEntryToken, name, prop.Object{
		"clusterName":      c.Cluster.Name(),
		"principalArn":     e.PrincipalARN,
		"type":             e.Type,
		"userName":         e.Username,
		"kubernetesGroups": e.KubernetesGroups,
		"tags":             c.Tagged(e.Tags),
	}, options...)
	Incomplete(s, e.AccessPolicies)
	var associations []prop.Any
	for key, value := range prop.Entries(e.AccessPolicies) {
		association := value.Fields()
		associations = append(associations, s.Under(entry).Register(aws.AccessPolicyAssociationToken, name+"-"+key, prop.Object{
			"clusterName":  c.Cluster.Name(),
			"principalArn": e.PrincipalARN.After(entry),
			"policyArn":    association.PolicyARN,
			"accessScope":  association.AccessScope,
		}, scope.After(entry)))
	}
	return entry.After(associations...)
}

// AccessPolicy returns the association of one of EKS's policies, such as
// AmazonEKSViewPolicy, with some namespaces or, if they are absent, the whole cluster.
func AccessPolicy(s *scope.Scope, name prop.Value[string], namespaces prop.Value[[]string]) AccessPolicyAssociation {
	return AccessPolicyAssociation{
		PolicyARN: prop.Derive(func(r *prop.Reader) string {
			return "arn:" + aws.Partition(s).Get(r) + ":eks::aws:cluster-access-policy/" + name.Get(r)
		}),
		AccessScope: prop.Of(aws.AccessScope{
			Type:       prop.Map(prop.Cast[[]prop.Value[string]](namespaces), func([]prop.Value[string]) string { return "namespace" }).Or("cluster"),
			Namespaces: namespaces,
		}),
	}
}

// NodeEntry returns the access entry of a node role.
func NodeEntry(s *scope.Scope, roleARN prop.Value[string], kind AccessEntryType) AccessEntry {
	entry := AccessEntry{PrincipalARN: roleARN, Type: prop.Of(kind)}
	if kind == AutoModeNode {
		entry.AccessPolicies = prop.Of(map[string]AccessPolicyAssociation{
			"node": AccessPolicy(s, prop.Of("AmazonEKSAutoNodePolicy"), prop.Value[[]string]{}),
		})
	}
	return entry
}

type sharedEntryKey struct {
	cluster prop.URN
	role    string
}

// AdmitNodes makes sure that nodes with a role, which others may share, can join. The
// entry is named after the role and is the cluster's child, so its URN is the same
// whichever component asks first. One that EKS or anyone else has made is adopted. It is
// never deleted, since nodes that the program does not know of may have the same role.
func AdmitNodes(s *scope.Scope, c Cluster, roleName, roleARN prop.Value[string], kind AccessEntryType) prop.Resource {
	return prop.Resource{Value: prop.Then(roleName, func(role string) prop.Value[prop.Ref] {
		if c.hasEntryFor(role) || c.Cluster.Ref() == nil {
			return prop.Value[prop.Ref]{}
		}
		return scope.Once(s, sharedEntryKey{c.Cluster.Ref().URN, role}, func() prop.Resource {
			owner := s.Under(c.Component)
			existing := ExistingEntry(s, c, roleARN, kind)
			return NewAccessEntry(owner, owner.Self().Ref().URN.Name()+"-nodes-"+role, c, NodeEntry(s, roleARN, kind),
				scope.Adopt(existing), scope.RetainOnDelete())
		}).Value
	})}
}

// ExistingEntry returns the id by which to adopt a role's entry, if it has one of a kind.
func ExistingEntry(s *scope.Scope, c Cluster, roleARN prop.Value[string], kind AccessEntryType) prop.Value[string] {
	return prop.Derive(func(r *prop.Reader) string {
		if aws.Optional(aws.AccessEntryType(s, c.Cluster.ID(), roleARN)).Get(r) != string(kind) {
			return ""
		}
		return c.Cluster.ID().Get(r) + ":" + roleARN.Get(r)
	})
}

// hasEntryFor reports whether the cluster makes an entry for a role. While ARNs are
// unknown, only the cluster's own node roles can be recognised.
func (c Cluster) hasEntryFor(roleName string) bool {
	entries := c.AccessEntries.Peek()
	return slices.ContainsFunc(entries, func(e AccessEntry) bool {
		return aws.ParseARN(e.PrincipalARN.Peek()).Name() == roleName
	}) || len(entries) > 0 && entries[0].PrincipalARN.IsUnknown() && slices.ContainsFunc(c.InstanceRoles.Peek(), func(role aws.Role) bool {
		return role.Text("name").Peek() == roleName
	})
}
