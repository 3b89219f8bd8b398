package identity

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Args gives the pods of one service account an IAM role, which no other service
// account and no other cluster can assume.
type Args struct {
	// Cluster is the cluster.
	Cluster core.Input `pulumi:"cluster,required"`
	// Namespace is the service account's namespace. It is required unless `preset` implies
	// it. With `irsa` it may hold the wildcards `*` and `?`.
	Namespace prop.Value[string] `pulumi:"namespace,trim"`
	// ServiceAccount is the service account's name, under the same rules.
	ServiceAccount prop.Value[string] `pulumi:"serviceAccount,trim"`
	// CreateServiceAccount makes the ServiceAccount, in a namespace that must exist. Leave it
	// off where a chart makes the account.
	CreateServiceAccount prop.Value[bool] `pulumi:"createServiceAccount,plain"`
	Binding

	// Preset grants what a well-known workload needs, within this cluster as far as IAM
	// allows, and implies the workload's usual namespace and service account.
	Preset prop.Value[WorkloadPreset] `pulumi:"preset,plain"`
	core.PresetScope
	// PolicyARNs are managed policies to attach.
	PolicyARNs prop.Value[[]string] `pulumi:"policyArns,trim"`
	// Statements make up an inline policy.
	Statements prop.Value[[]PolicyStatement] `pulumi:"statements"`

	// RoleName is the role's name. By default one is generated.
	RoleName prop.Value[string] `pulumi:"roleName,trim"`
	// PermissionsBoundary is the ARN of a policy that caps the role's permissions.
	PermissionsBoundary prop.Value[string] `pulumi:"permissionsBoundary,trim"`
	// Tags are put on the role and the association, over the cluster's.
	Tags aws.Tags `pulumi:"tags"`
}

// Outputs are those of a WorkloadIdentity.
type Outputs struct {
	// RoleARN is the role's ARN.
	RoleARN prop.Value[string] `pulumi:"roleArn,expected"`
	// RoleName is the role's name.
	RoleName prop.Value[string] `pulumi:"roleName,expected"`
	// Namespace is the service account's namespace.
	Namespace prop.Value[string] `pulumi:"namespace,expected"`
	// ServiceAccount is the service account's name. A pod gets its role only as it starts,
	// so use this in the pod's spec, which then waits for the identity.
	ServiceAccount prop.Value[string] `pulumi:"serviceAccount,expected"`
	// Annotations are those that a ServiceAccount made elsewhere must have. With
	// `podIdentity` there are none.
	Annotations prop.Value[map[string]string] `pulumi:"serviceAccountAnnotations,expected"`
}

// WorkloadPreset names the permissions of a well-known workload.
type WorkloadPreset string

// Values implements [prop.Enum].
func (WorkloadPreset) Values() []prop.EnumValue {
	var values []prop.EnumValue
	for _, w := range policy.Workloads() {
		name := ""
		for word := range strings.SplitSeq(w.Name, "-") {
			name += strings.ToUpper(word[:1]) + word[1:]
		}
		values = append(values, prop.EnumValue{Name: name, Value: w.Name, Description: "By default for `" + w.Namespace + "/" + w.ServiceAccount + "`."})
	}
	return values
}

// Closed implements [prop.ClosedEnum].
func (WorkloadPreset) Closed() {}

// New builds a WorkloadIdentity.
func New(s *scope.Scope, args Args) (Outputs, error) {
	s, c := core.Join(s, args.Cluster)
	args.Namespace = args.Namespace.IfSet().Else(args.implied(func(w policy.Workload) string { return w.Namespace })).At(args.Namespace.Path())
	args.ServiceAccount = args.ServiceAccount.IfSet().Else(args.implied(func(w policy.Workload) string { return w.ServiceAccount })).At(args.ServiceAccount.Path())
	makesAccount := core.Decide(s, args.CreateServiceAccount, false)
	args.Check(s, c)
	args.checkAccount(s)
	args.checkRivals(s, c)
	args.checkPermissions(s)
	if makesAccount {
		c.CheckReachable(s)
	}
	preflightIdentity(s, c, args)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}

	identity := args.Bind(s, s.Name, c, args.Namespace, args.ServiceAccount, args.role(s, c))
	ready := []prop.Any{identity.Role}
	if makesAccount {
		ready = append(ready, kube.Register(c.OnCluster(s), kube.ServiceAccountToken, s.Name, prop.Object{
			"metadata": prop.Object{"name": args.ServiceAccount, "namespace": args.Namespace, "annotations": identity.Annotations},
		}))
	}
	return Outputs{
		RoleARN: identity.Role.Text("arn"), RoleName: identity.Role.Text("name"),
		Namespace: args.Namespace, ServiceAccount: args.ServiceAccount.After(ready...),
		Annotations: identity.Annotations.Or(map[string]string{}),
	}, nil
}

