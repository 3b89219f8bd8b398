package prop

import (
	"iter"
	"reflect"
	"strconv"
	"strings"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// Object spells an object whose entries may be values. Absent entries are not sent.
type Object = map[string]any

// Fields returns the struct of values that v holds. If v is absent or unknown, so is
// each field.
func (v Value[T]) Fields() T {
	var fields T
	bindStruct(v.cell, v.path, reflect.ValueOf(&fields).Elem())
	return fields
}

// At returns what lies inside a value at a path of names and indexes, such as
// identities.0.oidcs.
func At[T any](v Any, path string) Value[T] {
	return Lazy[T](func() Node { return v.Node().at(path) })
}

func (n Node) at(path string) Node {
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			n = n.Index(i)
		} else {
			n = n.Field(step)
		}
	}
	return n
}

// Items returns the elements of a list, each with its own marks and path. A list that
// is unknown as a whole has none.
func Items[T any](list Value[[]T]) []Value[T] {
	n := list.Node()
	nodes, _ := n.V.([]Node)
	items := make([]Value[T], len(nodes))
	for i := range nodes {
		items[i] = FromNode[T](n.Index(i)).At(indexPath(list.path, i))
	}
	return items
}

// Entries walks a map in the order of [jsfmt.Keys], leaving out absent entries. A map
// that is unknown as a whole has none.
func Entries[T any](m Value[map[string]T]) iter.Seq2[string, Value[T]] {
	return func(yield func(string, Value[T]) bool) {
		n := m.Node()
		nodes, _ := n.V.(map[string]Node)
		for _, key := range jsfmt.Keys(nodes) {
			if !nodes[key].Absent() && !yield(key, FromNode[T](n.Field(key)).At(entryPath(n, m.path, key))) {
				return
			}
		}
	}
}

// Entry returns one entry of a map.
func Entry[T any](m Value[map[string]T], key string) Value[T] {
	return Value[T]{cell: m.cell.field(key), path: fieldPath(m.path, key)}
}

// List returns a list of those of the values that are not absent.
func List[T any](items ...Value[T]) Value[[]T] { return Build[[]T](append([]Value[T]{}, items...)) }

// Each applies a function to each element of a list, and keeps the results that are
// not absent. One unknown element stays one unknown element.
func Each[T, U any](list Value[[]T], f func(Value[T]) Value[U]) Value[[]U] {
	return Lazy[[]U](func() Node {
		n := list.Node()
		if n.V == nil {
			return n
		}
		results := []Value[U]{}
		for _, item := range Items(list) {
			results = append(results, f(item))
		}
		return Encode(results).With(n.Marks)
	}).At(list.path)
}

// Concat joins lists. It is absent if they all are.
func Concat[T any](lists ...Value[[]T]) Value[[]T] {
	return Lazy[[]T](func() Node {
		var joined Node
		for _, list := range lists {
			n := list.Node()
			joined.Marks = joined.Join(Marks{Unknown: n.Unknown, Deps: n.Deps, Err: n.Err, Secret: n.Secret && n.Unknown})
			if items, ok := n.V.([]Node); ok {
				all, _ := joined.V.([]Node)
				for i := range items {
					all = append(all, n.Index(i))
				}
				joined.V = append([]Node{}, all...)
			}
		}
		return joined.With(Marks{})
	})
}

// Merge lays maps or objects over one another, one level deep; the last wins. It is
// absent if they all are.
func Merge[T any](layers ...Value[T]) Value[T] {
	return Lazy[T](func() Node {
		var marks Marks
		var merged map[string]Node
		for _, layer := range layers {
			n := layer.Node()
			// A secret map hides its keys too, so its secrecy covers the result.
			marks = marks.Join(n.Marks)
			entries, ok := n.V.(map[string]Node)
			if ok && merged == nil {
				merged = map[string]Node{}
			}
			for key, entry := range entries {
				if !entry.Absent() {
					merged[key] = entry
				}
			}
		}
		if merged == nil {
			return Node{Marks: marks}
		}
		return Node{V: merged}.With(marks)
	})
}

// NonEmpty returns a list, map or object, or nothing if it has no entry that is given.
func NonEmpty[T any](v Value[T]) Value[T] {
	return v.derive(func(n Node) Node {
		switch content := n.V.(type) {
		case []Node:
			if len(content) > 0 {
				return n
			}
		case map[string]Node:
			for _, entry := range content {
				if !entry.Absent() {
					return n
				}
			}
		}
		return Node{Marks: n.AllMarks()}
	})
}

// Optional returns an object, or nothing if none of its entries is given.
func Optional(entries Object) Value[any] { return NonEmpty(Build[any](entries)) }

// entryPath is the path of an entry whose key is the program's, and so may be a secret or
// of any length.
func entryPath(m Node, parent, key string) string {
	const longest = 200
	switch {
	case m.Secret:
		return parent + Redacted
	case len(key) > longest:
		key = strings.ToValidUTF8(key[:longest], "") + "…"
	}
	return fieldPath(parent, key)
}

func fieldPath(parent, name string) string {
	plain := name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	})
	switch {
	case parent == "" || strings.HasSuffix(parent, ":"):
		return parent + name
	case plain:
		return parent + "." + name
	}
	return parent + "[" + strconv.Quote(name) + "]"
}

func indexPath(parent string, i int) string { return parent + "[" + strconv.Itoa(i) + "]" }
