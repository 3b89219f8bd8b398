// Package proc runs servers as child processes that end when this process does. It knows nothing of
// what they serve.
package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	pollInterval = 50 * time.Millisecond
	tailLines    = 8
)

// Spec describes a server.
type Spec struct {
	// Path is the program.
	Path string
	// Args follow the program's name.
	Args []string
	// Env is the whole environment. Nothing is inherited, so no credentials of the user are.
	Env []string
	// Log is the file that receives the server's output.
	Log string
	// Files become descriptors 3, 4 and so on.
	Files []*os.File
}

// A Process is a running server.
type Process struct {
	spec Spec
	cmd  *exec.Cmd
	done chan struct{}
}

// Start runs a server in a process group of its own, where a terminal's Ctrl-C does not reach it: a
// cancelled deployment still needs its servers.
func Start(spec Spec) (*Process, error) {
	log, err := os.Create(spec.Log)
	if err != nil {
		return nil, fmt.Errorf("starting %s: %w", filepath.Base(spec.Path), err)
	}
	defer log.Close()

	p := &Process{spec: spec, cmd: exec.Command(spec.Path, spec.Args...), done: make(chan struct{})}
	p.cmd.Env = append([]string{}, spec.Env...)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.ExtraFiles = log, log, spec.Files
	p.cmd.SysProcAttr = attributes()

	started := make(chan error)
	go p.run(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("starting %s: %w", filepath.Base(spec.Path), err)
	}
	return p, nil
}

func (p *Process) run(started chan<- error) {
	// Linux signals the child when the thread that started it ends, so that thread is kept.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.done)
	err := p.cmd.Start()
	started <- err
	if err == nil {
		_ = p.cmd.Wait() // Err reports how it ended.
	}
}

// Err returns nil while the server runs, and afterwards an error that ends with its last output.
func (p *Process) Err() error {
	select {
	case <-p.done:
		return fmt.Errorf("%s ended (%s):\n%s", filepath.Base(p.spec.Path), p.cmd.ProcessState, p.tail())
	default:
		return nil
	}
}

// Await returns once ready reports true. It fails as soon as the server or ctx ends.
func (p *Process) Await(ctx context.Context, ready func() bool) error {
	for !ready() {
		select {
		case <-p.done:
			return p.Err()
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w\n%s", filepath.Base(p.spec.Path), ctx.Err(), p.tail())
		case <-time.After(pollInterval):
		}
	}
	return nil
}

// Stop kills the server and its children, and waits for it. Their state is thrown away, so they get
// no time to save it.
func (p *Process) Stop() {
	select {
	case <-p.done:
	default:
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) // It fails only if the server has just ended.
		<-p.done
	}
}

func (p *Process) tail() string {
	output, err := os.ReadFile(p.spec.Log)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
