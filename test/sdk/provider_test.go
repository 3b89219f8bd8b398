package sdk_test

import (
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

const namespaceToken = "kubernetes:core/v1:Namespace"

var newNamespaces = []string{"create " + namespaceToken + " staging", "create " + namespaceToken + " production"}

func TestGetProviderGivesOneUsableProviderFromTheFirstPreview(t *testing.T) {
	t.Parallel()
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			stack := harness.YAML(t, "", harness.Config("eks:tokenCommand", "slipway"))
			expectChanges(t, slipway(language).deploy(t, stack, "preview", "provider"), newNamespaces...)
			slipway(language).deploy(t, stack, "up", "provider")

			state := stack.State()
			expectNamespaces(t, state, "staging", "production")
			provider := state.Named("pulumi:providers:kubernetes", "cluster-kubernetes")
			for _, namespace := range state.OfType(namespaceToken) {
				if want := string(provider.URN) + "::" + provider.ID; namespace.Provider != want {
					t.Errorf("%s has the provider %s, want %s", namespace.URN.Name(), namespace.Provider, want)
				}
			}
			kubeconfig := harness.ParseJSON(t, provider.Inputs.Get("kubeconfig").String())
			kubeconfig.Get("users", 0, "user", "exec", "command").Expect(t, "slipway")

			expectNoChanges(t, slipway(language).deploy(t, stack, "preview", "provider"))
			stack.Destroy()
		})
	}
}

func TestGetProviderReachesAPrivateClusterThroughItsProxy(t *testing.T) {
	t.Parallel()
	stack := harness.YAML(t, "", harness.Env("HTTPS_PROXY", ""), harness.Config("proxy", harness.Sandbox(t, "SLIPWAY_SANDBOX_AUTH_PROXY")))
	expectChanges(t, slipway("python").deploy(t, stack, "up", "private"), "create "+namespaceToken+" shop")

	state := stack.State()
	expectNamespaces(t, state, "shop")
	provider := state.Named("pulumi:providers:kubernetes", "cluster-kubernetes").Inputs
	if !provider.Get("kubeconfig").IsSecret() {
		t.Error("the provider's kubeconfig has the proxy's password, and is not a secret")
	}
	if provider.Get("clusterIdentifier").IsNull() {
		t.Error("the provider has no clusterIdentifier, so a new password would replace its resources")
	}
	stack.Destroy()
}

func TestYAMLMakesAProviderFromTheClustersOutputs(t *testing.T) {
	t.Parallel()
	stack := harness.Example(t, "provider-yaml")
	expectChanges(t, stack.Preview(), newNamespaces...)
	stack.Up()
	expectNamespaces(t, stack.State(), "staging", "production")
	stack.ExpectNoChanges()
}
