// Command slipway-sandbox runs Pulumi programs against a local AWS and real Kubernetes API servers.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/slipway-eks/slipway/sandbox/internal/session"
)

// version is set by the linker in a release.
var version string

// ownFailure is the exit status when the sandbox itself fails. As with env and timeout, it is one
// that commands seldom use.
const ownFailure = 125

var stopSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

func main() { os.Exit(execute()) }

func execute() int {
	// A signal cancels set-up and start-up. Once the command runs, it is the command's to answer.
	first, forCommand := make(chan os.Signal, 1), make(chan os.Signal, 4)
	signal.Notify(first, stopSignals...)
	signal.Notify(forCommand, stopSignals...)
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	go func() { cancel(interrupted{(<-first).(syscall.Signal)}) }()

	app := &app{signals: forCommand}
	err := app.rootCommand().ExecuteContext(ctx)
	if err == nil {
		return app.status
	}
	status := ownFailure
	if start, ok := errors.AsType[*session.StartError](err); ok {
		status = start.Status
	}
	if stop, ok := errors.AsType[interrupted](context.Cause(ctx)); ok {
		status = session.SignalStatus(stop.signal)
		if errors.Is(err, context.Canceled) {
			err = stop
		}
	}
	fmt.Fprintln(os.Stderr, "slipway-sandbox:", err)
	return status
}

type interrupted struct{ signal syscall.Signal }

func (i interrupted) Error() string { return "stopped by a signal: " + i.signal.String() }

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
