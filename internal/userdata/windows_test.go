package userdata

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/ami"
)

func TestWindowsTakesTheUsersParametersInPlaceOfOurs(t *testing.T) {
	text := render(t, spec(ami.Windows, func(s *Spec) {
		s.BootstrapExtraArgs, s.KubeletExtraArgs = "-dnsclusterip 10.0.0.2 -A $(b);c", `--log-dir="C:\my logs"`
	}))
	const want = ` -ServiceCIDR '172.20.0.0/16' -KubeletExtraArgs '"--log-dir=C:\my logs"' -dnsclusterip '10.0.0.2' -A '$(b);c' 3>&1`
	if !strings.Contains(text, want) || strings.Contains(text, "-DNSClusterIP") {
		t.Errorf("got\n%s", text)
	}
}

func TestWindowsRefusesIPv6(t *testing.T) {
	_, err := Render(spec(ami.Windows, func(s *Spec) { s.Cluster.ServiceCIDR = "fd12::/108" }))
	if err == nil || !strings.Contains(err.Error(), "IPv6") {
		t.Errorf("got %v", err)
	}
}

func TestWindowsKeepsAwkwardTextAsText(t *testing.T) {
	// A verbatim string by PowerShell's grammar, in which typographic quotes count too.
	grammar := regexp.MustCompile(`^<powershell>\n& \(\[scriptblock\]::Create\((?:'((?:[^'‘’‚‛<]|'')*)'|` +
		`\(\[Text.Encoding\]::UTF8.GetString\(\[Convert\]::FromBase64String\('([\w+/=]*)'\)\)\))\)\)\n</powershell>\n$`)
	r := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		script := "a" + awkward(r, lineSyntax) + "z"
		text := render(t, spec(ami.Windows, func(s *Spec) { s.Partial, s.Script = true, "<powershell>"+script+"</powershell>\r\n" }))
		match := grammar.FindStringSubmatch(text)
		if match == nil {
			t.Fatalf("not one string:\n%s", text)
		}
		decoded, _ := base64.StdEncoding.DecodeString(match[2])
		same(t, "script", script, strings.ReplaceAll(match[1], "''", "'")+string(decoded))
	}
}

func TestWindowsRunsInPowerShell(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("needs pwsh")
	}
	// The stub prints its arguments, and each user's script its own text.
	const emit = `function Emit($text) { [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($text)) }` + "\n"
	const stub = `param($EKSClusterName, $APIServerEndpoint, $Base64ClusterCA, $DNSClusterIP, $ServiceCIDR, $KubeletExtraArgs, $ContainerRuntime)
$EKSClusterName, $DNSClusterIP, $KubeletExtraArgs, $ContainerRuntime | ForEach-Object { Emit $_ }`
	n := node{t, t.TempDir()}
	n.write("/Amazon/EKS/Start-EKSBootstrap.ps1", stub)

	r := rand.New(rand.NewPCG(11, 12))
	program, want := emit, []string(nil)
	for range 100 {
		name, label, text := awkward(r, lineSyntax), strings.NewReplacer(" ", "", `"`, "").Replace(awkward(r, syntax)), awkward(r, lineSyntax)
		data := render(t, spec(ami.Windows, func(s *Spec) {
			s.Cluster.Name, s.Labels, s.BootstrapExtraArgs = name, map[string]string{"l": label}, "-ContainerRuntime $(containerd)"
			s.Script = "Emit @'\n" + text + "z\n'@"
		}))
		if strings.Contains("\n"+text, "\n'") || strings.Contains("\n"+text, "\n’") {
			continue // could end the script's own here-string
		}
		program += strings.TrimSuffix(strings.TrimPrefix(data, "<powershell>"), "</powershell>\n")
		want = append(want, name, "172.20.0.10", "--node-labels=l="+label, "$(containerd)", text+"z")
	}
	n.write("/user-data.ps1", program)

	pwsh := exec.Command("pwsh", "-NoProfile", "-NonInteractive", "-File", n.root+"/user-data.ps1")
	pwsh.Env = append(os.Environ(), "ProgramFiles="+n.root, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	output, err := pwsh.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var got []string
	for line := range strings.FieldsSeq(string(output)) {
		text, _ := base64.StdEncoding.DecodeString(line)
		got = append(got, string(text))
	}
	same(t, "values", want, got)
}
