package parts

import (
	"context"
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
)

// sources has a Go module for each program, because each needs its own version of Pulumi's SDK.
// A directory with a go.mod cannot be embedded, so their module files are pins.mod and pins.sum,
// and the underscore keeps their code out of this module's ./... pattern.
//
//go:embed all:_src
var sources embed.FS

// A goProgram is a main package that one of the modules in sources holds or requires.
type goProgram struct {
	source, title, binary, pkg, ldflags string
	// hot is set for a program whose speed is felt. The others are compiled without inlining,
	// which takes far less time.
	hot bool
}

func (p goProgram) flags() []string {
	flags := []string{"-mod=readonly", "-buildvcs=false", "-ldflags=-s -w " + p.ldflags}
	if p.hot {
		return append(flags, "-gcflags=all=-dwarf=false")
	}
	return append(flags, "-gcflags=all=-dwarf=false -l", "-gcflags=std=-dwarf=false")
}

func goPart(p goProgram) *part {
	return &part{
		name:   p.source,
		doing:  "building " + p.title,
		recipe: slices.Concat(sourceRecipe(p.source), p.flags(), []string{p.binary, p.pkg}),
		tool:   goTool,
		prepare: func(ctx context.Context, j *job) (func(), error) {
			// Listing downloads the modules, which need not wait for another program's build.
			if _, err := j.runGo(ctx, p.source, "list", "-mod=readonly", "-deps", p.pkg); err != nil {
				return nil, err
			}
			select {
			case j.cache.compilers <- struct{}{}:
				return func() { <-j.cache.compilers }, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		},
		install: func(ctx context.Context, j *job) error {
			args := slices.Concat([]string{"build", "-o", filepath.Join(j.dir, p.binary)}, p.flags(), []string{p.pkg})
			_, err := j.runGo(ctx, p.source, args...)
			return err
		},
	}
}

// sourceRecipe lists the names and contents of a module's files.
func sourceRecipe(source string) []string {
	var recipe []string
	// Reading embedded files fails only for a wrong name, which the build then reports.
	names, _ := fs.Glob(sources, path.Join("_src", source, "*"))
	for _, name := range names {
		content, _ := sources.ReadFile(name)
		recipe = append(recipe, name, string(content))
	}
	return recipe
}

// runGo runs the go command in a copy of one of the modules in sources.
func (j *job) runGo(ctx context.Context, source string, args ...string) ([]byte, error) {
	// Inside the part's directory, the work is cleared away with the rest after an interruption.
	work := filepath.Join(j.dir, "work")
	defer os.RemoveAll(work)
	if err := extract(source, work); err != nil {
		return nil, err
	}
	env := []string{
		"GOWORK=off", "CGO_ENABLED=0", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "GOTMPDIR=" + work,
		"GOGC=400", // The compiler otherwise spends much of its time collecting garbage.
	}
	return j.run(ctx, filepath.Join(work, source), env, "go", args...)
}

// extract writes a module to work/source, with its module files under their usual names.
func extract(source, work string) error {
	module, err := fs.Sub(sources, path.Join("_src", source))
	if err != nil {
		return err
	}
	dir := filepath.Join(work, source)
	if err := os.CopyFS(dir, module); err != nil {
		return err
	}
	for _, ext := range []string{".mod", ".sum"} {
		if err := os.Rename(filepath.Join(dir, "pins"+ext), filepath.Join(dir, "go"+ext)); err != nil {
			return err
		}
	}
	return nil
}
