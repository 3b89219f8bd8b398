//go:build !linux

package main

import "os/exec"

// endWithParent has no means here. The engine's kill of the plugin's process group does the work.
func endWithParent(*exec.Cmd) {}
