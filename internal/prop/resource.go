package prop

import (
	"strings"
)

// URN names a resource: urn:pulumi:STACK::PROJECT::PARENTTYPE$TYPE::NAME.
type URN string

func (u URN) part(i int) string {
	if parts := strings.SplitN(string(u), "::", 4); len(parts) == 4 {
		return parts[i]
	}
	return ""
}

// Name returns the resource's name in its program.
func (u URN) Name() string { return u.part(3) }

// Type returns the resource's own type token.
func (u URN) Type() string {
	types := u.part(2)
	return types[strings.LastIndexByte(types, '$')+1:]
}

// Parent returns the URN of the parent, given its name, if the parent has that type.
func (u URN) Parent(token, name string) (URN, bool) {
	types, ok := strings.CutSuffix(u.part(2), "$"+u.Type())
	parent := URN(strings.Join([]string{u.part(0), u.part(1), types, name}, "::"))
	return parent, ok && parent.Type() == token
}

// A Ref is a reference to a resource.
type Ref struct {
	// URN is empty for a stand-in, which only describes a resource.
	URN URN
	// Custom is false for a component, which has no id.
	Custom bool
	// ID is empty in a preview until the resource exists.
	ID             string
	PackageVersion string
	// Outputs returns the resource's outputs as an object, fetching them if need be.
	Outputs func() Node
}

// A Resource is a value that refers to a resource. Types that embed it, and name
// the resource's type with a Token method, stand for references in inputs and outputs.
type Resource struct{ Value[Ref] }

// Typed is a [Resource] of one type.
type Typed interface {
	Any
	Token() string
}

// Await waits for a value, and returns the marks of what must come after it. If the
// value is a resource, that resource is among the dependencies.
func Await(v Any) Marks {
	n := v.Node()
	if ref, ok := n.V.(*Ref); ok && ref.URN != "" {
		n = n.With(Marks{Deps: []string{string(ref.URN)}})
	}
	return n.AllMarks()
}

// Ref waits for the resource, and returns nil if it is absent or unknown.
func (r Resource) Ref() *Ref {
	ref, _ := r.Node().V.(*Ref)
	return ref
}

// After returns the resource, with every output made to wait for others as well.
func (r Resource) After(others ...Any) Resource { return Resource{r.Value.After(others...)} }

// Else returns the resource, or another if it is absent.
func (r Resource) Else(other Resource) Resource { return Resource{r.Value.Else(other.Value)} }

// ID returns the resource's id.
func (r Resource) ID() Value[string] {
	return Cast[string](r.follow(func(ref *Ref) Node {
		return Node{V: ref.ID}.With(Marks{Unknown: ref.ID == ""})
	}))
}

// Text returns an output that is a string; see [Output].
func (r Resource) Text(path string) Value[string] { return Output[string](r, path) }

// Output returns what lies in a resource's outputs at a path such as vpcConfig.vpcId.
// It is absent if the resource is.
func Output[T any](r Resource, path string) Value[T] {
	return Cast[T](r.follow(func(ref *Ref) Node {
		n := ref.Outputs().at(path)
		// Providers leave out of a preview what they have yet to compute.
		return n.With(Marks{Unknown: n.Absent() && ref.Custom && ref.ID == ""})
	}))
}

// Outputs returns all of a component's outputs.
func Outputs[T any](r Resource) Value[T] {
	return Cast[T](r.follow(func(ref *Ref) Node { return ref.Outputs() }))
}

func (r Resource) follow(read func(*Ref) Node) Value[any] {
	return Lazy[any](func() Node {
		n := r.Node()
		ref, ok := n.V.(*Ref)
		if !ok {
			return Node{Marks: n.Marks}
		}
		if ref.URN != "" {
			n = n.With(Marks{Deps: []string{string(ref.URN)}})
		}
		return read(ref).With(n.Marks)
	}).At(r.path)
}

// IsDefaultProvider reports whether a provider is one that the engine made by itself.
func (ref Ref) IsDefaultProvider() bool {
	name := ref.URN.Name()
	return name == "default" || strings.HasPrefix(name, "default_")
}
