package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

// pathWith returns a directory that holds just these programs.
func pathWith(t *testing.T, programs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, program := range programs {
		path, err := exec.LookPath(program)
		if err == nil {
			err = os.Symlink(path, filepath.Join(dir, program))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestClusterDeploysWithNoOutsideTools(t *testing.T) {
	t.Parallel()
	const input = "      tokenCommand: slipway\n"
	path := pathWith(t, "slipway")
	stack := harness.Example(t, "token-command", harness.Env("PATH", path))
	stack.Up()
	expectNoTrace(t, stack, path, harness.Sandbox(t, "SLIPWAY_SANDBOX_DIR"), harness.Root())
	outputs := stack.Outputs()
	harness.Kubernetes(t, outputs.Get("kubeconfig")).Get("namespace", "apps").Get("status", "phase").Expect(t, "Active")

	kubectl := harness.Kubernetes(t, harness.ParseJSON(t, `{
		"apiVersion": "v1", "kind": "Config", "current-context": "other",
		"contexts": [{"name": "other", "context": {"cluster": "other"}}],
		"clusters": [{"name": "other", "cluster": {"server": "https://other.invalid"}}]
	}`))
	harness.Run(t, "slipway", "kubeconfig", "--cluster-name", outputs.Get("clusterName").String(), "--alias", "ours", "--kubeconfig", kubectl.Kubeconfig)
	kubectl.Get("configmap", "aws-auth", "-n", "kube-system").Get("kind").Expect(t, "ConfigMap")
	if contexts := kubectl.Run("config", "get-contexts", "--output=name"); contexts != "other\nours\n" {
		t.Errorf("the merged kubeconfig has the contexts %q", contexts)
	}

	// Without the input, the stack is as pulumi-eks would have it, and the setting brings it back.
	stack.Set(harness.Edit(input, "")).Preview().ExpectWarning("aws is not on PATH", "eks:tokenCommand")
	stack.Set(harness.Env("PATH", os.Getenv("PATH"))).Up().ExpectChanges(updateClustersProvider, updateProgramsProvider)
	stack.Set(harness.Env("PATH", path), harness.Config("eks:tokenCommand", "slipway")).Up().
		ExpectChanges(updateSettings, updateClustersProvider, updateProgramsProvider)
	destroyKubernetes(t, stack)
}
