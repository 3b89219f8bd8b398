// Package names checks the tokens and property names that the plugin spells by hand against
// the providers' published SDKs, which it reads as source and never compiles.
package names

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// modules are the Go SDKs, by the package that they serve.
var modules = map[string]string{
	"aws":        "github.com/pulumi/pulumi-aws/sdk/v7@v7.51.1",
	"kubernetes": "github.com/pulumi/pulumi-kubernetes/sdk/v4@v4.24.0",
}

// A shape is the type of a property.
type shape struct {
	// kind is string, bool, number, list, map, object or any.
	kind    string
	element *shape
	fields  func() map[string]shape
	// required is true for a scalar or an object that the SDK does not make optional.
	required bool
}

// at returns the shape at a path such as identities.0.oidcs.
func (s shape) at(path string) (shape, bool) {
	for step := range strings.SplitSeq(path, ".") {
		_, err := strconv.Atoi(step)
		switch {
		case s.kind == "map", s.kind == "list" && err == nil:
			s = *s.element
		case s.kind == "object" && s.fields()[step].kind != "":
			s = s.fields()[step]
		default:
			return s, false
		}
	}
	return s, true
}

// A member is a resource or a function.
type member struct{ inputs, outputs shape }

// An sdk reads the Go SDKs, each file once.
type sdk struct {
	roots map[string]string
	files map[string]*ast.File
}

var sdks = sync.OnceValues(func() (*sdk, error) {
	s := &sdk{map[string]string{}, map[string]*ast.File{}}
	for pkg, module := range modules {
		download := exec.Command("go", "mod", "download", "-json", module)
		download.Dir, download.Stderr = os.TempDir(), os.Stderr
		out, err := download.Output()
		var found struct{ Dir string }
		if err != nil || json.Unmarshal(out, &found) != nil {
			return nil, fmt.Errorf("%s failed: %s", download, out)
		}
		s.roots[pkg] = filepath.Join(found.Dir, "go", pkg)
	}
	return s, nil
})

func currentSDK(t *testing.T) *sdk {
	s, err := sdks()
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// locate returns the package that serves a token, and its file there without an extension.
func locate(token string) (pkg, file string) {
	parts := strings.Split(token, ":")
	switch parts[0] {
	case "pulumi":
		return parts[2], "provider"
	case "kubernetes":
		group, version := path.Split(parts[1])
		group, _, _ = strings.Cut(group, ".")
		return parts[0], path.Join(group, version, lowerFirst(parts[2]))
	}
	return parts[0], strings.TrimPrefix(parts[1], "index/")
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

// member returns the resource or the function that the SDK registers or invokes by a token.
func (s *sdk) member(token string) (m member, found bool) {
	pkg, name := locate(token)
	name = filepath.Join(s.roots[pkg], name+".go")
	file := s.parse(name)
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Value == strconv.Quote(token) {
			found = true
		}
	}
	m.inputs = shape{kind: "object", fields: func() map[string]shape { return nil }}
	for typeName, body := range structsOf(file) {
		switch object := s.object(filepath.Dir(name), file, body); {
		case len(object.fields()) == 0 || strings.HasSuffix(typeName, "OutputArgs"):
		case strings.HasSuffix(typeName, "Args"):
			m.inputs = object
		case strings.HasSuffix(typeName, "State") || strings.HasSuffix(typeName, "Result"):
			m.outputs = object
		}
	}
	if m.outputs.kind == "" || strings.HasPrefix(token, "pulumi:providers:") {
		m.outputs = m.inputs // Providers and Kubernetes objects are never looked up by their state.
	}
	return m, found
}

// parse returns an empty file for one that does not exist.
func (s *sdk) parse(name string) *ast.File {
	if s.files[name] == nil {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			file = &ast.File{Name: new(ast.Ident)}
		}
		s.files[name] = file
	}
	return s.files[name]
}

func structsOf(file *ast.File) map[string]*ast.StructType {
	structs := map[string]*ast.StructType{}
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
			for _, spec := range group.Specs {
				if body, ok := spec.(*ast.TypeSpec).Type.(*ast.StructType); ok {
					structs[spec.(*ast.TypeSpec).Name.Name] = body
				}
			}
		}
	}
	return structs
}

func (s *sdk) object(dir string, file *ast.File, body *ast.StructType) shape {
	return shape{kind: "object", fields: sync.OnceValue(func() map[string]shape {
		fields := map[string]shape{}
		for _, field := range body.Fields.List {
			if name := tagOf(field); name != "" {
				fields[name] = s.shapeOf(dir, file, field.Type)
			}
		}
		return fields
	})}
}

func tagOf(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("pulumi"), ",")
	return name
}

var scalars = map[string]string{"string": "string", "bool": "bool", "int": "number", "float64": "number"}

func (s *sdk) shapeOf(dir string, file *ast.File, t ast.Expr) shape {
	switch t := t.(type) {
	case *ast.StarExpr:
		optional := s.shapeOf(dir, file, t.X)
		optional.required = false
		return optional
	case *ast.ArrayType:
		return shape{kind: "list", element: new(s.shapeOf(dir, file, t.Elt))}
	case *ast.MapType:
		return shape{kind: "map", element: new(s.shapeOf(dir, file, t.Value))}
	case *ast.SelectorExpr:
		for _, imported := range file.Imports {
			_, rest, isOwn := strings.Cut(strings.Trim(imported.Path.Value, `"`), "/go/kubernetes/")
			if isOwn && imported.Name != nil && imported.Name.Name == t.X.(*ast.Ident).Name {
				return s.named(filepath.Join(s.roots["kubernetes"], rest), t.Sel.Name)
			}
		}
	case *ast.Ident:
		if kind, ok := scalars[t.Name]; ok {
			return shape{kind: kind, required: true}
		}
		return s.named(dir, t.Name)
	}
	return shape{kind: "any"}
}

// named returns an object type of a package. Any other named type is an enumeration.
func (s *sdk) named(dir, name string) shape {
	names, _ := filepath.Glob(filepath.Join(dir, "pulumiTypes*.go"))
	for _, fileName := range names {
		file := s.parse(fileName)
		if body := structsOf(file)[name]; body != nil {
			object := s.object(dir, file, body)
			object.required = true
			return object
		}
	}
	return shape{kind: "string"}
}
