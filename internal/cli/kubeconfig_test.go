//go:build unix

package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestKubeconfigWritesTheDefaultFile(t *testing.T) {
	m := newMachine(t)
	preview := m.succeed("kubeconfig --cluster-name prod --dry-run").stdout
	if made, _ := os.ReadDir(m.home); len(made) > 0 {
		t.Errorf("a dry run made %v", made)
	}
	first := m.succeed("kubeconfig --cluster-name prod")
	m.contains(first.stdout, "Wrote context "+clusterARN+" to "+m.path(".kube/config"))
	m.contains(first.stderr, "slipway for its tokens, but that is not on PATH")
	m.contains(preview, "server: https://seen-by-ENV.example", "command: slipway", "current-context: "+clusterARN)
	if diff := cmp.Diff(preview, m.read(".kube/config")); diff != "" {
		t.Error(diff)
	}

	m.write("bin/slipway", "")
	if second := m.succeed("kubeconfig --cluster-name prod"); !strings.Contains(second.stdout, "up to date") || second.stderr != "" {
		t.Errorf("a second run gave %+v", second)
	}
}

func TestKubeconfigFlagsReachTheFile(t *testing.T) {
	for _, c := range []struct{ name, env, flags, want string }{
		{"--role-arn is for tokens", "", "--role-arn " + rolePrefix + "a", "- --role-arn - " + rolePrefix + "a "},
		{"--role-arn is not for the look-up", "", "--role-arn " + rolePrefix + "a", "seen-by-ENV.example"},
		{"--assume-role-arn is", "", "--assume-role-arn " + rolePrefix + "a", "seen-by-ENV-a-"},
		{"--profile is recorded", "", "--profile static", "- us-west-2 - --profile - static "},
		{"so is an AWS_PROFILE that was used", "AWS_PROFILE=static AWS_ACCESS_KEY_ID=", "", "- --profile - static "},
		{"but not one that keys outranked", "AWS_PROFILE=static", "", "- us-west-2 command:"},
		{"--alias names the context", "", "--alias p --user-alias me", "- name: p context: cluster: " + clusterARN + " user: me "},
		{"or else --user-alias does", "", "--user-alias me", "current-context: me"},
		{"a proxy gets a scheme", "", "--proxy-url p:3128", "proxy-url: http://p:3128 "},
		{"the AWS CLI can make the tokens", "", "--token-command AWS", "command: aws "},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := withProfiles(t)
			m.setenv(strings.Fields(c.env)...)
			m.succeed("kubeconfig --cluster-name prod --kubeconfig=~/k " + c.flags)
			m.contains(strings.Join(strings.Fields(m.read("k")), " "), c.want)
		})
	}
}

func TestKubeconfigFindsItsEntryInAList(t *testing.T) {
	m := newMachine(t)
	m.write("a", "current-context: home\n")
	m.write("b", "clusters: [{name: '"+clusterARN+"'}]\n")
	m.setenv("KUBECONFIG=:a::b")
	m.contains(m.succeed("kubeconfig --cluster-name prod --alias p --proxy-url me:hunter2@p:1").stderr,
		"a comes first in KUBECONFIG", "b holds the proxy's password")

	var got map[string]any
	m.decode("kubeconfig --cluster-name prod --alias p --json", &got)
	want := map[string]any{"path": "b", "changed": false, "cluster": clusterARN, "user": clusterARN, "context": "p"}
	if diff := cmp.Diff(want, got); diff != "" || m.read("a") != "current-context: home\n" {
		t.Error(diff, m.read("a"))
	}
}

func TestKubeconfigFailuresChangeNothing(t *testing.T) {
	m := newMachine(t)
	m.write(".kube/config", "clusters: [\n")
	for name, want := range map[string]string{
		"gone": `no cluster "gone" in us-west-2`, "new": "is CREATING", "external": "no endpoint", "blank": "did not come from EKS",
		"denied": "eks:DescribeCluster", "prod": m.path(".kube/config") + ": it is not valid YAML",
	} {
		m.fail("kubeconfig --cluster-name "+name, 1, want)
	}
	if got := m.read(".kube/config"); got != "clusters: [\n" {
		t.Errorf("the file became %q", got)
	}
}
