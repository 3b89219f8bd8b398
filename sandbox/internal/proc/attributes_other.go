//go:build !linux

package proc

import "syscall"

// Only Linux can end a child whose parent was killed outright. Elsewhere that is left to Stop.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
