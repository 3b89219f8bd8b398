package install

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// modulePath is recorded by the Go linker in every build of Slipway.
const modulePath = "github.com/slipway-eks/slipway"

// Plugin says whose program a plugin is. Scripts read these words.
type Plugin string

// The kinds of plugin.
const (
	// ThisSlipway has the same bytes as the running program.
	ThisSlipway Plugin = "slipway"
	// OtherSlipway is an older or newer build.
	OtherSlipway Plugin = "slipway-other-build"
	// Foreign is anything else, usually pulumi-eks.
	Foreign Plugin = "other"
	// None means that Pulumi would download pulumi-eks.
	None Plugin = "none"
)

// Source says where Pulumi finds a plugin. Scripts read these words.
type Source string

// The sources, strongest first.
const (
	Project Source = "project"
	Path    Source = "path"
	Cache   Source = "cache"
)

// Choice is the plugin that Pulumi would run for one version.
type Choice struct {
	Version string `json:"version"`
	Plugin  Plugin `json:"plugin"`
	Source  Source `json:"source,omitempty"`
	// Path is the plugin's program.
	Path string `json:"path,omitempty"`
	// Kept, if set, is where a displaced plugin waits.
	Kept string `json:"kept,omitempty"`
}

// Resolve returns the plugin that Pulumi would run for version, given the project's
// own plugins and this process's environment. It runs none of them.
func (h Home) Resolve(version string, project []ProjectPlugin) Choice {
	choice := Choice{Version: version}
	if exists(h.keptDir(version)) {
		choice.Kept = h.keptDir(version)
	}
	if dir := projectDir(project, version); dir != "" {
		choice.Source, choice.Path = Project, filepath.Join(dir, programName())
	} else if path := onPath(); path != "" {
		choice.Source, choice.Path = Path, path
	} else {
		if choice.Plugin = h.cached(version); choice.Plugin != None {
			choice.Source, choice.Path = Cache, filepath.Join(h.pluginDir(version), programName())
		}
		return choice
	}
	choice.Plugin = h.identify(choice.Path)
	return choice
}

func onPath() string {
	if ignore := os.Getenv("PULUMI_IGNORE_AMBIENT_PLUGINS"); ignore == "1" || strings.EqualFold(ignore, "true") {
		return ""
	}
	path, err := exec.LookPath(PluginName)
	if err != nil {
		return ""
	}
	return path
}

// cached tells what the plugin cache holds for version.
func (h Home) cached(version string) Plugin {
	dir := h.pluginDir(version)
	info, err := os.Lstat(dir)
	switch {
	case err != nil, exists(dir + partialSuffix):
		return None
	case !info.IsDir(): // Someone's link; never write through it.
		return Foreign
	}
	return h.identify(filepath.Join(dir, programName()))
}

func (h Home) identify(program string) Plugin {
	if info, err := buildinfo.ReadFile(program); err != nil || info.Main.Path != modulePath {
		return Foreign
	}
	if sum := digest(program); sum != nil && bytes.Equal(sum, digest(h.Executable)) {
		return ThisSlipway
	}
	return OtherSlipway
}

// digest returns nil for a file that cannot be read.
func digest(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return nil
	}
	return hash.Sum(nil)
}
