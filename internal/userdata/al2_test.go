package userdata

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/slipway-eks/slipway/internal/ami"
)

// node is a directory that stands for a machine's /etc and /opt.
type node struct {
	*testing.T
	root string
}

// boot runs AL2 user data in bash, with stubs that write down their arguments.
func boot(t *testing.T, s Spec) node {
	t.Helper()
	n := node{t, t.TempDir()}
	for _, stub := range []string{bootstrapScript, "/opt/aws/bin/cfn-signal"} {
		n.write(stub, "#!/bin/sh\nprintf '%s\\0' \"$@\" >\"$0.args\"\n")
	}
	n.write("/etc/kubernetes/kubelet/kubelet-config.json", "{}")
	script := render(t, s)
	if s.Kind == Managed {
		script = readParts(t, script)[0].Content
	}
	n.run(strings.NewReplacer("/etc/", n.root+"/etc/", "/opt/", n.root+"/opt/").Replace(script))
	if _, err := os.Stat(n.root + "/marker"); err == nil {
		t.Fatalf("text ran as a command:\n%s", script)
	}
	return n
}

func (n node) run(script string) {
	n.Helper()
	bash := exec.Command("bash", "-c", script)
	bash.Dir = n.root
	if output, err := bash.CombinedOutput(); err != nil || len(output) > 0 {
		n.Fatalf("%v: %s\nfrom\n%s", err, output, script)
	}
}

func (n node) write(path, text string) {
	n.Helper()
	if err := os.MkdirAll(filepath.Dir(n.root+path), 0o755); err != nil {
		n.Fatal(err)
	}
	if err := os.WriteFile(n.root+path, []byte(text), 0o755); err != nil {
		n.Fatal(err)
	}
}

func (n node) read(path string) string {
	n.Helper()
	text, err := os.ReadFile(n.root + path)
	if err != nil {
		n.Fatal(err)
	}
	return string(text)
}

func (n node) args(stub string) []string {
	n.Helper()
	return strings.Split(strings.TrimSuffix(n.read(stub+".args"), "\x00"), "\x00")
}

func TestAL2PassesBootstrapItsArguments(t *testing.T) {
	dns := []string{"--dns-cluster-ip", "172.20.0.10"}
	for _, c := range []struct {
		name string
		edit func(*Spec)
		want []string
	}{
		{"the DNS address follows the service range", func(s *Spec) { s.Cluster.ServiceCIDR = "10.96.0.0/12" }, []string{"--dns-cluster-ip", "10.96.0.10"}},
		{"an IPv6 cluster says so", func(s *Spec) { s.Cluster.ServiceCIDR = "fd12::/108" },
			[]string{"--dns-cluster-ip", "fd12::a", "--ip-family", "ipv6", "--service-ipv6-cidr", "fd12::/108"}},
		{"the user's options come last, and so win", func(s *Spec) { s.BootstrapExtraArgs = "--dns-cluster-ip \\\r\n 169.254.20.10\r\n" },
			append(dns, "--dns-cluster-ip", "169.254.20.10")},
		{"a lone flag does not redirect", func(s *Spec) { s.KubeletExtraArgs = "--eviction-hard=memory.available<5%" },
			append(dns, kubeletOption, "--eviction-hard=memory.available<5%")},
		{"a quoted space stays in its argument", func(s *Spec) { s.KubeletExtraArgs = "--a='b c'  --d" }, append(dns, kubeletOption, `"--a=b c" --d`)},
		{"kubelet flags from every input add up", func(s *Spec) {
			s.BootstrapExtraArgs, s.KubeletExtraArgs = "--kubelet-extra-args '--a --b'", "--register-with-taints x:NoSchedule"
			s.Taints = []Taint{{"k", "1", "NoSchedule"}, {"k", "1", "NoExecute"}}
		}, append(dns, kubeletOption, "--a --b --register-with-taints=x:NoSchedule,k=1:NoSchedule,k=1:NoExecute")},
	} {
		t.Run(c.name, func(t *testing.T) {
			cluster := []string{"--apiserver-endpoint", "https://prod.example.com", "--b64-cluster-ca", certificate, "prod"}
			same(t, "arguments", append(cluster, c.want...), boot(t, spec(ami.AL2, c.edit)).args(bootstrapScript))
		})
	}
}

