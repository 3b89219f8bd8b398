// Package identity gives a service account an IAM role: any account through
// WorkloadIdentity, and those of the controllers that other components install.
package identity

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// roleAnnotation tells EKS's webhook which role a service account gets by IRSA.
const roleAnnotation = "eks.amazonaws.com/role-arn"

// Binding holds the inputs that say how a service account gets its role.
type Binding struct {
	// IdentityType is how the service account gets its role. The default is `podIdentity`;
	// pods on Fargate or Windows need `irsa`.
	IdentityType prop.Value[core.IdentityType] `pulumi:"identityType,plain"`
	// OIDCProviderARN is the cluster's IAM OIDC provider, for `irsa`. Give it only if the
	// cluster does not know of it, because it is made beside the cluster.
	OIDCProviderARN prop.Value[string] `pulumi:"oidcProviderArn,trim"`
}

// IsIRSA reports whether the role comes by IRSA and not by Pod Identity.
func (b Binding) IsIRSA() bool { return b.IdentityType.Peek() == core.IRSA }

// Check records what the cluster lacks for this kind of identity.
func (b Binding) Check(s *scope.Scope, c core.Cluster) {
	core.Incomplete(s, b.IdentityType)
	switch {
	case b.IdentityType.IsUnknown():
	case b.IsIRSA():
		b.checkOIDCProvider(s, c)
	case b.OIDCProviderARN.IfSet().Peek() != "":
		s.Problems.Add(b.OIDCProviderARN, "is for identityType irsa; set that, or remove this")
	}
}

func (b Binding) checkOIDCProvider(s *scope.Scope, c core.Cluster) {
	core.CheckARN(s, b.OIDCProviderARN.IfSet(), "an IAM OIDC provider", "arn:aws:iam::111122223333:oidc-provider/oidc.eks.us-west-2.amazonaws.com/id/1234")
	if b.OIDCProviderARN.IsSet() || c.OIDCProviderARN().Given() {
		return
	}
	remedy := "set the Cluster's createOidcProvider"
	if c.IsExisting() {
		remedy = "give its ARN in oidcProviderArn, after making an aws.iam.OpenIdConnectProvider for the cluster's oidcProviderUrl if there is none"
	}
	s.Problems.Add(b.IdentityType, "is irsa, but no IAM OIDC provider is known for the cluster; %s", remedy)
}

// An Identity is a service account's role.
type Identity struct {
	// Role is ready when a pod that starts would get it, with all its permissions.
	Role aws.Role
	// Annotations are those that the service account must have. Pod Identity needs none.
	Annotations prop.Value[map[string]string]
}

// Bind makes a role that only one service account of the cluster can assume.
func (b Binding) Bind(s *scope.Scope, name string, c core.Cluster, namespace, serviceAccount prop.Value[string], role Role) Identity {
	if b.OIDCProviderARN.IsSet() {
		c.OIDCProvider, c.Outputs.OIDCProviderARN = aws.OIDCProvider{}, b.OIDCProviderARN
	}
	role.Trust = c.Trust(b.IdentityType.Peek(), namespace, serviceAccount)
	made := role.Make(s, name)
	if b.IsIRSA() {
		return Identity{made, prop.Build[map[string]string](prop.Object{roleAnnotation: made.Text("arn")})}
	}
	association := s.Register(aws.PodIdentityAssociationToken, name, prop.Object{
		"clusterName":    c.Cluster.Name(),
		"namespace":      namespace,
		"serviceAccount": serviceAccount,
		"roleArn":        made.Text("arn"),
		"tags":           role.Tags,
	})
	return Identity{Role: aws.Role{Resource: made.After(association)}}
}
