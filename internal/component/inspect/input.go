package inspect

import (
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
)

// stackReference is a resource that only reads what another stack has made.
const stackReference = "pulumi:pulumi:StackReference"

// Origin returns all about a value but its content.
func Origin(v prop.Any) preflight.Origin {
	n := v.Node()
	origin := preflight.Origin{Path: v.Path(), State: preflight.Known, Secret: n.Secret, Managed: anyManaged(n.Deps)}
	switch {
	case n.Unknown:
		origin.State = preflight.Unknown
	case n.Absent():
		origin.State = preflight.Absent
	}
	return origin
}

// IsManaged reports whether any part of a value comes from a resource of the same program.
func IsManaged(v prop.Any) bool { return anyManaged(v.Node().AllMarks().Deps) }

func anyManaged(urns []string) bool {
	return slices.ContainsFunc(urns, func(urn string) bool { return prop.URN(urn).Type() != stackReference })
}

// Input returns a string, a number or a flag as the rules take it.
func Input[T any](v prop.Value[T]) preflight.Input[T] {
	input := preflight.Input[T]{Origin: Origin(v)}
	if input.Known() {
		input.Value = v.Peek()
	}
	return input
}

// Text is [Input] for an enumeration.
func Text[T ~string](v prop.Value[T]) preflight.Text { return Input(prop.Cast[string](v)) }

// List converts each element of a list.
func List[T, U any](list prop.Value[[]T], convert func(prop.Value[T]) U) preflight.List[U] {
	converted := preflight.List[U]{Origin: Origin(list)}
	for _, item := range prop.Items(list) {
		converted.Items = append(converted.Items, convert(item))
	}
	return converted
}

// Texts returns a list of strings.
func Texts(list prop.Value[[]string]) preflight.List[preflight.Text] { return List(list, Input) }

// Map converts each entry of a map.
func Map[T, U any](m prop.Value[map[string]T], convert func(key preflight.Text, value prop.Value[T]) U) preflight.List[U] {
	converted := preflight.List[U]{Origin: Origin(m)}
	for key, value := range prop.Entries(m) {
		origin := converted.Origin
		origin.Path = value.Path()
		converted.Items = append(converted.Items, convert(preflight.Text{Origin: origin, Value: key}, value))
	}
	return converted
}

// Pairs returns a map of strings.
func Pairs(m prop.Value[map[string]string]) preflight.List[preflight.Pair] {
	return Map(m, func(key preflight.Text, value prop.Value[string]) preflight.Pair {
		return preflight.Pair{Key: key, Value: Input(value)}
	})
}

// Tags returns the subject that a map of tags is.
func Tags(tags aws.Tags) *preflight.Tags { return &preflight.Tags{List: Pairs(tags)} }

// Beside returns the path of another input in the same object as one.
func Beside(input prop.Any, name string) string {
	path := input.Path()
	return path[:strings.LastIndexByte(path, '.')+1] + name
}

// source returns the one resource of a type that a value came from, or nothing. A first
// preview knows that resource's inputs, though not its id.
func (i *Inspection) source(v prop.Any, token string) prop.Node {
	sources := slices.DeleteFunc(slices.Clone(v.Node().Deps), func(urn string) bool { return prop.URN(urn).Type() != token })
	if len(sources) != 1 {
		return prop.Node{}
	}
	return prop.Outputs[any](i.s.Component(prop.URN(sources[0]))).WithoutDependencies().Node()
}

// waitsFor reports whether the component depends on a resource whose type begins with one of some texts.
func (i *Inspection) waitsFor(types ...string) bool {
	return slices.ContainsFunc(i.s.Dependencies(), func(urn string) bool {
		return slices.ContainsFunc(types, func(prefix string) bool { return strings.HasPrefix(prop.URN(urn).Type(), prefix) })
	})
}
