package prop

import (
	"fmt"
	"reflect"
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

// Bug turns a recovered panic into an error for the user.
func Bug(cause any) error {
	return fmt.Errorf("this is a fault in Slipway, not in your program; please report it: %v", cause)
}

// Of returns a value that holds v. Values inside v keep their own marks.
func Of[T any](v T) Value[T] { return Build[T](v) }

// Build returns a T that is spelled loosely, as by an [Object]; see [Encode].
func Build[T any](v any) Value[T] { return Value[T]{cell: build(v)} }

// FromNode returns the value that a node holds.
func FromNode[T any](n Node) Value[T] { return Value[T]{cell: cellOf(n)} }

// Lazy returns a value whose node is computed once, when it is first needed.
func Lazy[T any](compute func() Node) Value[T] { return Value[T]{cell: lazyCell(compute)} }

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
func (v Value[T]) Given() bool { return v.cell.given() }

// IsSet reports whether the value is given and is not false, 0 or "".
func (v Value[T]) IsSet() bool { return v.cell.isSet() }

// IsUnknown reports whether the value as a whole is unknown.
func (v Value[T]) IsUnknown() bool { return v.Node().Unknown }

// IsComputed reports whether the value is a resource's output or a secret. pulumi-eks
// takes some such flags for true, whatever they hold.
func (v Value[T]) IsComputed() bool { return v.cell.isComputed() }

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
	c, path := v.cell.orElse(v.path, other.cell, other.path)
	return Value[T]{c, path}
}

// IfSet returns the value, or nothing if it is false, 0 or "".
func (v Value[T]) IfSet() Value[T] { return v.derive(ifSet) }

// If returns the value, or nothing if the condition is false.
func (v Value[T]) If(condition bool) Value[T] {
	if !condition {
		return Value[T]{path: v.path}
	}
	return v
}

// Secret returns the value as a secret.
func (v Value[T]) Secret() Value[T] { return v.derive(asSecret) }

// After returns the value, made to wait for and depend on others as well.
func (v Value[T]) After(others ...Any) Value[T] { return Value[T]{v.cell.after(others), v.path} }

// WithoutDependencies returns the value as if it came from no resource.
func (v Value[T]) WithoutDependencies() Value[T] { return v.derive(withoutDependencies) }

// Recover returns the value, or what handle returns if it could not be computed.
func (v Value[T]) Recover(handle func(error) Value[T]) Value[T] {
	return Value[T]{v.cell.rescue(func(err error) *cell { return handle(err).cell }), v.path}
}

func (v Value[T]) derive(f func(Node) Node) Value[T] {
	return Value[T]{cell: v.cell.derive(f), path: v.path}
}

// String shows the value in a message. A secret is never shown.
func (v Value[T]) String() string { return v.cell.show() }

// Redacted stands for a secret in messages.
const Redacted = "[secret]"
