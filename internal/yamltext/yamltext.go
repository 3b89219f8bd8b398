// Package yamltext writes YAML in the layout that running stacks hold in aws-auth
// and in nodeadm user data, which is that of js-yaml 4.
//
// No Go library folds and quotes in the same places, and one changed byte of user
// data replaces nodes. Reading YAML is left to libraries.
package yamltext

import (
	"math"
	"strconv"
	"strings"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// Marshal returns v, of the types that [jsfmt.Canonical] takes, as a YAML document
// that ends in a newline.
func Marshal(v any) string {
	var w writer
	w.value(jsfmt.Canonical(v), 0)
	return w.String()
}

type writer struct{ strings.Builder }

// value writes v from the current column to the end of its last line. depth is the
// number of collections around it.
func (w *writer) value(v any, depth int) {
	switch v := v.(type) {
	case nil:
		w.WriteString("null\n")
	case bool:
		w.WriteString(strconv.FormatBool(v) + "\n")
	case float64:
		w.WriteString(number(v) + "\n")
	case string:
		w.WriteString(scalar(v, margin(max(depth, 1))))
	case []any:
		w.sequence(v, depth)
	case jsfmt.Object:
		w.mapping(v, depth)
	}
}

func (w *writer) sequence(list []any, depth int) {
	if len(list) == 0 {
		w.WriteString("[]\n")
	}
	for i, element := range list {
		if i > 0 {
			w.WriteString(margin(depth))
		}
		w.WriteString("- ")
		w.value(jsfmt.Canonical(element), depth+1)
	}
}

func (w *writer) mapping(object jsfmt.Object, depth int) {
	if object.Len() == 0 {
		w.WriteString("{}\n")
	}
	indent := ""
	for key, value := range object.All() {
		w.WriteString(indent)
		indent = margin(depth)
		w.key(key, indent)
		value = jsfmt.Canonical(value)
		if takesOwnLines(value) {
			w.WriteString("\n" + margin(depth+1))
		} else {
			w.WriteString(" ")
		}
		w.value(value, depth+1)
	}
}

func (w *writer) key(key, indent string) {
	// A reader looks only this far ahead for the colon of an unmarked key.
	const longestImplicitKey = 1024
	text := Inline(key)
	if len(text) > longestImplicitKey {
		text = "? " + text + "\n" + indent
	}
	w.WriteString(text + ":")
}

func takesOwnLines(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) > 0
	case jsfmt.Object:
		return v.Len() > 0
	}
	return false
}

func margin(depth int) string { return strings.Repeat("  ", depth) }

func number(f float64) string {
	switch {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	}
	text := jsfmt.Number(f)
	if !strings.Contains(text, ".") {
		// YAML 1.1 reads an exponent only after a point.
		return strings.Replace(text, "e", ".e", 1)
	}
	return text
}
