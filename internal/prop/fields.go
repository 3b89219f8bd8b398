package prop

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Field is a struct field that stands for a property, as its tag describes it:
//
//	VpcID Value[string] `pulumi:"vpcId,required,trim"`
type Field struct {
	Name string
	reflect.StructField
	// Owner is the struct that declares the field, which may be an embedded one.
	Owner   reflect.Type
	options []string
}

// The options of a pulumi tag.
const (
	// Required properties must be given.
	Required = "required"
	// Expected properties are required in the schema, but their absence is left to the
	// code that reads them, because programs that omit them work with pulumi-eks.
	Expected = "expected"
	// Plain properties cannot be outputs in the SDKs.
	Plain = "plain"
	// PlainItems says the same of a collection's elements, or of a union's members.
	PlainItems = "plainItems"
	// Trim removes the space around an id, or around each of a list of ids.
	Trim = "trim"
	// Verbatim marks an id that pulumi-eks passes on with the space around it. Removing
	// that would change a running stack, so it is reported as a [Stray] is.
	Verbatim = "verbatim"
	// Version marks a Kubernetes version, which YAML delivers as a number when unquoted.
	Version = "version"
	// Nullable outputs reach the program as null when they are absent. In a preview,
	// YAML's host takes a missing one for unknown, and shows a change in all that uses it.
	Nullable = "nullable"
	// Hidden properties are decoded, but are not in the schema.
	Hidden = "hidden"
	// Rest marks the nameless map that gathers the properties that no field declares.
	Rest = "rest"
)

// Has reports whether the field's tag has an option.
func (f Field) Has(option string) bool { return slices.Contains(f.options, option) }

var fieldCache sync.Map

// FieldsOf lists the properties of a struct type, those of embedded structs included.
func FieldsOf(t reflect.Type) []Field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]Field)
	}
	var fields []Field
	for f := range t.Fields() {
		tag, tagged := f.Tag.Lookup("pulumi")
		switch {
		case tagged:
			parts := strings.Split(tag, ",")
			fields = append(fields, Field{Name: parts[0], StructField: f, Owner: t, options: parts[1:]})
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			for _, inner := range FieldsOf(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				fields = append(fields, inner)
			}
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// Open is embedded in a struct that describes only part of an object, such as a type
// of another package. Further properties, at any depth, are kept without remark.
type Open struct{}

func (Open) open() {}

// A Union is one of two types, told apart by the shape of what was given. At most one
// field is present; if the value is unknown, both are unknown.
type Union[A, B any] struct {
	A Value[A]
	B Value[B]
}

// Members returns A and B.
func (Union[A, B]) Members() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[A](), reflect.TypeFor[B]()}
}

// An Enum is a string type with named values. They are accepted in any letter case.
type Enum interface{ Values() []EnumValue }

// A ClosedEnum refuses other values. Enumerations that AWS may add to stay open.
type ClosedEnum interface {
	Enum
	Closed()
}

// An EnumValue is one value of an [Enum].
type EnumValue struct {
	// Name is the constant's name in the SDKs.
	Name, Value, Description string
	// If Deprecated is not empty, it says what to use instead.
	Deprecated string
}

type (
	binder interface{ bind(*cell, string) }
	valued interface{ ValueType() reflect.Type }
	united interface{ Members() []reflect.Type }
	opened interface{ open() }
)

func as[I any](t reflect.Type) (I, bool) {
	if t.Kind() == reflect.Interface || !t.Implements(reflect.TypeFor[I]()) {
		var none I
		return none, false
	}
	return reflect.Zero(t).Interface().(I), true
}

// ContentType returns T for a Value[T], and any other type, a typed resource
// included, as it is.
func ContentType(t reflect.Type) reflect.Type {
	if _, isResource := as[Typed](t); !isResource {
		if v, ok := as[valued](t); ok {
			return v.ValueType()
		}
	}
	return t
}
