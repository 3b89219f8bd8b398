package tomltext

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

// Whole documents recorded from pulumi-eks are among the tests of package userdata.
func TestLayoutIsThatOfIarnaTOML(t *testing.T) {
	type table = map[string]any
	fits := strings.Repeat("x", 58)
	for _, c := range []struct {
		name     string
		document table
		want     string
	}{
		{"keys are collated after the integers", table{"B": 1, "b": 1, "a-": 1, "a_": 1, "10": 1, "9": 1}, "9 = 1\n10 = 1\na_ = 1\na- = 1\nb = 1\nB = 1\n"},
		{"but not inside arrays", table{"t": []any{table{"a": 1, "B": 1}}}, "[[t]]\nB = 1\na = 1\n"},
		{"a table of tables has no header", table{"a": table{"b": table{"c": 1}}}, "[a.b]\nc = 1\n"},
		{"a table with entries indents its tables", table{"a": table{"x": 1, "b": table{"c": 1}}}, "[a]\nx = 1\n\n  [a.b]\n  c = 1\n"},
		{"thousands are marked", table{"n": -1234567.25}, "n = -1_234_567.25\n"},
		{"an array that just fits stays", table{"a": []string{fits}}, `a = [ "` + fits + "\" ]\n"},
		{"a longer one is broken", table{"a": []string{fits + "x"}}, "a = [\n  \"" + fits + "x\"\n]\n"},
		{"null is left out", table{"a": nil, "b": table{}}, "b = { }\n"},
	} {
		got, err := Marshal(c.document)
		if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v %s", c.name, err, diff)
		}
	}
}

func TestNullInAnArrayIsRefusedByItsPath(t *testing.T) {
	_, err := Marshal(map[string]any{"a": map[string]any{"b": []any{1, nil}}})
	if err == nil || !strings.HasPrefix(err.Error(), "a.b: ") {
		t.Errorf("got %v", err)
	}
}

func checkReadsBack(t *testing.T, document map[string]any) {
	t.Helper()
	text, err := Marshal(document)
	if err != nil {
		t.Fatal(err)
	}
	parsed := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &parsed); err != nil {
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
