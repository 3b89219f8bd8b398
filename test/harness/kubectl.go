package harness

import (
	"os"
	"path/filepath"
	"testing"
)

// A Kubectl runs kubectl on one cluster.
type Kubectl struct {
	// Kubeconfig is the path of its kubeconfig.
	Kubeconfig string

	t testing.TB
}

// Kubernetes returns a Kubectl for a kubeconfig that a stack exports, as text or as an object.
func Kubernetes(t testing.TB, kubeconfig Value) Kubectl {
	t.Helper()
	if kubeconfig.IsNull() {
		t.Fatal("the kubeconfig is missing")
	}
	path := filepath.Join(t.TempDir(), "kubeconfig")
	check(t, os.WriteFile(path, []byte(kubeconfig.String()), 0o600))
	return Kubectl{path, t}
}

// Get returns the JSON of `kubectl get`, as in Get("configmap", "aws-auth", "-n", "kube-system").
func (k Kubectl) Get(args ...string) Value {
	k.t.Helper()
	return ParseJSON(k.t, k.Run(append([]string{"get", "--output=json"}, args...)...))
}

// Run returns the standard output of any kubectl command.
func (k Kubectl) Run(args ...string) string {
	k.t.Helper()
	out, err := k.TryRun(args...)
	check(k.t, err)
	return out
}

// TryRun is Run for a command that may fail.
func (k Kubectl) TryRun(args ...string) (string, error) {
	k.t.Helper()
	return TryRun(k.t, "kubectl", append([]string{"--kubeconfig", k.Kubeconfig}, args...)...)
}
