package prop

import (
	"fmt"
	"reflect"
	"strconv"
	"sync"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

// A Value is a T that may be absent, unknown or secret. The zero Value is absent.
//
// Deriving one value from another never waits. Methods that return anything but a
// Value wait for whatever it comes from, such as a resource being created.
type Value[T any] struct {
	cell *cell
	path string
}

// Any is a [Value] of any type, or a resource.
type Any interface {
	// Node waits for the value and returns it untyped.
	Node() Node
	// Path is the input that the value came from, such as subnetIds[1], if any.
	Path() string
}

// A cell holds a node, or computes it once, when it is first needed.
type cell struct {
	node    Node
	compute func() Node
	once    sync.Once
}

func (c *cell) get() Node {
	if c == nil {
		return Node{}
	}
	if c.compute != nil {
		c.once.Do(func() {
			defer func() {
				if cause := recover(); cause != nil {
					c.node = Failed(Bug(cause))
				}
			}()
			c.node = c.compute()
		})
	}
	return c.node
}

// derive returns a cell for a function of this one, at once if no waiting is involved.
func (c *cell) derive(f func(Node) Node) *cell {
	if c == nil || c.compute == nil {
		return cellOf(f(c.get()))
	}
	return &cell{compute: func() Node { return f(c.get()) }}
}

func cellOf(n Node) *cell {
	if n.Absent() && n.Deps == nil && !n.Secret {
		return nil
	}
	return &cell{node: n}
}

// Bug turns a recovered panic into an error for the user.
func Bug(cause any) error {
	return fmt.Errorf("this is a fault in Slipway, not in your program; please report it: %v", cause)
}

// Of returns a value that holds v. Values inside v keep their own marks.
func Of[T any](v T) Value[T] { return Build[T](v) }

// Build returns a T that is spelled loosely, as by an [Object]; see [Encode].
func Build[T any](v any) Value[T] {
	switch v.(type) {
	case nil, string, bool, int:
		return FromNode[T](Encode(v))
	}
	return Lazy[T](func() Node { return Encode(v) })
}

// FromNode returns the value that a node holds.
func FromNode[T any](n Node) Value[T] { return Value[T]{cell: cellOf(n)} }

// Lazy returns a value whose node is computed once, when it is first needed.
func Lazy[T any](compute func() Node) Value[T] { return Value[T]{cell: &cell{compute: compute}} }

// Unknown returns a value that only the update can tell.
func Unknown[T any]() Value[T] { return FromNode[T](Node{Marks: Marks{Unknown: true}}) }

// Cast returns the same value under another type of the same shape.
func Cast[U, T any](v Value[T]) Value[U] { return Value[U](v) }

// Node implements [Any].
func (v Value[T]) Node() Node { return v.cell.get() }

// Path implements [Any].
func (v Value[T]) Path() string { return v.path }

// At returns the value under another path, so that messages blame that input.
func (v Value[T]) At(path string) Value[T] { return Value[T]{cell: v.cell, path: path} }

// ValueType returns T, for code that walks structs of values.
func (Value[T]) ValueType() reflect.Type { return reflect.TypeFor[T]() }

func (v *Value[T]) bind(c *cell, path string) { v.cell, v.path = c, path }

// Given reports whether the value is present, or is unknown and so may be.
func (v Value[T]) Given() bool { return !v.Node().Absent() }

// IsSet reports whether the value is given and is not false, 0 or "".
func (v Value[T]) IsSet() bool {
	n := v.Node()
	return !n.Absent() && n.V != false && n.V != 0.0 && n.V != ""
}

// IsUnknown reports whether the value as a whole is unknown.
func (v Value[T]) IsUnknown() bool { return v.Node().Unknown }

// IsComputed reports whether the value is a resource's output or a secret. pulumi-eks
// takes some such flags for true, whatever they hold.
func (v Value[T]) IsComputed() bool {
	n := v.Node()
	return n.Output || n.Secret || len(n.Deps) > 0
}

// Known returns the content, if it is present and known. Use it to decide what
// exists; a property comes from [Compute], which keeps secrecy and dependencies.
func (v Value[T]) Known() (T, bool) {
	var r Reader
	content, present := v.Lookup(&r)
	if r.Unknown() {
		var zero T
		return zero, false
	}
	return content, present
}

// Peek is [Value.Known] with the zero T for what is absent or unknown.
func (v Value[T]) Peek() T {
	content, _ := v.Known()
	return content
}

// Or returns the value, or a default if it is absent.
func (v Value[T]) Or(fallback T) Value[T] { return v.Else(Of(fallback)) }

// Else returns the value, or another if it is absent.
func (v Value[T]) Else(other Value[T]) Value[T] {
	if v.cell == nil {
		return other.At(firstPath(other.path, v.path))
	}
	if v.cell.compute == nil && v.Given() {
		return v
	}
	return Lazy[T](func() Node {
		n := v.Node()
		if n.Absent() {
			return other.Node().With(n.Marks)
		}
		return n
	}).At(firstPath(v.path, other.path))
}

func firstPath(a, b string) string {
	if a != "" {
		return a
	}
	return b
}

// IfSet returns the value, or nothing if it is false, 0 or "".
func (v Value[T]) IfSet() Value[T] {
	return v.derive(func(n Node) Node {
		if n.V == false || n.V == 0.0 || n.V == "" {
			n.V = nil
		}
		return n
	})
}

// If returns the value, or nothing if the condition is false.
func (v Value[T]) If(condition bool) Value[T] {
	if !condition {
		return Value[T]{path: v.path}
	}
	return v
}

// Secret returns the value as a secret.
func (v Value[T]) Secret() Value[T] {
	return v.derive(func(n Node) Node { return n.With(Marks{Secret: true}) })
}

// After returns the value, made to wait for and depend on others as well.
func (v Value[T]) After(others ...Any) Value[T] {
	return Lazy[T](func() Node {
		n := v.Node()
		for _, other := range others {
			marks := Await(other)
			n = n.With(Marks{Deps: marks.Deps, Err: marks.Err, Unknown: marks.Err != nil})
		}
		return n
	}).At(v.path)
}

// WithoutDependencies returns the value as if it came from no resource.
func (v Value[T]) WithoutDependencies() Value[T] {
	var strip func(Node) Node
	strip = func(n Node) Node {
		n.Deps = nil
		return n.mapChildren(strip)
	}
	return v.derive(strip)
}

// Recover returns the value, or what handle returns if it could not be computed.
func (v Value[T]) Recover(handle func(error) Value[T]) Value[T] {
	return Lazy[T](func() Node {
		n := v.Node()
		if err := n.AllMarks().Err; err != nil {
			return handle(err).Node()
		}
		return n
	}).At(v.path)
}

func (v Value[T]) derive(f func(Node) Node) Value[T] {
	return Value[T]{cell: v.cell.derive(f), path: v.path}
}

// String shows the value in a message. A secret is never shown.
func (v Value[T]) String() string {
	const longest = 200
	n := v.Node()
	switch marks := n.AllMarks(); {
	case marks.Secret:
		return Redacted
	case n.Unknown:
		return "[unknown]"
	case n.Absent():
		return "nothing"
	}
	switch content := n.V.(type) {
	case *Ref:
		return strconv.Quote(content.URN.Name())
	case float64:
		return jsfmt.Number(content)
	}
	text := []rune(jsfmt.JSON(n.Plain()))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// Redacted stands for a secret in messages.
const Redacted = "[secret]"
