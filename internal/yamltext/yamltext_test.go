package yamltext

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/internal/jsfmt/awkward"
)

func TestLayoutIsThatOfJSYAML(t *testing.T) {
	full := strings.Repeat("x", 78)
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"plain text has no quotes", "a#b c:d", " a#b c:d\n"},
		{"an old boolean has", "off", " 'off'\n"},
		{"so has a time", "1:30", " '1:30'\n"},
		{"so has what only Go takes for a number", []string{"1_", "0XF", "+.5", "_1", "+inf"}, "\n  - '1_'\n  - '0XF'\n  - '+.5'\n  - _1\n  - +inf\n"},
		{"a quote is doubled", "'a", " '''a'\n"},
		{"a control character is escaped", "a\tb\x01", ` "a\tb\x01"` + "\n"},
		{"a line that just fits stays", full, " " + full + "\n"},
		{"a longer one folds at a space", full + " y z", " >-\n  " + full + "\n  y z\n"},
		{"lines make a literal block", "a\nb\n", " |\n  a\n  b\n"},
		{"a block may start with a space", " a\nb\n\n", " |2+\n   a\n  b\n\n"},
		{"lists are indented under their key", []any{1, nil, []any{}, map[string]any{"b": true, "a": map[string]any{}}},
			"\n  - 1\n  - null\n  - []\n  - a: {}\n    b: true\n"},
	} {
		if diff := cmp.Diff("k:"+c.want, Marshal(map[string]any{"k": c.value})); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestAVeryLongKeyReadsBack(t *testing.T) {
	checkReadsBack(t, map[string]any{"a": map[string]any{strings.Repeat("k", 2000): []any{"v"}}})
}

func checkReadsBack(t *testing.T, document map[string]any) {
	t.Helper()
	text := Marshal(document)
	var parsed any
	if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	if diff := cmp.Diff(document, awkward.Plain(t, parsed)); diff != "" {
		t.Fatalf("%q: %s", text, diff)
	}
}

func TestAwkwardDocumentsReadBack(t *testing.T) { awkward.Test(t, checkReadsBack) }

func FuzzMarshal(f *testing.F) { awkward.Fuzz(f, checkReadsBack) }
