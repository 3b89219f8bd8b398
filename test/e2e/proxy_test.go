package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/test/harness"
)

const (
	updateClustersProvider = "update pulumi:providers:kubernetes cluster-eks-k8s"
	updateProgramsProvider = "update pulumi:providers:kubernetes kubernetes"
	updateSettings         = "update pulumi:providers:eks default"
)

// privateCluster returns the example, in an environment with no proxy. It signs in with
// slipway, which starts far sooner than aws.
func privateCluster(t *testing.T, proxy string, options ...harness.Option) *harness.Stack {
	t.Helper()
	vpc := harness.SharedVPC(t)
	return harness.Example(t, "private-cluster",
		harness.Config("vpcId", vpc.ID), harness.Config("privateSubnetIds", vpc.PrivateSubnetIDs), harness.Config("proxy", proxy),
		harness.Config("eks:tokenCommand", "slipway"), harness.Env("HTTPS_PROXY", ""),
	).Set(options...)
}

const proxyInput = "      proxy: ${proxy}\n"

func proxyOf(t *testing.T, kubeconfig harness.Value) harness.Value {
	t.Helper()
	return harness.ParseJSON(t, kubeconfig.String()).Get("clusters", 0, "cluster", "proxy-url")
}

// expectNoTrace fails the test if the state, as the backend holds it, has one of the texts.
func expectNoTrace(t *testing.T, stack *harness.Stack, texts ...string) {
	t.Helper()
	state := stack.Pulumi("stack", "export")
	for _, text := range texts {
		if at := strings.Index(state, text); at >= 0 {
			t.Errorf("the state holds %q, after:\n%s", text, state[max(0, at-300):at])
		}
	}
}

// destroyKubernetes deletes a stack's ConfigMaps and Namespaces. The AWS provider would
// pause for up to a minute before it deleted the cluster.
func destroyKubernetes(t *testing.T, stack *harness.Stack) {
	t.Helper()
	changes := stack.Destroy("--target", "**kubernetes:core/v1:**", "--target-dependents").Changes()
	if !slices.Contains(changes, "delete kubernetes:core/v1:ConfigMap cluster-nodeAccess") {
		t.Errorf("aws-auth is not among %q", changes)
	}
}

func TestPrivateClusterDeploysThroughItsProxy(t *testing.T) {
	t.Parallel()
	proxy, err := url.Parse(harness.Sandbox(t, "SLIPWAY_SANDBOX_AUTH_PROXY"))
	if err != nil {
		t.Fatal(err)
	}
	withPassword := func(password string) string { return "http://sandbox:" + password + "@" + proxy.Host }
	dead := httptest.NewServer(nil)
	dead.Close()

	stack := privateCluster(t, dead.URL,
		harness.Edit(proxyInput, proxyInput+"      storageClasses: gp3\n      vpcCniOptions: {securityContextPrivileged: true}\n"),
		harness.Edit("outputs:\n", `
  fromObject:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: {fn::toJSON: "${cluster.kubeconfig}"}
      clusterIdentifier: ${cluster.clusterIdentifier}
  jobs:
    type: kubernetes:core/v1:Namespace
    properties: {metadata: {name: jobs}}
    options: {provider: "${fromObject}"}
outputs:
  endpoint: ${cluster.eksCluster.endpoint}
`))
	stack.TryUp().ExpectFailure("proxy "+dead.URL, "check its address")
	if made := stack.State().OfType("aws:eks/cluster:Cluster"); len(made) > 0 {
		t.Error("a dead proxy was found only after the cluster was made")
	}

	// Only the cluster's endpoint can tell that a password is wrong. The next update carries on.
	refused := stack.Set(harness.SecretConfig("proxy", withPassword("wrong-secret"))).TryUp().ExpectFailure("proxy http://"+proxy.Host, "407")
	if strings.Contains(refused.Output, "wrong-secret") {
		t.Errorf("the failure shows the password:\n%s", refused.Output)
	}
	// The program does not call this value a secret.
	stack.Set(harness.Config("proxy", withPassword("first-secret"))).Up()

	outputs := stack.Outputs()
	kubeconfig := outputs.Get("kubeconfig")
	proxyOf(t, kubeconfig).Expect(t, withPassword("first-secret"))
	expectNoTrace(t, stack, "first-secret")
	kubectl := harness.Kubernetes(t, kubeconfig)
	auth := kubectl.Get("configmap", "aws-auth", "-n", "kube-system").Get("data")
	if !strings.Contains(auth.Get("mapRoles").String(), "role/operators") || !strings.Contains(auth.Get("mapUsers").String(), "user/auditor") {
		t.Errorf("aws-auth lacks a mapping: %s", auth)
	}
	kubectl.Get("daemonset", "aws-node", "-n", "kube-system").Get("spec", "template", "spec", "containers", 0, "securityContext", "privileged").Expect(t, true)
	kubectl.Get("storageclasses").Get("items", 0, "parameters", "type").Expect(t, "gp3")
	before := kubectl.Get("namespaces", "apps", "jobs").Get("items").Strings("metadata", "uid")

	stack.Refresh()
	stack.ExpectNoChanges()
	stack.Set(harness.Config("proxy", withPassword("second-secret"))).Up().
		ExpectChanges(updateClustersProvider, updateProgramsProvider, "update pulumi:providers:kubernetes fromObject")
	if after := kubectl.Get("namespaces", "apps", "jobs").Get("items").Strings("metadata", "uid"); len(before) != 2 || !slices.Equal(before, after) {
		t.Errorf("the namespaces were %q, and are %q", before, after)
	}

	start := time.Now()
	stack.Destroy()
	host := strings.TrimPrefix(outputs.Get("endpoint").String(), "https://")
	if len(harness.APILog(t).Since(start).About(host).Of(http.MethodConnect)) == 0 {
		t.Errorf("the destroy did not reach %s through the proxy", host)
	}
}

