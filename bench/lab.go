package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
)

// A lab is the scratch directory and the programs that all measurements share.
type lab struct {
	options
	dir string
	// proxy refuses every host, so that nothing that is measured can leave this machine.
	proxy *httptest.Server
}

func newLab(ctx context.Context, o options) (*lab, error) {
	dir, err := os.MkdirTemp("", "slipway-bench-")
	if err != nil {
		return nil, err
	}
	l := &lab{options: o, dir: dir, proxy: httptest.NewServer(http.NotFoundHandler())}
	_, err = output(exec.CommandContext(ctx, "go", "build", "-o", l.path("floor"), "github.com/slipway-eks/slipway/bench/floor"))
	err = errors.Join(err,
		os.Mkdir(l.path("bin"), 0o700),
		os.Symlink(o.plugin, l.path("bin", "slipway")),
		os.Symlink(o.aws, l.path("bin", "aws")),
		os.WriteFile(l.path("pulumi-resource-eks"), []byte(launcher), 0o700),
	)
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lab) close() {
	l.proxy.Close()
	os.RemoveAll(l.dir)
}

func (l *lab) path(elem ...string) string { return filepath.Join(l.dir, filepath.Join(elem...)) }

// command returns one that has nothing of the user's environment but PATH.
func (l *lab) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = []string{
		"PATH=" + l.path("bin") + ":" + os.Getenv("PATH"), "HOME=" + l.dir, "USER=bench",
		"HTTPS_PROXY=" + l.proxy.URL, "HTTP_PROXY=" + l.proxy.URL, "NO_PROXY=127.0.0.1",
		"AWS_ACCESS_KEY_ID=bench", "AWS_SECRET_ACCESS_KEY=bench", "AWS_REGION=us-west-2", "AWS_EC2_METADATA_DISABLED=true",
	}
	return command
}

// output runs a command. Its error has all that the command printed.
func output(command *exec.Cmd) (string, error) {
	printed, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, printed)
	}
	return string(printed), nil
}
