package main

import (
	"os/exec"
	"syscall"
)

// endWithParent matters because the engine kills its plugins without warning.
func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