// A stack that was deployed with HTTPS_PROXY alone has the kubeconfig that pulumi-eks gives
// any private cluster.
func TestRunningClusterGainsItsProxyInTwoSteps(t *testing.T) {
	t.Parallel()
	proxy := harness.Sandbox(t, "SLIPWAY_SANDBOX_PROXY")
	stack := privateCluster(t, proxy, harness.Edit(proxyInput, ""), harness.Env("HTTPS_PROXY", proxy))
	stack.Up()
	expectNoTrace(t, stack, strings.TrimPrefix(proxy, "http://"))

	stack.Set(harness.Edit("      createOidcProvider:", proxyInput+"      createOidcProvider:"))
	stack.Preview().ExpectNoChanges().ExpectWarning("proxy", "HTTPS_PROXY", "identifyCluster")
	stack.Set(harness.Config("eks:proxyInKubeconfig", "true")).TryPreview().ExpectFailure("would replace every Kubernetes resource", "identifyCluster")
	stack.Pulumi("config", "rm", "eks:proxyInKubeconfig")

	stack.Set(harness.Config("eks:identifyCluster", "true")).Up().
		ExpectChanges(updateSettings, updateClustersProvider, updateProgramsProvider)
	stack.Set(harness.Config("eks:proxyInKubeconfig", "true")).Up().
		ExpectChanges(updateSettings, updateClustersProvider, updateProgramsProvider)
	proxyOf(t, stack.Outputs().Get("kubeconfig")).Expect(t, proxy)
	destroyKubernetes(t, stack.Set(harness.Env("HTTPS_PROXY", "")))
}

func TestPrivateClusterDeploysWithHTTPProxyAlone(t *testing.T) {
	t.Parallel()
	proxy := harness.Sandbox(t, "SLIPWAY_SANDBOX_PROXY")
	stack := harness.YAML(t, `
resources:
  cluster:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      privateSubnetIds: ${shared.privateSubnetIds}
      endpointPublicAccess: false
      endpointPrivateAccess: true
      createOidcProvider: true
      skipDefaultNodeGroup: true
      tokenCommand: slipway
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
`, harness.Env("HTTP_PROXY", proxy), harness.Env("HTTPS_PROXY", ""))
	stack.Up()
	harness.Kubernetes(t, stack.Outputs().Get("kubeconfig")).Get("configmap", "aws-auth", "-n", "kube-system").Get("kind").Expect(t, "ConfigMap")
	expectNoTrace(t, stack, strings.TrimPrefix(proxy, "http://"))

	// Somebody else has the other variable.
	stack.Set(harness.Env("HTTP_PROXY", ""), harness.Env("HTTPS_PROXY", proxy)).ExpectNoChanges()

	noProxy := harness.Sandbox(t, "NO_PROXY")
	stack.Set(harness.Env("HTTP_PROXY", proxy), harness.Env("HTTPS_PROXY", ""), harness.Env("NO_PROXY", noProxy+",.eks.sandbox.invalid"))
	stack.TryRefresh().ExpectFailure("unreachable")
	destroyKubernetes(t, stack.Set(harness.Env("NO_PROXY", noProxy)))
}
