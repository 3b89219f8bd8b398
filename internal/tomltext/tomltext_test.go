package tomltext

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"

	"github.com/slipway-eks/slipway/internal/jsfmt/awkward"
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
	if diff := cmp.Diff(document, awkward.Plain(t, parsed)); diff != "" {
		t.Fatalf("%q: %s", text, diff)
	}
}

func TestAwkwardDocumentsReadBack(t *testing.T) { awkward.Test(t, checkReadsBack) }

func FuzzMarshal(f *testing.F) { awkward.Fuzz(f, checkReadsBack) }
