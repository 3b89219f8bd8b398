package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Declarations are the Go types from which a package is read.
type Declarations struct {
	Components, Methods []scope.Definition
	// Types are to be in the package even if no property has them.
	Types    []reflect.Type
	Settings reflect.Type
}

// Read returns the package, with descriptions from the source of the module at root.
// The error lists every faulty declaration; the package is then as complete as can be.
func Read(root string, d Declarations) (Package, error) {
	r := &reader{comments: newComments(root), components: d.Components, owners: map[Token]reflect.Type{}}
	var pkg Package
	for _, component := range d.Components {
		pkg.Resources = append(pkg.Resources, r.resource(component))
	}
	for _, method := range d.Methods {
		owner, name, _ := strings.Cut(method.Token, "/")
		if i := slices.IndexFunc(pkg.Resources, func(res Resource) bool { return res.Token == Token(owner) }); i >= 0 {
			pkg.Resources[i].Methods = append(pkg.Resources[i].Methods, r.method(name, method))
		} else {
			r.report("the method %s belongs to no component", method.Token)
		}
	}
	for _, t := range d.Types {
		r.named(t)
	}
	pkg.Settings = Object{r.describe(d.Settings, "Settings"), r.properties(d.Settings)}

	pkg.Types = r.types
	slices.SortFunc(pkg.Resources, func(a, b Resource) int { return cmp.Compare(a.Token, b.Token) })
	slices.SortFunc(pkg.Types, func(a, b NamedType) int { return cmp.Compare(a.Token, b.Token) })
	return pkg, errors.Join(r.problems...)
}

type reader struct {
	comments   *comments
	components []scope.Definition
	types      []NamedType
	owners     map[Token]reflect.Type
	problems   []error
}

func (r *reader) report(format string, args ...any) {
	problem := fmt.Errorf(format, args...)
	// An embedded struct is read once for each struct that embeds it.
	if !slices.ContainsFunc(r.problems, func(known error) bool { return known.Error() == problem.Error() }) {
		r.problems = append(r.problems, problem)
	}
}

func (r *reader) isComponent(token Token) bool {
	return slices.ContainsFunc(r.components, func(d scope.Definition) bool { return Token(d.Token) == token })
}

func (r *reader) resource(d scope.Definition) Resource {
	token := Token(d.Token)
	return Resource{
		Token: token, Description: r.describe(d.Args, token.Name()), Deprecated: d.Deprecated, FormerTokens: d.FormerTokens,
		Inputs: r.properties(d.Args), Outputs: r.properties(d.Outputs),
	}
}

// Self is the argument of a method that holds the resource.
const Self = "__self__"

func (r *reader) method(name string, d scope.Definition) Method {
	return Method{
		Name: name, Token: d.Token, Description: r.describe(d.Args, "`"+name+"`"), Deprecated: d.Deprecated,
		Inputs: r.properties(d.Args), Outputs: r.properties(d.Outputs),
	}
}

func (r *reader) describe(t reflect.Type, name string) string {
	comment, err := r.comments.of(t, "")
	if err != nil {
		r.report("%w", err)
	}
	return description(comment, declaredName(t), name)
}

func (r *reader) properties(t reflect.Type) []Property {
	var properties []Property
	for _, f := range prop.FieldsOf(t) {
		switch {
		case f.Has(prop.Hidden) || f.Has(prop.Rest) || f.Name == Self:
		case slices.ContainsFunc(properties, func(p Property) bool { return p.Name == f.Name }):
			r.report("%s has two properties named %s", t, f.Name)
		default:
			properties = append(properties, r.property(f))
		}
	}
	return properties
}

