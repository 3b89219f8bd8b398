package userdata

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/internal/ami"
)

// The files in testdata were recorded from pulumi-eks 4.3.
func TestUncorrectedBytesAreThoseOfPulumiEKS(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.yaml")
	if len(files) == 0 {
		t.Fatal("no recordings")
	}
	for _, file := range files {
		var groups map[string]struct {
			Spec Spec
			Want string
		}
		text, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(text, &groups)
		}
		if err != nil {
			t.Fatal(err)
		}
		for name, group := range groups {
			t.Run(filepath.Base(file)+"/"+name, func(t *testing.T) {
				group.Spec.Cluster.CertificateAuthority = certificate
				same(t, "user data", strings.ReplaceAll(group.Want, "<cluster-ca>", certificate), render(t, group.Spec))
			})
		}
	}
}

func TestUncorrectedBytesKeepTheirFaults(t *testing.T) {
	twoEffects := func(s *Spec) {
		s.Taints = []Taint{{"a", "1", "NoSchedule"}, {"b", "", "NoSchedule"}, {"a", "2", "NoExecute"}}
	}
	for _, c := range []struct {
		name string
		os   ami.OS
		edit func(*Spec)
		want string
	}{
		{"the last taint of a key takes the first one's place", ami.AL2, twoEffects, "-args --register-with-taints=a=2:NoExecute,b:NoSchedule\n"},
		{"Bottlerocket gets that taint as a string", ami.Bottlerocket, twoEffects, `a = "2:NoExecute"`},
		{"every space splits", ami.AL2023, func(s *Spec) { s.KubeletExtraArgs = `-a="b c"  -d` }, "- '-a=\"b'\n      - c\"\n      - ''\n      - '-d'\n"},
		{"a label is not escaped", ami.AL2, func(s *Spec) { s.Labels = map[string]string{"id": "$(hostname)"} }, "-args --node-labels=id=$(hostname)\n"},
		{"a script keeps its line endings", ami.AL2023, func(s *Spec) { s.Script = "a\r\nb" }, "\n\na\r\nb\n--BOUNDARY--\n"},
		{"empty labels add no flag", ami.AL2, func(s *Spec) { s.Labels, s.Taints = map[string]string{}, []Taint{} }, "\"prod\"\n\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := spec(c.os, c.edit)
			s.Corrected = false
			if got := render(t, s); !strings.Contains(got, c.want) {
				t.Errorf("no %q in\n%s", c.want, got)
			}
		})
	}
}

