package prop

import (
	"maps"
	"reflect"
)

// read fills a Go variable from a node. Parts of the wrong type stay zero: decoding
// has reported them for inputs, and providers' results are taken as they come.
func (r *Reader) read(n Node, path string, to reflect.Value) {
	if value, ok := to.Addr().Interface().(binder); ok {
		value.bind(cellOf(n), path)
		return
	}
	r.marks = r.marks.Join(n.Marks)
	switch to.Kind() {
	case reflect.Interface:
		r.marks = r.marks.Join(n.AllMarks())
		if plain := n.Plain(); plain != nil {
			to.Set(reflect.ValueOf(plain))
		}
	case reflect.Slice:
		r.readList(n, path, to)
	case reflect.Map:
		r.readMap(n, path, to)
	case reflect.Struct:
		r.readStruct(n, path, to)
	default:
		if v := reflect.ValueOf(n.V); v.IsValid() && (v.Kind() == to.Kind() || v.CanFloat() && to.CanInt()) {
			to.Set(v.Convert(to.Type()))
		}
	}
}

func (r *Reader) readList(n Node, path string, to reflect.Value) {
	items, ok := n.V.([]Node)
	if !ok {
		return
	}
	to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	hasPaths := to.Type().Elem().Kind() == reflect.Struct
	for i := range items {
		itemPath := ""
		if hasPaths {
			itemPath = indexPath(path, i)
		}
		r.read(n.Index(i), itemPath, to.Index(i))
	}
}

func (r *Reader) readMap(n Node, path string, to reflect.Value) {
	entries, ok := n.V.(map[string]Node)
	if !ok {
		return
	}
	t := to.Type()
	to.Set(reflect.MakeMapWithSize(t, len(entries)))
	for key, entry := range entries {
		// Only free-form data, such as an add-on's configuration, can hold a null.
		if entry.Absent() && t.Elem().Kind() != reflect.Interface {
			continue
		}
		element := reflect.New(t.Elem()).Elem()
		r.read(n.Field(key), entryPath(n, path, key), element)
		to.SetMapIndex(reflect.ValueOf(key), element)
	}
}

func (r *Reader) readStruct(n Node, path string, to reflect.Value) {
	if ref, ok := n.V.(*Ref); ok && to.Type() == reflect.TypeFor[Ref]() {
		to.Set(reflect.ValueOf(*ref))
		return
	}
	bindStruct(cellOf(n), path, to)
	for _, f := range FieldsOf(to.Type()) {
		field := to.FieldByIndex(f.Index)
		if _, isValue := field.Addr().Interface().(binder); !isValue {
			r.read(n.Field(f.Name), "", field)
		}
	}
}

// bindStruct points the values in a struct at the parts of an object.
func bindStruct(c *cell, path string, to reflect.Value) {
	if value, ok := to.Addr().Interface().(binder); ok {
		value.bind(c, path)
		return
	}
	if u, ok := to.Addr().Interface().(united); ok {
		for i, member := range u.Members() {
			to.Field(i).Addr().Interface().(binder).bind(c.derive(func(n Node) Node {
				if !fits(member, n) {
					n.V = nil
				}
				return n
			}), path)
		}
		return
	}
	fields := FieldsOf(to.Type())
	for _, f := range fields {
		value, ok := to.FieldByIndex(f.Index).Addr().Interface().(binder)
		switch {
		case ok && f.Has(Rest):
			value.bind(c.derive(func(n Node) Node { return undeclared(n, fields) }), path)
		case ok:
			value.bind(c.field(f.Name), fieldPath(path, f.Name))
		}
	}
}

func undeclared(n Node, fields []Field) Node {
	if entries, ok := n.V.(map[string]Node); ok {
		rest := maps.Clone(entries)
		for _, f := range fields {
			delete(rest, f.Name)
		}
		n.V = rest
	}
	return n
}

// fits reports whether a node has the outward shape of a type.
func fits(t reflect.Type, n Node) bool {
	if u, ok := as[united](t); ok {
		return fits(u.Members()[0], n) || fits(u.Members()[1], n)
	}
	resource, isResource := as[Typed](t)
	switch v := n.V.(type) {
	case *Ref:
		return isResource && v.URN.Type() == resource.Token()
	case map[string]Node:
		return t.Kind() == reflect.Map || t.Kind() == reflect.Struct && !isResource
	case []Node:
		return t.Kind() == reflect.Slice
	case float64:
		return t.Kind() == reflect.Int || t.Kind() == reflect.Float64
	}
	return n.V != nil && reflect.TypeOf(n.V).Kind() == t.Kind()
}
