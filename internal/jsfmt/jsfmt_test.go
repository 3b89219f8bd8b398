package jsfmt

import (
	"encoding/json"
	"math"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestKeysAreInJavaScriptsOrder(t *testing.T) {
	// In UTF-16, unlike UTF-8, the emoji precedes U+FF5E.
	want := []string{"0", "9", "10", "4294967294", "", "+1", "-1", "01", "1_0", "4294967295", "B", "a", "😀", "～"}
	m := map[string]bool{}
	for _, key := range want {
		m[key] = true
	}
	if diff := cmp.Diff(want, Keys(m)); diff != "" {
		t.Error(diff)
	}
}

func TestObjectKeepsPlacesAndPutsIntegersFirst(t *testing.T) {
	o := new(Object).Set("z", 1).Set("a", 2).Set("10", 3).Set("z", 4).Set("9", 5)
	if got := JSON(o); got != `{"9":5,"10":3,"z":4,"a":2}` {
		t.Errorf("got %s", got)
	}
}

func TestNumbersAreSpeltAsInJavaScript(t *testing.T) {
	for want, f := range map[string]float64{
		"0": math.Copysign(0, -1), "-2.5": -2.5, "0.000001": 1e-6, "1e-7": 1e-7, "1.5e-10": 1.5e-10,
		"100000000000000000000": 1e20, "1e+21": 1e21, "NaN": math.NaN(), "-Infinity": math.Inf(-1),
	} {
		if got := Number(f); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestJSONEscapesNoMoreThanJavaScript(t *testing.T) {
	got := JSON([]any{"<&>é\u2028\x7f", "\"\\\b\n\x01", math.Inf(1), (*Object)(nil), []string(nil), map[string]string{"b": "", "A": ""}, true})
	if want := "[\"<&>é\u2028\x7f\"," + `"\"\\\b\n\u0001",null,null,[],{"A":"","b":""},true]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLengthCountsUTF16(t *testing.T) {
	if got := Length("aé😀"); got != 4 {
		t.Errorf("got %d", got)
	}
}

func FuzzJSON(f *testing.F) {
	f.Add("10", "\"\\\x00\u2028😀", 1e21)
	f.Add("", "", -5e-324)
	f.Fuzz(func(t *testing.T, key, text string, number float64) {
		if !utf8.ValidString(key) || !utf8.ValidString(text) || math.IsNaN(number) || math.IsInf(number, 0) {
			return
		}
		var want, got any = map[string]any{key: []any{text, number, nil}}, nil
		if err := json.Unmarshal([]byte(JSON(want)), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}
