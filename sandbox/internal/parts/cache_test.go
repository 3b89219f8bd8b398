package parts

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// installed returns the path of a real item in the user's cache, setting it up if need be.
func installed(t *testing.T, item Item) string {
	t.Helper()
	cache := open(t, os.Stderr)
	if err := cache.Ensure(t.Context(), item); err != nil {
		t.Fatal(err)
	}
	return cache.Path(item)
}

func open(t *testing.T, progress io.Writer) *Cache {
	t.Helper()
	cache, err := Open(progress)
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

// scripted is a part that a shell script makes. The script runs in the cache, with $1 the part's directory.
func scripted(name, script string, needs ...*part) Item {
	return Item{path: "file", part: &part{
		name: name, doing: "making " + name, recipe: []string{script}, needs: needs,
		install: func(ctx context.Context, j *job) error {
			_, err := j.run(ctx, j.cache.dir, nil, "sh", "-ec", `mkdir "$1"; `+script, "sh", j.dir)
			return err
		},
	}}
}

func expectFile(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", path, err, diff)
	}
}

func TestAnInterruptedPartIsMadeAfresh(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	cache := open(t, io.Discard)
	item := scripted("slow", `echo begun >>"$1/file"; test -e again || { touch again; sleep 600; }; echo ended >>"$1/file"`)

	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		defer interrupt()
		for ctx.Err() == nil {
			if _, err := os.Stat(filepath.Join(cache.Dir(), "again")); err == nil {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if err := cache.Ensure(ctx, item); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted set-up returned %v", err)
	}
	if err := cache.Ensure(t.Context(), item); err != nil {
		t.Fatal(err)
	}
	expectFile(t, cache.Path(item), "begun\nended\n")
}

func TestWhatAKilledSetUpLeftIsNotTrusted(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	cache, item := open(t, io.Discard), scripted("part", `echo whole >>"$1/file"`)
	if err := errors.Join(os.Mkdir(cache.partDir(item.part), 0o755), os.WriteFile(cache.Path(item), []byte("half"), 0o644)); err != nil {
		t.Fatal(err)
	}
	if err := cache.Ensure(t.Context(), item); err != nil {
		t.Fatal(err)
	}
	expectFile(t, cache.Path(item), "whole\n")
}

func TestSetUpsAtOnceMakeEachPartOnceAndInOrder(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	first := scripted("first", "sleep 0.3; echo first >>made")
	second := scripted("second", "echo second >>made", first.part)
	var group sync.WaitGroup
	for range 3 {
		cache := open(t, io.Discard)
		group.Go(func() {
			if err := cache.Ensure(t.Context(), second); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	expectFile(t, filepath.Join(os.Getenv(CacheVariable), "made"), "first\nsecond\n")
}

func TestProgressIsShownOnlyWhenThereIsWork(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	for _, want := range []bool{true, false} {
		var progress strings.Builder
		if err := open(t, &progress).Ensure(t.Context(), scripted("part", "true")); err != nil {
			t.Fatal(err)
		}
		if shown := progress.String(); strings.Contains(shown, "finished making part") != want || (shown != "") != want {
			t.Errorf("with work to do: %t, the progress is %q", want, shown)
		}
	}
}

func TestANewRecipeRenewsAPartAndThoseThatNeedIt(t *testing.T) {
	cache := open(t, io.Discard)
	before := scripted("user", "true", scripted("used", "echo 1").part)
	after := scripted("user", "true", scripted("used", "echo 2").part)
	if cache.Path(before) == cache.Path(after) {
		t.Errorf("both are at %s", cache.Path(after))
	}
}

func TestAFailureNamesThePartAndShowsItsOutput(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	cache, item := open(t, io.Discard), scripted("broken", "echo disk | tr a-z A-Z >&2; exit 3")
	err := cache.Ensure(t.Context(), item)
	if err == nil || !strings.HasPrefix(err.Error(), "making broken: ") || !strings.HasSuffix(err.Error(), "\nDISK") {
		t.Errorf("got %v", err)
	}
	if cache.has(item.part) {
		t.Error("the part counts as made")
	}
}

func TestEveryMissingPrerequisiteIsNamedWithItsRemedy(t *testing.T) {
	t.Setenv(CacheVariable, t.TempDir())
	t.Setenv("PATH", t.TempDir())
	err := open(t, io.Discard).Ensure(t.Context(), All()...)
	for _, want := range []string{"needs go on PATH", "https://go.dev/dl/", "needs micromamba", "install micromamba"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is not in %v", want, err)
		}
	}
}

func TestTrimmingASchemaKeepsPropertiesNamedDescription(t *testing.T) {
	got, err := trimSchema([]byte(`{"description":"a","properties":{"description":{"description":"b","type":"string"}}}`), "1.2.3")
	if diff := cmp.Diff(`{"properties":{"description":{"type":"string"}},"version":"1.2.3"}`, string(got)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
