// Package install tests the ways in which users get Slipway, with the real engine. It runs in the
// sandbox, and needs git, make and goreleaser.
package install

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

func TestACloneInstallsAndDeploysTheQuickstart(t *testing.T) {
	t.Parallel()
	clone := filepath.Join(t.TempDir(), "slipway")
	harness.Run(t, "git", "clone", "file://"+harness.Root(), clone)
	harness.Run(t, "make", "-C", clone, "build")
	stack := harness.Project(t, filepath.Join(clone, "examples", "quickstart"), withoutEKS(t))
	slipway := filepath.Join(clone, "bin", "slipway")
	run(t, stack.Command(slipway, "install"))
	version := strings.Fields(harness.Run(t, slipway, "version"))[1]
	bin := t.TempDir()
	check(t, os.Rename(slipway, filepath.Join(bin, "slipway")))
	check(t, os.RemoveAll(clone))

	deploy(t, stack.Set(firstOnPath(bin)), version)
}

func TestStatusNamesThePluginThatTheEngineRuns(t *testing.T) {
	t.Parallel()
	const program = "resources: {p: {type: 'pulumi:providers:eks', options: {version: 4.3.0}}}\n"
	stack := harness.YAML(t, program, withoutEKS(t))
	slipway, err := exec.LookPath("slipway")
	check(t, err)

	// To `slipway status` a script is some other plugin. Each leaves its path in a file.
	trace := filepath.Join(t.TempDir(), "trace")
	other := func(dir string) string {
		path := filepath.Join(dir, "pulumi-resource-eks")
		check(t, os.MkdirAll(dir, 0o755))
		check(t, os.WriteFile(path, []byte("#!/bin/sh\nprintf %s '"+path+"' >'"+trace+"'\nexec '"+slipway+"' \"$@\"\n"), 0o755))
		return path
	}
	expect := func(source, script string) {
		t.Helper()
		check(t, os.WriteFile(trace, nil, 0o644))
		stack.Preview()
		if ran, _ := os.ReadFile(trace); string(ran) != script {
			t.Errorf("the engine ran the script %q, not %q", ran, script)
		}
		var status []struct{ Plugin, Source, Path string }
		check(t, json.Unmarshal([]byte(run(t, stack.Command(slipway, "status", "--json", "--sdk-version", "4.3.0"))), &status))
		if got := status[0]; got.Source != source || (script == "") != (got.Plugin == "slipway") || script != "" && got.Path != script {
			t.Errorf("status says %+v, but the engine ran the script %q from the %s", got, script, source)
		}
	}

	cached := other(filepath.Join(stack.Dir, home, "plugins", "resource-eks-v4.3.0"))
	run(t, stack.Command(slipway, "install", "--sdk-version", "4.4.0"))
	expect("cache", cached)
	run(t, stack.Command(slipway, "install"))
	expect("cache", "")
	run(t, stack.Command(slipway, "uninstall"))
	expect("cache", cached)

	onPath := other(t.TempDir())
	stack.Set(firstOnPath(filepath.Dir(onPath)), harness.Env("PULUMI_IGNORE_AMBIENT_PLUGINS", "false"))
	if printed := run(t, stack.Command(slipway, "install")); !strings.Contains(printed, onPath+" is on PATH") {
		t.Errorf("install gave no warning of the plugin on PATH:\n%s", printed)
	}
	expect("path", onPath)

	inProject := other(t.TempDir())
	stack.Set(harness.Program(program + "plugins: {providers: [{name: eks, path: '" + filepath.Dir(inProject) + "'}]}\n"))
	expect("project", inProject)
}

// home is a stack's PULUMI_HOME, inside its directory.
const home = "pulumi-home"

// withoutEKS gives a stack a plugin cache that has all but the eks plugin, and that is
// searched by exact version, as a user's is.
func withoutEKS(t *testing.T) harness.Option {
	return func(s *harness.Stack) {
		// The versions are those that Slipway's schema refers to.
		for plugin, version := range map[string]string{"language-yaml": "1.36.0", "resource-aws": "7.51.1", "resource-kubernetes": "4.19.0"} {
			dir, name := filepath.Join(s.Dir, home, "plugins", plugin+"-v"+version), "pulumi-"+plugin
			check(t, os.MkdirAll(dir, 0o755))
			check(t, os.Symlink(strings.TrimSpace(harness.Run(t, "slipway-sandbox", "path", name)), filepath.Join(dir, name)))
		}
		s.Set(harness.Env("PULUMI_HOME", filepath.Join(s.Dir, home)), harness.Env("PULUMI_ENABLE_LEGACY_PLUGIN_SEARCH", ""))
	}
}

func firstOnPath(dir string) harness.Option { return harness.Env("PATH", dir+":"+os.Getenv("PATH")) }

// deploy makes the quickstart, and asks which plugin served it as docs/cli.md says to.
func deploy(t *testing.T, stack *harness.Stack, version string) {
	t.Helper()
	// A cluster's name follows from its stack's, and other tests deploy the quickstart to this account too.
	stack.Set(harness.Env("PULUMI_STACK", "v"+version)).Pulumi("stack", "init", "v"+version, "--no-select")
	stack.Up().ExpectNoWarnings()
	harness.Kubernetes(t, stack.Outputs().Get("kubeconfig")).Get("namespace", "hello").Get("status", "phase").Expect(t, "Active")
	if line := "Slipway " + version + " serves the eks package"; !strings.Contains(stack.Preview("--debug").ExpectNoChanges().Output, line) {
		t.Errorf("pulumi preview --debug does not say %q", line)
	}
}

// run returns all that a command printed.
func run(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return string(printed)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
