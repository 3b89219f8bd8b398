package prop

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// Decode checks inputs against the struct of values T, and tidies what people type:
// letter case in enumerations, space around ids, and scalars of the wrong type that
// can mean only one thing. A part that is reported becomes unknown, so that later
// checks pass over it and one mistake gives one message.
func Decode[T any](inputs Node, problems *Problems) T {
	return DecodeUnder[T]("", inputs, problems)
}

// DecodeUnder is [Decode] with a prefix, which ends in a colon, for every path.
func DecodeUnder[T any](prefix string, inputs Node, problems *Problems) T {
	d := decoder{problems: problems}
	return FromNode[T](d.conform(reflect.TypeFor[T](), Field{}, inputs, prefix, false)).At(prefix).Fields()
}

type decoder struct{ problems *Problems }

// conform returns n in the shape of t. Inside an open struct, strays go unreported.
func (d decoder) conform(t reflect.Type, f Field, n Node, path string, open bool) Node {
	t = ContentType(t)
	if n.V == nil || t.Kind() == reflect.Interface {
		return n
	}
	if member, ok := memberFor(t, n); ok {
		return d.conform(member, f, n, path, open)
	}
	if n = coerce(t, f, n); !fits(t, n) {
		return d.refuse(n, path, "must be %s, but is %s", describeType(t), describeNode(n))
	}
	switch v := n.V.(type) {
	case float64:
		if t.Kind() == reflect.Int && (v != math.Trunc(v) || math.Abs(v) > math.MaxInt32) {
			return d.refuse(n, path, "must be a whole number below 2³¹, but is %s", FromNode[any](n))
		}
	case string:
		return d.conformText(t, f, n, path)
	case []Node:
		return d.conformList(t, f, n, path, open)
	case map[string]Node:
		if t.Kind() == reflect.Struct {
			return d.conformStruct(t, n, path, open)
		}
		entries := make(map[string]Node, len(v))
		for key := range v {
			entries[key] = d.conform(t.Elem(), f, inherit(n, v[key]), entryPath(n, path, key), open)
		}
		n.V = entries
	}
	return n
}

// inherit passes a collection's secrecy to a part of it, which a message might show.
func inherit(parent, child Node) Node {
	child.Secret = child.Secret || parent.Secret && child.V != nil
	return child
}

// memberFor returns the member of a union that n is, or can be coerced to.
func memberFor(t reflect.Type, n Node) (reflect.Type, bool) {
	if u, ok := as[united](t); ok {
		for _, member := range u.Members() {
			if fits(member, n) || member.Kind() == reflect.Bool && fits(member, coerce(member, Field{}, n)) {
				return member, true
			}
		}
	}
	return nil, false
}

func (d decoder) refuse(n Node, path, format string, args ...any) Node {
	d.problems.AddAt(path, format, args...)
	return n.With(Marks{Unknown: true})
}

// coerce converts between the scalar types, which configuration and YAML mix up.
func coerce(t reflect.Type, f Field, n Node) Node {
	switch v := n.V.(type) {
	case float64:
		if t.Kind() == reflect.String {
			n.V = jsfmt.Number(v)
			if text := n.V.(string); f.Has(Version) && lostItsZero(text) {
				n.V = text + "0"
			}
		}
	case bool:
		if t.Kind() == reflect.String {
			n.V = strconv.FormatBool(v)
		}
	case string:
		word := strings.ToLower(strings.TrimSpace(v))
		if t.Kind() == reflect.Bool && (word == "true" || word == "false") {
			n.V = word == "true"
		} else if number, err := strconv.Atoi(word); err == nil && t.Kind() == reflect.Int {
			n.V = float64(number)
		}
	}
	return n
}

// lostItsZero recognises 1.3, which is how 1.30 arrives unquoted, and which EKS never had.
func lostItsZero(version string) bool {
	return len(version) == len("1.3") && version >= "1.0" && version <= "1.9"
}

