package cluster_test

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/internal/component/cluster"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/scope"
)

const (
	privateOnly = `{endpointPublicAccess: false, endpointPrivateAccess: true, skipDefaultNodeGroup: true}`
	proxyURL    = "http://proxy.example:3128"
	withProxy   = "proxy: " + proxyURL
)

var (
	callGetKubeconfig = enginetest.Call(scope.Define(core.ClusterToken+"/getKubeconfig", core.GetKubeconfig[core.ClusterRef]), "c")
	callGetProvider   = enginetest.Call(scope.Define(core.ClusterToken+"/getProvider", core.GetProvider[core.ClusterRef]), "c")
)

// byPulumiEKS leaves the state that pulumi-eks leaves of a private cluster: no proxy in the
// kubeconfig, and no record. Some of its builds leave no outputs that a component can read.
func byPulumiEKS(readable bool) enginetest.Step {
	return enginetest.Component(scope.Define(core.ClusterToken, func(s *scope.Scope, args cluster.Args) (kept cluster.Outputs, err error) {
		all, err := cluster.New(s, args)
		if readable {
			kept.Core, kept.EKSCluster, kept.Kubeconfig = all.Core, all.EKSCluster, all.Kubeconfig
		}
		return kept, err
	}), "c", enginetest.Network, privateOnly)
}

func ownProvider(run *enginetest.Run) *enginetest.Resource {
	return run.Get(kube.ProviderToken, "c-eks-k8s")
}

// everyKubeconfig returns those of a run that has called both methods.
func everyKubeconfig(run *enginetest.Run) []enginetest.Value {
	return []enginetest.Value{
		outputsOf(run).At("kubeconfig"), outputsOf(run).At("core.kubeconfig"), outputsOf(run).At("kubeconfigJson").Parsed(), run.Results[0].At("result").Parsed(),
		ownProvider(run).Inputs.At("kubeconfig").Parsed(), run.Get(kube.ProviderToken, "c-kubernetes").Inputs.At("kubeconfig").Parsed(),
	}
}

func TestWhichNewClustersHaveTheProxyInEveryKubeconfig(t *testing.T) {
	e := newEngine(t)
	for name, c := range map[string]struct {
		inputs []any
		want   string
	}{
		"private":                 {[]any{privateOnly, withProxy}, proxyURL},
		"private, with no scheme": {[]any{privateOnly, `proxy: " proxy.example:3128 "`}, proxyURL},
		"private, with a password": {
			[]any{privateOnly, `proxy: http://me:hunter2@proxy.example:3128`}, `!secret http://me:hunter2@proxy.example:3128`,
		},
		"private, opted out": {[]any{privateOnly, withProxy, `proxyInKubeconfig: false`}, `null`},
		"public":             {[]any{withProxy}, `null`},
		"public, opted in":   {[]any{withProxy, `proxyInKubeconfig: true`}, proxyURL},
		"public, in 2026":    {[]any{withProxy, y2026}, proxyURL},
	} {
		t.Run(name, func(t *testing.T) {
			e, program := e.Fork(t), []enginetest.Step{theCluster(c.inputs...), callGetKubeconfig, callGetProvider}
			run := e.Up(program...).OK()
			for _, kubeconfig := range everyKubeconfig(run) {
				kubeconfig.At("clusters.0.cluster.proxy-url").Is(c.want)
			}
			identifier := controlPlane(run).Outputs.At("endpoint").Text()
			if c.want == "null" {
				identifier = "null"
			}
			outputsOf(run).At("clusterIdentifier").Is(identifier)
			ownProvider(run).Inputs.At("clusterIdentifier").Is(identifier)
			e.Up(program...).OK().Changed()
		})
	}
}

func TestAnAdoptedClusterKeepsItsKubeconfig(t *testing.T) {
	for _, readable := range []bool{true, false} {
		e := newEngine(t)
		e.Up(byPulumiEKS(readable)).OK()
		for _, operation := range []func(...enginetest.Step) *enginetest.Run{e.Preview, e.Up, e.Up} {
			run := operation(theCluster(privateOnly, withProxy)).OK().Changed().Warns("proxy", "HTTPS_PROXY", "identifyCluster")
			outputsOf(run).Has(`clusterIdentifier: null`)
		}
	}
}

