package userdata

import (
	"io"
	"math/rand/v2"
	"mime"
	mimemultipart "mime/multipart"
	"net/mail"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/internal/ami"
)

// certificate is as long as a real one, so that YAML folds it.
var certificate = strings.Repeat("LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0t", 46)

var allSystems = []ami.OS{ami.AL2, ami.AL2023, ami.Bottlerocket, ami.Windows}

// spec returns an ordinary corrected spec, changed by edit.
func spec(os ami.OS, edit func(*Spec)) Spec {
	s := Spec{
		Kind: LaunchTemplate, OS: os, Corrected: true, GroupName: "web", StackName: "web-0a1b2c3d", Region: "us-west-2",
		Cluster: Cluster{"prod", "https://prod.example.com", certificate, "172.20.0.0/16"},
	}
	if edit != nil {
		edit(&s)
	}
	return s
}

func render(t *testing.T, s Spec) string {
	t.Helper()
	text, err := Render(s)
	if err != nil {
		t.Fatalf("Render(%+v): %v", s, err)
	}
	return text
}

func same(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func inputsOf(faults []Fault) []string {
	var inputs []string
	for _, fault := range faults {
		inputs = append(inputs, fault.Input)
	}
	return inputs
}

var (
	// syntax means something to a shell, PowerShell, YAML, TOML or MIME.
	syntax = []string{
		"a", "7", "'", `"`, "`", "$HOME", "$(touch marker)", "${x}", ";", "&", "|", "<", ">", "#", "*", "~", "{a}", `\`, "!",
		": ", "=", "é", "’", "😀", "true", `"""`, "</powershell>",
	}
	lineSyntax = append([]string{
		" ", ",", "\t", "\n", "\n\n", "\\\n", "\nEND_OF_FILE\n", "\nweb-user-data\n", "\n--BOUNDARY\n", "\n--BOUNDARY--\n", "\n---\n",
	}, syntax...)
)

func awkward(r *rand.Rand, pieces []string) string {
	var b strings.Builder
	for range 1 + r.IntN(8) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

func readParts(t *testing.T, document string) []Part {
	t.Helper()
	message, err := mail.ReadMessage(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		t.Fatal(err)
	}
	var parts []Part
	for reader := mimemultipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means a document that was cut short
			return parts
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, document)
		}
		content, err := io.ReadAll(part)
		if err != nil {
			t.Fatal(err)
		}
		kind, _, _ := strings.Cut(part.Header.Get("Content-Type"), ";")
		parts = append(parts, Part{kind, string(content)})
	}
}

type kubeletSection struct {
	Flags  []string
	Config map[string]any
}

func readKubelet(t *testing.T, part Part) kubeletSection {
	t.Helper()
	var config struct {
		Spec struct{ Kubelet kubeletSection }
	}
	if err := yaml.Unmarshal([]byte(part.Content), &config); err != nil {
		t.Fatalf("%v in\n%s", err, part.Content)
	}
	return config.Spec.Kubelet
}
