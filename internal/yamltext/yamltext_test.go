package yamltext

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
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
	if diff := cmp.Diff(document, plain(t, parsed)); diff != "" {
		t.Fatalf("%q: %s", text, diff)
	}
}

var pieces = []string{
	"a", "B", "0", "10", "_", "-", ".", " ", "  ", ": ", " #", "'", `"`, `"""`, `\`, "\n", "\n\n", "\t", "\r", "é", "😀", "\u0085", "\u2028",
	"\x01", "\x7f", "true", "null", "0x", "e", "=", "[", "{", "---", "2024-01-01", strings.Repeat("word ", 9), strings.Repeat("x", 45),
}

func randomText(r *rand.Rand) string {
	var b strings.Builder
	for range r.IntN(6) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

func randomMap(r *rand.Rand, depth int) map[string]any {
	m := map[string]any{}
	for range r.IntN(4) {
		m[randomText(r)] = randomValue(r, depth-1)
	}
	return m
}

func randomValue(r *rand.Rand, depth int) any {
	switch kind := r.IntN(7); {
	case kind == 0:
		return []any{true, false, 0.0, -1234567.0, 0.125, 1e21, 1e-7, 1e19}[r.IntN(8)]
	case kind < 3 || depth <= 0:
		return randomText(r)
	case kind < 5:
		return randomMap(r, depth)
	}
	list := make([]any, r.IntN(3))
	for i := range list {
		list[i] = randomValue(r, depth-1)
	}
	return list
}

func TestAwkwardDocumentsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		checkReadsBack(t, randomMap(r, 4))
	}
}

func FuzzMarshal(f *testing.F) {
	for _, piece := range pieces {
		f.Add(piece, piece+"\n "+piece)
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		if utf8.ValidString(key) && utf8.ValidString(text) {
			checkReadsBack(t, map[string]any{key: map[string]any{"text": text, "list": []any{text, map[string]any{key: text}}}})
		}
	})
}

// plain gives what a parser returns the types of a decoded input.
func plain(t *testing.T, parsed any) (value any) {
	t.Helper()
	text, err := json.Marshal(parsed)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}
