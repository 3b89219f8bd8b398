package sdk_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// retyped are the fields of the Go SDK whose types differ on purpose.
var retyped = []string{
	"eks AddonArgs Cluster ClusterInput", // Ours is pulumi.Input, which includes it.
	// These are lists of maps by mistake, and only a map works.
	"eks AddonArgs Tags pulumi.StringMapArrayInput",
	"eks VpcCniAddonArgs Tags pulumi.StringMapArrayInput",
}

func TestOurSDKHasEveryNameOfThePublishedOne(t *testing.T) {
	t.Parallel()
	for _, language := range languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			theirs, ours := published(language).names(t), slipway(language).names(t)
			if len(theirs) < 500 || len(ours) <= len(theirs) {
				t.Fatalf("found %d names in the published SDK, and %d in ours", len(theirs), len(ours))
			}
			slices.Sort(ours)
			missing := slices.DeleteFunc(theirs, func(name string) bool {
				_, found := slices.BinarySearch(ours, name)
				return found || slices.Contains(retyped, name)
			})
			if len(missing) > 0 {
				t.Errorf("ours lacks:\n%s", strings.Join(missing, "\n"))
			}
		})
	}
}

func (s sdk) names(t *testing.T) []string {
	t.Helper()
	switch s.language {
	case "node":
		return s.run(t, exec.Command("node", s.path("names.js")))
	case "python":
		return s.run(t, exec.Command(work("venv", "bin", "python"), pythonFile("names")))
	}
	return slices.Concat(goNames(t, s.path("sdk/go/eks")), goNames(t, s.path("sdk/go/eks/utilities")))
}

// goNames lists what a package exports. Functions and fields come with their types.
func goNames(t *testing.T, dir string) (names []string) {
	t.Helper()
	add := func(owner string, name *ast.Ident, kind ast.Expr) {
		if name.IsExported() {
			names = append(names, strings.Join([]string{filepath.Base(dir), owner, name.Name, types.ExprString(kind)}, " "))
		}
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil {
					add("func", node.Name, node.Type)
				} else if receiver := strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"); token.IsExported(receiver) {
					add(receiver, node.Name, node.Type)
				}
				return false
			case *ast.ValueSpec:
				add("value", node.Names[0], ast.NewIdent(""))
			case *ast.TypeSpec:
				add("type", node.Name, ast.NewIdent(""))
				if body, ok := node.Type.(*ast.StructType); ok {
					for _, field := range body.Fields.List {
						for _, name := range field.Names {
							add(node.Name.Name, name, field.Type)
						}
					}
				}
			}
			return true
		})
	}
	return names
}
