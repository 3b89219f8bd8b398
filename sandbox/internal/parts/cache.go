package parts

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// CacheVariable names the environment variable that moves the cache.
const CacheVariable = "SLIPWAY_SANDBOX_CACHE"

// completeMark is the last file written to a part's directory; without it the directory is debris.
// Building elsewhere and renaming would not do, as a conda environment cannot be moved.
const completeMark = ".complete"

// A Cache holds parts on disk. Any number of processes may use one at once.
type Cache struct {
	dir      string
	progress *log.Logger
	// compilers limits the Go builds that run at once: each uses every core, and gigabytes.
	compilers chan struct{}
}

// Open returns the user's cache, which reports the work that it does to progress.
func Open(progress io.Writer) (*Cache, error) {
	dir := os.Getenv(CacheVariable)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("finding a cache directory: %w; set %s to one", err, CacheVariable)
		}
		dir = filepath.Join(base, "slipway-sandbox")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return &Cache{
		dir:       dir,
		progress:  log.New(progress, "slipway-sandbox: ", 0),
		compilers: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/4)),
	}, nil
}

// Dir returns the cache's directory.
func (c *Cache) Dir() string { return c.dir }

// Path returns where an item is, once Ensure has provided it.
func (c *Cache) Path(item Item) string { return filepath.Join(c.partDir(item.part), item.path) }

// Ensure installs, concurrently, whatever the items need and the cache lacks.
func (c *Cache) Ensure(ctx context.Context, items ...Item) error {
	var missing []*part
	for _, item := range items {
		missing = c.appendMissing(missing, item.part)
	}
	if len(missing) == 0 {
		return nil
	}
	if err := checkPrerequisites(missing); err != nil {
		return err
	}
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return fmt.Errorf("making the cache: %w; set %s to a directory that you can write", err, CacheVariable)
	}
	c.progress.Printf("setting up in %s; this is needed once, can take many minutes, and is safe to interrupt", c.dir)

	installed := map[*part]chan struct{}{}
	for _, p := range missing {
		installed[p] = make(chan struct{})
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, p := range missing {
		group.Go(func() error {
			for _, need := range p.needs {
				if ready, pending := installed[need]; pending {
					select {
					case <-ready:
					case <-ctx.Done():
						return ctx.Err()
					}
				}
			}
			if err := c.install(ctx, p); err != nil {
				return fmt.Errorf("%s: %w", p.doing, err)
			}
			close(installed[p])
			return nil
		})
	}
	return group.Wait()
}

func (c *Cache) appendMissing(missing []*part, p *part) []*part {
	if slices.Contains(missing, p) || c.has(p) {
		return missing
	}
	for _, need := range p.needs {
		missing = c.appendMissing(missing, need)
	}
	return append(missing, p)
}

func (c *Cache) has(p *part) bool {
	_, err := os.Stat(filepath.Join(c.partDir(p), completeMark))
	return err == nil
}

func (c *Cache) partDir(p *part) string { return filepath.Join(c.dir, p.name+"-"+p.key()) }

// key identifies the part's content on this platform.
func (p *part) key() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%s/%s %q", runtime.GOOS, runtime.GOARCH, p.recipe)
	for _, need := range p.needs {
		fmt.Fprint(hash, need.key())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

func (c *Cache) install(ctx context.Context, p *part) error {
	dir := c.partDir(p)
	lock, err := c.lock(ctx, p)
	if err != nil {
		return err
	}
	defer unlock(lock)
	if c.has(p) {
		return nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := (&job{cache: c, part: p, dir: dir, lock: lock}).do(ctx); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return os.WriteFile(filepath.Join(dir, completeMark), nil, 0o644)
}

// lock takes the part's lock. It polls, because a blocking flock cannot be cancelled.
func (c *Cache) lock(ctx context.Context, p *part) (*os.File, error) {
	file, err := os.OpenFile(c.partDir(p)+".lock", os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	for first := true; ; first = false {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return file, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, errors.Join(fmt.Errorf("locking %s: %w", file.Name(), err), file.Close())
		}
		if first {
			c.progress.Printf("waiting for another process, which is %s", p.doing)
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), file.Close())
		}
	}
}

// unlock releases the lock even if some daemon that an installer started has inherited it.
func unlock(lock *os.File) {
	_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN)
	_ = lock.Close()
}
