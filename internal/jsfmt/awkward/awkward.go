// Package awkward tests a writer of documents with text that is easy to misquote.
package awkward

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// A Check writes a document, and fails the test unless it reads back.
type Check func(*testing.T, map[string]any)

// Test checks the same few thousand documents every time.
func Test(t *testing.T, check Check) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		check(t, randomMap(r, 4))
	}
}

// Fuzz checks a document with any key and any text.
func Fuzz(f *testing.F, check Check) {
	for _, piece := range pieces {
		f.Add(piece, piece+"\n "+piece)
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		if utf8.ValidString(key) && utf8.ValidString(text) {
			check(t, map[string]any{key: map[string]any{"text": text, "list": []any{text, map[string]any{key: text}}}})
		}
	})
}

// Plain gives what a parser returns the types of a decoded input.
func Plain(t *testing.T, parsed any) (value any) {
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
