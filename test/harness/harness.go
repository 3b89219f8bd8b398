// Package harness drives the real Pulumi CLI, and looks at what it did, from tests that run inside
// one shared sandbox:
//
//	bin/slipway-sandbox run -- go -C test test -count=1 ./e2e/...
//
// Every stack has its own directory and state, so tests may run in parallel. They share the account,
// and so should filter what they list. A function that takes a test fails it on any error; one whose
// name begins with Try returns the error instead.
package harness

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// Sandbox returns one of the sandbox's environment variables. Outside a sandbox it ends the test,
// before anything could reach a real account.
func Sandbox(t testing.TB, variable string) string {
	t.Helper()
	if os.Getenv("SLIPWAY_SANDBOX_DIR") == "" {
		t.Fatal("this test needs the sandbox: bin/slipway-sandbox run -- go -C test test -count=1 ./e2e/...")
	}
	value := os.Getenv(variable)
	if value == "" {
		t.Fatalf("the sandbox does not set %s", variable)
	}
	return value
}

// Root returns the checkout's directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Run runs a command and returns its standard output.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	out, err := TryRun(t, program, args...)
	check(t, err)
	return out
}

// TryRun is Run for a command that may fail. The error holds all that the command printed.
func TryRun(t testing.TB, program string, args ...string) (string, error) {
	t.Helper()
	return output(command(t, program, args...))
}

func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	Sandbox(t, "SLIPWAY_SANDBOX_DIR")
	cmd := exec.Command(program, args...)
	cmd.WaitDelay = 5 * time.Second // A plugin that outlives the engine keeps its pipes open.
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s: %w\n%s%s", cmd, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

// Eventually repeats a check until it passes, and fails the test with its last error after two minutes.
func Eventually(t testing.TB, try func() error) {
	t.Helper()
	err := try()
	for deadline := time.Now().Add(2 * time.Minute); err != nil && time.Now().Before(deadline); err = try() {
		time.Sleep(250 * time.Millisecond)
	}
	check(t, err)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