// implied returns something that the preset, if any, says of its workload.
func (args Args) implied(part func(policy.Workload) string) prop.Value[string] {
	return prop.Then(args.Preset.IfSet(), func(name WorkloadPreset) prop.Value[string] {
		workload, err := policy.Lookup(string(name))
		return prop.Try(part(workload), err)
	})
}

func (args Args) checkAccount(s *scope.Scope) {
	check := func(name prop.Value[string], checkName func(*prop.Problems, prop.Value[string])) {
		switch {
		case !name.Given():
			s.Problems.Add(name, "is required; give it, or a preset that implies it")
		case !strings.ContainsAny(name.Peek(), "*?"):
			checkName(&s.Problems, name)
		case !args.IsIRSA() && !args.IdentityType.IsUnknown():
			s.Problems.Add(name, "has a wildcard, which Pod Identity does not take; name one, or set identityType to irsa")
		case args.CreateServiceAccount.Peek():
			s.Problems.Add(name, "has a wildcard, so there is no one ServiceAccount to make; name one, or remove createServiceAccount")
		}
	}
	check(args.Namespace, kube.CheckLabel)
	check(args.ServiceAccount, kube.CheckSubdomain)
}

// checkRivals reports a second association for the service account, which EKS would refuse.
func (args Args) checkRivals(s *scope.Scope, c core.Cluster) {
	namespace, account := args.Namespace.Peek(), args.ServiceAccount.Peek()
	if namespace == "" || account == "" || args.IsIRSA() || args.IdentityType.IsUnknown() {
		return
	}
	if rival, taken := c.Claim(s, "pod identity "+namespace+"/"+account); taken {
		s.Problems.Add(args.ServiceAccount, "also gets a role from the WorkloadIdentity %q, and can have only one; put all the permissions in one of the two", rival)
	}
}

func (args Args) checkPermissions(s *scope.Scope) {
	core.Incomplete(s, args.Preset)
	args.CheckARNs(s)
	CheckPolicyARNs(s, args.PolicyARNs)
	checkPolicyARN(s, args.PermissionsBoundary.IfSet())
	checkStatements(&s.Problems, args.Statements)
	if args.Preset.IsUnknown() {
		return
	}
	preset := args.Preset.Peek()
	if args.HostedZoneARNs.Node().V != nil && preset != "external-dns" && preset != "cert-manager" {
		s.Problems.Add(args.HostedZoneARNs, "is for the presets external-dns and cert-manager; choose one, or remove this")
	}
	if args.KMSKeyARNs.Node().V != nil && preset != "ebs-csi" {
		s.Problems.Add(args.KMSKeyARNs, "is for the preset ebs-csi; choose that, or remove this")
	}
}

func (args Args) role(s *scope.Scope, c core.Cluster) Role {
	role := Role{PolicyARNs: args.PolicyARNs, RoleSpec: core.RoleSpec{
		Name: args.RoleName.IfSet(), PermissionsBoundary: args.PermissionsBoundary.IfSet(), Tags: prop.Merge(c.Tags, args.Tags),
	}}
	if workload, err := policy.Lookup(string(args.Preset.Peek())); err == nil {
		role.Grant(s, c, workload, args.PresetScope)
	}
	if prop.NonEmpty(args.Statements).Given() {
		role.Inline("statements", document(args.Statements))
	}
	return role
}
