package userdata

import (
	"encoding/base64"
	"math/rand/v2"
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