func TestAL2RunsAScriptAsWritten(t *testing.T) {
	const script = "#!/bin/sh\nword=hello\necho \"$word `echo there`\" >out\n"
	for name, saved := range map[string]string{
		"as it is":             script,
		"saved on Windows":     "\uFEFF" + strings.ReplaceAll(script, "\n", "\r\n"),
		"after a blank line":   "\n  " + script,
		"without a first line": strings.TrimPrefix(script, "#!/bin/sh\n"),
	} {
		t.Run(name, func(t *testing.T) {
			same(t, "output", "hello there\n", boot(t, spec(ami.AL2, func(s *Spec) { s.Script = saved })).read("/out"))
		})
	}
}

func TestAL2UncorrectedExpandsAScriptEarly(t *testing.T) {
	s := spec(ami.AL2, func(s *Spec) { s.Corrected, s.Script = false, `word=hello; echo "[$word]" >out` })
	same(t, "output", "[]\n", boot(t, s).read("/out"))
}

func TestAL2KeepsAwkwardTextAsText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		label, taint, option := awkward(r, syntax), awkward(r, syntax), awkward(r, lineSyntax)
		s := spec(ami.AL2, func(s *Spec) {
			s.Kind, s.GroupName, s.StackName, s.Cluster.Name = Kind(i%3), awkward(r, lineSyntax), awkward(r, lineSyntax), awkward(r, lineSyntax)
			s.Labels, s.Taints = map[string]string{"l": label}, []Taint{{"t", taint, "NoSchedule"}}
			s.BootstrapExtraArgs = shellquote.Join(option)
			s.Script = "#!/usr/bin/env true\n" + awkward(r, lineSyntax) + "\n"
		})
		n := boot(t, s)
		flags := []string{"--node-labels=l=" + label, "--register-with-taints=t=" + taint + ":NoSchedule"}
		for i, flag := range flags {
			if strings.Contains(flag, " ") {
				flags[i] = `"` + flag + `"`
			}
		}
		same(t, "arguments", []string{s.Cluster.Name, "--dns-cluster-ip", "172.20.0.10", option, kubeletOption, strings.Join(flags, " ")},
			n.args(bootstrapScript)[4:])
		same(t, "script", s.Script, n.read(scriptPath))
		if s.Kind == CloudFormation {
			same(t, "signal", []string{"--exit-code", "0", "--stack", s.StackName, "--resource", "NodeGroup", "--region", "us-west-2"},
				n.args("/opt/aws/bin/cfn-signal"))
		}
	}
}

func TestAL2KubeletConfigOutlastsBootstrap(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("needs jq, as the image has")
	}
	const file = "/etc/kubernetes/kubelet/kubelet-config.json"
	for _, corrected := range []bool{false, true} {
		n := boot(t, spec(ami.AL2, func(s *Spec) {
			s.Corrected = corrected
			s.KubeletConfig = map[string]any{"maxPods": 58, "evictionHard": map[string]any{"memory.available": "$(touch marker)"}}
		}))
		n.write(file, `{"maxPods": 17, "kind": "KubeletConfiguration", "evictionHard": {"memory.available": "100Mi", "nodefs.available": "10%"}}`)
		unit := strings.Split(n.read("/etc/systemd/system/kubelet.service.d/40-overrides.conf"), "\n")
		n.run(strings.TrimPrefix(unit[slices.Index(unit, "[Service]")+1], "ExecStartPre="))

		var got map[string]any
		if err := json.Unmarshal([]byte(n.read(file)), &got); err != nil {
			t.Fatal(err)
		}
		same(t, "configuration", map[string]any{
			"maxPods": 58.0, "kind": "KubeletConfiguration",
			"evictionHard": map[string]any{"memory.available": "$(touch marker)", "nodefs.available": "10%"},
		}, got)
	}
}
