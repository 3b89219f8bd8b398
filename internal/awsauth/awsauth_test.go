package awsauth

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

const role = "arn:aws:iam::123456789012:role/"

// The files in testdata were recorded from pulumi-eks 4.3.
func TestEntriesAreThoseOfPulumiEKS(t *testing.T) {
	for file, got := range map[string]string{
		"mapRoles": Roles([]Mapping{
			{role + "admin-5ade45d", "admin:{{SessionName}}", []string{"system:masters"}},
			{role + "viewer", "viewer", []string{"viewers", "auditors"}},
			NodeMapping(role + "second-2b9d2d8"), NodeMapping(role + "first-48f0840"),
		}),
		"mapUsers": Users([]Mapping{{"arn:aws:iam::123456789012:user/alice", "alice", []string{"developers"}}}),
		"quoting-mapRoles": Roles([]Mapping{
			{role + "aws-reserved/sso.amazonaws.com/AWSReservedSSO_AdministratorAccess_0123456789abcdef", "{{SessionName}}", nil},
			{role + "exactly-at-the-limit-of-the-line-0123456789ab", "12345", []string{
				"true", "yes", "null", "1.5", "0x1f", "2024-01-01", "a: b", "a #b", "a#b", "it's", "'quoted'", "*star", "-dash", "@team", "a,b", "équipe",
			}},
			{
				role + "one-past-the-limit-of-the-line-0123456789abcde",
				"a very long user name with spaces in it that does not fit on one line of eighty columns at all",
				[]string{"trailing:", " leading", ""},
			},
		}),
		"quoting-mapUsers": Users(nil),
	} {
		want, err := os.ReadFile("testdata/" + file + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s: %s", file, diff)
		}
	}
}

func TestOtherNodesGetTheirProxyGroups(t *testing.T) {
	want := []Mapping{
		{"w", "system:node:{{EC2PrivateDNSName}}", []string{"system:bootstrappers", "system:nodes", "eks:kube-proxy-windows"}},
		{"f", "system:node:{{SessionName}}", []string{"system:bootstrappers", "system:nodes", "system:node-proxier"}},
	}
	if diff := cmp.Diff(want, []Mapping{WindowsNodeMapping("w"), FargateMapping("f")}); diff != "" {
		t.Error(diff)
	}
}

func TestWithoutPathChangesOnlyRoles(t *testing.T) {
	const user = "arn:aws:iam::123456789012:user/team/a:role/b/c"
	for arn, want := range map[string]string{role + "a/b/c": role + "c", role + "c": role + "c", user: user, "": ""} {
		if got := WithoutPath(arn); got != want {
			t.Errorf("%q: got %q", arn, got)
		}
	}
}

func FuzzMappingsReadBack(f *testing.F) {
	for _, seed := range []string{"", "system:node:{{SessionName}}", "yes", "1e3", " a: b #c ", "- x\n- rolearn: y", "\r\n\t\u0085\u2028", strings.Repeat("fold ", 30)} {
		f.Add(role+seed, seed, seed)
	}
	f.Fuzz(func(t *testing.T, arn, username, group string) {
		if !utf8.ValidString(arn) || !utf8.ValidString(username) || !utf8.ValidString(group) {
			t.Skip("the protocol carries only UTF-8")
		}
		text := Roles([]Mapping{{arn, username, []string{group}}})
		var got []map[string]any
		if err := yaml.Unmarshal([]byte(text), &got); err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		if diff := cmp.Diff([]map[string]any{{"rolearn": arn, "username": username, "groups": []any{group}}}, got); diff != "" {
			t.Errorf("%s in:\n%s", diff, text)
		}
		if once := WithoutPath(arn); WithoutPath(once) != once {
			t.Errorf("%q still has a path", once)
		}
	})
}
