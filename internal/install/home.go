package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/blang/semver"

	"github.com/slipway-eks/slipway/internal/version"
)

// PluginName is the name under which Pulumi looks for the eks plugin.
const PluginName = "pulumi-resource-eks"

const (
	dirPrefix     = "resource-eks-v"
	partialSuffix = ".partial"
)

// Home is a Pulumi home directory, as one build of Slipway sees it.
type Home struct {
	Dir string
	// Executable is the Slipway binary to install.
	Executable string
}

// FindHome returns the home directory that Pulumi would use, with the running binary.
func FindHome() (Home, error) {
	executable, err := os.Executable()
	if err != nil {
		return Home{}, fmt.Errorf("finding the slipway binary: %w", err)
	}
	if dir := os.Getenv("PULUMI_HOME"); dir != "" {
		return Home{dir, executable}, nil
	}
	// Pulumi asks the user database, so $HOME would be wrong under sudo and in containers.
	current, err := user.Current()
	if err != nil || current.HomeDir == "" {
		return Home{}, errors.New("this user has no home directory; set PULUMI_HOME")
	}
	return Home{filepath.Join(current.HomeDir, ".pulumi"), executable}, nil
}

// DefaultVersions returns the versions that the published SDKs and our own ask for.
// Pulumi takes a cached plugin only for its exact version.
func DefaultVersions() []string {
	return Sorted([]string{"4.3.0", "4.4.0", version.Version})
}

// ParseVersion returns a version in the form that this package takes. It also
// accepts v4.3.0 and 4.3.
func ParseVersion(text string) (string, error) {
	parsed, err := semver.ParseTolerant(strings.TrimPrefix(strings.TrimSpace(text), "V"))
	if err != nil {
		return "", fmt.Errorf("%.100q is not a version; give one such as 4.3.0", text)
	}
	return parsed.String(), nil
}

// Sorted returns versions, oldest first, each once.
func Sorted(versions []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(versions), func(a, b string) int {
		return cmp.Or(Compare(a, b), strings.Compare(a, b))
	}))
}

// Compare orders two versions that [ParseVersion] returned.
func Compare(a, b string) int {
	x, _ := semver.Parse(a)
	y, _ := semver.Parse(b)
	return x.Compare(y)
}

// Versions returns those that have a plugin of any kind, cached or displaced.
func (h Home) Versions() ([]string, error) {
	var versions []string
	for _, dir := range []string{filepath.Join(h.Dir, "plugins"), h.ownDir("displaced")} {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			name, ok := strings.CutPrefix(entry.Name(), dirPrefix)
			if _, err := semver.Parse(name); ok && err == nil && !entry.Type().IsRegular() {
				versions = append(versions, name)
			}
		}
	}
	return Sorted(versions), nil
}

// VersionsToInstall returns the default versions, and those that an earlier build of
// Slipway serves. A version above this build's own needs the newer Slipway that it has.
func (h Home) VersionsToInstall() ([]string, error) {
	cached, err := h.Versions()
	outdated := slices.DeleteFunc(cached, func(v string) bool { return Compare(v, version.Version) > 0 || h.cached(v) != OtherSlipway })
	return Sorted(append(outdated, DefaultVersions()...)), err
}

func (h Home) pluginDir(version string) string {
	return filepath.Join(h.Dir, "plugins", dirPrefix+version)
}

func (h Home) keptDir(version string) string {
	return filepath.Join(h.ownDir("displaced"), dirPrefix+version)
}

// ownDir lies inside the plugin cache, which is often a volume of its own, so that
// renames work and a saved cache holds the way back. Pulumi skips it for its name.
func (h Home) ownDir(name string) string {
	return filepath.Join(h.Dir, "plugins", ".slipway", name)
}

func programName() string {
	if runtime.GOOS == "windows" {
		return PluginName + ".exe"
	}
	return PluginName
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
