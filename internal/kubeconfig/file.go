package kubeconfig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"
)

// lockPatience is how long another writer may hold a file. Tests shorten it.
var lockPatience = 5 * time.Second

// Target is the file of a KUBECONFIG list that a cluster's entries belong in.
type Target struct {
	Path string
	// Overrider, if set, is an earlier file whose current-context kubectl prefers.
	Overrider string
}

// Choose returns the first of paths that has an entry of one of the names, or else
// the first of all. kubectl takes the first entry of a name, so in any later file
// ours would be hidden.
func Choose(paths []string, names Names) (Target, error) {
	overrider, decided := "", false
	for _, path := range paths {
		if path == os.DevNull {
			continue
		}
		text, err := read(path)
		if err != nil {
			return Target{}, unusable(path, err)
		}
		doc, err := parse(text)
		if err != nil {
			return Target{}, unusable(path, err)
		}
		if slices.ContainsFunc(entries(Spec{}, names), func(e entry) bool { return e.findIn(get(doc.root(), e.list)) != nil }) {
			return Target{path, overrider}, nil
		}
		if current := get(doc.root(), "current-context"); !decided && !isNull(current) && current.Value != "" {
			if decided = true; current.Value != names.Context {
				overrider = path
			}
		}
	}
	return Target{Path: paths[0]}, nil
}

// Preview returns what [Update] would write.
func Preview(path string, s Spec, names Names) ([]byte, error) {
	_, merged, err := readAndMerge(path, s, names)
	return merged, err
}

// Update merges a cluster's entries into the file at path, and reports whether that
// changed it. The file is replaced in one step, keeps its mode, and stays the target
// of any symbolic link. A new one is readable by its owner alone.
func Update(ctx context.Context, path string, s Spec, names Names) (changed bool, err error) {
	// A first look refuses devices and foreign files before anything is made beside them.
	if old, merged, err := readAndMerge(path, s, names); err != nil || bytes.Equal(old, merged) {
		return false, err
	}
	unlock, err := lock(ctx, path)
	if err != nil {
		return false, err
	}
	defer unlock()
	_, merged, err := readAndMerge(path, s, names)
	if err != nil {
		return false, err
	}
	if err := write(path, merged); err != nil {
		return false, unusable(path, err)
	}
	return true, nil
}

func readAndMerge(path string, s Spec, names Names) (old, merged []byte, err error) {
	if old, err = read(path); err == nil {
		merged, err = Merge(old, s, names)
	}
	if err != nil {
		return nil, nil, unusable(path, err)
	}
	return old, merged, nil
}

func unusable(path string, cause error) error {
	return fmt.Errorf("cannot use %s: %w; correct that, or name another file with --kubeconfig", path, cause)
}

// read returns the text of a file, none if it is missing, and stops just past MaxSize.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxSize+1))
}

func write(path string, text []byte) error {
	// A rename would get past the mode, which is there to stop us.
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(text))
}

// followLinks returns the file that path leads to, which need not exist yet.
func followLinks(path string) (string, error) {
	for range 40 {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		next, err := os.Readlink(filepath.Join(dir, name))
		if err != nil { // not a link
			return filepath.Join(dir, name), nil
		}
		// Join would cancel a ".." in next against a directory that may be a link.
		if path = next; !filepath.IsAbs(next) {
			path = dir + string(filepath.Separator) + next
		}
	}
	return "", errors.New("it leads through too many symbolic links")
}

// lock keeps out other writers in the way that kubectl does: by making PATH.lock.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, unusable(path, err)
	}
	name := path + ".lock"
	giveUp := time.After(lockPatience)
	for {
		file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			file.Close()
			return func() { os.Remove(name) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, unusable(path, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-giveUp:
			return nil, fmt.Errorf("%s is locked; if no kubectl or slipway is writing it, remove %s", path, name)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
