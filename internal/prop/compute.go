package prop

import (
	"reflect"
)

// A Reader gathers the marks of the values that a function reads, so that its
// result can carry them. The zero Reader is ready to use.
type Reader struct{ marks Marks }

// Unknown reports whether anything read so far was unknown.
func (r *Reader) Unknown() bool { return r.marks.Unknown }

// Secret reports whether anything read so far was secret.
func (r *Reader) Secret() bool { return r.marks.Secret }

// Marks returns the marks of everything read so far.
func (r *Reader) Marks() Marks { return r.marks }

// Get returns the content, with zero values for what is absent or unknown. Values
// inside a struct are not read by this, but by their own Get.
func (v Value[T]) Get(r *Reader) T {
	content, _ := v.Lookup(r)
	return content
}

// Lookup is [Value.Get], and also reports whether the value is given.
func (v Value[T]) Lookup(r *Reader) (T, bool) {
	n := v.Node()
	if content, ok := n.V.(T); ok && isScalar(n.V) {
		r.marks = r.marks.Join(n.Marks)
		return content, true
	}
	var content T
	r.read(n, v.path, reflect.ValueOf(&content).Elem())
	return content, !n.Absent()
}

func isScalar(v any) bool {
	switch v.(type) {
	case string, bool, float64:
		return true
	}
	return false
}

// Compute returns the result of a pure function of the values that it reads. The
// result is secret if any of them is, and depends on all that they depend on.
//
// If one is unknown, the function still runs to its end on zero values, so that
// every mark is seen, and its result and error are dropped for an unknown.
func Compute[T any](f func(r *Reader) (T, error)) Value[T] {
	return Value[T]{cell: compute(func(r *Reader) (any, error) { return f(r) })}
}

//go:noinline
func compute(f func(r *Reader) (any, error)) *cell {
	return lazyCell(func() Node {
		var r Reader
		result, err := f(&r)
		switch {
		case r.Unknown():
			return Node{Marks: r.marks}
		case err != nil:
			return Failed(err).With(r.marks)
		}
		return Encode(result).With(r.marks)
	})
}

// Derive is [Compute] for a function that cannot fail.
func Derive[T any](f func(r *Reader) T) Value[T] {
	return Compute(func(r *Reader) (T, error) { return f(r), nil })
}

// Choose is [Derive] for a function that picks another value, or nothing.
func Choose[T any](f func(r *Reader) Value[T]) Value[T] { return Cast[T](Derive(f)) }

// Map returns a function of one value. What is absent stays absent.
func Map[T, U any](v Value[T], f func(T) U) Value[U] {
	return Then(v, func(content T) Value[U] { return Of(f(content)) })
}

// Then is [Map] for a function that returns a value. It runs only on known content,
// so it may start a look-up.
func Then[T, U any](v Value[T], f func(T) Value[U]) Value[U] {
	return Choose(func(r *Reader) Value[U] {
		content, given := v.Lookup(r)
		if !given || r.Unknown() {
			return Value[U]{}
		}
		return f(content)
	}).At(v.path)
}

// Fail returns a value that could not be computed.
func Fail[T any](err error) Value[T] { return FromNode[T](Failed(err)) }

// Try returns a result as a value, or the error in its place.
func Try[T any](result T, err error) Value[T] {
	if err != nil {
		return Fail[T](err)
	}
	return Of(result)
}

// When returns v, spelled as for [Encode], or nothing if the condition is false.
func When(condition bool, v any) Value[any] { return Build[any](v).If(condition) }
