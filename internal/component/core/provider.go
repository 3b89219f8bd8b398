package core

import (
	"os"
	"os/exec"

	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// NewProvider makes a Kubernetes provider. The identifier may be absent.
//
// Go's HTTP client ignores HTTP_PROXY for https, so where that is the only proxy
// variable and there is no other way to the cluster, the provider is shown it as
// HTTPS_PROXY. The state then holds the variable's name, never its value.
func NewProvider(s *scope.Scope, name string, inputs prop.Object, needsProxy bool, options ...scope.Option) kube.Provider {
	if os.Getenv("HTTPS_PROXY")+os.Getenv("https_proxy") == "" && needsProxy {
		for _, variable := range []string{"HTTP_PROXY", "http_proxy"} {
			if os.Getenv(variable) != "" {
				options = append(options, scope.MapEnvironment(map[string]string{variable: "HTTPS_PROXY"}))
				break
			}
		}
	}
	return kube.Provider{Resource: s.Register(kube.ProviderToken, name, inputs, options...)}
}

type providerKey prop.URN

// WorkloadProvider returns the provider for what runs on the cluster, as opposed to
// what the cluster is made of. It is made when first asked for, and depends on the whole
// cluster, so that its resources are deleted before the nodes and their access are.
func (c Cluster) WorkloadProvider(s *scope.Scope) kube.Provider {
	component := c.Component.Ref()
	if component == nil {
		return c.Provider
	}
	return scope.Once(s, providerKey(component.URN), func() kube.Provider {
		own := prop.Outputs[Outputs](s.Component(component.URN)).Fields()
		data := own.Core.Fields()
		public, known := prop.Output[bool](data.Cluster.Resource, "vpcConfig.endpointPublicAccess").Known()
		hasProxy := prop.At[string](own.Kubeconfig, "clusters.0.cluster.proxy-url").Given()
		// The name <name>-provider belongs to the Node.js SDK's cluster.provider.
		return NewProvider(s.Under(s.Component(component.URN)), component.URN.Name()+"-kubernetes", prop.Object{
			"kubeconfig":        data.Provider.Text("kubeconfig").Else(own.KubeconfigJSON), // An ExistingCluster has no provider of its own.
			"clusterIdentifier": data.Endpoint,
		}, known && !public && !hasProxy)
	})
}

// OnCluster returns the scope with the cluster's provider for Kubernetes resources,
// unless the program gave the component one.
func (c Cluster) OnCluster(s *scope.Scope) *scope.Scope {
	if s.HasProvider(kube.Package) {
		return s
	}
	return s.WithProvider(kube.Package, c.WorkloadProvider(s).Resource)
}

// CheckReachable reports what keeps a component from making Kubernetes resources.
func (c Cluster) CheckReachable(s *scope.Scope) {
	if command := c.Traits.TokenCommand; command != "" && !s.HasProvider(kube.Package) {
		CheckTokenCommand(s, command, true)
	}
}

// CheckTokenCommand reports a token command that is not on PATH. It is an error only
// where it is needed: otherwise the kubeconfig may be meant for another machine.
func CheckTokenCommand(s *scope.Scope, command TokenCommand, needed bool) {
	if _, err := exec.LookPath(string(command)); err == nil {
		return
	}
	problem := prop.Problem{Severity: prop.Warning, Path: "tokenCommand", Message: "the kubeconfig runs `slipway token`, but slipway is not on PATH; " +
		"add the directory that holds it to PATH, or set tokenCommand (or the setting eks:tokenCommand) to aws"}
	if command == "aws" {
		problem.Message = "the kubeconfig runs `aws eks get-token`, but aws is not on PATH; " +
			"install the AWS CLI, or set tokenCommand (or the setting eks:tokenCommand) to slipway"
	}
	if needed {
		problem.Severity = prop.Error
	}
	s.Problems.Record(problem)
}
