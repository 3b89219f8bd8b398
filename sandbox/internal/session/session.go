// Package session runs one command in a sandbox. It owns the scratch directory, the command's
// environment and its signals; the emulated services belong to package cloud.
package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud"
	"github.com/slipway-eks/slipway/sandbox/internal/parts"
)

// Config says what to run.
type Config struct {
	// Cache holds every part.
	Cache *parts.Cache
	// Plugin is the absolute path of the program that serves the Pulumi package eks.
	Plugin string
	// Slipway is the absolute path of the slipway command. It and Plugin may be empty.
	Slipway string
	// Command is the program and its arguments.
	Command []string
	// Signals delivers the signals that this process receives, to be passed on to the command.
	Signals <-chan os.Signal
}

// Run starts a sandbox, runs the command in it, and removes the sandbox. It returns the command's
// exit status as a shell would give it. Cancelling ctx abandons the start, but never the command,
// which gets the time that it needs to answer a signal.
func Run(ctx context.Context, config Config) (status int, err error) {
	root, err := os.MkdirTemp("", "slipway-")
	if err != nil {
		return 0, fmt.Errorf("making the sandbox's directory: %w", err)
	}
	defer func() { err = errors.Join(err, removeAll(root)) }()
	if root, err = filepath.Abs(root); err != nil {
		return 0, err
	}
	dir := layout(root)
	if err := dir.populate(config); err != nil {
		return 0, fmt.Errorf("filling the sandbox's directory: %w", err)
	}
	program, err := dir.lookPath(config.Command[0])
	if err != nil {
		return 0, err
	}

	aws, err := cloud.Start(ctx, cloud.Config{Dir: dir.cloud(), BinDir: config.Cache.Path(parts.Tools)})
	if err != nil {
		return 0, fmt.Errorf("starting the emulated cloud: %w", err)
	}
	defer func() { err = errors.Join(err, aws.Close()) }()
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if err := dir.trust(aws.CAFile); err != nil {
		return 0, fmt.Errorf("writing the certificate bundle: %w", err)
	}

	paced, err := startPacer(aws.Endpoint)
	if err != nil {
		return 0, fmt.Errorf("starting the aws plugin's endpoint: %w", err)
	}
	defer paced.Close()

	defer stopStrays(dirVariable + "=" + root)
	env := environment(os.Environ(), dir.variables(config.Cache, aws, paced.url))
	return supervise(program, config.Command, env, config.Signals)
}

// removeAll also removes what a command left read-only, as Go does its module cache.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // A failure shows in the removal.
		}
		return nil
	})
	return os.RemoveAll(root)
}
