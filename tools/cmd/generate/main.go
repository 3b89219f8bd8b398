// Command generate writes the files that follow from others: the schema, the reference,
// the list of preflight rules, and the excerpts of examples in the docs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"reflect"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/provider"
	"github.com/slipway-eks/slipway/tools/internal/api"
	"github.com/slipway-eks/slipway/tools/internal/excerpt"
	"github.com/slipway-eks/slipway/tools/internal/reference"
	"github.com/slipway-eks/slipway/tools/internal/schema"
)

const (
	schemaFile   = "internal/provider/schema.json"
	referenceDir = "docs/reference"
	rulesFile    = "docs/rules.md"
)

func main() {
	root := flag.String("root", "..", "the checkout's `directory`")
	check := flag.Bool("check", false, "change nothing, and fail if a file is stale")
	flag.Parse()

	// One faulty declaration or excerpt does not hold back the other files.
	want, problems := generate(*root)
	apply := update
	if *check {
		apply = verify
	}
	if err := errors.Join(problems, apply(*root, want)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(root string) (files, error) {
	pkg, declarationErr := api.Read(root, api.Declarations{
		Components: provider.Components(), Methods: provider.Methods(), Types: provider.Types(),
		Settings: reflect.TypeFor[core.Settings](),
	})
	spec, err := schema.JSON(pkg)
	if err != nil {
		return nil, err
	}
	want, excerptErr := handwritten(os.DirFS(root))
	want[schemaFile] = spec
	want[rulesFile] = []byte("<!-- Written by `make generate` from the rules in internal/preflight. Change those. -->\n\n" + preflight.Markdown())
	for name, page := range reference.Pages(pkg) {
		want[path.Join(referenceDir, name)] = []byte(page)
	}
	return want, errors.Join(declarationErr, excerptErr)
}

// handwritten returns the README and the docs with fresh excerpts, and marks the pages
// of the reference for removal, so that a resource's page goes with the resource.
func handwritten(checkout fs.FS) (files, error) {
	want := files{}
	var problems []error
	err := fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path.Dir(name) == "." && name != "." && name != "docs":
			return fs.SkipDir
		case path.Ext(name) != ".md":
		case path.Dir(name) == referenceDir:
			want[name] = nil
		default:
			page, err := excerpt.Refresh(checkout, name)
			if problems = append(problems, err); page != "" {
				want[name] = []byte(page)
			}
		}
		return nil
	})
	return want, errors.Join(append(problems, err)...)
}
