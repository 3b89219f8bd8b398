package excerpt_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/slipway-eks/slipway/tools/internal/excerpt"
)

const program = `resources:
  a.b:
    # Why.
    list:
    - 1

  next: {}
`

// refresh takes and returns pages with ”' for a fence.
func refresh(page string) (string, error) {
	got, err := excerpt.Refresh(fstest.MapFS{
		"p.yaml":  {Data: []byte(program)},
		"page.md": {Data: []byte(strings.ReplaceAll(page, "'", "`"))},
	}, "page.md")
	return strings.ReplaceAll(got, "`", "'"), err
}

func TestExcerptsAreFilledIn(t *testing.T) {
	for _, test := range []struct{ name, before, old, want, after string }{
		{"a whole file", "<!-- from: p.yaml -->\n'''yaml\n", "stale\n", program, "'''\nText.\n"},
		{"a key with a dot, and its comment", "<!-- from: p.yaml#resources.a.b -->\n'''\n", "", "a.b:\n  # Why.\n  list:\n  - 1\n", "'''"},
		{"a list level with its key", "<!-- from: p.yaml#resources.a.b.list -->\n'''\n", "", "list:\n- 1\n", "'''"},
		{"a block in a list item", "  <!-- from: p.yaml#resources.next -->\n  '''\n", "", "  next: {}\n", "  '''"},
		{"not where the marker is only shown", "''''\n<!-- from: p.yaml -->\n'''\n", "text\n", "text\n", "'''\n''''"},
	} {
		t.Run(test.name, func(t *testing.T) {
			want := test.before + test.want + test.after
			for _, page := range []string{test.before + test.old + test.after, want} {
				if got, err := refresh(page); err != nil || got != want {
					t.Errorf("got %q, %v; want %q", got, err, want)
				}
			}
		})
	}
}

func TestAFaultyExcerptIsReportedAndLeftAlone(t *testing.T) {
	for page, want := range map[string]string{
		"\n<!-- from: gone.yaml -->\n'''\nold\n'''":    "page.md:2: open gone.yaml",
		"<!-- from: p.yaml#outputs -->\n'''\nold\n'''": "p.yaml has no key outputs",
		"<!-- from: p.yaml -->":                        "a fenced block must begin",
		"<!-- from: p.yaml -->\n'''\nnever closed":     "a fenced block must begin",
	} {
		if got, err := refresh(page); got != page || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q, %v; want an error with %q", page, got, err, want)
		}
	}
}
