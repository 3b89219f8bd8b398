//go:build unix

package install

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/go-cmp/cmp"
)

const v = "4.3.0"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome returns an empty home. The test binary is built from Slipway's module, so
// it passes for Slipway.
func newHome(t *testing.T) Home {
	t.Setenv("PULUMI_HOME", filepath.Join(t.TempDir(), "a [home]"))
	t.Setenv("PULUMI_IGNORE_AMBIENT_PLUGINS", "")
	t.Setenv("PATH", t.TempDir())
	home, err := FindHome()
	must(t, err)
	return home
}

func put(t *testing.T, text string, path ...string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(path...)), 0o755))
	must(t, os.WriteFile(filepath.Join(path...), []byte(text), 0o755))
}

func putForeign(t *testing.T, home Home, text string) {
	put(t, text, home.pluginDir(v), PluginName)
	put(t, "MIT", home.pluginDir(v), "doc", "LICENSE")
}

// files returns the start of every file in the home, but for locks.
func files(t *testing.T, home Home) map[string]string {
	found := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(home.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasSuffix(path, ".lock") {
			var text []byte
			text, err = os.ReadFile(filepath.Join(home.Dir, path))
			found[path] = string(text[:min(len(text), 20)])
		}
		return err
	}))
	return found
}

func wantFiles(t *testing.T, home Home, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, files(t, home)); diff != "" {
		t.Error(diff)
	}
}

func expect(t *testing.T, home Home, step func(context.Context, string) (Change, error), action Action, plugin Plugin) Change {
	t.Helper()
	change, err := step(t.Context(), v)
	must(t, err)
	if got := home.Resolve(v, nil).Plugin; change.Action != action || got != plugin {
		t.Fatalf("got %s and then %s; want %s and then %s", change.Action, got, action, plugin)
	}
	return change
}

func TestInstallAndUninstallInAnEmptyHome(t *testing.T) {
	home := newHome(t)
	expect(t, home, home.Uninstall, Unchanged, None)
	if exists(home.Dir) {
		t.Error("an uninstall made a Pulumi home")
	}
	expect(t, home, home.Install, Installed, ThisSlipway)
	if info, err := os.Stat(filepath.Join(home.Dir, "plugins/resource-eks-v4.3.0/pulumi-resource-eks")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the plugin cannot be run: %v, %v", info, err)
	}
	expect(t, home, home.Install, Unchanged, ThisSlipway)
	expect(t, home, home.Uninstall, Removed, None)
	wantFiles(t, home, map[string]string{})
}

func TestADisplacedPluginSurvivesAnUpgradeAndComesBack(t *testing.T) {
	home := newHome(t)
	putForeign(t, home, "theirs")
	before := files(t, home)
	expect(t, home, home.Uninstall, Unchanged, Foreign)
	if change := expect(t, home, home.Install, Installed, ThisSlipway); !exists(filepath.Join(change.Kept, PluginName)) {
		t.Errorf("nothing is kept in %q", change.Kept)
	}

	program, err := os.ReadFile(home.Executable)
	must(t, err)
	home.Executable = filepath.Join(t.TempDir(), "slipway")
	put(t, string(program)+"newer", home.Executable)
	expect(t, home, home.Install, Updated, ThisSlipway)

	expect(t, home, home.Uninstall, Restored, Foreign)
	wantFiles(t, home, before)
}

func TestThePluginInstalledLastIsTheOneThatComesBack(t *testing.T) {
	home := newHome(t)
	putForeign(t, home, "first")
	expect(t, home, home.Install, Installed, ThisSlipway)
	putForeign(t, home, "second")
	expect(t, home, home.Install, Installed, ThisSlipway)
	expect(t, home, home.Uninstall, Restored, Foreign)
	wantFiles(t, home, map[string]string{
		"plugins/resource-eks-v4.3.0/pulumi-resource-eks": "second", "plugins/resource-eks-v4.3.0/doc/LICENSE": "MIT",
	})
}

func TestARunThatWasKilledBetweenRenamesIsFinishedOrUndone(t *testing.T) {
	for _, finish := range []bool{true, false} {
		home := newHome(t)
		putForeign(t, home, "theirs")
		before := files(t, home)
		put(t, "half", home.ownDir("scratch-"+v), "new", PluginName)
		must(t, os.MkdirAll(home.ownDir("displaced"), 0o700))
		must(t, os.Rename(home.pluginDir(v), home.keptDir(v)))
		if versions, err := home.Versions(); err != nil || !cmp.Equal(versions, []string{v}) {
			t.Errorf("Versions = %v, %v", versions, err)
		}
		if finish {
			expect(t, home, home.Install, Installed, ThisSlipway)
		}
		expect(t, home, home.Uninstall, Restored, Foreign)
		wantFiles(t, home, before)
	}
}

