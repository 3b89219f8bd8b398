package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// launcher is what the engine runs as the plugin. It notes its process id and becomes the
// plugin, whose usage must be read from outside, as it is the engine's child.
const launcher = `#!/bin/sh
echo $$ >> "$SLIPWAY_BENCH_PIDS"
exec "$SLIPWAY_BENCH_PLUGIN" "$@"
`

// usage returns the CPU time and the peak resident memory, in bytes, of the running
// processes that a file lists, added up. Programs that they start do not count.
func usage(pidFile string) (cpu time.Duration, peak int64, err error) {
	pids, err := os.ReadFile(pidFile)
	if err != nil {
		return 0, 0, err
	}
	for _, text := range strings.Fields(string(pids)) {
		pid, err := strconv.Atoi(text)
		if err != nil {
			return 0, 0, err
		}
		// This is the clock that clock_getcpuclockid(3) returns. /proc counts only in ticks of 10 ms.
		var spent unix.Timespec
		if err := unix.ClockGettime(int32(^pid<<3|2), &spent); err != nil {
			return 0, 0, fmt.Errorf("reading the plugin's CPU time: %w", err)
		}
		status, err := os.ReadFile("/proc/" + text + "/status")
		if err != nil {
			return 0, 0, err
		}
		var kib int64
		_, line, _ := strings.Cut(string(status), "VmHWM:")
		if _, err := fmt.Sscan(line, &kib); err != nil {
			return 0, 0, fmt.Errorf("reading the plugin's peak memory: %w", err)
		}
		cpu, peak = cpu+time.Duration(spent.Nano()), peak+kib<<10
	}
	return cpu, peak, nil
}
