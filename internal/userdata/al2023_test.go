package userdata

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/slipway-eks/slipway/internal/ami"
)

func TestAL2023SplitsFlagsAsAShellDoes(t *testing.T) {
	for args, want := range map[string][]string{
		"  --a   --b\t2\r\n--c\n": {"--a", "--b", "2", "--c"},
		`--a="b" --c='d<5%'`:      {"--a=b", "--c=d<5%"},
		`--a="b c" --d=e\ f`:      {"'--a=b c'", "'--d=e f'"}, // quoted for systemd, which splits them again
		"--a=$HOME --b=#c":        {"--a=$HOME", "--b=#c"},
	} {
		parts := readParts(t, render(t, spec(ami.AL2023, func(s *Spec) { s.KubeletExtraArgs = args })))
		same(t, args, want, readKubelet(t, parts[1]).Flags)
	}
}

func TestAL2023PutsTheUsersPartsAfterOurs(t *testing.T) {
	parts := readParts(t, render(t, spec(ami.AL2023, func(s *Spec) {
		s.KubeletConfig = map[string]any{"maxPods": 58.0}
		s.Taints = []Taint{{"k", "", "NoSchedule"}, {"k", "", "NoExecute"}, {"k", "", "NoSchedule"}}
		s.NodeadmParts = []Part{{" " + nodeConfigType + "\n", "\uFEFFkind: NodeConfig\r\n"}}
		s.Script = "\uFEFFecho a\r\necho b\r\n"
	})))
	same(t, "kubelet", kubeletSection{[]string{"--register-with-taints=k:NoSchedule,k:NoExecute"}, map[string]any{"maxPods": 58}}, readKubelet(t, parts[1]))
	same(t, "parts", []Part{{nodeConfigType, "kind: NodeConfig\n"}, {"text/x-shellscript", "#!/bin/bash\necho a\necho b\n"}}, parts[2:])
}

func awkwardParts(text string) Spec {
	return spec(ami.AL2023, func(s *Spec) {
		s.NodeadmParts, s.Script = []Part{{nodeConfigType, text}, {"text/cloud-config", text}}, shebang+text
	})
}

func checkParts(t *testing.T, text string) {
	t.Helper()
	same(t, "parts", []Part{{nodeConfigType, text}, {"text/cloud-config", text}, {"text/x-shellscript", shebang + text}},
		readParts(t, render(t, awkwardParts(text)))[1:])
}

func TestAL2023KeepsAwkwardTextAsText(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		checkParts(t, awkward(r, lineSyntax))

		label := strings.ReplaceAll(awkward(r, syntax), " ", "")
		parts := readParts(t, render(t, spec(ami.AL2023, func(s *Spec) { s.Labels = map[string]string{"l": label} })))
		same(t, "flags", []string{"--node-labels=l=" + label}, readKubelet(t, parts[1]).Flags)
	}
}

func FuzzAL2023Parts(f *testing.F) {
	f.Add("--BOUNDARY--\nContent-Type: a/b\n\né= \n")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < 1000 && utf8.ValidString(text) && clean(text) == text {
			checkParts(t, text)
		}
	})
}

// cloud-init reads user data with Python's email package, in this way.
func TestAL2023ScriptsSurvivePythonsReader(t *testing.T) {
	const reader = `import email, json, sys
json.dump([email.message_from_string(d).get_payload()[-1].get_payload(decode=True).decode() for d in json.load(sys.stdin)], sys.stdout)`
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	r := rand.New(rand.NewPCG(5, 6))
	var documents, want, got []string
	for range 200 {
		s := awkwardParts(awkward(r, lineSyntax))
		documents, want = append(documents, render(t, s)), append(want, s.Script)
	}
	input, _ := json.Marshal(documents)
	python := exec.Command("python3", "-X", "utf8", "-c", reader)
	python.Stdin = strings.NewReader(string(input))
	output, err := python.CombinedOutput()
	if err != nil || json.Unmarshal(output, &got) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	same(t, "scripts", want, got)
}
