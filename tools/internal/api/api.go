// Package api reads the eks package's resources, types and settings from the Go types
// that declare them. The schema and the reference are two renderings of what it returns.
package api

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/prop"
)

// Name is the name of the Pulumi package.
const Name = "eks"

// A Package is all that programs can use. Resources and types are sorted by name.
type Package struct {
	Resources []Resource
	Types     []NamedType
	Settings  Object
}

// An Object is a described list of properties, in the order of their declaration.
type Object struct {
	Description string
	Properties  []Property
}

// A Resource is a component.
type Resource struct {
	Token                   Token
	Description, Deprecated string
	FormerTokens            []string
	Inputs, Outputs         []Property
	Methods                 []Method
}

// A Method is a function of a resource. Inputs do not include the resource itself.
type Method struct {
	Name, Token             string
	Description, Deprecated string
	Inputs, Outputs         []Property
}

// PlainResult returns the resource that the method gives as it is, not inside an output.
func (m Method) PlainResult() (Property, bool) {
	if len(m.Outputs) == 1 && m.Outputs[0].Name == "res" {
		return m.Outputs[0], true
	}
	return Property{}, false
}

// A NamedType is an enumeration if it has values, and otherwise an object.
type NamedType struct {
	Token Token
	Object
	Values []prop.EnumValue
}

// A Property is an input, an output, a setting or a field of an object.
type Property struct {
	Name, Description, Deprecated string
	Type                          Type
	Required, ReplaceOnChanges    bool
	// Default is what the SDKs send where the program gives nothing, or nil.
	Default any
}

// Kind is the form of a [Type].
type Kind string

// The kinds. Those of scalars are the schema's words for them.
const (
	String  Kind = "string"
	Boolean Kind = "boolean"
	Integer Kind = "integer"
	Number  Kind = "number"

	Any       Kind = "any"
	List      Kind = "list"
	Map       Kind = "map"
	Union     Kind = "union"
	Named     Kind = "named"
	Reference Kind = "reference"
)

// A Type is the type of a property, or of a part of one.
type Type struct {
	Kind Kind
	// Plain values cannot be outputs in the SDKs.
	Plain bool
	// Token is that of a named type, or of the resource in a reference.
	Token Token
	// Parts holds the element of a list or a map, or the members of a union.
	Parts []Type
}

// A Token names a resource or a type, as in aws:iam/role:Role or pulumi:providers:aws.
type Token string

const providerPrefix = "pulumi:providers:"

// IsProvider reports whether the token is that of a package's provider.
func (t Token) IsProvider() bool { return strings.HasPrefix(string(t), providerPrefix) }

// Package returns the package that has the resource or type.
func (t Token) Package() string {
	pkg, _, _ := strings.Cut(strings.TrimPrefix(string(t), providerPrefix), ":")
	return pkg
}

// Name returns the name of the class in the SDKs.
func (t Token) Name() string {
	if t.IsProvider() {
		return "Provider"
	}
	return string(t[strings.LastIndexByte(string(t), ':')+1:])
}
