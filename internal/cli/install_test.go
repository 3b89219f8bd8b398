//go:build unix

package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/internal/version"
)

const cachedPlugin = ".pulumi/plugins/resource-eks-v4.3.0/pulumi-resource-eks"

func TestInstallStatusAndUninstallSayWhatTheyDid(t *testing.T) {
	m := newMachine(t)
	m.contains(m.succeed("uninstall").stdout, "Nothing to do")
	m.write(cachedPlugin, "theirs")
	m.contains(m.succeed("status").stdout, "not Slipway", "run 'slipway install'")

	installed := m.succeed("install")
	m.contains(installed.stdout, "eks 4.3.0: installed", "is kept in", "eks 4.4.0: installed", "eks "+version.Version+": installed", "not on PATH")
	if installed.stderr != "" {
		t.Error(installed.stderr)
	}
	m.contains(m.succeed("install --sdk-version 4.3").stdout, "already installed")
	m.contains(m.succeed("install --sdk-version v4.2.0").stderr, "may differ from those of 4.2.0")
	if got := m.succeed("status").stdout; strings.Count(got, "Slipway "+version.Version) != 4 {
		t.Errorf("status printed\n%s", got)
	}

	m.contains(m.succeed("uninstall").stdout, "eks 4.2.0: removed", "eks 4.3.0: put the earlier plugin back", "eks 4.4.0: removed")
	m.contains(m.succeed("uninstall").stdout, "nothing changed")
	if m.read(cachedPlugin) != "theirs" {
		t.Error("the earlier plugin is not back")
	}
}

func TestScriptsGetJSON(t *testing.T) {
	m := newMachine(t)
	dir := m.path(".pulumi/plugins/resource-eks-v4.3.0")
	for _, c := range []struct {
		line string
		want []map[string]string
	}{
		{"install --sdk-version 4.3.0", []map[string]string{{"version": "4.3.0", "action": "installed", "path": dir}}},
		{"status --sdk-version 4.10.0,4.3.0", []map[string]string{
			{"version": "4.3.0", "plugin": "slipway", "source": "cache", "path": m.path(cachedPlugin)},
			{"version": "4.10.0", "plugin": "none"},
		}},
		{"uninstall", []map[string]string{{"version": "4.3.0", "action": "removed", "path": dir}}},
		{"uninstall", []map[string]string{}},
	} {
		var got []map[string]string
		m.decode(c.line+" --json", &got)
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", c.line, diff)
		}
	}
}

func TestAPluginThatOutranksTheCacheIsReported(t *testing.T) {
	m := newMachine(t)
	m.write("bin/pulumi-resource-eks", "theirs")
	m.contains(m.succeed("install --sdk-version 4.3.0").stderr, m.path("bin/pulumi-resource-eks")+" is on PATH")

	m.write("Pulumi.yaml", "plugins: {providers: [{name: eks, path: own}]}")
	m.contains(m.succeed("install --sdk-version 4.3.0").stderr, "plugins.providers")

	m.write("Pulumi.yaml", "plugins: [")
	if err := os.Link(m.path(cachedPlugin), m.path("ours")); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(m.path("ours"), m.path("bin/pulumi-resource-eks")); err != nil {
		t.Fatal(err)
	}
	m.contains(m.succeed("uninstall").stderr, "Pulumi will still run it", "were not taken into account")
}

func TestAnUnusableHomeIsNamed(t *testing.T) {
	m := newMachine(t)
	m.write(".pulumi", "a file")
	for _, line := range []string{"install", "uninstall", "status"} {
		m.fail(line, 1, m.path(".pulumi"), "PULUMI_HOME")
	}
}

func TestInstallUpdatesEveryOlderVersionThatSlipwayServes(t *testing.T) {
	m := newMachine(t)
	m.succeed("install --sdk-version 4.3.1,99.0.0")
	for _, cached := range []string{"4.3.1", "99.0.0"} {
		program := ".pulumi/plugins/resource-eks-v" + cached + "/pulumi-resource-eks"
		m.write(program, m.read(program)+"another build")
	}
	m.write(".pulumi/plugins/resource-eks-v3.9.0/pulumi-resource-eks", "pulumi-eks")
	got := m.succeed("install").stdout
	m.contains(got, "eks 4.3.1: replaced another build")
	if strings.Contains(got, "99.0.0") || strings.Contains(got, "3.9.0") {
		t.Errorf("install touched what it should have left:\n%s", got)
	}
}