func TestANewClusterIsStillNewAfterAFailedUpdate(t *testing.T) {
	e := newEngine(t)
	failingAt(e, kube.ConfigMapToken, theCluster(privateOnly, withProxy))
	run := e.Up(theCluster(privateOnly, withProxy)).OK()
	outputsOf(run).At("kubeconfig.clusters.0.cluster.proxy-url").Is(proxyURL)
}

func TestAProxyThatWasTakenAwayComesBack(t *testing.T) {
	e := newEngine(t)
	e.Up(theCluster(privateOnly, withProxy)).OK()
	e.Up(theCluster(privateOnly)).OK().Changed("update kubernetes c-eks-k8s: kubeconfig")
	outputsOf(e.Up(theCluster(privateOnly, withProxy)).OK()).At("kubeconfig.clusters.0.cluster.proxy-url").Is(proxyURL)
}

func TestTheProxyEntersARunningKubeconfigOnlyAfterTheIdentifier(t *testing.T) {
	e := newEngine(t)
	e.Up(byPulumiEKS(true)).OK()
	const identify, include = `identifyCluster: true`, `proxyInKubeconfig: true`
	for _, hasty := range [][]any{{include}, {identify, include}, {y2026}} {
		e.Preview(theCluster(append(hasty, privateOnly, withProxy)...)).Fails("proxy", "would replace every Kubernetes resource", "identifyCluster")
	}
	e.Up(theCluster(privateOnly, withProxy, identify)).OK().Changed("update kubernetes c-eks-k8s: clusterIdentifier")
	e.Up(theCluster(privateOnly, withProxy, include)).OK().Changed("update kubernetes c-eks-k8s: kubeconfig").Warns("provider of your own", "clusterIdentifier")
	e.Up(theCluster(privateOnly, withProxy)).OK().Changed().Quiet()
}

func TestTheEnvironmentsProxyIsUsedAndNeverSaved(t *testing.T) {
	const ambient = "http://ambient.example:8080"
	for _, c := range []struct {
		name, variables, inputs string
		mapped                  map[string]string
		via                     string
	}{
		{"HTTPS_PROXY", "HTTPS_PROXY", privateOnly, nil, ambient},
		{"HTTP_PROXY", "HTTP_PROXY", privateOnly, map[string]string{"HTTP_PROXY": "HTTPS_PROXY"}, ambient},
		{"http_proxy", "http_proxy", privateOnly, map[string]string{"http_proxy": "HTTPS_PROXY"}, ambient},
		{"both", "HTTP_PROXY https_proxy", privateOnly, nil, ambient},
		{"a public endpoint", "HTTP_PROXY", `endpointPublicAccess: true`, nil, ambient},
		{"the input wins", "HTTP_PROXY", `{endpointPublicAccess: false, endpointPrivateAccess: true, ` + withProxy + `}`, nil, proxyURL},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := newEngine(t)
			for variable := range strings.FieldsSeq(c.variables) {
				t.Setenv(variable, ambient)
			}
			program := []enginetest.Step{theCluster(c.inputs, `createOidcProvider: true`), callGetProvider}
			if opened := e.Preview(program...).OK().Connections; slices.ContainsFunc(opened, func(to string) bool { return strings.HasPrefix(to, "healthz") }) {
				t.Errorf("the preview opened %q", opened)
			}
			run := e.Up(program...).OK()
			want := []string{
				"healthz " + controlPlane(run).Outputs.At("endpoint").Text() + " via " + c.via, "thumbprint oidc.eks.us-west-2.amazonaws.com via " + c.via,
			}
			if diff := cmp.Diff(want, run.Connections); diff != "" {
				t.Errorf("connections (-want +got):\n%s", diff)
			}
			for _, provider := range run.All(kube.ProviderToken) {
				if diff := cmp.Diff(c.mapped, provider.Options.GetEnvVarMappings()); diff != "" {
					t.Errorf("%s (-want +got):\n%s", provider, diff)
				}
			}
			for _, resource := range run.Resources {
				if strings.Contains(resource.Inputs.String()+resource.Outputs.String(), "ambient") {
					t.Errorf("%s holds the environment's proxy", resource)
				}
			}
		})
	}
}