// A released edition's user data never changes. Files are added here, not edited.
func TestCorrectedBytesStayAsReleased(t *testing.T) {
	for _, system := range allSystems {
		s := spec(system, func(s *Spec) {
			s.Kind, s.Cluster.CertificateAuthority = CloudFormation, "Q0E="
			s.Labels = map[string]string{"tier": "web", "example.com/team": "shop"}
			s.Taints = []Taint{{"gpu", "yes", "NoSchedule"}, {"gpu", "", "NoExecute"}}
			if system != ami.Windows {
				s.KubeletConfig = map[string]any{"maxPods": 58, "evictionHard": map[string]any{"memory.available": "5%"}}
			}
			if system != ami.Bottlerocket {
				s.KubeletExtraArgs, s.Script = `--v=2 --provider-id="a b"`, "echo $HOME"
			}
		})
		want, err := os.ReadFile("testdata/corrected/" + string(system) + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		same(t, string(system), string(want), render(t, s))
	}
}

func TestFaultsNameTheInputAndNoValue(t *testing.T) {
	script := func(text string) func(*Spec) { return func(s *Spec) { s.Script = text } }
	kubelet := func(text string) func(*Spec) { return func(s *Spec) { s.KubeletExtraArgs = text } }
	bootstrap := func(text string) func(*Spec) { return func(s *Spec) { s.BootstrapExtraArgs = text } }
	for _, c := range []struct {
		name string
		os   ami.OS
		edit func(*Spec)
		want string
	}{
		{"ordinary AL2 inputs", ami.AL2, func(s *Spec) {
			s.Labels, s.Taints = map[string]string{"example.com/a": "b"}, []Taint{{"a", "", "NoSchedule"}}
			s.KubeletExtraArgs, s.BootstrapExtraArgs = "--eviction-hard=memory.available<5%", `--docker-config-json '{"a": "$b"}'`
			s.Script = "#!/bin/bash\ngrep 'a$' \\\n /etc/hosts; echo \\$HOME"
		}, ""},
		{"ordinary AL2023 inputs", ami.AL2023, func(s *Spec) {
			s.KubeletExtraArgs, s.Script = "--v 2 --eviction-hard=memory.available<5%", "#!/bin/bash\necho $(date)"
			s.NodeadmParts = []Part{{nodeConfigType, "kind: NodeConfig"}}
		}, ""},
		{"a variable in an AL2 script", ami.AL2, script("echo $s3cret"), "nodeUserData"},
		{"backticks in an AL2 script", ami.AL2, script("echo `s3cret`"), "nodeUserData"},
		{"the delimiter in an AL2 script", ami.AL2, script("s3cret\nweb-user-data"), "nodeUserData"},
		{"a group name with a space", ami.AL2, func(s *Spec) { s.GroupName, s.Script = "my web", "s3cret" }, "nodeUserData"},
		{"CRLF in an AL2 script", ami.AL2, script("#!/bin/sh\r\ns3cret"), "nodeUserData"},
		{"a byte order mark", ami.AL2023, script("\uFEFF#!/bin/sh\ns3cret"), "nodeUserData"},
		{"no interpreter", ami.AL2023, script("s3cret"), "nodeUserData"},
		{"an accent", ami.AL2023, script("#!/bin/sh\ns3cret é"), "nodeUserData"},
		{"the boundary in a script", ami.AL2023, script("#!/bin/sh\n--BOUNDARY\ns3cret"), "nodeUserData"},
		{"a header in a content type", ami.AL2023, func(s *Spec) { s.NodeadmParts = []Part{{"a/b\nX: s3cret", ""}} }, "nodeadmExtraOptions"},
		{"a quoted space", ami.AL2023, kubelet(`--a="s3cret b"`), "kubeletExtraArgs"},
		{"a doubled space", ami.AL2023, kubelet("--a  s3cret"), "kubeletExtraArgs"},
		{"a lone flag that redirects", ami.AL2, kubelet("--a=s3cret<5%"), "kubeletExtraArgs"},
		{"a single quote among flags", ami.AL2, kubelet("--a='s3cret b'"), "kubeletExtraArgs"},
		{"two taint flags", ami.AL2023, func(s *Spec) {
			s.KubeletExtraArgs, s.Taints = "--register-with-taints=s3cret:NoSchedule", []Taint{{"a", "", "NoExecute"}}
		}, "kubeletExtraArgs"},
		{"a substitution in bootstrap arguments", ami.AL2, bootstrap(`--a "$(s3cret)"`), "bootstrapExtraArgs"},
		{"a line break in bootstrap arguments", ami.AL2, bootstrap("--a s3cret\n--b c"), "bootstrapExtraArgs"},
		{"kubelet flags in two places", ami.AL2, func(s *Spec) {
			s.BootstrapExtraArgs, s.KubeletExtraArgs = "--kubelet-extra-args s3cret", "--v=2"
		}, "bootstrapExtraArgs"},
		{"a service range that AL2 cannot guess", ami.AL2, func(s *Spec) { s.Cluster.ServiceCIDR = "10.96.0.0/16" }, "bootstrapExtraArgs"},
		{"the same with the address given", ami.AL2, func(s *Spec) {
			s.Cluster.ServiceCIDR, s.BootstrapExtraArgs = "10.96.0.0/16", "--dns-cluster-ip 10.96.0.10"
		}, ""},
		{"a cluster that is not known yet", ami.AL2, func(s *Spec) { s.Cluster = Cluster{} }, ""},
		{"a quote in a label", ami.AL2, func(s *Spec) { s.Labels = map[string]string{"a": "s3cret'"} }, "labels"},
		{"a substitution in a taint", ami.AL2, func(s *Spec) { s.Taints = []Taint{{"a", "$(s3cret)", "NoSchedule"}} }, "taints"},
		{"two taints with one key", ami.Bottlerocket, func(s *Spec) {
			s.Taints = []Taint{{"s3cret", "", "NoSchedule"}, {"s3cret", "", "NoExecute"}}
		}, "taints"},
		{"labels hidden by settings", ami.Bottlerocket, func(s *Spec) {
			s.Labels, s.BottlerocketSettings = map[string]string{"s3cret": ""}, kubernetesTable("node-labels", map[string]any{"b": "c"})
		}, "labels"},
		{"parts that AL2 ignores", ami.AL2, func(s *Spec) { s.NodeadmParts = []Part{{"a/b", "s3cret"}} }, "nodeadmExtraOptions"},
		{"settings that NodeGroup ignores", ami.AL2023, func(s *Spec) {
			s.Kind, s.BottlerocketSettings = CloudFormation, map[string]any{}
		}, "bottlerocketSettings"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := spec(c.os, c.edit)
			same(t, "faults once corrected", []Fault(nil), Faults(s))
			s.Corrected = false
			render(t, s) // a fault never stops a stack that works today
			faults := Faults(s)
			same(t, "inputs", c.want, strings.Join(inputsOf(faults), " "))
			for _, fault := range faults {
				if strings.Contains(fault.Error(), "s3cret") {
					t.Errorf("a value is in %q", fault)
				}
			}
		})
	}
}

