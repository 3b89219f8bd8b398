package preflight

import (
	"fmt"
	"strconv"
	"strings"
)

// State says how much is known of an input.
type State int

// The states.
const (
	Absent State = iota
	Unknown
	Known
)

// Origin is all about an input but its value.
type Origin struct {
	// Path names the input that the value came from, such as subnetIds[1].
	Path   string
	State  State
	Secret bool
	// Managed says that the value comes from a resource of the same program.
	Managed bool
}

// Known reports whether the input is given, and its value known.
func (o Origin) Known() bool { return o.State == Known }

// Absent reports whether the input is certain not to be sent.
func (o Origin) Absent() bool { return o.State == Absent }

// An Input is a value that is sent to AWS. The value is zero unless it is known.
type Input[T any] struct {
	Origin
	Value T
}

// String shows the value in a message. A secret is never shown.
func (i Input[T]) String() string {
	const longest = 140
	switch {
	case i.Secret:
		return "[secret]"
	case i.State == Unknown:
		return "[unknown]"
	case i.State == Absent:
		return "nothing"
	}
	text, isText := any(i.Value).(string)
	if !isText {
		return fmt.Sprint(i.Value)
	}
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return strconv.Quote(text)
}

// Text is an input that is a string.
type Text = Input[string]

// A Flag is an input that is true or false.
type Flag = Input[bool]

// A Number is an input that is a whole number.
type Number = Input[int]

// A List is an input that is a list or a map. It has no items if it is unknown as a whole.
type List[T any] struct {
	Origin
	Items []T
}

// A Pair is one entry of a map.
type Pair struct{ Key, Value Text }

// isOff reports whether a flag that defaults to false is certain to be so.
func isOff(f Flag) bool { return f.State != Unknown && !f.Value }

// isFalse reports whether a flag is given as false.
func isFalse(f Flag) bool { return f.Known() && !f.Value }

// differs reports whether a text is known to have changed from one that is known too.
func differs(now Text, before string) bool { return now.Known() && before != "" && now.Value != before }

// MinorOf returns 35 for Kubernetes 1.35.
func MinorOf(version string) (int, bool) {
	rest, ok := strings.CutPrefix(version, "1.")
	minor, err := strconv.Atoi(rest)
	return minor, ok && err == nil
}

// minorsBetween returns how many minor versions lie from one version up to another, or 0
// if either is not a version.
func minorsBetween(from, to string) int {
	a, okFrom := MinorOf(from)
	b, okTo := MinorOf(to)
	if !okFrom || !okTo {
		return 0
	}
	return b - a
}

// An arn is the name of an AWS resource, in its parts.
type arn struct{ service, region, account, resource string }

func parseARN(text string) arn {
	parts := strings.SplitN(text, ":", 6)
	if len(parts) < 6 || parts[0] != "arn" {
		return arn{}
	}
	return arn{parts[2], parts[3], parts[4], parts[5]}
}

// listed joins words as a sentence does.
func listed[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
