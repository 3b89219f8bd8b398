package prop

import (
	"fmt"
	"maps"
	"reflect"
)

// Encode turns Go data into a node, waiting for the values inside it. It takes values,
// nodes, scalars, slices, maps with string keys, and structs with pulumi tags. A nil
// slice or map is absent, and a list leaves out elements that are absent values.
func Encode(v any) Node {
	switch v := v.(type) {
	case nil:
		return Node{}
	case Node:
		return v
	case Any:
		return v.Node()
	case string, bool, float64:
		return Node{V: v}
	case int:
		return Node{V: float64(v)}
	case Ref:
		return Node{V: &v}
	case Object:
		if v == nil {
			return Node{}
		}
		entries := make(map[string]Node, len(v))
		for key, entry := range v {
			entries[key] = Encode(entry)
		}
		return Node{V: entries}
	}
	return encodeKind(reflect.ValueOf(v))
}

func encodeKind(v reflect.Value) Node {
	switch v.Kind() {
	case reflect.String:
		return Node{V: v.String()}
	case reflect.Int:
		return Node{V: float64(v.Int())}
	case reflect.Struct:
		return encodeStruct(v)
	case reflect.Slice, reflect.Map:
		if v.IsNil() {
			return Node{}
		}
		if v.Kind() == reflect.Slice {
			return encodeList(v)
		}
		entries := make(map[string]Node, v.Len())
		for key, entry := range v.Seq2() {
			entries[key.String()] = Encode(entry.Interface())
		}
		return Node{V: entries}
	}
	return Failed(Bug(fmt.Sprintf("a %s cannot be sent to the engine", v.Type())))
}

func encodeList(v reflect.Value) Node {
	var list Node
	items := make([]Node, 0, v.Len())
	for _, element := range v.Seq2() {
		item := Encode(element.Interface())
		if _, isValue := element.Interface().(Any); isValue && item.Absent() {
			list.Deps = union(list.Deps, item.Deps)
			continue
		}
		items = append(items, item)
	}
	list.V = items
	return list
}

func encodeStruct(v reflect.Value) Node {
	entries := map[string]Node{}
	for _, f := range FieldsOf(v.Type()) {
		n := Encode(v.FieldByIndex(f.Index).Interface())
		if rest, ok := n.V.(map[string]Node); ok && f.Has(Rest) {
			maps.Copy(entries, rest)
		} else if !n.Absent() || n.Deps != nil {
			entries[f.Name] = n
		}
	}
	return Node{V: entries}
}
