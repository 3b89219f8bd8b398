// Package install puts Slipway into Pulumi's plugin cache in the place of
// pulumi-eks, takes it out again, and tells which plugin Pulumi would run.
//
// It keeps no record of its own. What is installed is read from the binaries, and
// every change is a rename, so a run that was cut short is completed or undone by
// the next.
package install

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// lockPatience is how long Pulumi, or another Slipway, may hold a plugin's lock.
const lockPatience = 30 * time.Second

// Action is what was done for one version. Scripts read these words.
type Action string

// The actions.
const (
	// Installed means that Slipway was put where no Slipway was.
	Installed Action = "installed"
	// Updated means that another build of Slipway was replaced.
	Updated Action = "updated"
	// Removed means that Slipway was taken out, and there was nothing to put back.
	Removed Action = "removed"
	// Restored means that the displaced plugin is back.
	Restored Action = "restored"
	// Unchanged means that there was nothing to do.
	Unchanged Action = "unchanged"
)

// Change reports what was done for one version.
type Change struct {
	Version string `json:"version"`
	Action  Action `json:"action"`
	// Path is the plugin's directory.
	Path string `json:"path"`
	// Kept, if set, is where a displaced plugin now waits.
	Kept string `json:"kept,omitempty"`
}

// Install makes Pulumi run this Slipway when a program asks for version.
func (h Home) Install(ctx context.Context, version string) (Change, error) {
	return h.change(ctx, version, h.install)
}

// Uninstall takes Slipway out for version, and puts back the plugin that it
// displaced. It leaves any other plugin alone.
func (h Home) Uninstall(ctx context.Context, version string) (Change, error) {
	if !exists(h.pluginDir(version)) && !exists(h.keptDir(version)) {
		return Change{Version: version, Action: Unchanged, Path: h.pluginDir(version)}, nil
	}
	return h.change(ctx, version, h.uninstall)
}

// change runs step under the version's lock, with an empty directory to work in.
func (h Home) change(ctx context.Context, version string, step func(version, scratch string) (Action, error)) (Change, error) {
	change := Change{Version: version, Path: h.pluginDir(version)}
	if err := os.MkdirAll(filepath.Dir(h.keptDir(version)), 0o700); err != nil {
		return change, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(change.Path + ".lock") // the one that Pulumi holds while it downloads
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return change, fmt.Errorf("another program holds %s", lock.Path())
	} else if err != nil {
		return change, err
	}
	defer lock.Close()

	scratch := h.ownDir("scratch-" + version)
	if err := errors.Join(os.RemoveAll(scratch), os.Mkdir(scratch, 0o700)); err != nil {
		return change, err
	}
	defer os.RemoveAll(scratch)
	// First, so that no failure leaves one plugin with the other's schema.
	if err := h.clearSchemas(version); err != nil {
		return change, err
	}
	var err error
	if change.Action, err = step(version, scratch); exists(h.keptDir(version)) {
		change.Kept = h.keptDir(version)
	}
	return change, err
}

func (h Home) install(version, scratch string) (Action, error) {
	dir := h.pluginDir(version)
	present := h.cached(version)
	if present == ThisSlipway {
		return Unchanged, nil
	}
	staged := filepath.Join(scratch, "new")
	if err := copyProgram(h.Executable, filepath.Join(staged, programName())); err != nil {
		return "", err
	}
	if present == OtherSlipway {
		return Updated, atomic.ReplaceFile(filepath.Join(staged, programName()), filepath.Join(dir, programName()))
	}
	var moves []move
	if present == Foreign {
		// A plugin kept earlier was since installed again, over Slipway.
		moves = []move{{h.keptDir(version), filepath.Join(scratch, "superseded")}, {dir, h.keptDir(version)}}
	}
	moves = append(moves, h.vacate(version, scratch)...)
	return Installed, rename(append(moves, move{staged, dir}))
}

func (h Home) uninstall(version, scratch string) (Action, error) {
	present, kept := h.cached(version), h.keptDir(version)
	switch {
	case present == Foreign, present == None && !exists(kept):
		return Unchanged, nil
	case exists(kept):
		return Restored, rename(append(h.vacate(version, scratch), move{kept, h.pluginDir(version)}))
	}
	return Removed, rename(h.vacate(version, scratch))
}

// vacate discards a version's directory, and the mark of an unfinished download,
// which would make Pulumi ignore whatever comes next.
func (h Home) vacate(version, scratch string) []move {
	dir := h.pluginDir(version)
	return []move{{dir, filepath.Join(scratch, "old")}, {dir + partialSuffix, filepath.Join(scratch, "partial")}}
}

type move struct{ from, to string }

// rename makes all the moves whose source exists, or undoes those it has made.
func rename(moves []move) error {
	if len(moves) == 0 {
		return nil
	}
	first := moves[0]
	if !exists(first.from) {
		return rename(moves[1:])
	}
	if err := os.Rename(first.from, first.to); err != nil {
		return err
	}
	if err := rename(moves[1:]); err != nil {
		return errors.Join(err, os.Rename(first.to, first.from))
	}
	return nil
}

func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// clearSchemas removes Pulumi's copies of the schema for version: eks-VERSION.json,
// and those that add a hash of a download URL.
func (h Home) clearSchemas(version string) error {
	dir := filepath.Join(h.Dir, "schemas")
	hashed, err := fs.Glob(os.DirFS(dir), "eks-"+version+"-????????????.json")
	if err != nil {
		return err
	}
	for _, name := range append(hashed, "eks-"+version+".json") {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
