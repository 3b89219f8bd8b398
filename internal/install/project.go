package install

import (
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// ProjectPlugin is an entry of plugins.providers in a Pulumi project file.
type ProjectPlugin struct {
	Name    string `yaml:"name"`
	Version string `yaml:"version"`
	Path    string `yaml:"path"`
}

// ProjectPlugins returns those of the project that holds the absolute directory dir,
// with absolute paths. Outside a project there are none.
func ProjectPlugins(dir string) ([]ProjectPlugin, error) {
	for {
		for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return readProject(path)
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil, nil
		}
		dir = parent
	}
}

func readProject(path string) ([]ProjectPlugin, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var project struct {
		Plugins struct {
			Providers []ProjectPlugin `yaml:"providers"`
		} `yaml:"plugins"`
	}
	if err := yaml.Unmarshal(text, &project); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	plugins := project.Plugins.Providers
	for i, plugin := range plugins {
		if !filepath.IsAbs(plugin.Path) {
			plugins[i].Path = filepath.Join(filepath.Dir(path), plugin.Path)
		}
	}
	return plugins, nil
}

// projectDir returns the directory that a project names for version, or "".
func projectDir(plugins []ProjectPlugin, version string) string {
	for _, plugin := range plugins {
		if only, _ := ParseVersion(plugin.Version); plugin.Name == "eks" && (plugin.Version == "" || only == version) {
			return plugin.Path
		}
	}
	return ""
}
