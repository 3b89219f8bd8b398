package api

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
)

const module = "github.com/slipway-eks/slipway/"

// comments finds the doc comments of types and fields, which reflection cannot see.
type comments struct {
	root     string
	packages map[string]map[declaration]string
}

// A declaration is a field of a type or, if field is empty, the type.
type declaration struct{ typeName, field string }

func newComments(root string) *comments {
	return &comments{root: root, packages: map[string]map[declaration]string{}}
}

// of returns the comment on a type's field, or on the type if field is empty.
func (c *comments) of(t reflect.Type, field string) (string, error) {
	found, ok := c.packages[t.PkgPath()]
	if !ok {
		var err error
		if found, err = parseComments(filepath.Join(c.root, strings.TrimPrefix(t.PkgPath(), module))); err != nil {
			return "", err
		}
		c.packages[t.PkgPath()] = found
	}
	comment := found[declaration{declaredName(t), field}]
	if comment == "" {
		return "", fmt.Errorf("%s needs a doc comment, which users read as its description", strings.TrimSuffix(t.String()+"."+field, "."))
	}
	return comment, nil
}

// declaredName returns a type's name without its type arguments.
func declaredName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}

func parseComments(dir string) (map[declaration]string, error) {
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	found := map[declaration]string{}
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				collect(group, found)
			}
		}
	}
	return found, nil
}

func collect(group *ast.GenDecl, found map[declaration]string) {
	for _, spec := range group.Specs {
		spec := spec.(*ast.TypeSpec)
		found[declaration{typeName: spec.Name.Name}] = cmp.Or(spec.Doc, group.Doc).Text()
		if body, ok := spec.Type.(*ast.StructType); ok {
			for _, field := range body.Fields.List {
				for _, name := range field.Names {
					found[declaration{spec.Name.Name, name.Name}] = field.Doc.Text()
				}
			}
		}
	}
}