func (r *reader) property(f prop.Field) Property {
	comment, err := r.comments.of(f.Owner, f.StructField.Name)
	if err != nil {
		r.report("%w", err)
	}
	p := Property{
		Name:             f.Name,
		Description:      withChoices(description(comment, f.StructField.Name, "`"+f.Name+"`"), strings.Fields(f.Tag.Get("oneof"))),
		Deprecated:       f.Tag.Get("deprecated"),
		Type:             r.typeOf(f.Type, f),
		Required:         f.Has(prop.Required) || f.Has(prop.Expected),
		ReplaceOnChanges: f.Tag.Get("replaceOnChanges") == "true",
	}
	p.Type.Plain = f.Has(prop.Plain)
	if text, ok := f.Tag.Lookup("default"); ok {
		p.Default = r.defaultOf(f, text)
	}
	return p
}

func (r *reader) defaultOf(f prop.Field, text string) any {
	t := prop.ContentType(f.Type)
	if t.Kind() == reflect.String {
		return text
	}
	value := reflect.New(t)
	if _, scalar := scalars[t.Kind()]; !scalar || json.Unmarshal([]byte(text), value.Interface()) != nil {
		r.report("%s: %q cannot be the default of a %s", place(f), text, t)
		return nil
	}
	return value.Elem().Interface()
}

func place(f prop.Field) string { return f.Owner.String() + "." + f.StructField.Name }

var scalars = map[reflect.Kind]Kind{reflect.String: String, reflect.Bool: Boolean, reflect.Int: Integer, reflect.Float64: Number}

// typeOf returns the type of a field, or of a part of it.
func (r *reader) typeOf(t reflect.Type, f prop.Field) Type {
	t = prop.ContentType(t)
	switch value := reflect.Zero(t).Interface().(type) {
	case nil:
		return Type{Kind: Any}
	case prop.Typed:
		if token := Token(value.Token()); token.Package() != Name || r.isComponent(token) {
			return Type{Kind: Reference, Token: token}
		}
		r.report("%s is referred to, but is not among the components", value.Token())
		return Type{Kind: Any}
	case interface{ Token() string }:
		return Type{Kind: Named, Token: Token(value.Token())}
	case prop.Enum:
		return r.named(t)
	case interface{ Members() []reflect.Type }:
		return r.union(value.Members(), f)
	}
	switch kind := t.Kind(); {
	case scalars[kind] != "":
		return Type{Kind: scalars[kind]}
	case kind == reflect.Slice:
		return Type{Kind: List, Parts: []Type{r.part(t.Elem(), f)}}
	case kind == reflect.Map && t.Key().Kind() == reflect.String:
		return Type{Kind: Map, Parts: []Type{r.part(t.Elem(), f)}}
	case kind == reflect.Struct && t.Name() != "":
		return r.named(t)
	}
	r.report("%s: a schema has no type for %s", place(f), t)
	return Type{Kind: Any}
}

func (r *reader) part(t reflect.Type, f prop.Field) Type {
	part := r.typeOf(t, f)
	part.Plain = f.Has(prop.PlainItems)
	return part
}

// union flattens, since a Go union has two members and nests to have more.
func (r *reader) union(members []reflect.Type, f prop.Field) Type {
	union := Type{Kind: Union}
	for _, member := range members {
		if part := r.part(member, f); part.Kind == Union {
			union.Parts = append(union.Parts, part.Parts...)
		} else {
			union.Parts = append(union.Parts, part)
		}
	}
	return union
}

// named adds a struct or an enumeration to the package, once.
func (r *reader) named(t reflect.Type) Type {
	token := Token(Name + ":index:" + t.Name())
	switch owner, seen := r.owners[token]; {
	case r.isComponent(token):
		r.report("%s has the name of a component; rename the type", t)
	case seen && owner != t:
		r.report("%s and %s would both be %s; rename one", owner, t, token)
	case !seen:
		r.owners[token] = t
		named := NamedType{Token: token, Object: Object{Description: r.describe(t, t.Name())}}
		if enum, ok := reflect.Zero(t).Interface().(prop.Enum); ok {
			named.Values = enum.Values()
		} else {
			named.Properties = r.properties(t)
		}
		r.types = append(r.types, named)
	}
	return Type{Kind: Named, Token: token}
}
