// Command codegen runs Pulumi's SDK generator for one language on the eks schema. It is a
// module of its own so that only `make sdks` compiles pulumi/pkg, and it pins the versions
// of the sandbox's Pulumi CLI so that the two share compiled packages.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const tool = "Slipway's `make sdks`"

type files = map[string][]byte

var generators = map[string]func(pkg *schema.Package, extra files) (files, error){
	"nodejs": func(pkg *schema.Package, extra files) (files, error) {
		return nodejs.GeneratePackage(tool, pkg, extra, nil, false, nil)
	},
	"python": func(pkg *schema.Package, extra files) (files, error) {
		return python.GeneratePackage(tool, pkg, extra, nil)
	},
	"go": generateGo,
}

func main() {
	language := flag.String("language", "", "nodejs, python or go")
	schemaFile := flag.String("schema", "", "the schema's `file`")
	version := flag.String("version", "", "the version of the SDK, and of the plugin that it asks for")
	extra := flag.String("extra", "", "a `directory` of handwritten files to include")
	out := flag.String("out", "", "the `directory` to write to")
	flag.Parse()
	if err := run(*language, *schemaFile, *version, *extra, *out); err != nil {
		fmt.Fprintln(os.Stderr, "codegen:", err)
		os.Exit(1)
	}
}

func run(language, schemaFile, version, extraDir, out string) error {
	generate, ok := generators[language]
	if !ok {
		return fmt.Errorf("there is no generator for %q", language)
	}
	pkg, err := bind(schemaFile, version)
	if err != nil {
		return fmt.Errorf("reading %s: %w", schemaFile, err)
	}
	extra, err := read(extraDir)
	if err != nil {
		return err
	}
	sdk, err := generate(pkg, extra)
	if err != nil {
		return fmt.Errorf("generating the SDK for %s: %w", language, err)
	}
	for name, content := range sdk {
		path := filepath.Join(out, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// bind also checks the schema against Pulumi's metaschema.
func bind(schemaFile, version string) (*schema.Package, error) {
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	spec.Version = version
	// Without this, Pulumi would fetch pulumi-eks of the same version where Slipway is not installed.
	spec.PluginDownloadURL = "github://api.github.com/slipway-eks/slipway"
	pkg, diagnostics, err := schema.BindSpec(spec, outlines{text}, schema.ValidationOptions{})
	if err == nil && diagnostics.HasErrors() {
		err = errors.Join(diagnostics.Errs()...)
	}
	return pkg, err
}

func read(dir string) (files, error) {
	found := files{}
	if dir == "" {
		return found, nil
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if found[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
			break
		}
	}
	return found, err
}

// generateGo gives the SDK's helpers the public package that they have in the published SDK.
// The schema cannot ask for that, because the generator then miswrites methods with plain results.
func generateGo(pkg *schema.Package, extra files) (files, error) {
	if err := pkg.ImportLanguages(map[string]schema.Language{"go": gogen.Importer}); err != nil {
		return nil, err
	}
	info, _ := pkg.Language["go"].(gogen.GoPackageInfo)
	info.InternalModuleName = "utilities"
	pkg.Language["go"] = info

	generated, err := gogen.GeneratePackage(tool, pkg, nil)
	sdk := maps.Clone(extra)
	for name, content := range generated {
		sdk[filepath.Join("go", name)] = bytes.ReplaceAll(content, []byte("internal.CallPlain("), []byte("utilities.CallPlain("))
	}
	return sdk, err
}
