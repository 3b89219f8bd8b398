package names

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
)

// code is the plugin's source, without its tests and its fakes.
type code struct {
	positions *token.FileSet
	files     []*ast.File
}

func source(t *testing.T) code {
	c := code{positions: token.NewFileSet()}
	err := filepath.WalkDir("../../internal", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(filepath.Dir(name), "test") {
			return err
		}
		file, err := parser.ParseFile(c.positions, name, nil, parser.SkipObjectResolution)
		c.files = append(c.files, file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func text(node ast.Node) string {
	if literal, ok := node.(*ast.BasicLit); ok {
		unquoted, _ := strconv.Unquote(literal.Value)
		return unquoted
	}
	return ""
}

var (
	resourceToken = regexp.MustCompile(`^((aws|kubernetes):[\w./]+:\w+|pulumi:providers:\w+)$`)
	functionToken = regexp.MustCompile(`^aws:\w+/get\w+:\w+$`)
)

// resources returns the providers' tokens that constants hold: only the exported ones,
// which are those of children, or all.
func (c code) resources(onlyChildren bool) (tokens []string) {
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if ok && len(spec.Values) == 1 && (spec.Names[0].IsExported() || !onlyChildren) && resourceToken.MatchString(text(spec.Values[0])) {
				tokens = append(tokens, text(spec.Values[0]))
			}
		}
	}
	return tokens
}

func (c code) functions() (tokens []string) {
	for _, file := range c.files {
		tokens = append(tokens, functionsIn(file)...)
	}
	return tokens
}

func functionsIn(root ast.Node) (tokens []string) {
	for node := range ast.Preorder(root) {
		if functionToken.MatchString(text(node)) {
			tokens = append(tokens, text(node))
		}
	}
	return tokens
}

// paths lists the properties that reading a value of a type reads, each after a prefix.
func (c code) paths(prefix string, t ast.Expr) (paths []string) {
	switch t := t.(type) {
	case *ast.ArrayType:
		return c.paths(prefix+"0.", t.Elt)
	case *ast.Ident:
		for _, file := range c.files {
			if body := structsOf(file)[t.Name]; body != nil && file.Name.Name == "aws" {
				return c.paths(prefix, body)
			}
		}
	case *ast.StructType:
		for _, field := range t.Fields.List {
			paths = append(append(paths, prefix+tagOf(field)), c.paths(prefix+tagOf(field)+".", field.Type)...)
		}
	}
	return paths
}

// A read is some paths that the code takes from an expression.
type read struct {
	from  string
	paths []string
}

// readIn recognises x.Text(path), prop.At[T](x, path), prop.Output[T](x, path) and scope.Invoke[T].
func (c code) readIn(call *ast.CallExpr) read {
	if len(call.Args) == 0 {
		return read{}
	}
	path := text(call.Args[len(call.Args)-1])
	switch function := call.Fun.(type) {
	case *ast.SelectorExpr:
		if function.Sel.Name == "Text" && path != "" {
			return read{types.ExprString(function.X), []string{path}}
		}
	case *ast.Ident:
		if function.Name == "text" && path != "" {
			return read{"", []string{path}}
		}
	case *ast.IndexExpr:
		switch name := types.ExprString(function.X); {
		case name == "scope.Invoke":
			return read{"", c.paths("", function.Index)}
		case (name == "prop.At" || name == "prop.Output") && path != "" && !strings.HasPrefix(path, "0"):
			return read{types.ExprString(call.Args[0]), append(c.paths(path+".", function.Index), path)}
		}
	}
	return read{}
}

const getCluster = "aws:eks/getCluster:getCluster"

// origins tells by its spelling what an expression holds. No token means data of our own.
// For any other expression, a path may be that of any child or look-up.
var origins = []struct {
	spelling *regexp.Regexp
	tokens   []string
}{
	{regexp.MustCompile(`(Configuration|Values|Spec|Kubeconfig|Core|EncryptionConfig|^component|^s\.Component\(\w+\))$`), nil},
	{regexp.MustCompile(`^s\.Register\((pin|randomSuffix)Token`), nil},
	{regexp.MustCompile(`\.live$|LookUpCluster\(`), []string{getCluster}},
	{regexp.MustCompile(`LookUpNodeGroup\(`), []string{"aws:eks/getNodeGroup:getNodeGroup"}},
	{regexp.MustCompile(`^(c|(\w+\.)*[cC]luster(\.Resource)?)$`), []string{aws.ClusterToken}},
}

func TestWhatIsRead(t *testing.T) {
	c, current := source(t), currentSDK(t)
	all := append(slices.DeleteFunc(c.resources(false), isCustomResource), c.functions()...)
	members := map[string]member{}
	for _, token := range all {
		var exists bool
		if members[token], exists = current.member(token); !exists {
			t.Errorf("%s does not exist", token)
		}
	}

	checked := 0
	check := func(at ast.Node, path string, tokens []string, side func(member) shape) {
		checked++
		// The SDKs leave the id out of a resource's state.
		if path != "id" && !slices.ContainsFunc(tokens, func(token string) bool { _, ok := side(members[token]).at(path); return ok }) {
			t.Errorf("%s: %s is in none of %.200s; if it is no provider's property, add to origins", c.positions.Position(at.Pos()), path, strings.Join(tokens, " "))
		}
	}
	for _, file := range c.files {
		for _, declaration := range file.Decls {
			c.checkReads(declaration, slices.Sorted(maps.Keys(members)), check)
		}
	}
	if checked < 150 {
		t.Errorf("found only %d names; has the way of reading them changed?", checked)
	}
}

func inputsOf(m member) shape  { return m.inputs }
func outputsOf(m member) shape { return m.outputs }

func (c code) checkReads(declaration ast.Decl, all []string, check func(ast.Node, string, []string, func(member) shape)) {
	invoked := functionsIn(declaration)
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.ValueSpec:
			if node.Names[0].Name == "factPaths" {
				for _, row := range node.Values[0].(*ast.CompositeLit).Elts {
					pair := row.(*ast.KeyValueExpr).Value.(*ast.CompositeLit).Elts
					check(row, text(pair[0]), []string{aws.ClusterToken}, outputsOf)
					check(row, text(pair[1]), []string{getCluster}, outputsOf)
				}
			}
		case *ast.CallExpr:
			r, tokens := c.readIn(node), invoked
			if tokens == nil {
				tokens = originOf(r.from, all)
			}
			for _, path := range r.paths {
				if tokens != nil {
					check(node, path, tokens, outputsOf)
				}
			}
			for _, name := range argumentsOf(node) {
				check(node, name, []string{text(node.Args[1])}, inputsOf)
			}
		}
	}
}

func originOf(expression string, all []string) []string {
	for _, origin := range origins {
		if origin.spelling.MatchString(expression) {
			return origin.tokens
		}
	}
	return all
}

// argumentsOf returns the names that a look-up is given, for those that only later updates make.
func argumentsOf(call *ast.CallExpr) (names []string) {
	if len(call.Args) == 3 && functionToken.MatchString(text(call.Args[1])) {
		if object, ok := call.Args[2].(*ast.CompositeLit); ok {
			for _, entry := range object.Elts {
				names = append(names, text(entry.(*ast.KeyValueExpr).Key))
			}
		}
	}
	return names
}
