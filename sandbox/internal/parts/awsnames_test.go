package parts

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type schemaType struct {
	Type                 string
	Ref                  string `json:"$ref"`
	Items                *schemaType
	AdditionalProperties *schemaType
	Properties           map[string]schemaType
	Outputs              *schemaType
}

type packageSchema struct {
	Version                     string
	Resources, Functions, Types map[string]schemaType
}

// An sdkPackage is what one package of pulumi-aws's Go SDK declares.
type sdkPackage struct {
	// structs gives the Go type of each Pulumi property of each struct.
	structs map[string]map[string]string
	// shapes names the struct with a resource's state, or a function's result.
	shapes map[string]string
}

// The SDK is newer than the Terraform provider, so it may have more; but whatever the sandbox's
// plugin has must be there, in the same shape and under the same name. Scalars are not compared, as
// the SDK has enumerations and integers where Terraform's protocol has strings and numbers.
func TestAWSPluginHasTheNamesOfPulumiAWS(t *testing.T) {
	var schema packageSchema
	content, err := os.ReadFile(installed(t, AWSSchema))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(content, &schema); err != nil {
		t.Fatal(err)
	}
	sdk := downloadSDK(t, schema.Version)
	members := maps.Clone(schema.Resources)
	for token, function := range schema.Functions {
		members[token] = *function.Outputs
	}
	if len(members) < 300 {
		t.Errorf("the schema has only %d resources and functions", len(members))
	}

	packages := map[string]sdkPackage{}
	for _, token := range slices.Sorted(maps.Keys(members)) {
		module, _, _ := strings.Cut(strings.TrimPrefix(token, "aws:"), "/")
		if _, ok := packages[module]; !ok {
			packages[module] = parseSDK(t, filepath.Join(sdk, "go/aws", strings.TrimPrefix(module, "index")))
		}
		shape, ok := packages[module].shapes[token]
		if !ok {
			t.Errorf("pulumi-aws has no %s", token)
			continue
		}
		for _, difference := range schema.compare(packages[module], members[token], shape) {
			t.Errorf("%s: %s", token, difference)
		}
	}
}

func (s packageSchema) compare(sdk sdkPackage, ours schemaType, theirs string) (differences []string) {
	for _, name := range slices.Sorted(maps.Keys(ours.Properties)) {
		property := ours.Properties[name]
		got, nested := s.goType(property)
		want, ok := sdk.structs[theirs][name]
		if want == got+"Type" { // The SDK's way round a name that a resource has taken.
			got = want
		}
		switch {
		case name == "id" && !ok: // The SDK leaves it out of some results.
		case !ok:
			differences = append(differences, fmt.Sprintf("%s has no %s", theirs, name))
		case got != want && (nested != nil || strings.HasPrefix(got, "[]") != strings.HasPrefix(want, "[]")) && want != "interface{}":
			differences = append(differences, fmt.Sprintf("%s.%s is %s, not %s", theirs, name, want, got))
		case nested != nil:
			differences = append(differences, s.compare(sdk, *nested, got[strings.LastIndex(got, "]")+1:])...)
		}
	}
	return differences
}

// goType returns a type as the SDK would spell it, and the object type within it, if any.
func (s packageSchema) goType(t schemaType) (string, *schemaType) {
	switch {
	case t.Items != nil:
		element, nested := s.goType(*t.Items)
		return "[]" + element, nested
	case t.AdditionalProperties != nil:
		element, nested := s.goType(*t.AdditionalProperties)
		return "map[string]" + element, nested
	case strings.HasPrefix(t.Ref, "#/types/"):
		nested := s.Types[strings.ReplaceAll(strings.TrimPrefix(t.Ref, "#/types/"), "%2F", "/")]
		name := t.Ref[strings.LastIndex(t.Ref, ":")+1:]
		return strings.ToUpper(name[:1]) + name[1:], &nested
	default:
		return map[string]string{"boolean": "bool", "number": "float64", "string": "string", "": "interface{}"}[t.Type], nil
	}
}

func downloadSDK(t *testing.T, version string) string {
	cmd := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", "github.com/pulumi/pulumi-aws/sdk/v7@v"+version)
	cmd.Dir = t.TempDir()
	out, err := cmd.Output()
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(out, &module) != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return module.Dir
}

var (
	sdkToken = regexp.MustCompile(`ctx\.(?:RegisterResource|Invoke)\("(aws:[^"]+)"`)
	sdkShape = regexp.MustCompile(`(?m)^type ([a-z]\w*State) struct|^\tvar rv (\w+)`)
)

func parseSDK(t *testing.T, dir string) sdkPackage {
	sdk := sdkPackage{structs: map[string]map[string]string{}, shapes: map[string]string{}}
	files, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if member, shape := sdkToken.FindSubmatch(source), sdkShape.FindSubmatch(source); member != nil && shape != nil {
			sdk.shapes[string(member[1])] = string(shape[1]) + string(shape[2])
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				if body, ok := spec.Type.(*ast.StructType); ok {
					sdk.structs[spec.Name.Name] = taggedFields(body)
				}
			}
		}
	}
	return sdk
}

func taggedFields(body *ast.StructType) map[string]string {
	fields := map[string]string{}
	for _, field := range body.Fields.List {
		if field.Tag != nil {
			name := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("pulumi")
			fields[name] = strings.TrimPrefix(types.ExprString(field.Type), "*")
		}
	}
	return fields
}
