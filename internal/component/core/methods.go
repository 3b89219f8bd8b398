package core

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/kubeconfig"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// KubeconfigOptions says as whom a kubeconfig signs in.
type KubeconfigOptions struct {
	// RoleARN is a role to assume for the token.
	RoleARN prop.Value[string] `pulumi:"roleArn,verbatim"`
	// Profile is the AWS profile that holds the credentials.
	Profile prop.Value[string] `pulumi:"profileName"`
}

// Kubeconfig describes a kubeconfig for a cluster.
type Kubeconfig struct {
	KubeconfigOptions
	Cluster aws.Cluster
	Command TokenCommand
	// Proxy is absent, or comes from [ReadProxy].
	Proxy prop.Value[string]
}

func (k Kubeconfig) spec(r *prop.Reader) kubeconfig.Spec {
	return kubeconfig.Spec{
		ClusterName: k.Cluster.Name().Get(r), Endpoint: k.Cluster.Text("endpoint").Get(r), Region: k.Cluster.Region().Get(r),
		CertificateAuthority: k.Cluster.CertificateAuthority().Get(r),
		RoleARN:              k.RoleARN.Get(r), Profile: k.Profile.Get(r), ProxyURL: k.Proxy.Get(r), Command: kubeconfig.Command(k.Command),
	}
}

// JSON returns the kubeconfig as text.
func (k Kubeconfig) JSON() prop.Value[string] {
	return prop.Derive(func(r *prop.Reader) string { return kubeconfig.JSON(k.spec(r)) })
}

// Object returns the kubeconfig as an object.
func (k Kubeconfig) Object() prop.Value[any] {
	return prop.Derive(func(r *prop.Reader) any { return kubeconfig.Object(k.spec(r)) })
}

// ReadProxy returns a `proxy` input as a whole URL, which is secret if it holds credentials.
// One that is no URL is absent, and is recorded as a problem of the given severity.
func ReadProxy(s *scope.Scope, input prop.Value[string], severity prop.Severity) prop.Value[string] {
	text, known := input.IfSet().Known()
	if !known {
		return input.IfSet()
	}
	proxy, err := netproxy.Parse(text)
	if err != nil {
		s.Problems.Record(prop.Problem{Severity: severity, Path: input.Path(), Message: err.Error()})
		return input.If(false)
	}
	whole := prop.Map(input, func(string) string { return proxy.String() })
	if netproxy.HasCredentials(proxy) {
		return whole.Secret()
	}
	return whole
}

// GetKubeconfigArgs returns a kubeconfig for the cluster that signs in as a role or a
// profile of your choice. It has the cluster's proxy and token command.
type GetKubeconfigArgs[Ref prop.Typed] struct {
	// Self is the cluster.
	Self Ref `pulumi:"__self__,required"`
	KubeconfigOptions
}

// GetKubeconfigResult is the result of getKubeconfig.
type GetKubeconfigResult struct {
	// Result is the kubeconfig, as JSON text.
	Result prop.Value[string] `pulumi:"result,expected"`
}

// GetKubeconfig is the method getKubeconfig of the component that Ref refers to.
func GetKubeconfig[Ref prop.Typed](s *scope.Scope, args GetKubeconfigArgs[Ref]) (GetKubeconfigResult, error) {
	c := Of(s, s.Self())
	return GetKubeconfigResult{Kubeconfig{
		KubeconfigOptions: args.KubeconfigOptions, Cluster: c.Cluster, Command: c.Traits.TokenCommand,
		Proxy: prop.At[string](c.Outputs.Kubeconfig, "clusters.0.cluster.proxy-url"),
	}.JSON()}, s.Check()
}

// GetProviderArgs returns a Kubernetes provider for the cluster, ready for the `provider`
// option of a resource. Every call returns the same one, and a stack that never calls has none.
type GetProviderArgs[Ref prop.Typed] struct {
	// Self is the cluster.
	Self Ref `pulumi:"__self__,required"`
}

// GetProviderResult is the result of getProvider.
type GetProviderResult struct {
	// Provider is the cluster's Kubernetes provider.
	Provider kube.Provider `pulumi:"res,expected"`
}

// GetProvider is the method getProvider of the component that Ref refers to.
func GetProvider[Ref prop.Typed](s *scope.Scope, _ GetProviderArgs[Ref]) (GetProviderResult, error) {
	c := Of(s, s.Self())
	if err := s.Check(); err != nil {
		return GetProviderResult{}, err
	}
	// SDKs take a plain result only if it is no output, so it must depend on nothing.
	return GetProviderResult{kube.Provider{Resource: prop.Resource{Value: c.WorkloadProvider(s).WithoutDependencies()}}}, nil
}
