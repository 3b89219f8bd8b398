package kubeconfig

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

var (
	names      = Names{Cluster: "c", User: "u", Context: "x"}
	viaSlipway = Spec{ClusterName: "prod", Endpoint: "https://prod.example", CertificateAuthority: "Q0E=", Command: Slipway}
)

const ourUser = `    exec:
      apiVersion: client.authentication.k8s.io/v1beta1
      args:
      - token
      - --cluster-name
      - prod
      command: slipway
`

const fresh = `apiVersion: v1
kind: Config
clusters:
- name: c
  cluster:
    server: https://prod.example
    certificate-authority-data: Q0E=
contexts:
- name: x
  context:
    cluster: c
    user: u
users:
- name: u
  user:
` + ourUser + `current-context: x
`

const lived = `# Mine.
apiVersion: v1
kind: Config
x-vendor: {big: 12345678901234567890, mode: 0644, flag: on}
clusters:
- name: home
  cluster: &home
    server: https://home.example # the attic
- name: alias
  cluster: *home
- name: c
  cluster:
    server: https://old.example # moves often
    insecure-skip-tls-verify: true
    proxy-url: http://p:1
contexts:
- name: x
  context:
    namespace: shop
    cluster: home
users:
- name: u
  user:
    token: stale
    as: auditor
current-context: home
`

func merged(t *testing.T, text string) string {
	t.Helper()
	got, err := Merge([]byte(text), viaSlipway, names)
	if err != nil {
		t.Fatal(err)
	}
	return string(got)
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestMerge(t *testing.T) {
	updated := strings.NewReplacer(
		"old.example", "prod.example",
		"    insecure-skip-tls-verify: true\n", "",
		"p:1\n", "p:1\n    certificate-authority-data: Q0E=\n",
		"    cluster: home\n", "    cluster: c\n    user: u\n",
		"    token: stale\n", "",
		"auditor\n", "auditor\n"+ourUser,
		"current-context: home", "current-context: x",
	).Replace(lived)
	utf16 := "\xff\xfe" + strings.Join(strings.Split(lived, ""), "\x00") + "\x00"
	for _, c := range []struct{ name, text, want string }{
		{"an empty file is filled", "", fresh},
		{"so is a blank one", "\ufeff \n\t\n", fresh},
		{"so is an empty document", "---\n", fresh},
		{"a lone comment stays", "# Mine.\n", "# Mine.\n" + fresh},
		{"null and empty lists are filled", "apiVersion: v1\nkind: Config\nclusters: null\ncontexts: []\nusers:\n", fresh},
		{"only our fields change", lived, updated},
		{"CRLF stays", crlf(lived), crlf(updated)},
		{"a byte order mark is dropped", "\ufeff" + lived, updated},
		{"UTF-16 from PowerShell becomes UTF-8", utf16, updated},
		{"a final separator is no second document", lived + "---\n", updated},
		{"a second merge changes nothing", updated, updated},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, merged(t, c.text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAJSONFileStaysJSON(t *testing.T) {
	got := merged(t, "\ufeff"+strings.Replace(recorded, "{", "{\r\n\t\"x\": [1.50, null, true, \"<1>\", {}],", 1))
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(got)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`{"x":[1.50,null,true,"<1>",{}],"apiVersion"`, `"name":"kubernetes"},{"name":"c",`, `"current-context":"x"`, `"command":"aws"`,
	} {
		if !strings.Contains(compact.String(), want) {
			t.Errorf("no %s in %s", want, &compact)
		}
	}
}

func TestNamesThatKubectlWouldReadAsAnotherTypeAreQuoted(t *testing.T) {
	for _, name := range []string{"on", "No", "y", "1.30", "0x1f", "1_000", "null", "~", "2026-01-01", "<<", "a: b", "a #b"} {
		got, err := Merge(nil, prod, Names{Cluster: "c", User: "u", Context: name})
		if want := "current-context: \"" + name + "\"\n"; err != nil || !strings.HasSuffix(string(got), want) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

var refused = map[string]string{
	"clusters: [":                    "not valid YAML",
	"\n\nclusters: 3":                "line 3: clusters is not a list",
	"users:\n- {name: u, user: [1]}": "line 2: user is not a map",
	"- a":                            "not a kubeconfig",
	"kind: Deployment":               "not a kubeconfig",
	"name: shop\nruntime: yaml":      "not a kubeconfig",
	fresh + "---\n" + fresh:          "more than one",
	fresh + fresh:                    "appears twice",
	"users:\n- name: u\n  user: &u {token: t}":                    "anchor",
	"x: &l []\nclusters: *l":                                      "anchor",
	"x: &e {name: c}\nclusters: [*e]":                             "anchor",
	"kind: Config\n<<: {users: []}":                               "anchor",
	"users: " + strings.Repeat("[", 99) + strings.Repeat("]", 99): "limit of 64 levels",
}

func TestMergeRefusesWhatItCouldDamage(t *testing.T) {
	for text, want := range refused {
		if _, err := Merge([]byte(text), prod, names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzMerge(f *testing.F) {
	for text := range refused {
		f.Add(text, "x")
	}
	for _, text := range []string{"", lived, recorded, crlf(fresh), "{kind: Config}"} {
		f.Add(text, "a\n- b: \"")
	}
	f.Fuzz(func(t *testing.T, text, context string) {
		names := Names{Cluster: "c", User: "u", Context: context}
		once, err := Merge([]byte(text), prod, names)
		if err != nil || !utf8.ValidString(context) {
			return
		}
		var node yaml.Node
		if err := yaml.Unmarshal(once, &node); err != nil {
			t.Fatalf("%v in\n%s", err, once)
		}
		if got := get(node.Content[0], "current-context").Value; got != context {
			t.Errorf("the current context is %q, want %q", got, context)
		}
		twice, err := Merge(once, prod, names)
		if err != nil {
			t.Fatalf("%v in\n%s", err, once)
		}
		a, _ := parse(once)
		if b, _ := parse(twice); !sameData(a.root(), b.root()) {
			t.Errorf("a second merge changed the data: %s", cmp.Diff(string(once), string(twice)))
		}
	})
}
