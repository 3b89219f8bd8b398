package install

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/test/harness"
)

// released is a version that no other build has.
const released = "4.98.7"

func TestAnArchiveInstallsAndDeploysTheQuickstart(t *testing.T) {
	t.Parallel()
	dist, bin := release(t), t.TempDir()
	plugin := unpack(t, dist, "pulumi-resource-eks", bin, "LICENSE", "pulumi-resource-eks", "slipway")
	unpack(t, dist, "slipway-sandbox", bin, "LICENSE", "slipway-sandbox")
	expectStatic(t, filepath.Join(bin, "slipway"))
	expectOneTime(t, bin)

	stack := harness.Example(t, "quickstart", withoutEKS(t), firstOnPath(bin))
	stack.Pulumi("plugin", "install", "resource", "eks", released, "--file", plugin)
	deploy(t, stack, released)

	// The sandbox needs no checkout, and takes the slipway beside it for its plugin.
	check(t, os.Remove(filepath.Join(bin, "pulumi-resource-eks")))
	printed := run(t, stack.Command(filepath.Join(bin, "slipway-sandbox"), "run", "--", "sh", "-ec",
		`slipway-sandbox --version; "$PULUMI_HOME"/plugins/resource-eks-*/pulumi-resource-eks version; aws eks list-clusters`))
	for _, want := range []string{"slipway-sandbox version " + released, "slipway " + released, `"clusters": []`} {
		if !strings.Contains(printed, want) {
			t.Errorf("the released sandbox did not print %q:\n%s", want, printed)
		}
	}
}

// release runs GoReleaser for this machine alone, and returns the directory of its output.
// The SDKs have their own tests, and -trimpath or a tag would have the dependencies compiled again.
func release(t *testing.T) string {
	config, err := os.ReadFile(filepath.Join(harness.Root(), ".goreleaser.yaml"))
	check(t, err)
	for pattern, replacement := range map[string]string{
		`targets: \[.*\]`: "targets: [" + runtime.GOOS + "_" + runtime.GOARCH + "]",
		`-trimpath, `:     "",
		`tags: \[.*\]`:    "tags: []",
		`glob: sdk/.*`:    "glob: LICENSE",
	} {
		setting := regexp.MustCompile(pattern)
		if !setting.Match(config) {
			t.Fatalf(".goreleaser.yaml has no %s", pattern)
		}
		config = setting.ReplaceAllLiteral(config, []byte(replacement))
	}
	path, dist := filepath.Join(t.TempDir(), "config.yaml"), t.TempDir()
	check(t, os.WriteFile(path, fmt.Appendf(config, "dist: %q\n", dist), 0o644))
	command := exec.Command("goreleaser", "release", "--snapshot", "--skip=before", "--config", path)
	command.Dir, command.Env = harness.Root(), append(os.Environ(), "VERSION="+released)
	run(t, command)
	return dist
}

// unpack checks an archive's sum and its files, extracts it, and returns its path.
func unpack(t *testing.T, dist, name, into string, files ...string) string {
	t.Helper()
	name = fmt.Sprintf("%s-v%s-%s-%s.tar.gz", name, released, runtime.GOOS, runtime.GOARCH)
	path := filepath.Join(dist, name)
	archive, err := os.ReadFile(path)
	check(t, err)
	sums, err := os.ReadFile(filepath.Join(dist, "checksums.txt"))
	check(t, err)
	if line := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name); !strings.Contains(string(sums), line) {
		t.Errorf("checksums.txt lacks %q:\n%s", line, sums)
	}
	if got := slices.Sorted(strings.FieldsSeq(harness.Run(t, "tar", "-xvzf", path, "-C", into))); !slices.Equal(got, files) {
		t.Errorf("%s holds %q, not %q", name, got, files)
	}
	return path
}

func expectStatic(t *testing.T, path string) {
	t.Helper()
	program, err := elf.Open(path)
	check(t, err)
	defer program.Close()
	if libraries, err := program.ImportedLibraries(); err != nil || len(libraries) > 0 {
		t.Errorf("%s needs the libraries %q (%v)", path, libraries, err)
	}
}

// expectOneTime checks that no file has the time of its building, which would make each archive differ.
func expectOneTime(t *testing.T, dir string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	times := map[time.Time][]string{}
	for _, entry := range entries {
		info, err := entry.Info()
		check(t, err)
		times[info.ModTime()] = append(times[info.ModTime()], entry.Name())
	}
	if len(times) != 1 {
		t.Errorf("the released files should all have one time: %v", times)
	}
}
