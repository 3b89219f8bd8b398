package tomltext

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// arrayWidth is the longest list of elements that stays on one line.
const arrayWidth = 60

// entryValue returns what follows the equals sign on a table's line.
func entryValue(v any) (string, error) {
	if s, ok := v.(string); ok && strings.Contains(s, "\n") {
		return multilineString(s), nil
	}
	return memberValue(v)
}

// memberValue returns what follows the equals sign in an inline table.
func memberValue(v any) (string, error) {
	if s, ok := v.(string); ok && strings.Contains(s, `"`) && !strings.Contains(s, "'") && !strings.ContainsFunc(s, isControl) {
		return "'" + s + "'", nil
	}
	return elementValue(v)
}

// elementValue returns an element of an array.
func elementValue(v any) (string, error) {
	switch v := jsfmt.Canonical(v).(type) {
	case bool:
		return strconv.FormatBool(v), nil
	case float64:
		return number(v), nil
	case string:
		return basicString(v), nil
	case []any:
		return array(v)
	case jsfmt.Object:
		return inlineTable(v)
	}
	return "", errors.New("a TOML array cannot hold null; remove that element")
}

func array(list []any) (string, error) {
	elements := make([]string, len(list))
	for i, element := range list {
		var err error
		if elements[i], err = elementValue(element); err != nil {
			return "", err
		}
	}
	if line := strings.Join(elements, ", "); jsfmt.Length(line) <= arrayWidth {
		return enclose("[", line, "]"), nil
	}
	return "[\n  " + strings.Join(elements, ",\n  ") + "\n]", nil
}

func inlineTable(table jsfmt.Object) (string, error) {
	var members []string
	for name, value := range table.All() {
		if value == nil {
			continue
		}
		text, err := memberValue(value)
		if err != nil {
			return "", err
		}
		members = append(members, key(name)+" = "+text)
	}
	return enclose("{", strings.Join(members, ", "), "}"), nil
}

func enclose(opening, text, closing string) string {
	if text == "" {
		return opening + " " + closing
	}
	return opening + " " + text + " " + closing
}

func number(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f == 0 && math.Signbit(f):
		return "-0.0"
	case f < 0:
		return "-" + number(-f)
	}
	text := jsfmt.Number(f)
	if strings.Contains(text, "e") {
		return text
	}
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "_" + text[i:]
	}
	if f >= 1<<63 { // too large for a TOML integer
		return text + ".0"
	}
	return text
}

func key(name string) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	if name != "" && strings.Trim(name, bare) == "" {
		return name
	}
	return basicString(name)
}

func basicString(s string) string {
	return `"` + escape(s, func(i int) bool { return s[i] == '"' || s[i] == '\n' }) + `"`
}

func multilineString(s string) string {
	text := escape(s, func(i int) bool { return strings.HasPrefix(s[i:], `"""`) })
	if strings.HasSuffix(s, `"`) {
		text += "\\\n" // keeps the quote apart from the closing ones
	}
	return `"""` + "\n" + text + `"""`
}

// escape escapes backslashes and control characters, and those quotes and newlines
// at whose index needed is true.
func escape(s string, needed func(index int) bool) string {
	const named, names = "\"\\\b\f\n\r\t", `"\bfnrt`
	var b strings.Builder
	for i, r := range s {
		switch name := strings.IndexRune(named, r); {
		case (r == '"' || r == '\n') && !needed(i):
			b.WriteRune(r)
		case name >= 0:
			b.WriteByte('\\')
			b.WriteByte(names[name])
		case isControl(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isControl(r rune) bool { return r < ' ' || r == 0x7F }
