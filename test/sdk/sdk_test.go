// Package sdk_test deploys programs in TypeScript, Python and Go, with the published SDKs of
// pulumi-eks and with ours. They run inline, through the Automation API, since the sandbox has
// no host for these languages:
//
//	make -C test/sdk
//	bin/slipway-sandbox run -- go -C test test -count=1 ./sdk
package sdk_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

var languages = []string{"node", "python", "go"}

// An sdk is a directory that the Makefile has filled.
type sdk struct{ maker, language string }

func published(language string) sdk { return sdk{"published", language} }
func slipway(language string) sdk   { return sdk{"slipway", language} }

func work(elem ...string) string {
	return filepath.Join(append([]string{harness.Root(), "sdk", ".work"}, elem...)...)
}

func (s sdk) path(name string) string { return work(s.maker, s.language, name) }

// run runs a command with the SDK installed, and returns the lines that it prints.
func (s sdk) run(t *testing.T, cmd *exec.Cmd) []string {
	t.Helper()
	if _, err := os.Stat(s.path("")); err != nil {
		t.Fatalf("%v; run `make -C test/sdk` first", err)
	}
	var stderr bytes.Buffer
	cmd.Stderr, cmd.Env = &stderr, append(cmd.Environ(), "PYTHONPATH="+s.path(""))
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func pythonFile(name string) string {
	if name == "provider" || name == "platform" {
		return filepath.Join(harness.Root(), "examples", name+"-python", "__main__.py")
	}
	return filepath.Join(harness.Root(), "test", "sdk", "python", name+".py")
}

// deploy previews or updates a stack with a program, and returns the steps as a result has them.
func (s sdk) deploy(t *testing.T, stack *harness.Stack, operation, program string) *harness.Result {
	t.Helper()
	command := map[string][]string{
		"node":   {"node", s.path("deploy.js"), operation, program},
		"python": {work("venv", "bin", "python"), pythonFile("deploy"), operation, pythonFile(program)},
		"go":     {s.path(program), operation},
	}[s.language]

	result := new(harness.Result)
	for _, line := range s.run(t, stack.Command(command[0], command[1:]...)) {
		if fields := strings.Fields(line); len(fields) < 2 || !strings.HasPrefix(fields[1], "urn:pulumi:") {
			result.Output += line + "\n"
		} else if step := (harness.Step{Op: fields[0], URN: harness.URN(fields[1]), Diffs: fields[2:]}); !choosesPlugin(step) {
			result.Steps = append(result.Steps, step)
		}
	}
	if len(result.Steps) == 0 {
		t.Fatalf("the %s has no steps", operation)
	}
	return result
}

// choosesPlugin reports whether a step only settles which version of a plugin is used. A default
// provider has its SDK's version in its name. And since an inline program lists no plugins, the
// engine gives the cluster's own provider the version that it finds in the state, from the second run on.
func choosesPlugin(step harness.Step) bool {
	return strings.HasPrefix(step.URN.Type(), "pulumi:providers:") &&
		(strings.HasPrefix(step.URN.Name(), "default") || step.Op == "update" && slices.Equal(step.Diffs, []string{"version"}))
}

func expectChanges(t *testing.T, result *harness.Result, want ...string) {
	t.Helper()
	for _, change := range want {
		if !slices.Contains(result.Changes(), change) {
			t.Errorf("there is no %q among:\n%s", change, strings.Join(result.Changes(), "\n"))
		}
	}
}

func expectNoChanges(t *testing.T, result *harness.Result) {
	t.Helper()
	if changes := result.Changes(); len(changes) > 0 {
		t.Errorf("unexpected changes:\n%s\n%s", strings.Join(changes, "\n"), result.Output)
	}
}

// expectNamespaces reads namespaces back through the kubeconfig that the stack exports.
func expectNamespaces(t *testing.T, state harness.State, names ...string) {
	t.Helper()
	kubectl := harness.Kubernetes(t, state.One("pulumi:pulumi:Stack").Outputs.Get("kubeconfig"))
	for _, name := range names {
		kubectl.Get("namespace", name).Get("status", "phase").Expect(t, "Active")
	}
}
