//go:build unix

package kubeconfig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantFile(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	if string(got) != text || info.Mode() != mode {
		t.Errorf("%s has mode %v, want %v, and holds\n%.2000s", path, info.Mode(), mode, got)
	}
	if beside, _ := os.ReadDir(filepath.Dir(path)); len(beside) != 1 {
		t.Errorf("files were left behind: %v", beside)
	}
}

func TestUpdateMakesAPrivateFileOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".kube", "config")
	for _, want := range []bool{true, false} {
		if changed, err := Update(t.Context(), path, viaSlipway, names); err != nil || changed != want {
			t.Errorf("got %t, %v; want %t", changed, err, want)
		}
		wantFile(t, path, fresh, 0o600)
	}
}

func TestUpdateFollowsLinksAndKeepsTheMode(t *testing.T) {
	existing, missing := fileWith(t, ""), filepath.Join(t.TempDir(), "config")
	must(t, os.Chmod(existing, 0o640))
	for target, mode := range map[string]os.FileMode{existing: 0o640, missing: 0o600} {
		dir := t.TempDir()
		relative, err := filepath.Rel(dir, target)
		must(t, err)
		must(t, os.Symlink(relative, filepath.Join(dir, "second")))
		must(t, os.Symlink("second", filepath.Join(dir, "first")))
		_, err = Update(t.Context(), filepath.Join(dir, "first"), viaSlipway, names)
		must(t, err)
		wantFile(t, target, fresh, mode)
	}
}

func TestARefusedFileIsNamedAndUntouched(t *testing.T) {
	for _, c := range []struct {
		text string
		mode os.FileMode
		want string
	}{
		{"clusters: [", 0o600, "not valid YAML"},
		{lived, 0o400, "read-only"},
		{strings.Repeat("#", MaxSize+1), 0o600, "limit of 8 MiB"},
	} {
		path := fileWith(t, c.text)
		must(t, os.Chmod(path, c.mode))
		if _, err := Update(t.Context(), path, prod, names); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		wantFile(t, path, c.text, c.mode)
	}
	if _, err := Update(t.Context(), t.TempDir(), prod, names); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a directory gave %v", err)
	}
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	const writers = 8
	path := fileWith(t, "")
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			name := fmt.Sprint("n", i)
			if _, err := Update(t.Context(), path, prod, Names{name, name, name}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if text, _ := os.ReadFile(path); strings.Count(string(text), "server:") != writers {
		t.Errorf("entries were lost:\n%s", text)
	}
}

func TestAStaleLockIsNamed(t *testing.T) {
	defer func(usual time.Duration) { lockPatience = usual }(lockPatience)
	lockPatience = 0
	path := fileWith(t, "")
	must(t, os.WriteFile(path+".lock", nil, 0o600))
	if _, err := Update(t.Context(), path, prod, names); err == nil || !strings.Contains(err.Error(), "remove "+path+".lock") {
		t.Errorf("got %v", err)
	}
}

func TestChoose(t *testing.T) {
	missing, other, ours := filepath.Join(t.TempDir(), "none"), fileWith(t, recorded), fileWith(t, fresh)
	for _, c := range []struct {
		name  string
		paths []string
		want  Target
	}{
		{"a new cluster goes into the first file", []string{missing, other}, Target{Path: missing}},
		{"a known one stays where it is", []string{missing, ours, other}, Target{Path: ours}},
		{"an earlier current context is noticed", []string{other, ours}, Target{ours, other}},
	} {
		if got, err := Choose(c.paths, names); err != nil || got != c.want {
			t.Errorf("%s: got %v, %v; want %v", c.name, got, err, c.want)
		}
	}
}
