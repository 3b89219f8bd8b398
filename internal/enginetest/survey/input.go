package survey

import (
	"cmp"
	_ "embed" // for the samples
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-eks/slipway/internal/component/core"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

//go:embed samples.yaml
var samplesText string

var samples = sync.OnceValue(func() map[string]any { return et.YAML(samplesText).(map[string]any) })

// An Input is a property that is not made of other declared properties: a scalar, a
// reference, or a collection of those.
type Input struct {
	prop.Field
	// Content is the input's type, or one member of it if it is a union.
	Content reflect.Type

	subject Subject
	// route leads from the resource's inputs to this one.
	route []turn
}

// A turn is a field of an object or, without one, the one element of a list or a map.
type turn struct {
	from  reflect.Type
	field string
}

// Inputs lists the resource's inputs at every depth, but for its cluster.
func (s Subject) Inputs() []Input { return Input{subject: s, Content: s.Args}.leaves() }

func (in Input) leaves() (leaves []Input) {
	t := prop.ContentType(in.Content)
	enter := func(f prop.Field, content reflect.Type, turns ...turn) {
		leaves = append(leaves, Input{f, content, in.subject, slices.Concat(in.route, turns)}.leaves()...)
	}
	switch {
	case in.Content == reflect.TypeFor[core.Input]():
	case members(t) != nil:
		for _, member := range members(t) {
			enter(in.Field, member)
		}
	case t.Kind() == reflect.Struct && isObject(t):
		for _, f := range prop.FieldsOf(t) {
			if !f.Has(prop.Rest) && !f.Has(prop.Hidden) {
				enter(f, f.Type, turn{t, f.Name})
			}
		}
	case isObject(t):
		enter(in.Field, t.Elem(), turn{from: t})
	default:
		in.Content = t
		leaves = append(leaves, in)
	}
	return leaves
}

func members(t reflect.Type) []reflect.Type {
	if union, ok := reflect.Zero(t).Interface().(interface{ Members() []reflect.Type }); ok {
		return union.Members()
	}
	return nil
}

// isObject reports whether a type is a struct of properties, or a collection of those.
func isObject(t reflect.Type) bool {
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		return isObject(t.Elem())
	}
	return t.Kind() == reflect.Struct && !t.Implements(reflect.TypeFor[prop.Typed]())
}

// String returns the input's path without indexes and keys, such as accessEntries.type.
func (in Input) String() string { return strings.Join(in.names(len(in.route))[1:], ".") }

// Root returns the name of the top-level input that holds this one.
func (in Input) Root() string { return in.route[0].field }

func (in Input) names(depth int) []string {
	names := []string{in.subject.Kind}
	for _, turn := range in.route[:depth] {
		if turn.field != "" {
			names = append(names, turn.field)
		}
	}
	return names
}

// sample returns a section's entry for the longest ending of the path down to a depth.
func (in Input) sample(section string, depth int) any {
	for names := in.names(depth); len(names) > 0; names = names[1:] {
		if entry, ok := samples()[section].(map[string]any)[strings.Join(names, ".")]; ok {
			return entry
		}
	}
	return nil
}

// Note returns what a section of samples.yaml says of the input, or of one that holds it.
func (in Input) Note(section string) string {
	for depth := len(in.route); depth > 0; depth-- {
		if note, ok := in.sample(section, depth).(string); ok {
			return note
		}
	}
	return ""
}

// IsPublic reports whether the input names something, and so cannot be kept secret.
func (in Input) IsPublic() bool { return in.sample("public", len(in.route)) != nil }

// Text is in the first value of each input that takes any text, and in nothing beside it.
const Text = "alpha-sample"

// Values returns two values for the input. It takes at least the first.
func (in Input) Values() [2]any {
	t, collect := in.Content, func(v any) any { return v }
	for t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		outer, isList := collect, t.Kind() == reflect.Slice
		t, collect = t.Elem(), func(v any) any {
			if isList {
				return outer([]any{v})
			}
			return outer(map[string]any{"sample": v})
		}
	}
	if whole, ok := in.sample("values", len(in.route)).([]any); ok {
		return [2]any(whole)
	}
	pair := in.elements(t)
	return [2]any{collect(pair[0]), collect(pair[1])}
}

func (in Input) elements(t reflect.Type) []any {
	if resource, ok := reflect.Zero(t).Interface().(prop.Typed); ok {
		return samples()["references"].(map[string]any)[resource.Token()].([]any)
	}
	if words := in.Spellings(); len(words) > 0 {
		return []any{words[0], words[min(1, len(words)-1)]}
	}
	switch t.Kind() {
	case reflect.Bool:
		return []any{true, false}
	case reflect.Int, reflect.Float64:
		return []any{3, 4}
	}
	return []any{Text, "bravo-sample"}
}

// Spellings lists the words that an input takes, if it is an enumeration or a list of one.
func (in Input) Spellings() []string {
	words := strings.Fields(in.Tag.Get("oneof"))
	if enum, ok := reflect.Zero(in.Content).Interface().(prop.Enum); ok {
		for _, value := range enum.Values() {
			words = append(words, value.Value)
		}
	}
	return words
}

// Least returns the fewest inputs with which the resource can be made.
func (s Subject) Least() map[string]any {
	least, _ := samples()["least"].(map[string]any)[s.Kind].(map[string]any)
	return Overlay(least, nil)
}

// Alone returns a resource's inputs with a value for this one, and what must be given.
func (in Input) Alone(value any) map[string]any {
	return Overlay(in.subject.Least(), in.build(0, value, false).(map[string]any))
}

// Accompanied is like Alone, but adds the inputs without which this one has no effect.
func (in Input) Accompanied(value any) map[string]any {
	inputs := in.subject.Least()
	for depth := range len(in.route) + 1 {
		company, _ := in.sample("above", depth).(map[string]any)
		inputs = Overlay(inputs, company)
	}
	return Overlay(inputs, in.build(0, value, true).(map[string]any))
}

func (in Input) build(depth int, value any, accompanied bool) any {
	if depth == len(in.route) {
		return value
	}
	here, inner := in.route[depth], in.build(depth+1, value, accompanied)
	switch here.from.Kind() {
	case reflect.Slice:
		return []any{inner}
	case reflect.Map:
		return map[string]any{cmp.Or(in.Note("keys"), "sample"): inner}
	}
	object := map[string]any{}
	for _, f := range prop.FieldsOf(here.from) {
		if depth > 0 && f.Name != here.field && (f.Has(prop.Required) || f.Has(prop.Expected)) {
			sibling := Input{f, f.Type, in.subject, append(slices.Clone(in.route[:depth]), turn{here.from, f.Name})}.leaves()[0]
			object[f.Name] = sibling.build(depth+1, MapTexts(sibling.Values()[0], strings.NewReplacer(Text, "other-sample").Replace), true)
		}
	}
	if company, ok := in.sample("beside", depth+1).(map[string]any); ok && accompanied {
		maps.Copy(object, company)
	}
	return Overlay(object, map[string]any{here.field: inner})
}

// Overlay returns one set of inputs laid over another, at every depth of objects.
func Overlay(under, over map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, under)
	for key, value := range over {
		below, wasObject := merged[key].(map[string]any)
		if above, isObject := value.(map[string]any); isObject && wasObject {
			value = Overlay(below, above)
		}
		merged[key] = value
	}
	return merged
}

// MapTexts applies a function to a string, or to each string of a list.
func MapTexts(value any, f func(string) string) any {
	switch v := value.(type) {
	case string:
		return f(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = MapTexts(item, f)
		}
		return items
	}
	return value
}