func TestNoProxyIsHonoured(t *testing.T) {
	e := newEngine(t)
	t.Setenv("HTTPS_PROXY", proxyURL)
	t.Setenv("NO_PROXY", ".amazonaws.com")
	opened := e.Up(theCluster(privateOnly, `createOidcProvider: true`)).OK().Connections
	if !slices.Equal(opened, []string{"thumbprint oidc.eks.us-west-2.amazonaws.com"}) {
		t.Errorf("the update opened %q", opened)
	}
}

func TestAnAdoptedClusterIsNotSentThroughHTTPProxy(t *testing.T) {
	e := newEngine(t)
	e.Up(byPulumiEKS(true)).OK()
	t.Setenv("HTTP_PROXY", proxyURL)
	for range 2 {
		run := e.Up(theCluster(privateOnly)).OK()
		if mapped := ownProvider(run).Options.GetEnvVarMappings(); len(mapped)+len(run.Connections) > 0 {
			t.Errorf("the provider maps %v, and the plugin opened %q", mapped, run.Connections)
		}
	}
}

func TestARefusingProxyIsNamed(t *testing.T) {
	refuse := func(_ context.Context, token, _ string) error {
		if token == "healthz" {
			return &netproxy.ProxyError{Proxy: proxyURL, Status: http.StatusProxyAuthRequired}
		}
		return nil
	}
	e := newEngine(t)
	deployed, adopted := e.Fork(t), e.Fork(t)
	deployed.Up(theCluster(privateOnly, withProxy)).OK()
	adopted.Up(byPulumiEKS(false)).OK()
	e.Before, deployed.Before, adopted.Before = refuse, refuse, refuse

	e.Fork(t).Up(theCluster(privateOnly, withProxy)).Fails(proxyURL, "407")
	deployed.Up(theCluster(privateOnly, withProxy)).Fails(proxyURL, "407")
	// These need no proxy: one has no Kubernetes resources, and the other's go another way.
	e.Fork(t).Up(theCluster(privateOnly, withProxy, y2026)).OK().Warns(proxyURL, "407")
	adopted.Up(theCluster(privateOnly, withProxy)).OK().Warns(proxyURL, "407")
}

func TestAMalformedProxyIsRefusedUnlessTheStackHasIt(t *testing.T) {
	e, malformed := newEngine(t), theCluster(privateOnly, `proxy: "http://me:hunter/2@proxy.example"`)
	if run := e.Preview(malformed).Fails("proxy", "percent-encode"); run.Err != nil && strings.Contains(run.Err.Error(), "hunter") {
		t.Errorf("the error shows the password: %v", run.Err)
	}
	e.Up(byPulumiEKS(true)).OK()
	e.Up(malformed).OK().Changed().Warns("percent-encode")
}

func TestEveryKubeconfigHasTheTokenCommand(t *testing.T) {
	e := newEngine(t)
	for _, c := range []struct{ setting, input, want string }{
		{"", legacy, "aws"}, {"", y2026, "slipway"}, {"slipway", legacy, "slipway"}, {"aws", y2026, "aws"}, {"slipway", `tokenCommand: aws`, "aws"},
	} {
		e := e.Fork(t)
		if c.setting != "" {
			e.Config["eks:tokenCommand"] = c.setting
		}
		for _, kubeconfig := range everyKubeconfig(e.Up(theCluster(c.input), callGetKubeconfig, callGetProvider).OK()) {
			kubeconfig.At("users.0.user.exec.command").Is(c.want)
		}
	}
}

func TestAMissingTokenCommandIsReportedAtPreview(t *testing.T) {
	e := newEngine(t)
	stub, err := exec.LookPath("aws")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	e.Preview(theCluster()).OK().Warns("aws is not on PATH", "eks:tokenCommand")
	e.Preview(theCluster(y2026)).OK().Warns("slipway is not on PATH")
	e.Preview(theCluster(y2026, `storageClasses: gp3`)).Fails("slipway is not on PATH")
	if err := os.Symlink(stub, filepath.Join(os.Getenv("PATH"), "slipway")); err != nil {
		t.Fatal(err)
	}
	e.Preview(theCluster(y2026)).OK().Quiet()
}