func TestRenderRefusesWhatASystemCannotTake(t *testing.T) {
	for _, c := range []struct {
		name       string
		os         ami.OS
		edit       func(*Spec)
		want       string
		alsoLegacy bool
	}{
		{"an unknown system", "Plan9", nil, "operatingSystem", true},
		{"bootstrap arguments on AL2023", ami.AL2023, func(s *Spec) { s.BootstrapExtraArgs = "a" }, "bootstrapExtraArgs", true},
		{"settings on AL2, even empty", ami.AL2, func(s *Spec) { s.BottlerocketSettings = map[string]any{} }, "bottlerocketSettings", true},
		{"all three on Bottlerocket at once", ami.Bottlerocket, func(s *Spec) {
			s.BootstrapExtraArgs, s.KubeletExtraArgs, s.Script = "a", "b", "c"
		}, "bootstrapExtraArgs kubeletExtraArgs nodeUserData", true},
		{"settings that are not a map", ami.Bottlerocket, func(s *Spec) { s.BottlerocketSettings = map[string]any{"settings": "a"} }, "bottlerocketSettings", true},
		{"a field without a setting", ami.Bottlerocket, func(s *Spec) { s.KubeletConfig = map[string]any{"maxpods": 1} }, "kubeletConfig", true},
		{"a field that is also a setting", ami.Bottlerocket, func(s *Spec) {
			s.KubeletConfig, s.BottlerocketSettings = map[string]any{"maxPods": 1}, kubernetesTable("max-pods", 2)
		}, "kubeletConfig", true},
		{"kubelet configuration on Windows", ami.Windows, func(s *Spec) { s.KubeletConfig = map[string]any{"maxPods": 1} }, "kubeletConfig", true},
		{"flags for a command that EKS writes", ami.AL2, func(s *Spec) { s.Partial, s.KubeletExtraArgs = true, "--v=2" }, "kubeletExtraArgs", true},
		{"parts on Bottlerocket", ami.Bottlerocket, func(s *Spec) { s.NodeadmParts = []Part{{"a/b", ""}} }, "nodeadmExtraOptions", false},
		{"a header in a content type", ami.AL2023, func(s *Spec) { s.NodeadmParts = []Part{{"a/b;\n c=d", ""}} }, "nodeadmExtraOptions", false},
		{"an open quote", ami.AL2, func(s *Spec) { s.KubeletExtraArgs, s.BootstrapExtraArgs = "'", `"` }, "kubeletExtraArgs bootstrapExtraArgs", false},
		{"a quote inside an argument", ami.AL2023, func(s *Spec) { s.KubeletExtraArgs = `--a='"b"'` }, "kubeletExtraArgs", false},
		{"a line break in a label", ami.AL2, func(s *Spec) { s.Labels = map[string]string{"a": "b\nc"} }, "labels", false},
		{"a comma in a taint", ami.AL2023, func(s *Spec) { s.Taints = []Taint{{"a", "b,c", "NoSchedule"}} }, "taints", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := spec(c.os, c.edit)
			same(t, "inputs", c.want, strings.Join(inputsOf(Problems(s)), " "))
			_, err := Render(s)
			for input := range strings.FieldsSeq(c.want) {
				if err == nil || !strings.Contains(err.Error(), input) {
					t.Errorf("the error %v does not name %s", err, input)
				}
			}
			s.Corrected = false
			_, err = Render(s)
			same(t, "refused when uncorrected", c.alsoLegacy, err != nil)
		})
	}
}

