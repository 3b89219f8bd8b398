// Package access lets an IAM principal into a cluster, from any stack.
package access

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Args grants an IAM role or user admin, edit or view, on a cluster or on some of its
// namespaces. It calls only AWS, so it needs no way to the cluster's endpoint.
type Args struct {
	// Cluster is the cluster. From another stack, use an ExistingCluster.
	Cluster core.Input `pulumi:"cluster,required"`
	// PrincipalARN is the IAM role or user.
	PrincipalARN prop.Value[string] `pulumi:"principalArn,required,trim"`
	// Level is what the principal may do.
	Level prop.Value[AccessLevel] `pulumi:"level,required"`
	// Namespaces limits the grant. A name may end in `*`. The default is the whole cluster.
	Namespaces prop.Value[[]string] `pulumi:"namespaces,trim"`

	// CreateAccessEntry makes the principal's entry, as it does by default. A principal can
	// have only one, so set this to false for a second grant, or for the cluster's creator.
	CreateAccessEntry prop.Value[bool] `pulumi:"createAccessEntry,plain"`
	// KubernetesGroups are the principal's groups, for role bindings of your own to name.
	KubernetesGroups prop.Value[[]string] `pulumi:"kubernetesGroups,trim"`
	// Username is the principal's name in Kubernetes. By default EKS derives one from the ARN.
	Username prop.Value[string] `pulumi:"username"`
	// Tags are put on the entry, over the cluster's.
	Tags aws.Tags `pulumi:"tags"`
}

// Outputs are those of a ClusterAccess.
type Outputs struct {
	// PrincipalARN is the principal. A second grant that takes it from here waits for the entry.
	PrincipalARN prop.Value[string] `pulumi:"principalArn,expected"`
	// PolicyARN is the access policy that the level stands for.
	PolicyARN prop.Value[string] `pulumi:"policyArn,expected"`
}

// AccessLevel is what a principal may do.
//
//nolint:revive // The name is that of the type in the schema.
type AccessLevel string

// The levels.
const (
	Admin AccessLevel = "admin"
	Edit  AccessLevel = "edit"
	View  AccessLevel = "view"
)

// Values implements [prop.Enum].
func (AccessLevel) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "Admin", Value: string(Admin), Description: "Everything on the cluster. In namespaces, what `edit` allows, and roles and their bindings."},
		{Name: "Edit", Value: string(Edit), Description: "Read and change most objects, Secrets among them, but not roles or their bindings."},
		{Name: "View", Value: string(View), Description: "Read most objects, but not Secrets."},
	}
}

// Closed implements [prop.ClosedEnum].
func (AccessLevel) Closed() {}

// policyName returns EKS's access policy for a level.
func policyName(level AccessLevel, inNamespaces bool) string {
	switch {
	case level == Admin && inNamespaces:
		return "AmazonEKSAdminPolicy"
	case level == Admin:
		return "AmazonEKSClusterAdminPolicy"
	case level == Edit:
		return "AmazonEKSEditPolicy"
	}
	return "AmazonEKSViewPolicy"
}

// New builds a ClusterAccess.
func New(s *scope.Scope, args Args) (Outputs, error) {
	s, c := core.Join(s, args.Cluster)
	makesEntry := core.Decide(s, args.CreateAccessEntry, true)
	name := prop.Derive(func(r *prop.Reader) string {
		// Only whether there are namespaces matters here, so one that is unknown does not.
		_, inNamespaces := prop.Cast[[]prop.Value[string]](args.Namespaces).Lookup(r)
		return policyName(args.Level.Get(r), inNamespaces)
	})
	args.check(s, c, makesEntry)
	args.checkRivals(s, c, makesEntry, name)
	preflightAccess(s, c, args)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}

	principal := args.PrincipalARN
	if makesEntry {
		principal = principal.After(core.NewAccessEntry(s, s.Name, c, core.AccessEntry{
			PrincipalARN: principal, Username: args.Username.IfSet(), KubernetesGroups: args.KubernetesGroups, Tags: prop.Merge(c.Tags, args.Tags),
		}))
	}
	grant := core.AccessPolicy(s, name, args.Namespaces)
	// EKS holds one association for a principal and a policy. If the new one came first,
	// deleting the old one would take it away again.
	association := s.Register(aws.AccessPolicyAssociationToken, s.Name, prop.Object{
		"clusterName": c.Cluster.Name(), "principalArn": principal, "policyArn": grant.PolicyARN, "accessScope": grant.AccessScope,
	}, scope.DeleteBeforeReplace())
	return Outputs{PrincipalARN: principal.After(association), PolicyARN: grant.PolicyARN}, nil
}

func (args Args) check(s *scope.Scope, c core.Cluster, makesEntry bool) {
	if remedy, lacks := c.LacksAccessEntries(); lacks {
		s.Problems.Add(args.Cluster, "takes no access entries, since its authentication mode is CONFIG_MAP; %s", remedy)
	}
	if text, known := args.PrincipalARN.Known(); known && aws.ParseARN(text).Resource == "" {
		s.Problems.Add(args.PrincipalARN, "%s is not an ARN; give one such as arn:aws:iam::111122223333:role/developers", args.PrincipalARN)
	}
	if !args.Level.IsSet() {
		s.Problems.Add(args.Level, "is empty; use one of admin, edit, view")
	}
	if args.Namespaces.Given() && !prop.NonEmpty(args.Namespaces).Given() {
		s.Problems.Add(args.Namespaces, "is empty; list the namespaces, or remove it to grant access to the whole cluster")
	}
	for _, namespace := range prop.Items(args.Namespaces) {
		if !kube.IsLabel(strings.ReplaceAll(namespace.Peek(), "*", "x")) {
			kube.CheckLabel(&s.Problems, namespace)
		}
	}
	for _, input := range []prop.Any{args.KubernetesGroups, args.Username, args.Tags} {
		if !makesEntry && input.Node().V != nil {
			s.Problems.AddAt(input.Path(), "belongs to the access entry, and createAccessEntry is false; set it where the entry is made")
		}
	}
}

// checkRivals reports an entry or an association that something else in the program makes
// too. EKS would refuse a second entry, and let a second association overwrite the first.
func (args Args) checkRivals(s *scope.Scope, c core.Cluster, makesEntry bool, policy prop.Value[string]) {
	const addsToIt = "set createAccessEntry to false, to add to that entry"
	principal, known := args.PrincipalARN.Known()
	if !known {
		return
	}
	if makesEntry {
		if other, taken := c.Claim(s, "access entry "+principal); taken {
			s.Problems.Add(args.PrincipalARN, "also gets an entry from the ClusterAccess %q; in one of the two, %s", other, addsToIt)
		}
		for _, entry := range c.AccessEntries.Peek() {
			if entry.PrincipalARN.Peek() == principal {
				s.Problems.Add(args.PrincipalARN, "has an entry in the Cluster's accessEntries; %s", addsToIt)
			}
		}
	}
	if name, known := policy.Known(); known {
		if other, taken := c.Claim(s, name+" "+principal); taken {
			s.Problems.Add(args.Level, "is also granted to this principal by the ClusterAccess %q, and one would overwrite the other; list all the namespaces in one of them", other)
		}
	}
}
