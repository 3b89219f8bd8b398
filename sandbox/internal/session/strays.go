package session

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// stopStrays ends the processes that outlived the command, such as a shell's background jobs or the
// plugins of a killed engine. They may be in any process group by now, but each inherited the
// environment entry mark, which names this one sandbox.
func stopStrays(mark string) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		strays := processesWith(mark)
		for _, pid := range strays {
			_ = syscall.Kill(pid, signal) // It fails only if the process has just ended.
		}
		for deadline := time.Now().Add(3 * time.Second); len(strays) > 0 && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
			strays = processesWith(mark)
		}
		if len(strays) == 0 {
			return
		}
	}
}

// processesWith lists the user's processes that were started with an entry in their environment.
// It finds none on a system without /proc.
func processesWith(entry string) []int {
	var pids []int
	dirs, _ := os.ReadDir("/proc")
	for _, dir := range dirs {
		pid, err := strconv.Atoi(dir.Name())
		if err != nil {
			continue
		}
		env, err := os.ReadFile("/proc/" + dir.Name() + "/environ")
		if err == nil && slices.Contains(strings.Split(string(env), "\x00"), entry) {
			pids = append(pids, pid)
		}
	}
	return pids
}
