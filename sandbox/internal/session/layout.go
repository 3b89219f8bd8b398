package session

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/parts"
)

// A layout is a sandbox's scratch directory.
type layout string

func (l layout) path(elem ...string) string {
	return filepath.Join(append([]string{string(l)}, elem...)...)
}

func (l layout) bin() string        { return l.path("bin") }
func (l layout) cloud() string      { return l.path("cloud") }
func (l layout) pulumiHome() string { return l.path("pulumi") }
func (l layout) state() string      { return l.path("state") }
func (l layout) tmp() string        { return l.path("tmp") }
func (l layout) awsConfig() string  { return l.path("aws-config") }
func (l layout) caBundle() string   { return l.path("ca-bundle.pem") }

// plugin returns where to install a Pulumi plugin so that it stands for a whole major version:
// with PULUMI_ENABLE_LEGACY_PLUGIN_SEARCH, the engine takes any release at or above the one asked for.
func (l layout) plugin(kind, name string, major int) string {
	return filepath.Join(l.pulumiHome(), "plugins", fmt.Sprintf("%s-%s-v%d.999.0", kind, name, major), "pulumi-"+kind+"-"+name)
}

// awsScript keeps the AWS CLI from the user's Python packages and from the caches in ~/.aws.
const awsScript = `#!/bin/sh
unset PYTHONHOME PYTHONPATH
HOME=${0%/*}/.. exec "${0%/*}/../aws" "$@"
`

// populate makes the directories, and installs the commands and plugins as links into the cache.
func (l layout) populate(config Config) error {
	cache := config.Cache
	self, err := os.Executable()
	if err != nil {
		return err
	}
	links := map[string]string{
		l.path("aws"):                         cache.Path(parts.AWSCLI),
		l.path("bin", "kubectl"):              cache.Path(parts.Kubectl),
		l.path("bin", "pulumi"):               cache.Path(parts.Pulumi),
		l.path("bin", "slipway"):              config.Slipway,
		l.path("bin", "slipway-sandbox"):      self,
		l.plugin("language", "yaml", 1):       cache.Path(parts.YAMLHost),
		l.plugin("resource", "aws", 7):        cache.Path(parts.AWSPlugin),
		l.plugin("resource", "eks", 4):        config.Plugin,
		l.plugin("resource", "kubernetes", 4): cache.Path(parts.KubernetesPlugin),
	}
	// The sandbox has no hosts for these languages, but a user who has Pulumi does.
	for _, language := range []string{"dotnet", "go", "java", "nodejs", "python"} {
		if host, err := exec.LookPath("pulumi-language-" + language); err == nil {
			links[l.plugin("language", language, 3)] = host
		}
	}

	maps.DeleteFunc(links, func(_, target string) bool { return target == "" })

	var problems []error
	for _, dir := range []string{l.cloud(), l.state(), l.tmp()} {
		problems = append(problems, os.Mkdir(dir, 0o700))
	}
	for link, target := range links {
		problems = append(problems, os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(target, link))
	}
	return errors.Join(append(problems,
		os.WriteFile(l.path("bin", "aws"), []byte(awsScript), 0o700),
		os.WriteFile(l.awsConfig(), nil, 0o600),
	)...)
}

// trust writes a bundle of the sandbox's authority and of those in the user's SSL_CERT_FILE.
func (l layout) trust(caFile string) error {
	bundle, err := os.ReadFile(caFile)
	if err != nil {
		return err
	}
	// TLS libraries too pass over a file that is not there.
	if users, err := os.ReadFile(os.Getenv("SSL_CERT_FILE")); err == nil {
		bundle = append(append(bundle, '\n'), users...)
	}
	return os.WriteFile(l.caBundle(), bundle, 0o600)
}

// A StartError says that the command could not be started.
type StartError struct {
	// Status is what a shell gives for the same fault: 127 for not found, otherwise 126.
	Status int
	Err    error
}

func (e *StartError) Error() string { return e.Err.Error() }

func startError(name string, err error) *StartError {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &StartError{127, fmt.Errorf("%q: command not found", name)}
	}
	return &StartError{126, fmt.Errorf("cannot run %q: %w", name, err)}
}

// lookPath finds a program as the PATH inside the sandbox would.
func (l layout) lookPath(name string) (string, error) {
	if !strings.Contains(name, "/") {
		if path, err := exec.LookPath(filepath.Join(l.bin(), name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", startError(name, err)
	}
	return path, nil
}
