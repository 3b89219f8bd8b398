package harness

import (
	"encoding/json"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// secretSignature is the key that marks one of Pulumi's special values; a secret has a plaintext beside it.
const secretSignature = "4dabf18193072939515e22adb298388d"

// A Value is a piece of JSON. Asking for a part that is not there gives null, which no expectation
// of a real value accepts.
type Value struct {
	raw    any
	secret bool
}

// ParseJSON reads JSON text.
func ParseJSON(t testing.TB, text string) Value {
	t.Helper()
	var v Value
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("reading JSON: %v\n%s", err, text)
	}
	return v
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &v.raw) }

// MarshalJSON implements json.Marshaler, with secrets revealed.
func (v Value) MarshalJSON() ([]byte, error) { return json.Marshal(v.Any()) }

// Get follows a path of keys and indexes, as in Get("nodegroup", "subnets", 0).
func (v Value) Get(path ...any) Value {
	v = v.open()
	for _, step := range path {
		var next any
		switch step := step.(type) {
		case string:
			object, _ := v.raw.(map[string]any)
			next = object[step]
		case int:
			if list, _ := v.raw.([]any); step < len(list) {
				next = list[step]
			}
		}
		v = Value{next, v.secret}.open()
	}
	return v
}

// open unwraps a secret as exported state holds it.
func (v Value) open() Value {
	object, _ := v.raw.(map[string]any)
	if plaintext, ok := object["plaintext"].(string); ok && object[secretSignature] != nil {
		inner := Value{secret: true}
		if json.Unmarshal([]byte(plaintext), &inner.raw) == nil {
			return inner.open()
		}
	}
	return v
}

// IsNull says whether the value is null or absent.
func (v Value) IsNull() bool { return v.open().raw == nil }

// IsSecret says whether the state holds the value, or one around it, encrypted.
func (v Value) IsSecret() bool { return v.open().secret }

// Any returns the value in the types of encoding/json, with secrets revealed.
func (v Value) Any() any {
	switch raw := v.open().raw.(type) {
	case map[string]any:
		object := make(map[string]any, len(raw))
		for key := range raw {
			object[key] = v.Get(key).Any()
		}
		return object
	case []any:
		list := make([]any, len(raw))
		for i := range raw {
			list[i] = v.Get(i).Any()
		}
		return list
	default:
		return raw
	}
}

// String returns text as it is, null as "", and anything else as JSON.
func (v Value) String() string {
	switch raw := v.Any().(type) {
	case nil:
		return ""
	case string:
		return raw
	default:
		text, _ := json.Marshal(raw) // It came from JSON.
		return string(text)
	}
}

// Int returns a whole number, also one that an XML answer gave as text, or else 0.
func (v Value) Int() int {
	n, _ := strconv.Atoi(v.String())
	return n
}

// List returns the elements of a list.
func (v Value) List() []Value {
	raw, _ := v.open().raw.([]any)
	var list []Value
	for i := range raw {
		list = append(list, v.Get(i))
	}
	return list
}

// Strings returns the elements of a list as text; given a path, it returns that part of each.
func (v Value) Strings(path ...any) []string {
	var list []string
	for _, element := range v.List() {
		list = append(list, element.Get(path...).String())
	}
	return list
}

// Expect fails the test, and lets it go on, unless the value and want are the same JSON.
func (v Value) Expect(t testing.TB, want any) {
	t.Helper()
	text, err := json.Marshal(want)
	check(t, err)
	if diff := cmp.Diff(ParseJSON(t, string(text)).Any(), v.Any()); diff != "" {
		t.Errorf("unexpected value (-want +got):\n%s", diff)
	}
}
