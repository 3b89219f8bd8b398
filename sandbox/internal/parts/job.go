package parts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A job is one installation of a part.
type job struct {
	cache *Cache
	part  *part
	// dir is where the part goes. It does not exist at first.
	dir  string
	lock *os.File
}

func (j *job) do(ctx context.Context) error {
	if j.part.prepare != nil {
		release, err := j.part.prepare(ctx, j)
		if err != nil {
			return err
		}
		defer release()
	}
	return j.report(func() error { return j.part.install(ctx, j) })
}

// run runs a command in dir, with env added to our environment, and returns its standard output.
func (j *job) run(ctx context.Context, dir string, env []string, program string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// Should we be killed, the command keeps the lock until it has stopped writing.
	cmd.ExtraFiles = []*os.File{j.lock}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, lastLines(stdout.String()+stderr.String(), 30))
	}
	return stdout.Bytes(), nil
}

// report does the main work of the job, and shows when it begins, that it goes on, and when it ends.
func (j *job) report(work func() error) error {
	progress, start := j.cache.progress, time.Now()
	elapsed := func() time.Duration { return time.Since(start).Round(time.Second) }
	progress.Print(j.part.doing)
	result := make(chan error, 1)
	go func() { result <- work() }()
	for {
		select {
		case <-time.After(30 * time.Second):
			progress.Printf("still %s (%s)", j.part.doing, elapsed())
		case err := <-result:
			if err == nil {
				progress.Printf("finished %s (%s)", j.part.doing, elapsed())
			}
			return err
		}
	}
}

func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// A prerequisite is a program that set-up needs and cannot fetch.
type prerequisite struct {
	// programs can each do the work; the first is preferred.
	programs []string
	remedy   string
}

var (
	goTool = &prerequisite{
		programs: []string{"go"},
		remedy:   "install Go 1.26 or later from https://go.dev/dl/",
	}
	condaTool = &prerequisite{
		programs: []string{"micromamba", "mamba", "conda"},
		remedy:   "install micromamba, a single file that needs no root, as https://mamba.readthedocs.io describes",
	}
)

func (p *prerequisite) find() (string, error) {
	for _, program := range p.programs {
		if path, err := exec.LookPath(program); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("set-up needs %s on PATH: %s", strings.Join(p.programs, " or "), p.remedy)
}

// checkPrerequisites reports everything that is lacking at once, before any work starts.
func checkPrerequisites(missing []*part) error {
	var problems []error
	for _, tool := range []*prerequisite{goTool, condaTool} {
		if slices.ContainsFunc(missing, func(p *part) bool { return p.tool == tool }) {
			_, err := tool.find()
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}
