package api

import "testing"

func TestADocCommentBecomesADescription(t *testing.T) {
	for _, test := range []struct{ name, comment, want string }{
		{"a noun phrase loses its subject", "VpcID is the cluster's VPC.", "The cluster's VPC."},
		{"so does a verb phrase", "VpcID names a VPC.", "Names a VPC."},
		{"an article goes with the subject", "A VpcID names a VPC.", "Names a VPC."},
		{"any other sentence gets the user's name", "VpcID is looked up.", "`vpcId` is looked up."},
		{"another subject stays", "Subnets lie in this VPC.", "Subnets lie in this VPC."},
		{"lines are joined, and paragraphs kept", "VpcID is the\nVPC.\n\nSee\nEC2.\n", "The VPC.\n\nSee EC2."},
		{"a list stays a list", "VpcID is the VPC:\n  - one\n    more\n  - two", "The VPC:\n  - one more\n  - two"},
		{"a link to Go becomes code", "VpcID is the VPC of a [core.Cluster].", "The VPC of a `Cluster`."},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := description(test.comment, "VpcID", "`vpcId`"); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestChoicesAreListedUnlessTheTextNamesThemAll(t *testing.T) {
	for text, want := range map[string]string{
		"Either `a` or `b`.":  "Either `a` or `b`.",
		"The default is `a`.": "The default is `a`. Values: `a`, `b`.",
	} {
		if got := withChoices(text, []string{"a", "b"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
