package cluster

import (
	"os"
	"slices"
	"strconv"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type connectionArgs struct {
	// TokenCommand is the program that the cluster's kubeconfigs run to get a token. The default
	// is the setting `eks:tokenCommand`, or else `slipway` in edition 2026 and `aws` in `legacy`.
	// Changing it replaces nothing.
	TokenCommand prop.Value[core.TokenCommand] `pulumi:"tokenCommand,plain"`
	// Credentials says as whom the cluster's kubeconfigs sign in. The profile goes only to
	// the cluster's own Kubernetes providers; its default is the configuration `aws:profile`.
	Credentials prop.Value[core.KubeconfigOptions] `pulumi:"providerCredentialOpts"`
	// Proxy is the URL of the proxy through which the cluster is reached, such as
	// `http://proxy.example.com:3128`. It may hold a password, and then a kubeconfig is a secret.
	Proxy prop.Value[string] `pulumi:"proxy,plain"`
	// ProxyInKubeconfig writes `proxy` into every kubeconfig. That is the default in edition 2026,
	// and in `legacy` for a cluster that Slipway created with `proxy` and no public endpoint.
	// On a running cluster, set `identifyCluster` an update earlier.
	ProxyInKubeconfig prop.Value[bool] `pulumi:"proxyInKubeconfig,plain"`
	// IdentifyCluster gives the cluster's Kubernetes provider a `clusterIdentifier`, and the
	// cluster that output, so that later changes to the kubeconfig replace nothing. The
	// default is true wherever that of `proxyInKubeconfig` is, and once it has been true.
	IdentifyCluster prop.Value[bool] `pulumi:"identifyCluster,plain"`
	// MutableConfigMaps lets the cluster's own Kubernetes provider change ConfigMaps in place.
	MutableConfigMaps prop.Value[bool] `pulumi:"enableConfigMapMutable"`
}

// markTag is on a legacy cluster whose kubeconfig has had the proxy from the start.
const markTag = "SlipwayProxyInKubeconfig"

// A connection is the plan for reaching the cluster.
//
// A running stack's kubeconfig must not gain the proxy, and a new private cluster's needs
// it. Where there is no history to tell them apart, the cluster is sent a tag whose changes
// are ignored, so only a new one comes back with it.
type connection struct {
	proxy prop.Value[string]
	// include and identify are absent while it is for the tag to decide.
	include, identify prop.Value[bool]
	mark              aws.Tags
	ignored           []string
}

func (p *plan) planConnection(s *scope.Scope) connection {
	args, c, before := p.args, p.c, p.before
	n := connection{
		include:  args.ProxyInKubeconfig.Else(c.Settings.ProxyInKubeconfig).Else(prop.Of(c.Defaults.ProxyInKubeconfig || before.Proxy.IsSet() || before.Marked.Peek()).IfSet()),
		identify: args.IdentifyCluster.Else(c.Settings.IdentifyCluster).Else(prop.Of(c.Defaults.IdentifyCluster || before.Identified.Peek()).IfSet()),
	}
	// pulumi-eks never reads the proxy of some clusters, which must not start to fail.
	severity := prop.Error
	if !n.include.Peek() && (before.succeeded() || !p.privateOnly()) {
		severity = prop.Warning
	}
	n.proxy = core.ReadProxy(s, args.Proxy, severity)

	asks := n.proxy.Given() && p.privateOnly() && !n.include.Given() && !before.succeeded()
	n.mark = prop.Of(map[string]string{markTag: "true"}).If(asks || before.Marked.Peek())
	if asks {
		n.ignored = []string{"tags." + markTag}
		return n
	}
	isNew := n.include.Peek() && n.proxy.Given() && !before.succeeded()
	n.include, n.identify = n.include.Or(false), n.identify.Or(isNew)
	return n
}

// kubeconfigProxy is for a connection that the tag does not decide.
func (n connection) kubeconfigProxy() prop.Value[string] { return n.proxy.If(n.include.Peek()) }

func (n connection) changesProxy(before *history) bool {
	proxy := n.kubeconfigProxy()
	return before.recorded("endpoint").Given() && n.include.Given() && !proxy.IsUnknown() && proxy.Peek() != before.Proxy.Peek()
}

// shownProxy names a proxy in a message, without its credentials.
func shownProxy(proxy prop.Value[string]) string {
	if url, err := netproxy.Parse(proxy.Peek()); err == nil {
		return netproxy.Redact(url)
	}
	return "none"
}

// callsKubernetes reports whether the cluster has Kubernetes resources of its own.
func (p *plan) callsKubernetes() bool {
	return p.hasAWSAuth() || prop.NonEmpty(p.classes()).Given() || p.addons.cni.Name.Given() && p.args.CNI.Fields().Privileged.IsSet() ||
		slices.ContainsFunc(p.addons.others, func(spec addon.Spec) bool { return spec.DefaultStorageClass.IsSet() })
}

func (p *plan) checkConnection(s *scope.Scope) {
	args, c, n := p.args, p.c, p.connection
	if c.Traits.TokenCommand != "" {
		core.CheckTokenCommand(s, c.Traits.TokenCommand, c.Defaults.Corrected && p.callsKubernetes())
	}
	if args.ProxyInKubeconfig.Peek() && !args.Proxy.IsSet() {
		s.Problems.Add(args.ProxyInKubeconfig, "has no effect without proxy; give that, or remove this")
	}
	if used := p.privateOnly() || n.include.Peek() || p.oidc || args.PublicEndpoint.IsSet(); n.proxy.Given() && !used && !c.Defaults.Corrected {
		s.Problems.Warn(args.Proxy, "has no effect, as it is not in the kubeconfig; remove it, or update with identifyCluster, and then with proxyInKubeconfig too")
	}
	if profile := p.ambientProfile(); profile != "" && profile != s.Config("aws:profile").Peek() {
		s.Problems.Warn(args.Credentials, "is not given, so your AWS_PROFILE is saved in the state, where it may not suit others; "+
			"give providerCredentialOpts, or %s", core.UseEdition)
	}
	if n.include.Given() {
		p.warnOfMissingProxy(s, n.include.Peek())
	}
	p.probeProxy(s)
}

func (p *plan) warnOfMissingProxy(s *scope.Scope, included bool) {
	chosen := p.args.ProxyInKubeconfig.Else(p.c.Settings.ProxyInKubeconfig).Given()
	if p.connection.proxy.Given() && p.privateOnly() && !included && !chosen {
		s.Problems.Warn(p.args.Proxy, "is not in the kubeconfig, as adding it would replace this cluster's Kubernetes resources, so they still need HTTPS_PROXY; "+
			"to add it safely, update with identifyCluster (or the setting eks:identifyCluster), and then with proxyInKubeconfig too")
	}
}

// ambientProfile returns the profile that pulumi-eks takes from the environment.
func (p *plan) ambientProfile() string {
	if p.args.Credentials.Given() || p.c.Defaults.Corrected {
		return ""
	}
	return os.Getenv("AWS_PROFILE")
}

// A reach is the way to a cluster that exists.
type reach struct {
	provider kube.Provider
	// exported is the kubeconfig for others, which names no profile.
	exported   core.Kubeconfig
	identifier prop.Value[string]
	marked     prop.Value[bool]
	// healthy is ready when the API server is.
	healthy prop.Any
}

func (p *plan) connect(s *scope.Scope, cluster aws.Cluster) reach {
	n, credentials := p.connection, p.args.Credentials.Fields()
	marked := prop.Of(n.mark.Given())
	if !n.include.Given() {
		marked = prop.Map(prop.Output[map[string]any](cluster.Resource, "tags").Or(prop.Object{}), func(tags map[string]any) bool {
			_, has := tags[markTag]
			p.warnOfMissingProxy(s, has)
			return has
		})
	}
	only := func(flag prop.Value[bool], v prop.Value[string]) prop.Value[string] {
		return prop.Then(flag.Else(marked), v.If)
	}
	r := reach{marked: marked, identifier: only(n.identify, cluster.Text("endpoint")), exported: core.Kubeconfig{
		KubeconfigOptions: core.KubeconfigOptions{RoleARN: credentials.RoleARN.IfSet().Else(p.args.CreationRole.Fields().Role.Text("arn"))},
		Cluster:           cluster, Command: p.c.Traits.TokenCommand, Proxy: only(n.include, n.proxy),
	}}
	r.healthy = p.awaitHealth(s, cluster, r.exported.Proxy)

	own := r.exported
	own.Profile = credentials.Profile
	if !p.args.Credentials.Given() {
		own.Profile = prop.Of(p.ambientProfile()).IfSet().Else(s.Config("aws:profile"))
	}
	r.provider = core.NewProvider(s, s.Name+"-eks-k8s", prop.Object{
		"kubeconfig":             own.JSON().After(r.healthy),
		"clusterIdentifier":      r.identifier,
		"enableConfigMapMutable": prop.Map(p.args.MutableConfigMaps, strconv.FormatBool),
	}, p.usesHTTPProxy())
	return r
}

// usesHTTPProxy reports whether HTTP_PROXY may be the only way to the cluster. One that
// pulumi-eks deployed has another, and the proxy may not reach it.
func (p *plan) usesHTTPProxy() bool {
	return p.privateOnly() && !p.connection.proxy.Given() && (p.c.Defaults.Corrected || !p.before.Adopted.Peek())
}
