package enginetest

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/slipway-eks/slipway/internal/prop"
)

type tagged struct {
	tag   string
	value any
}

// String spells the value as in YAML, so that a failing case can be pasted into a test.
func (v tagged) String() string { return fmt.Sprint(v.tag, " ", v.value) }

// Secret is the tag !secret, for Go maps.
func Secret(v any) any { return tagged{"!secret", v} }

// Output is the tag !output.
func Output(v any) any { return tagged{"!output", v} }

// Unknown is the tag !unknown.
func Unknown(v any) any { return tagged{"!unknown", v} }

// Ref is the tag !ref. Like an SDK, it gives one unknown for an output with an unknown
// inside, and one secret for an output with a secret inside.
func Ref(nameAndPath string) any { return tagged{"!ref", nameAndPath} }

// source is the resource that !output and !unknown values come from.
const source = urnPrefix + "test:index:Source::source"

// YAML returns what a text spells, as maps, lists, scalars and tagged values. It panics
// if the text is not YAML.
func YAML(text string) any {
	var document yaml.Node
	spaced := leadingTabs.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("  ", len(tabs)) })
	if err := yaml.Unmarshal([]byte(spaced), &document); err != nil {
		panic(fmt.Sprintf("%v in:\n%s", err, text))
	}
	if len(document.Content) == 0 {
		return nil
	}
	return fromYAML(document.Content[0])
}

var leadingTabs = regexp.MustCompile(`(?m)^\t+`)

func fromYAML(n *yaml.Node) any {
	if strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!") {
		bare := *n
		bare.Tag, bare.Style = "", n.Style&^yaml.TaggedStyle
		return tagged{n.Tag, fromYAML(&bare)}
	}
	switch n.Kind {
	case yaml.AliasNode:
		return fromYAML(n.Alias)
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			items = append(items, fromYAML(item))
		}
		return items
	case yaml.MappingNode:
		entries := map[string]any{}
		for i := 0; i < len(n.Content); i += 2 {
			entries[n.Content[i].Value] = fromYAML(n.Content[i+1])
		}
		return entries
	}
	var scalar any
	if n.ShortTag() == "!!timestamp" || n.Decode(&scalar) != nil {
		return n.Value
	}
	return scalar
}

func parsed(v any) any {
	if text, ok := v.(string); ok {
		return YAML(text)
	}
	return v
}

// spell turns data with tags into a node.
func spell(v any, preview bool, follow func(string) prop.Node) prop.Node {
	switch v := v.(type) {
	case tagged:
		if v.tag == "!ref" {
			return follow(fmt.Sprint(v.value))
		}
		n := spell(v.value, preview, follow)
		switch v.tag {
		case "!secret":
			return n.With(prop.Marks{Secret: true})
		case "!output", "!unknown":
			return n.With(prop.Marks{Unknown: preview && v.tag == "!unknown", Deps: []string{source}})
		}
		panic("there is no tag " + v.tag)
	case []any:
		items := make([]prop.Node, len(v))
		for i, item := range v {
			items[i] = spell(item, preview, follow)
		}
		return prop.Node{V: items}
	case map[string]any:
		entries := make(map[string]prop.Node, len(v))
		for key, entry := range v {
			entries[key] = spell(entry, preview, follow)
		}
		return prop.Node{V: entries}
	}
	return prop.Encode(v)
}

// literal spells what refers to no step.
func literal(v any) prop.Node {
	return spell(parsed(v), true, func(string) prop.Node { panic("!ref is only for inputs") })
}

// object lays inputs over one another, one level deep.
func (m *monitor) object(layers []any) prop.Node {
	all := map[string]prop.Node{}
	for _, layer := range layers {
		n := spell(parsed(layer), m.preview, m.follow)
		entries, ok := n.V.(map[string]prop.Node)
		if !ok && !n.Absent() {
			m.fault("inputs must be a map, not %v", layer)
		}
		maps.Copy(all, entries)
	}
	return prop.Node{V: all}
}

// follow returns what a !ref stands for.
func (m *monitor) follow(reference string) prop.Node {
	name, path, _ := strings.Cut(reference, ".")
	r := m.step(name)
	if r == nil {
		return prop.Node{}
	}
	n, marks := r.reference(), prop.Marks{Deps: []string{string(r.URN)}}
	for _, key := range splitPath(path) {
		if ref, ok := n.V.(*prop.Ref); ok {
			marks = marks.Join(prop.DependsOn(r.outputDependencies[key]))
			n = m.outputsOf(ref)
		}
		n = child(n, key)
	}
	return n.With(marks.Join(n.AllMarks()))
}

// wire writes inputs as an SDK does for a component: with nulls, and with output values.
func wire(n prop.Node) *structpb.Value {
	var content *structpb.Value
	switch v := n.V.(type) {
	case []prop.Node:
		list := &structpb.ListValue{}
		for _, item := range v {
			list.Values = append(list.Values, wire(item))
		}
		content = structpb.NewListValue(list)
	case map[string]prop.Node:
		object := &structpb.Struct{Fields: map[string]*structpb.Value{}}
		for key, entry := range v {
			object.Fields[key] = wire(entry)
		}
		content = structpb.NewStructValue(object)
	case nil:
		content = structpb.NewNullValue()
	default:
		content = prop.Marshal(prop.Encode(prop.Object{"v": prop.Node{V: v}})).Fields["v"]
	}
	if !n.Unknown && !n.Secret && len(n.Deps) == 0 {
		return content
	}
	fields := map[string]*structpb.Value{
		sig.Key: structpb.NewStringValue(sig.OutputValue), "secret": structpb.NewBoolValue(n.Secret),
		"dependencies": wire(prop.Encode(append([]string{}, n.Deps...))),
	}
	if !n.Unknown {
		fields["value"] = content
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}
