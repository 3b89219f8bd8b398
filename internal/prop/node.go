// Package prop holds the values that pass between a program, Slipway and the engine.
//
// A [Value] may be absent, unknown, secret or not computed yet, in whole or in any
// part. The package decodes inputs into structs of values, derives new values from
// them with pure functions, and collects problems with their paths. It talks to
// nobody: registering resources and looking things up belong to scope.
package prop

import (
	"cmp"
	"slices"
)

// Marks is what the engine tracks about a value besides its content.
type Marks struct {
	// Unknown is true in a preview for what only the update can tell.
	Unknown bool
	Secret  bool
	// Output is true for what the program gave as an output, even one of no resource.
	Output bool
	// Deps lists the URNs of the resources that the value came from, sorted.
	Deps []string
	// Err says why the value could not be computed. Such a value is also unknown.
	Err error
}

// Join returns the marks of a value that was derived from two others.
func (m Marks) Join(other Marks) Marks {
	return Marks{
		Unknown: m.Unknown || other.Unknown,
		Secret:  m.Secret || other.Secret,
		Output:  m.Output || other.Output,
		Deps:    union(m.Deps, other.Deps),
		Err:     cmp.Or(m.Err, other.Err),
	}
}

// DependsOn returns the marks of a value that came from some resources.
func DependsOn(urns []string) Marks { return Marks{Deps: sortedSet(slices.Clone(urns))} }

func union(a, b []string) []string {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0 || slices.Equal(a, b):
		return a
	}
	return sortedSet(slices.Concat(a, b))
}

func sortedSet(urns []string) []string {
	slices.Sort(urns)
	return slices.Compact(urns)
}

// A Node is an untyped value. Its marks also hold for everything inside it. Nodes are
// never changed once they are built.
type Node struct {
	Marks
	// V is nil, bool, float64, string, []Node, map[string]Node or *Ref.
	V any
}

// Failed returns the node of a value that could not be computed.
func Failed(err error) Node { return Node{Marks: Marks{Unknown: true, Err: err}} }

// Absent reports whether the node is known to hold nothing.
func (n Node) Absent() bool { return n.V == nil && !n.Unknown }

// With returns the node with further marks.
func (n Node) With(m Marks) Node {
	n.Marks = n.Join(m)
	if n.Unknown {
		n.V = nil
	}
	return n
}

// Field returns an entry of an object, which is absent if the node is not one.
func (n Node) Field(name string) Node {
	fields, _ := n.V.(map[string]Node)
	return fields[name].With(n.Marks)
}

// Index returns an element of a list, which is absent if there is none.
func (n Node) Index(i int) Node {
	if items, _ := n.V.([]Node); i >= 0 && i < len(items) {
		return items[i].With(n.Marks)
	}
	return Node{Marks: n.Marks}
}

// Walk visits the node and everything inside it, each with its inherited secrecy.
func (n Node) Walk(visit func(Node)) {
	visit(n)
	inherit := func(child Node) {
		child.Secret = child.Secret || n.Secret
		child.Walk(visit)
	}
	switch v := n.V.(type) {
	case []Node:
		for _, item := range v {
			inherit(item)
		}
	case map[string]Node:
		for _, field := range v {
			inherit(field)
		}
	}
}

// AllMarks joins the marks of the node and of everything inside it.
func (n Node) AllMarks() Marks {
	var all Marks
	n.Walk(func(part Node) {
		all.Unknown = all.Unknown || part.Unknown
		all.Secret = all.Secret || part.Secret
		all.Err = cmp.Or(all.Err, part.Err)
		all.Deps = append(all.Deps, part.Deps...)
	})
	all.Deps = sortedSet(all.Deps)
	return all
}

// Plain returns the content without marks, in the types of encoding/json. What is
// unknown is nil, and a resource is its id.
func (n Node) Plain() any {
	switch v := n.V.(type) {
	case []Node:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = item.Plain()
		}
		return items
	case map[string]Node:
		fields := make(map[string]any, len(v))
		for name, field := range v {
			fields[name] = field.Plain()
		}
		return fields
	case *Ref:
		return v.ID
	}
	return n.V
}

// Public returns the node with nothing in it secret.
func (n Node) Public() Node {
	n.Secret = false
	return n.mapChildren(Node.Public)
}

func (n Node) mapChildren(f func(Node) Node) Node {
	switch v := n.V.(type) {
	case []Node:
		items := make([]Node, len(v))
		for i, item := range v {
			items[i] = f(item)
		}
		n.V = items
	case map[string]Node:
		fields := make(map[string]Node, len(v))
		for name, field := range v {
			fields[name] = f(field)
		}
		n.V = fields
	}
	return n
}