// TrimSpace removes the space around a text, and the byte order mark of a file that held it.
func TrimSpace(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

func (d decoder) conformText(t reflect.Type, f Field, n Node, path string) Node {
	text := n.V.(string)
	spellings := strings.Fields(f.Tag.Get("oneof"))
	if enum, ok := as[Enum](t); ok {
		for _, value := range enum.Values() {
			if !slices.Contains(spellings, value.Value) {
				spellings = append(spellings, value.Value)
			}
		}
	}
	if f.Has(Trim) || f.Has(Version) || len(spellings) > 0 {
		text = TrimSpace(text)
	}
	if f.Has(Verbatim) && text != TrimSpace(text) {
		d.problems.Record(Problem{Stray, path, "has space around it, which is passed on as part of it; remove the space"})
	}
	if f.Has(Version) {
		if strings.HasPrefix(text, "v1.") || strings.HasPrefix(text, "V1.") {
			text = text[1:]
		}
		if lostItsZero(text) {
			return d.refuse(n, path, "%s is not a version of EKS. If you wrote 1.%s0, YAML read it as a number: put it in quotes",
				FromNode[any](n), FromNode[any](Node{Marks: n.Marks, V: float64(text[2] - '0')}))
		}
	}
	if i := slices.IndexFunc(spellings, func(s string) bool { return strings.EqualFold(s, text) }); i >= 0 {
		text = spellings[i]
	} else if _, closed := as[ClosedEnum](t); closed && text != "" {
		return d.refuse(n, path, "%s is not known; use one of %s", FromNode[any](n), strings.Join(spellings, ", "))
	}
	n.V = text
	return n
}

func (d decoder) conformList(t reflect.Type, f Field, n Node, path string, open bool) Node {
	items := slices.Clone(n.V.([]Node))
	for i, item := range items {
		if item.Absent() && ContentType(t.Elem()).Kind() != reflect.Interface {
			items[i] = d.refuse(item, indexPath(path, i), "is null; give it a value, or remove it from the list")
		} else {
			items[i] = d.conform(t.Elem(), f, inherit(n, item), indexPath(path, i), open)
		}
	}
	n.V = items
	return n
}

func (d decoder) conformStruct(t reflect.Type, n Node, path string, open bool) Node {
	given, fields := n.V.(map[string]Node), FieldsOf(t)
	if _, ok := as[opened](t); ok {
		open = true
	}
	entries := make(map[string]Node, len(given))
	passedOn := false
	for _, f := range fields {
		passedOn = passedOn || f.Has(Rest)
		if entry, ok := given[f.Name]; ok && !f.Has(Rest) {
			entries[f.Name] = d.conform(f.Type, f, inherit(n, entry), fieldPath(path, f.Name), open)
		}
		if f.Has(Required) && entries[f.Name].Absent() {
			entries[f.Name] = d.refuse(Node{}, fieldPath(path, f.Name), "is required; give it %s", describeType(ContentType(f.Type)))
		}
	}
	for name, entry := range given {
		if _, declared := entries[name]; !declared && !entry.Absent() {
			entries[name] = entry
			if !open {
				d.problems.stray(entryPath(n, path, name), name, fields, passedOn)
			}
		}
	}
	n.V = entries
	return n
}

func describeType(t reflect.Type) string {
	if u, ok := as[united](t); ok {
		return describeType(u.Members()[0]) + " or " + describeType(u.Members()[1])
	}
	if resource, ok := as[Typed](t); ok {
		return "a resource of the type " + resource.Token()
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Map:
		return "a map"
	}
	return "an object"
}

func describeNode(n Node) string {
	switch v := n.V.(type) {
	case *Ref:
		return "a resource of the type " + v.URN.Type()
	case []Node:
		return "a list"
	case map[string]Node:
		return "an object"
	}
	return FromNode[any](n).String()
}
