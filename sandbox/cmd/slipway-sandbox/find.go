package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const pluginName = "pulumi-resource-eks"

// findPlugin returns the absolute path of the eks plugin, or "" if none was given and none is installed.
func findPlugin(given string) (string, error) {
	if given == "" {
		return cmp.Or(installed(pluginName), installed("slipway")), nil
	}
	path, err := filepath.Abs(given)
	if err != nil {
		return "", err
	}
	// Pulumi.yaml names a plugin by its directory.
	if found := cmp.Or(executable(path), executable(filepath.Join(path, pluginName))); found != "" {
		return found, nil
	}
	return "", fmt.Errorf("--plugin %s is missing or not executable; give the path of %s", given, pluginName)
}

// findSlipway returns the slipway command that goes with a plugin. Slipway's own plugin is that command too.
func findSlipway(plugin string) string {
	if plugin == "" {
		return installed("slipway")
	}
	return cmp.Or(executable(filepath.Join(filepath.Dir(plugin), "slipway")), installed("slipway"), plugin)
}

// installed looks for a program beside this one, and then on PATH.
func installed(name string) string {
	self, err := os.Executable()
	if err != nil {
		return executable(name)
	}
	return cmp.Or(executable(filepath.Join(filepath.Dir(self), name)), executable(name))
}

func executable(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}
