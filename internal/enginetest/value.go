package enginetest

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/prop"
)

// A Value is something that a run sent or returned.
type Value struct {
	// Node has Unknown, Secret, Absent and Plain.
	prop.Node

	t    testing.TB
	name string
}

// ValueOf returns what a text spells as in a preview, or any other data, as a Value.
func ValueOf(t testing.TB, v any) Value { return Value{Node: literal(v), t: t, name: "the value"} }

// At returns what lies at a path such as vpcConfig.subnetIds.0 or tags["a.b/c"].
func (v Value) At(path string) Value {
	for _, key := range splitPath(path) {
		v.Node = child(v.Node, key)
	}
	v.name += "." + path
	return v
}

// Text returns the string that the value holds, secret or not, or else "".
func (v Value) Text() string {
	text, _ := v.V.(string)
	return text
}

// Texts returns the strings of a list.
func (v Value) Texts() []string {
	var texts []string
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Items returns the elements of a list.
func (v Value) Items() []Value {
	nodes, _ := v.V.([]prop.Node)
	items := make([]Value, len(nodes))
	for i := range items {
		items[i] = v.At(strconv.Itoa(i))
	}
	return items
}

// Base64 returns the text that the value encodes, as user data does.
func (v Value) Base64() Value {
	v.t.Helper()
	text, err := base64.StdEncoding.DecodeString(v.Text())
	if err != nil || v.V == nil {
		v.t.Fatalf("%s is not base64: %s", v.name, v)
	}
	v.V = string(text)
	return v
}

// Parsed returns the JSON or YAML document that the value holds as text.
func (v Value) Parsed() Value {
	v.t.Helper()
	var document any
	if json.Unmarshal([]byte(v.Text()), &document) != nil && yaml.Unmarshal([]byte(v.Text()), &document) != nil || document == nil {
		v.t.Fatalf("%s is neither JSON nor YAML: %s", v.name, v)
	}
	v.Node = prop.Encode(document).With(v.Marks)
	return v
}

// Is fails the test unless the value is exactly what is spelled, in secrecy too. A
// string is read as YAML; null stands for absent, and "<NAME>" for a reference.
func (v Value) Is(want any) {
	v.t.Helper()
	if expected := (Value{Node: literal(want)}); v.String() != expected.String() {
		v.t.Errorf("%s:\n got %s\nwant %s", v.name, v, expected)
	}
}

// Has is like Is, but at any depth of objects it ignores what is not spelled.
func (v Value) Has(want any) {
	v.t.Helper()
	expected := literal(want)
	entries := entriesOf(expected)
	if len(entries) == 0 || expected.Secret {
		v.Is(expected)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		Value{Node: v.Field(key), t: v.t, name: v.name + "." + key}.Has(entries[key])
	}
}

// String spells the value on one line, the same way every time. Each scalar inside a
// secret is shown as a secret.
func (v Value) String() string {
	var text strings.Builder
	write(&text, v.Node)
	return text.String()
}

func write(to *strings.Builder, n prop.Node) {
	switch v := n.V.(type) {
	case []prop.Node:
		to.WriteString("[")
		for i := range v {
			if i > 0 {
				to.WriteString(", ")
			}
			write(to, n.Index(i))
		}
		to.WriteString("]")
		return
	case map[string]prop.Node:
		to.WriteString("{")
		separator := ""
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !v[key].Absent() {
				to.WriteString(separator + key + ": ")
				write(to, n.Field(key))
				separator = ", "
			}
		}
		to.WriteString("}")
		return
	case *prop.Ref:
		n.V = "<" + v.URN.Name() + ">"
	}
	switch {
	case n.Unknown:
		to.WriteString("!unknown")
	case n.Secret && n.V != nil:
		to.WriteString("!secret " + jsfmt.JSON(n.V))
	default:
		to.WriteString(jsfmt.JSON(n.V))
	}
}

var pathStep = regexp.MustCompile(`"[^"]*"|[^.\[\]"]+`)

func splitPath(path string) []string {
	keys := pathStep.FindAllString(path, -1)
	for i, key := range keys {
		keys[i] = strings.Trim(key, `"`)
	}
	return keys
}

func child(n prop.Node, key string) prop.Node {
	if _, isList := n.V.([]prop.Node); isList {
		if i, err := strconv.Atoi(key); err == nil {
			return n.Index(i)
		}
	}
	return n.Field(key)
}

func entriesOf(n prop.Node) map[string]prop.Node {
	entries, _ := n.V.(map[string]prop.Node)
	return entries
}

func unmarshal(properties *structpb.Struct) prop.Node { return prop.Unmarshal(properties, nil) }

// overlay lays one object over another at every depth.
func overlay(under, over prop.Node) prop.Node {
	if over.Absent() {
		return under
	}
	if entriesOf(under) == nil || entriesOf(over) == nil {
		return over
	}
	merged := maps.Clone(entriesOf(under))
	for key, entry := range entriesOf(over) {
		merged[key] = overlay(merged[key], entry)
	}
	over.V = merged
	return over
}

// replaceAt returns an object with another node, which may be absent, at a path.
func replaceAt(n prop.Node, path []string, with prop.Node) prop.Node {
	if len(path) == 0 {
		return with
	}
	if n.Unknown || n.Absent() && with.Absent() {
		return n
	}
	entries := map[string]prop.Node{}
	maps.Copy(entries, entriesOf(n))
	entries[path[0]] = replaceAt(entries[path[0]], path[1:], with)
	n.V = entries
	return n
}