func TestRenderRefusesMoreThanEC2Takes(t *testing.T) {
	s := spec(ami.AL2023, func(s *Spec) { s.Script = shebang })
	s.Script += strings.Repeat("#", MaxSize-len(render(t, s)))
	same(t, "size", MaxSize, len(render(t, s)))
	s.Script += "#"
	if _, err := Render(s); err == nil || !strings.Contains(err.Error(), "16385 bytes") {
		t.Errorf("got %v", err)
	}
}

func TestPartialUserDataLeavesTheRestToEKS(t *testing.T) {
	for _, system := range allSystems {
		s := spec(system, func(s *Spec) {
			s.Kind, s.Partial = Managed, true
			s.Labels, s.Taints = map[string]string{"tier": "web"}, []Taint{{"tier", "", "NoSchedule"}}
		})
		same(t, string(system)+" without extras", "", render(t, s))

		if system == ami.Windows {
			s.Script = "echo 58"
		} else {
			s.KubeletConfig = map[string]any{"maxPods": 58}
		}
		if text := render(t, s); !strings.Contains(text, "58") || strings.Contains(text, "prod") || strings.Contains(text, "tier") {
			t.Errorf("%s has other than its extras:\n%s", system, text)
		}

		s.KubeletExtraArgs = "--v=2"
		same(t, string(system)+" needs an image for flags", system == ami.AL2 || system == ami.Windows, NeedsImage(s))
	}
}

func TestClusterDNSIsTheTenthAddress(t *testing.T) {
	for services, want := range map[string]string{
		"172.20.0.0/16": "172.20.0.10", "10.96.128.0/17": "10.96.128.10", "10.96.0.77/16": "10.96.0.10", "fd12:3456::/108": "fd12:3456::a",
	} {
		same(t, services, want, ClusterDNS(netip.MustParsePrefix(services)).String())
	}
}

func TestKubeletEffectKnowsTheThreeEffects(t *testing.T) {
	for effect, want := range map[string]string{
		"NO_SCHEDULE": "NoSchedule", "NO_EXECUTE": "NoExecute", "PREFER_NO_SCHEDULE": "PreferNoSchedule", "NEVER": "",
	} {
		got, ok := KubeletEffect(effect)
		same(t, effect, []any{want, want != ""}, []any{got, ok})
	}
}

func FuzzRender(f *testing.F) {
	f.Add("--a='b c' --register-with-taints", "--kubelet-extra-args '--v=2'", "#!/bin/sh\r\n--BOUNDARY\n", "text/plain", uint8(0))
	f.Add(`\`, "\x00", "\uFEFF$", "a/b; c=\"\xff\"", uint8(0xFF))
	f.Fuzz(func(t *testing.T, kubelet, bootstrap, text, contentType string, choice uint8) {
		s := spec(allSystems[choice%4], func(s *Spec) {
			s.Kind, s.Corrected, s.Partial = Kind(choice>>2%3), choice&16 != 0, choice&32 != 0
			s.KubeletExtraArgs, s.BootstrapExtraArgs, s.Script = kubelet, bootstrap, text
			if choice&64 != 0 {
				s.Labels, s.NodeadmParts = map[string]string{contentType: "", "a": ""}, []Part{{contentType, text}}
			}
		})
		Faults(s)
		first, _ := Render(s)
		second, _ := Render(s)
		same(t, "a second rendering", first, second)
	})
}
