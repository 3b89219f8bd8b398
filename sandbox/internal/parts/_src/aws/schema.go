package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi/inflector"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

type object = map[string]any

// packageSchema writes the Pulumi schema. The bridge's own generator would add every language's
// code generator to the build.
func packageSchema(info tfbridge.ProviderInfo) ([]byte, error) {
	types, resources, functions := object{}, object{}, object{}
	for name, r := range info.Resources {
		resources[string(r.Tok)] = scopeOf(string(r.Tok), types).resource(info.P.ResourcesMap().Get(name).Schema(), r.Fields)
	}
	for name, d := range info.DataSources {
		functions[string(d.Tok)] = scopeOf(string(d.Tok), types).function(info.P.DataSourcesMap().Get(name).Schema(), d.Fields)
	}
	outputs := resources["aws:eks/cluster:Cluster"].(object)["properties"].(object)
	outputs["certificateAuthority"] = outputs["certificateAuthorities"].(object)["items"]
	delete(outputs, "certificateAuthorities")

	config, _ := scope{"index", "Provider", types}.properties(info.P.Schema(), info.Config, anyField)
	return json.Marshal(object{
		"name": "aws", "version": schemaVersion, "meta": object{"moduleFormat": "(.*)(?:/[^/]*)"},
		"provider":  object{"inputProperties": config, "properties": object{"region": config["region"]}},
		"resources": resources, "functions": functions, "types": types,
		// SDKs that refer to this package are generated from these.
		"language": object{
			"go": object{
				"importBasePath":                 "github.com/pulumi/pulumi-aws/sdk/v7/go/aws",
				"generateResourceContainerTypes": true, "generateExtraInputTypes": true,
			},
			"nodejs": object{"compatibility": "tfbridge20"},
			"python": object{"compatibility": "tfbridge20"},
		},
	})
}

// A scope is a place in the schema. A nested type is named for the path to it, as in pulumi-aws.
type scope struct {
	module, name string
	types        object
}

func scopeOf(token string, types object) scope {
	module, name := splitToken(token)
	return scope{module, name, types}
}

func anyField(shim.Schema) bool      { return true }
func isInput(field shim.Schema) bool { return field.Required() || field.Optional() }

func (s scope) resource(schema shim.SchemaMap, overrides fields) object {
	inputs, required := s.properties(schema, overrides, isInput)
	outputs, _ := s.properties(schema, overrides, anyField)
	delete(inputs, "id")
	delete(outputs, "id")
	for name := range inputs {
		if isPolicy(name) {
			inputs[name] = anyType()
		}
	}
	return object{
		"inputProperties": inputs, "requiredInputs": required, "properties": outputs, "required": required,
		"stateInputs": object{"type": "object", "properties": outputs},
	}
}

func (s scope) function(schema shim.SchemaMap, overrides fields) object {
	inputs, required := s.properties(schema, overrides, isInput)
	outputs, _ := s.properties(schema, overrides, anyField)
	return object{
		"inputs":  object{"type": "object", "properties": inputs, "required": required},
		"outputs": object{"type": "object", "properties": outputs},
	}
}

func (s scope) properties(schema shim.SchemaMap, overrides fields, keep func(shim.Schema) bool) (object, []string) {
	properties, required := object{}, []string{}
	schema.Range(func(key string, field shim.Schema) bool {
		if key == "timeouts" || !keep(field) { // Pulumi has customTimeouts.
			return true
		}
		name, override := tfbridge.TerraformToPulumiNameV2(key, schema, overrides), overrides[key]
		property := s.typeOf(strings.ToUpper(name[:1])+name[1:], field, override)
		if field.Sensitive() {
			property["secret"] = true
		}
		properties[name] = property
		if field.Required() && (override == nil || !override.HasDefault()) {
			required = append(required, name)
		}
		return true
	})
	slices.Sort(required)
	return properties, required
}

func anyType() object { return object{"$ref": "pulumi.json#/Any"} }

func (s scope) typeOf(name string, field shim.Schema, override *tfbridge.SchemaInfo) object {
	switch field.Type() {
	case shim.TypeBool:
		return object{"type": "boolean"}
	case shim.TypeInt, shim.TypeFloat: // The wire protocol does not tell them apart.
		return object{"type": "number"}
	case shim.TypeString:
		return object{"type": "string"}
	case shim.TypeList, shim.TypeSet:
		if tfbridge.IsMaxItemsOne(field, override) {
			return s.elementOf(name, field, override)
		}
		return object{"type": "array", "items": s.elementOf(inflector.Singularize(name), field, override)}
	case shim.TypeMap:
		if _, isObject := field.Elem().(shim.Resource); isObject {
			return s.elementOf(name, field, override)
		}
		return object{"type": "object", "additionalProperties": s.elementOf(name, field, override)}
	default:
		return anyType()
	}
}

func (s scope) elementOf(name string, field shim.Schema, override *tfbridge.SchemaInfo) object {
	inner := elementOverride(override)
	switch element := field.Elem().(type) {
	case shim.Resource:
		nested := scope{s.module, s.name + name, s.types}
		token := "aws:" + nested.module + "/" + nested.name + ":" + nested.name
		properties, required := nested.properties(element.Schema(), inner.Fields, anyField)
		s.types[token] = object{"type": "object", "properties": properties, "required": required}
		return object{"$ref": "#/types/" + strings.ReplaceAll(token, "/", "%2F")}
	case shim.Schema:
		return s.typeOf(name, element, inner)
	default:
		return object{"type": "string"}
	}
}
