// Package schema writes the package in Pulumi's schema format. It declares the part of
// that format which it needs, since Pulumi's own types take minutes to compile.
package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"

	"github.com/slipway-eks/slipway/tools/internal/api"
)

// versions are the releases of other packages whose resources and types ours refers to.
var versions = map[string]string{"aws": "7.51.1", "kubernetes": "4.19.0"}

type object = map[string]any

type memberSpec struct {
	Description        string                  `json:"description,omitempty"`
	DeprecationMessage string                  `json:"deprecationMessage,omitempty"`
	Type               string                  `json:"type,omitempty"`
	IsComponent        bool                    `json:"isComponent,omitempty"`
	Aliases            []object                `json:"aliases,omitempty"`
	InputProperties    map[string]propertySpec `json:"inputProperties,omitempty"`
	RequiredInputs     []string                `json:"requiredInputs,omitempty"`
	Properties         map[string]propertySpec `json:"properties,omitempty"`
	Required           []string                `json:"required,omitempty"`
	Methods            map[string]string       `json:"methods,omitempty"`
	Enum               []enumSpec              `json:"enum,omitempty"`
	Inputs             any                     `json:"inputs,omitempty"`
	Outputs            any                     `json:"outputs,omitempty"`
}

type enumSpec struct {
	Name               string `json:"name"`
	Value              string `json:"value"`
	Description        string `json:"description,omitempty"`
	DeprecationMessage string `json:"deprecationMessage,omitempty"`
}

type typeSpec struct {
	Type                 string     `json:"type,omitempty"`
	Ref                  string     `json:"$ref,omitempty"`
	Items                *typeSpec  `json:"items,omitempty"`
	AdditionalProperties *typeSpec  `json:"additionalProperties,omitempty"`
	OneOf                []typeSpec `json:"oneOf,omitempty"`
	Plain                bool       `json:"plain,omitempty"`
}

type propertySpec struct {
	typeSpec
	Description        string `json:"description,omitempty"`
	DeprecationMessage string `json:"deprecationMessage,omitempty"`
	Default            any    `json:"default,omitempty"`
	ReplaceOnChanges   bool   `json:"replaceOnChanges,omitempty"`
}

// JSON returns the schema. It has no version, which the plugin adds when it serves it.
func JSON(pkg api.Package) ([]byte, error) {
	resources, functions, types := object{}, object{}, object{}
	for _, r := range pkg.Resources {
		resources[string(r.Token)] = resourceOf(r)
		for _, m := range r.Methods {
			functions[m.Token] = functionOf(r.Token, m)
		}
	}
	for _, t := range pkg.Types {
		types[string(t.Token)] = namedTypeOf(t)
	}
	settings := objectOf(pkg.Settings.Properties).Properties

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(object{
		"name":        api.Name,
		"displayName": "Slipway",
		"description": "Amazon EKS clusters, their nodes and their platform.",
		"keywords":    []string{"pulumi", "aws", "eks", "kubernetes", "category/cloud", "kind/component"},
		"license":     "Apache-2.0",
		"repository":  "https://github.com/slipway-eks/slipway",
		"language":    languages,
		"config":      object{"variables": settings},
		"provider":    memberSpec{Description: "A provider that holds settings for the resources that name it.", InputProperties: settings},
		"resources":   resources,
		"functions":   functions,
		"types":       types,
	})
	return out.Bytes(), err
}

func resourceOf(r api.Resource) memberSpec {
	inputs, outputs := objectOf(r.Inputs), objectOf(r.Outputs)
	spec := memberSpec{
		Description: r.Description, DeprecationMessage: r.Deprecated, IsComponent: true, Methods: map[string]string{},
		InputProperties: inputs.Properties, RequiredInputs: inputs.Required,
		Properties: outputs.Properties, Required: outputs.Required,
	}
	for name, output := range spec.Properties {
		// A struct may serve for both inputs and outputs, but these are said only of inputs.
		output.Plain, output.Default = false, nil
		spec.Properties[name] = output
	}
	for _, token := range r.FormerTokens {
		spec.Aliases = append(spec.Aliases, object{"type": token})
	}
	for _, m := range r.Methods {
		spec.Methods[m.Name] = m.Token
	}
	return spec
}

func functionOf(owner api.Token, m api.Method) memberSpec {
	self := api.Property{Name: api.Self, Type: api.Type{Kind: api.Reference, Token: owner}, Required: true}
	spec := memberSpec{
		Description: m.Description, DeprecationMessage: m.Deprecated,
		Inputs: objectOf(append([]api.Property{self}, m.Inputs...)), Outputs: objectOf(m.Outputs),
	}
	if result, ok := m.PlainResult(); ok {
		result.Type.Plain = true
		spec.Outputs = typeOf(result.Type)
	}
	return spec
}

func namedTypeOf(t api.NamedType) memberSpec {
	spec := objectOf(t.Properties)
	spec.Description = t.Description
	for _, v := range t.Values {
		spec.Type = string(api.String)
		spec.Enum = append(spec.Enum, enumSpec{Name: v.Name, Value: v.Value, Description: v.Description, DeprecationMessage: v.Deprecated})
	}
	return spec
}

func objectOf(properties []api.Property) memberSpec {
	spec := memberSpec{Type: "object", Properties: map[string]propertySpec{}}
	for _, p := range properties {
		spec.Properties[p.Name] = propertySpec{
			typeSpec: typeOf(p.Type), Description: p.Description, DeprecationMessage: p.Deprecated,
			Default: p.Default, ReplaceOnChanges: p.ReplaceOnChanges,
		}
		if p.Required {
			spec.Required = append(spec.Required, p.Name)
		}
	}
	return spec
}

func typeOf(t api.Type) typeSpec {
	spec := typeSpec{Plain: t.Plain}
	switch t.Kind {
	case api.Any:
		spec.Ref = "pulumi.json#/Any"
	case api.List:
		spec.Type, spec.Items = "array", new(typeOf(t.Parts[0]))
	case api.Map:
		spec.Type, spec.AdditionalProperties = "object", new(typeOf(t.Parts[0]))
	case api.Union:
		for _, member := range t.Parts {
			spec.OneOf = append(spec.OneOf, typeOf(member))
		}
	case api.Named:
		spec.Ref = ref("types", t.Token)
	case api.Reference:
		spec.Ref = ref("resources", t.Token)
	default:
		spec.Type = string(t.Kind)
	}
	return spec
}

func ref(section string, token api.Token) string {
	document := ""
	if pkg := token.Package(); pkg != api.Name {
		document = fmt.Sprintf("/%s/v%s/schema.json", pkg, versions[pkg])
	}
	if token.IsProvider() {
		return document + "#/provider"
	}
	return document + "#/" + section + "/" + url.PathEscape(string(token))
}