func TestAnUnfinishedDownloadIsReplacedAndNotKept(t *testing.T) {
	home := newHome(t)
	putForeign(t, home, "half")
	put(t, "", home.pluginDir(v)+".partial")
	expect(t, home, home.Install, Installed, ThisSlipway)
	expect(t, home, home.Uninstall, Removed, None)
}

func TestAFailedInstallChangesNothing(t *testing.T) {
	home := newHome(t)
	putForeign(t, home, "theirs")
	before := files(t, home)
	home.Executable = t.TempDir() // opens, but cannot be copied
	if _, err := home.Install(t.Context(), v); err == nil {
		t.Error("no error")
	}
	wantFiles(t, home, before)

	if rename([]move{{home.pluginDir(v), home.keptDir(v)}, {home.keptDir(v), filepath.Join(home.Dir, "no", "where")}}) == nil {
		t.Error("no error")
	}
	wantFiles(t, home, before)
}

func TestInstallWaitsForPulumisLock(t *testing.T) {
	home := newHome(t)
	putForeign(t, home, "theirs")
	lock := flock.New(home.pluginDir(v) + ".lock")
	must(t, lock.Lock())
	defer lock.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := home.Install(ctx, v); err == nil || !strings.Contains(err.Error(), lock.Path()) || home.cached(v) != Foreign {
		t.Errorf("got %v", err)
	}
}

func TestConcurrentInstallsKeepThePlugin(t *testing.T) {
	home := newHome(t)
	putForeign(t, home, "theirs")
	before := files(t, home)
	var group sync.WaitGroup
	failures := make([]error, 4)
	for i := range failures {
		group.Go(func() { _, failures[i] = home.Install(t.Context(), v) })
	}
	group.Wait()
	must(t, errors.Join(failures...))
	expect(t, home, home.Uninstall, Restored, Foreign)
	wantFiles(t, home, before)
}

func TestOnlyThatVersionsSchemasAreCleared(t *testing.T) {
	home := newHome(t)
	for _, step := range []func(context.Context, string) (Change, error){home.Install, home.Uninstall} {
		stays := map[string]bool{
			"eks-4.3.0.json": false, "eks-4.3.0-0123456789ab.json": false,
			"eks-4.3.1.json": true, "eks-4.3.0-rc.1.json": true, "aws-4.3.0.json": true,
		}
		for name := range stays {
			put(t, "{}", home.Dir, "schemas", name)
		}
		_, err := step(t.Context(), v)
		must(t, err)
		for name, want := range stays {
			if got := exists(filepath.Join(home.Dir, "schemas", name)); got != want {
				t.Errorf("%s exists: %t", name, got)
			}
		}
	}
}

func TestResolveFollowsPulumisPrecedence(t *testing.T) {
	home := newHome(t)
	expect(t, home, home.Install, Installed, ThisSlipway)
	put(t, "theirs", os.Getenv("PATH"), PluginName)
	root := t.TempDir()
	put(t, "\ufeffname: p\r\nplugins:\r\n  providers:\r\n  - {name: aws, path: x}\r\n  - {name: eks, version: 4.4.0, path: bin}\r\n", root, "Pulumi.yaml")
	project, err := ProjectPlugins(filepath.Join(root, "below"))
	must(t, err)

	got := []Choice{home.Resolve("4.4.0", project), home.Resolve(v, project)}
	t.Setenv("PULUMI_IGNORE_AMBIENT_PLUGINS", "TRUE")
	got = append(got, home.Resolve(v, project), home.Resolve("4.3.1", project))
	want := []Choice{
		{Version: "4.4.0", Plugin: Foreign, Source: Project, Path: filepath.Join(root, "bin", PluginName)},
		{Version: v, Plugin: Foreign, Source: Path, Path: filepath.Join(os.Getenv("PATH"), PluginName)},
		{Version: v, Plugin: ThisSlipway, Source: Cache, Path: filepath.Join(home.pluginDir(v), PluginName)},
		{Version: "4.3.1", Plugin: None},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]string{
		"4.3.0": v, " v4.3.0 ": v, "V4.3.0": v, "4.3": v, "4.6.0-RC.1": "4.6.0-RC.1", //nolint:gocritic // The spaces are what is tested.
		"": "", "latest": "", "^4.3.0": "", "4.3.0/../x": "", "4.3.0-a/b": "",
	} {
		if got, err := ParseVersion(text); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseVersion(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}
