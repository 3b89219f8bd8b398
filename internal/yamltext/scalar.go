package yamltext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

const (
	pageWidth    = 80
	minimumWidth = 40
)

// scalar returns s with its final newline. The lines of a block get the indent.
func scalar(s, indent string) string {
	width := max(pageWidth-len(indent), minimumWidth)
	switch {
	case strings.ContainsFunc(s, unprintable):
		return doubleQuoted(s) + "\n"
	case hasLongLine(s, width) && !sexagesimal().MatchString(s):
		return block(">", s, fold(s, width), indent)
	case strings.Contains(s, "\n"):
		return block("|", s, s, indent)
	}
	return Inline(s) + "\n"
}

// Inline returns s as a scalar on one line, for a block mapping or sequence.
func Inline(s string) string {
	switch {
	case strings.ContainsFunc(s, unprintable) || strings.Contains(s, "\n"):
		return doubleQuoted(s)
	case looksLikeSyntax(s) || looksLikeOtherType(s):
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return s
}

// unprintable reports whether r can only be written as an escape.
func unprintable(r rune) bool {
	switch r {
	case '\n':
		return false
	case 0x2028, 0x2029, 0xFEFF, 0xFFFE, 0xFFFF:
		return true
	}
	return r < ' ' || r >= 0x7F && r <= 0xA0
}

func looksLikeSyntax(s string) bool {
	return s == "" ||
		strings.ContainsAny(s[:1], "-?:,[]{}#&*!|=>'\"%@` ") ||
		strings.ContainsAny(s[len(s)-1:], ": ") ||
		strings.Contains(s, ": ") ||
		strings.Contains(s, " #")
}

func looksLikeOtherType(s string) bool {
	switch s {
	case "~", "null", "Null", "NULL", "<<",
		"true", "True", "TRUE", "false", "False", "FALSE",
		"y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO",
		"on", "On", "ON", "off", "Off", "OFF":
		return true
	}
	if !strings.ContainsAny(s[:1], "+._0123456789") {
		return false
	}
	return sexagesimal().MatchString(s) || timestamp().MatchString(s) ||
		numeral().MatchString(s) && !strings.HasSuffix(s, "_") || isNumberToGo(s)
}

// isNumberToGo reports whether Go's YAML reader takes s for a number, as it does 1_ and
// 0XF. js-yaml leaves those bare, but nodeadm and the authenticator, which are
// written in Go, then find a number where they need text.
func isNumberToGo(s string) bool {
	if s[0] == '_' {
		return false
	}
	if s[0] != '.' {
		s = strings.ReplaceAll(s, "_", "")
	}
	_, notInteger := strconv.ParseInt(s, 0, 64)
	_, notFloat := strconv.ParseFloat(s, 64)
	return notInteger == nil || notFloat == nil && strings.Trim(s, "0123456789+-.eE_") == "" || signedDigits().MatchString(s)
}

var (
	sexagesimal = pattern(`[-+]?[\d_]+(:[\d_]+)+(\.[\d_]*)?`)
	numeral     = pattern(`\+?(0b[01_]+|0o[0-7_]+|0x[[:xdigit:]_]+|\.(inf|Inf|INF))|\.(nan|NaN|NAN)|` +
		`(\+?\d[\d_]*(\.[\d_]*)?|\.[\d_]+)([eE][-+]?\d+)?`)
	signedDigits = pattern(`0b[-+][01]+|0o[-+][0-7]+`)
	timestamp    = pattern(`\d{4}-\d\d-\d\d|` +
		`\d{4}-\d\d?-\d\d?([Tt]| +)\d\d?:\d\d:\d\d(\.\d*)?( *(Z|[-+]\d\d?(:\d\d)?))?`)
)

// pattern matches whole strings, and is compiled at first use to keep start-up short.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expression + `)$`) })
}

var escapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1B: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, 0xA0: `\_`, 0x2028: `\L`, 0x2029: `\P`,
}

func doubleQuoted(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch escape, named := escapes[r]; {
		case named:
			b.WriteString(escape)
		case !unprintable(r):
			b.WriteRune(r)
		case r <= 0xFF:
			fmt.Fprintf(&b, `\x%02X`, r)
		default:
			fmt.Fprintf(&b, `\u%04X`, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// block returns the block scalar for s, whose lines are those of body.
func block(style, s, body, indent string) string {
	var b strings.Builder
	b.WriteString(style)
	if strings.HasPrefix(strings.TrimLeft(s, "\n"), " ") {
		b.WriteByte('2') // or the reader would take the leading spaces for indentation
	}
	switch {
	case s == "\n" || strings.HasSuffix(s, "\n\n"):
		b.WriteByte('+')
	case !strings.HasSuffix(s, "\n"):
		b.WriteByte('-')
	}
	b.WriteByte('\n')
	for line := range strings.SplitSeq(strings.TrimSuffix(body, "\n"), "\n") {
		if line != "" {
			b.WriteString(indent + line)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// foldable reports whether a reader joins this line of a folded block to its neighbours.
func foldable(line string) bool { return line != "" && line[0] != ' ' }

func hasLongLine(s string, width int) bool {
	for line := range strings.SplitSeq(s, "\n") {
		if foldable(line) && jsfmt.Length(line) > width {
			return true
		}
	}
	return false
}

// fold returns the body of a folded block that reads back as s.
func fold(s string, width int) string {
	var lines []string
	afterFoldable := false
	for line := range strings.SplitSeq(s, "\n") {
		if !foldable(line) {
			lines = append(lines, line)
			afterFoldable = afterFoldable && line == ""
			continue
		}
		if afterFoldable {
			lines = append(lines, "") // a single break would read as a space
		}
		lines = append(lines, fill(line, width)...)
		afterFoldable = true
	}
	return strings.Join(lines, "\n")
}

// fill breaks a line greedily. Only the last space of a run can become a break,
// since a line that starts with a space is not joined again.
func fill(line string, width int) []string {
	var lines []string
	start, word, used := 0, 0, -1
	for end := 1; end <= len(line); end++ {
		if end < len(line) && (line[end] != ' ' || !foldable(line[end+1:])) {
			continue
		}
		length := jsfmt.Length(line[word:end])
		if used += 1 + length; used > width && word > start {
			lines = append(lines, line[start:word-1])
			start, used = word, length
		}
		word = end + 1
	}
	return append(lines, line[start:])
}
