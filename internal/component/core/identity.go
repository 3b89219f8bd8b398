package core

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/partition"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// IdentityType is the way in which a service account gets an IAM role.
type IdentityType string

// The ways.
const (
	PodIdentity IdentityType = "podIdentity"
	IRSA        IdentityType = "irsa"
)

// Values implements [prop.Enum].
func (IdentityType) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "PodIdentity", Value: string(PodIdentity), Description: "EKS Pod Identity. It needs the agent add-on, and does not serve Fargate or Windows."},
		{Name: "Irsa", Value: string(IRSA), Description: "IAM roles for service accounts. It needs the cluster's `createOidcProvider`."},
	}
}

// Closed implements [prop.ClosedEnum].
func (IdentityType) Closed() {}

// Trust returns the policy that lets one service account of the cluster assume a role.
func (c Cluster) Trust(by IdentityType, namespace, serviceAccount prop.Value[string]) prop.Value[string] {
	return prop.Derive(func(r *prop.Reader) string {
		if by == IRSA {
			return policy.IRSATrust(c.OIDCProviderARN().Get(r), namespace.Get(r), serviceAccount.Get(r))
		}
		return policy.PodIdentityTrust(c.Cluster.Text("arn").Get(r), namespace.Get(r), serviceAccount.Get(r))
	})
}

// OIDCProviderARN returns the cluster's IAM OIDC provider, which is absent if it has none.
func (c Cluster) OIDCProviderARN() prop.Value[string] {
	return c.OIDCProvider.Text("arn").Else(c.Outputs.OIDCProviderARN).IfSet()
}

// PolicyContext says where the cluster is, for policies that are scoped to it.
func (c Cluster) PolicyContext(r *prop.Reader) policy.Context {
	text := c.Cluster.Text("arn").Get(r)
	arn := aws.ParseARN(text)
	return policy.Context{
		Partition: arn.Partition, DNSSuffix: partition.Of(arn.Region).DNSSuffix, Region: arn.Region, AccountID: arn.AccountID,
		ClusterName: arn.Name(), ClusterARN: text, IPv6: c.Cluster.IsIPv6().Get(r),
	}
}

// PresetScope narrows what a preset may reach.
type PresetScope struct {
	// HostedZoneARNs are the Route 53 zones that external-dns or cert-manager may change.
	// The default is all of them.
	HostedZoneARNs prop.Value[[]string] `pulumi:"hostedZoneArns,trim"`
	// KMSKeyARNs are your own keys with which the EBS CSI driver may encrypt volumes.
	KMSKeyARNs prop.Value[[]string] `pulumi:"kmsKeyArns,trim"`
}

// CheckARNs records each entry that IAM would take and never match.
func (p PresetScope) CheckARNs(s *scope.Scope) {
	if p.HostedZoneARNs.Given() && !prop.NonEmpty(p.HostedZoneARNs).Given() {
		s.Problems.Add(p.HostedZoneARNs, "is empty; list the zones, or remove it to allow all of them")
	}
	for _, zone := range prop.Items(p.HostedZoneARNs) {
		CheckARN(s, zone, "a hosted zone", "arn:aws:route53:::hostedzone/Z0123456789")
	}
	for _, key := range prop.Items(p.KMSKeyARNs) {
		CheckARN(s, key, "a KMS key", "arn:aws:kms:us-west-2:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab")
	}
}

// CheckARN records a problem unless a value has the service and the resource type of an example.
func CheckARN(s *scope.Scope, value prop.Value[string], of, example string) {
	text, known := value.Known()
	arn, model := aws.ParseARN(text), aws.ParseARN(example)
	kind, _, _ := strings.Cut(model.Resource, "/")
	if known && (arn.Service != model.Service || !strings.HasPrefix(arn.Resource, kind+"/")) {
		s.Problems.Add(value, "%s is not the ARN of %s; give one such as %s", value, of, example)
	}
}

// Grant adds the permissions of a well-known workload in a cluster.
func (spec *RoleSpec) Grant(s *scope.Scope, c Cluster, workload policy.Workload, within PresetScope) {
	if workload.Name == "vpc-cni" {
		spec.GrantCNI(s, c.Traits.IPv6)
		return
	}
	spec.ManagedPolicies = append(spec.ManagedPolicies, workload.ManagedPolicies...)
	if !workload.HasInline() && (workload.Name != "ebs-csi" || !prop.NonEmpty(within.KMSKeyARNs).Given()) {
		return
	}
	spec.Inline(workload.Name, prop.Compute(func(r *prop.Reader) (string, error) {
		context := c.PolicyContext(r)
		context.HostedZoneARNs, context.KMSKeyARNs = within.HostedZoneARNs.Get(r), within.KMSKeyARNs.Get(r)
		permissions, err := policy.Preset(workload.Name, context)
		return policy.Document{Statements: permissions.Statements}.JSON(), err
	}))
}

// Inline adds a policy under a name that never changes.
func (spec *RoleSpec) Inline(name string, document prop.Value[string]) {
	if spec.InlinePolicies == nil {
		spec.InlinePolicies = map[string]prop.Value[string]{}
	}
	spec.InlinePolicies[name] = document
}
