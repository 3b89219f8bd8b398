package session

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// grace is how long a command has to end after any signal but an interrupt. An interrupt sets no
// limit: Pulumi finishes the steps that it has begun, and a shell just shows a new prompt.
const grace = 30 * time.Second

// supervise runs a command on our standard streams until it ends, and passes signals on to it.
//
// At a terminal the command shares our process group, so that reading, Ctrl-Z and pipelines work as
// they would without us. Elsewhere it gets its own, so that a signal sent to our whole group reaches
// it only once: Pulumi takes a second interrupt as an order to drop everything.
func supervise(program string, argv, env []string, signals <-chan os.Signal) (int, error) {
	terminal, err := os.Open("/dev/tty")
	atTerminal := err == nil
	if atTerminal {
		defer terminal.Close()
	}
	cmd := &exec.Cmd{
		Path: program, Args: argv, Env: env,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: !atTerminal},
	}
	if err := cmd.Start(); err != nil {
		return 0, startError(argv[0], err)
	}
	target := cmd.Process.Pid
	if !atTerminal {
		target = -target
	}

	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var overdue <-chan time.Time
	for {
		select {
		case err := <-ended:
			return exitStatus(err)
		case <-overdue:
			_ = syscall.Kill(target, syscall.SIGKILL) // It fails only if the command has just ended.
		case received := <-signals:
			signal := received.(syscall.Signal)
			if typed := signal == syscall.SIGINT || signal == syscall.SIGQUIT; typed && atTerminal && inForeground(terminal) {
				continue // The terminal has sent it to the command too.
			}
			_ = syscall.Kill(target, signal)
			if signal != syscall.SIGINT && overdue == nil {
				overdue = time.After(grace)
			}
		}
	}
}

func inForeground(terminal *os.File) bool {
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == syscall.Getpgrp()
}

func exitStatus(waitErr error) (int, error) {
	exit, ok := errors.AsType[*exec.ExitError](waitErr)
	if !ok {
		return 0, waitErr
	}
	if status := exit.Sys().(syscall.WaitStatus); status.Signaled() {
		return SignalStatus(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}

// SignalStatus returns the exit status that shells give a command which a signal ended.
func SignalStatus(signal syscall.Signal) int { return 128 + int(signal) }
