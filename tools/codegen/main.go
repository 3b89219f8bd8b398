// Command codegen runs Pulumi's SDK generator for one language on the eks schema. It is a
// module of its own so that only `make sdks` compiles pulumi/pkg, and it pins the versions
// of the sandbox's Pulumi CLI so that the two share compiled packages.
package main

import (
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

var generators = map[string]struct {
	generate func(pkg *schema.Package, extra files) (files, error)
	rewrites []rewrite
}{
	"nodejs": {generateNodejs, []rewrite{nodejsGetProvider, nodejsSpellings}},
	"python": {generatePython, []rewrite{pythonGetProvider}},
	"go":     {generateGo, []rewrite{goCallPlain}},
}

// A request is what the flags ask for.
type request struct{ language, schemaFile, version, pluginURL, extraDir, outDir string }

func main() {
	var r request
	flag.StringVar(&r.language, "language", "", "nodejs, python or go")
	flag.StringVar(&r.schemaFile, "schema", "", "the schema's `file`")
	flag.StringVar(&r.version, "version", "", "the version of the SDK, and of the plugin that it asks for")
	flag.StringVar(&r.pluginURL, "plugin-url", "", "the `URL` from which Pulumi fetches that plugin if it is not installed")
	flag.StringVar(&r.extraDir, "extra", "", "a `directory` of handwritten files to include")
	flag.StringVar(&r.outDir, "out", "", "the `directory` to write to")
	flag.Parse()
	if err := r.run(); err != nil {
		fmt.Fprintln(os.Stderr, "codegen:", err)
		os.Exit(1)
	}
}

func (r request) run() error {
	generator, ok := generators[r.language]
	if !ok {
		return fmt.Errorf("there is no generator for %q", r.language)
	}
	pkg, err := r.bind()
	if err != nil {
		return fmt.Errorf("reading %s: %w", r.schemaFile, err)
	}
	extra, err := read(r.extraDir)
	if err != nil {
		return err
	}
	sdk, err := generator.generate(pkg, extra)
	for _, rewrite := range generator.rewrites {
		err = errors.Join(err, rewrite.apply(sdk))
	}
	if err != nil {
		return fmt.Errorf("generating the SDK for %s: %w", r.language, err)
	}
	for name, content := range sdk {
		path := filepath.Join(r.outDir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// bind also checks the schema against Pulumi's metaschema.
func (r request) bind() (*schema.Package, error) {
	text, err := os.ReadFile(r.schemaFile)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	spec.Version, spec.PluginDownloadURL = r.version, r.pluginURL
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

func generateNodejs(pkg *schema.Package, extra files) (files, error) {
	return nodejs.GeneratePackage(tool, pkg, extra, nil, false, nil)
}

func generatePython(pkg *schema.Package, extra files) (files, error) {
	return python.GeneratePackage(tool, pkg, extra, nil)
}

// generateGo gives the SDK's helpers the public package that they have in the published SDK.
// The schema cannot ask for that, because without goCallPlain the result does not compile.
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
		sdk[filepath.Join("go", name)] = content
	}
	return sdk, err
}
