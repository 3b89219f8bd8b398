// Package jsfmt orders keys and spells values as JavaScript does.
//
// Running stacks hold text that a JavaScript program wrote, and Pulumi compares
// it byte for byte. This package owns the key order, numbers and JSON; yamltext
// and tomltext build on it.
package jsfmt

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf16"
)

// Keys returns the keys of m in the order in which JavaScript walks a map from a
// Pulumi program: integer keys by value, then the others by UTF-16 code unit.
func Keys[V any](m map[string]V) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int {
		if order := IntegersFirst(a, b); order != 0 {
			return order
		}
		return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
	})
}

// IntegersFirst compares keys so that a stable sort moves the integer keys to the
// front, by value, and leaves the others as they were. An integer key is one that
// could index an array: 9 and 10, but not 01 or -1.
func IntegersFirst(a, b string) int {
	return cmp.Compare(index(a), index(b))
}

// index returns the value of an integer key, and a greater one for any other key.
func index(key string) uint64 {
	if key == "" || key[0] > '9' || key[0] == '0' && key != "0" {
		return math.MaxUint32
	}
	n, err := strconv.ParseUint(key, 10, 32)
	if err != nil {
		return math.MaxUint32
	}
	return n
}

// Length returns the length of s in UTF-16 code units, the measure by which
// JavaScript writers break lines.
func Length(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Object is a map that keeps the order of a JavaScript object: integer keys by
// value, then the others in the order in which they were first set. The zero
// value is empty and ready to use. Copies share their entries, so set only one.
type Object struct {
	keys   []string
	values map[string]any
}

// ObjectOf returns the entries of m in the order of [Keys].
func ObjectOf[V any](m map[string]V) Object {
	o := Object{keys: Keys(m), values: make(map[string]any, len(m))}
	for key, value := range m {
		o.values[key] = value
	}
	return o
}

// Set adds an entry, or gives an existing one a new value in its old place. It
// returns o, so that calls can be chained.
func (o *Object) Set(key string, value any) *Object {
	if o.values == nil {
		o.values = map[string]any{}
	}
	if _, exists := o.values[key]; !exists {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
	return o
}

// Get returns the value of key, and whether it is there.
func (o Object) Get(key string) (any, bool) {
	value, ok := o.values[key]
	return value, ok
}

// Len returns the number of entries.
func (o Object) Len() int { return len(o.keys) }

// Keys returns the keys in order.
func (o Object) Keys() []string {
	return slices.SortedStableFunc(slices.Values(o.keys), IntegersFirst)
}

// All walks the entries in order.
func (o Object) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, key := range o.Keys() {
			if !yield(key, o.values[key]) {
				return
			}
		}
	}
}
