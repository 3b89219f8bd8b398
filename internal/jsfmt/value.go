package jsfmt

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Canonical reduces the top level of v to one of JavaScript's kinds of value: nil,
// bool, float64, string, []any or Object. Besides those it takes int, []string,
// map[string]any, map[string]string and *Object. No decoded input has another
// type, so one is a mistake in the caller, and panics.
func Canonical(v any) any {
	switch v := v.(type) {
	case nil, bool, float64, string, []any, Object:
		return v
	case int:
		return float64(v)
	case []string:
		list := make([]any, len(v))
		for i, s := range v {
			list[i] = s
		}
		return list
	case map[string]any:
		return ObjectOf(v)
	case map[string]string:
		return ObjectOf(v)
	case *Object:
		if v == nil {
			return nil
		}
		return *v
	}
	panic(fmt.Sprintf("jsfmt: %T is not a plain value", v))
}

// Number returns f as JavaScript's String(f) does.
func Number(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case f == 0: // negative zero too
		return "0"
	case size >= 1e-6 && size < 1e21:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	// Go pads the exponent to two digits.
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
}

// JSON returns v, of the types that [Canonical] takes, as JSON.stringify does.
// encoding/json cannot stand in: it orders keys differently and escapes more.
func JSON(v any) string {
	var b strings.Builder
	writeJSON(&b, v)
	return b.String()
}

func writeJSON(b *strings.Builder, v any) {
	switch v := Canonical(v).(type) {
	case nil:
		b.WriteString("null")
	case bool:
		b.WriteString(strconv.FormatBool(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			b.WriteString("null")
			return
		}
		b.WriteString(Number(v))
	case string:
		writeString(b, v)
	case []any:
		b.WriteByte('[')
		for i, element := range v {
			if i > 0 {
				b.WriteByte(',')
			}
			writeJSON(b, element)
		}
		b.WriteByte(']')
	case Object:
		b.WriteByte('{')
		for i, key := range v.Keys() {
			if i > 0 {
				b.WriteByte(',')
			}
			writeString(b, key)
			b.WriteByte(':')
			writeJSON(b, v.values[key])
		}
		b.WriteByte('}')
	}
}

func writeString(b *strings.Builder, s string) {
	const named, names = "\"\\\b\f\n\r\t", `"\bfnrt`
	b.WriteByte('"')
	for _, r := range s {
		if r >= ' ' && r != '"' && r != '\\' {
			b.WriteRune(r)
		} else if i := strings.IndexRune(named, r); i >= 0 {
			b.WriteByte('\\')
			b.WriteByte(names[i])
		} else {
			fmt.Fprintf(b, `\u%04x`, r)
		}
	}
	b.WriteByte('"')
}
