package cluster

import (
	"fmt"
	"os"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/partition"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type identityArgs struct {
	// CreateOIDCProvider has IAM trust the cluster's service account tokens, which IRSA needs
	// and Pod Identity does not.
	CreateOIDCProvider prop.Value[bool] `pulumi:"createOidcProvider"`
	// IdentityProviders let people sign in to the cluster through OpenID Connect, by the name of each.
	IdentityProviders prop.Value[map[string]IdentityProvider] `pulumi:"identityProviders,plain"`
}

// IdentityProvider is an OpenID Connect issuer whose tokens the cluster takes. Any change
// but to its tags replaces it.
type IdentityProvider struct {
	// IssuerURL is the issuer, which must be reachable from the internet.
	IssuerURL prop.Value[string] `pulumi:"issuerUrl,required,trim"`
	// ClientID is the audience of the tokens.
	ClientID prop.Value[string] `pulumi:"clientId,required,trim"`
	// UsernameClaim is the claim that names the user. The default is `sub`.
	UsernameClaim prop.Value[string] `pulumi:"usernameClaim"`
	// UsernamePrefix goes before each user's name.
	UsernamePrefix prop.Value[string] `pulumi:"usernamePrefix"`
	// GroupsClaim is the claim that lists the user's groups.
	GroupsClaim prop.Value[string] `pulumi:"groupsClaim"`
	// GroupsPrefix goes before each group's name.
	GroupsPrefix prop.Value[string] `pulumi:"groupsPrefix"`
	// RequiredClaims are claims that a token must have, with their values.
	RequiredClaims prop.Value[map[string]string] `pulumi:"requiredClaims"`
	// Tags are put on the association.
	Tags aws.Tags `pulumi:"tags"`
}

func (p *plan) identityProviders(s *scope.Scope, c core.Cluster) {
	core.Incomplete(s, p.args.IdentityProviders)
	for name, value := range prop.Entries(p.args.IdentityProviders) {
		oidc := value.Fields()
		tags := prop.Merge(c.Tags, oidc.Tags)
		oidc.Tags = aws.Tags{}
		s.Register(aws.IdentityProviderConfigToken, s.Name+"-"+name, prop.Object{
			"clusterName": c.Cluster.Name(), "tags": tags,
			"oidc": prop.Merge(prop.Of(oidc), prop.Build[IdentityProvider](prop.Object{"identityProviderConfigName": name})),
		}, scope.DeleteBeforeReplace())
	}
}

func issuer(cluster aws.Cluster) prop.Value[string] {
	return prop.Map(cluster.IssuerURL(), func(url string) string { return strings.TrimPrefix(url, "https://") })
}

func (p *plan) oidcProvider(s *scope.Scope, c core.Cluster) aws.OIDCProvider {
	if !p.oidc {
		return aws.OIDCProvider{}
	}
	return aws.OIDCProvider{Resource: s.Register(aws.OIDCProviderToken, s.Name+"-oidcProvider", prop.Object{
		"url": c.Cluster.IssuerURL(), "clientIdLists": []string{"sts.amazonaws.com"}, "tags": c.Tagged(),
		// IAM finds the thumbprint itself, but running stacks hold one.
		"thumbprintLists": prop.List(p.thumbprint(s, c.Cluster)).If(!c.Defaults.Corrected),
	})}
}

type thumbprintKey struct{ host, proxy string }

func (p *plan) thumbprint(s *scope.Scope, cluster aws.Cluster) prop.Value[string] {
	return prop.Then(cluster.Region(), func(region string) prop.Value[string] {
		if p.connection.proxy.IsUnknown() {
			return prop.Unknown[string]()
		}
		key := thumbprintKey{"oidc.eks." + region + "." + partition.Of(region).DNSSuffix, p.connection.proxy.Peek()}
		return scope.Once(s, key, func() prop.Value[string] {
			var sum string
			proxy, err := netproxy.ForHost(key.proxy, key.host, os.Getenv)
			if err == nil {
				sum, err = netproxy.Thumbprint(s.Context(), key.host, proxy)
			}
			if err != nil {
				err = fmt.Errorf(`createOidcProvider: %w. This machine must reach that host, directly or through proxy or HTTPS_PROXY; edition "2026" need not`, err)
			}
			return prop.Try(sum, err)
		})
	})
}
