package harness

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A Stack is a Pulumi stack named "test". When its test ends it is discarded, not destroyed: only its
// clusters are deleted, because each is a running API server.
type Stack struct {
	// Dir is the project's directory.
	Dir string

	t   testing.TB
	env []string
	// clusters are the ARNs of those that the stack has made.
	clusters map[string]bool
}

// An Option changes a stack, at its making or through Set.
type Option func(*Stack)

// YAML makes a stack from the text of a Pulumi.yaml, as Program takes it.
func YAML(t testing.TB, program string, options ...Option) *Stack {
	t.Helper()
	return newStack(t, Program(program), options)
}

// Example makes a stack from a copy of a directory in examples.
func Example(t testing.TB, name string, options ...Option) *Stack {
	t.Helper()
	return Project(t, filepath.Join(Root(), "examples", name), options...)
}

// Project makes a stack from a copy of any project's directory, with its Pulumi.yaml as Program takes it.
func Project(t testing.TB, dir string, options ...Option) *Stack {
	t.Helper()
	return newStack(t, func(s *Stack) {
		check(t, os.CopyFS(s.Dir, os.DirFS(dir)))
		Program(s.program())(s)
	}, options)
}

func newStack(t testing.TB, fill Option, options []Option) *Stack {
	t.Helper()
	s := &Stack{Dir: t.TempDir(), t: t, env: []string{
		"PULUMI_BACKEND_URL=file://" + t.TempDir(),
		"PULUMI_STACK=test",
		"PULUMI_DEBUG_COMMANDS=true", // For --event-log.
	}, clusters: map[string]bool{}}
	fill(s)
	s.Pulumi("stack", "init", "test", "--no-select")
	t.Cleanup(s.discard)
	return s.Set(options...)
}

// Set applies options to the stack, and returns it.
func (s *Stack) Set(options ...Option) *Stack {
	s.t.Helper()
	for _, option := range options {
		option(s)
	}
	return s
}

var runtimeKey = regexp.MustCompile(`(?m)^runtime:`)

// Program replaces Pulumi.yaml. Without a runtime, it becomes a YAML project named "e2e".
// ${shared.vpcId}, ${shared.publicSubnetIds}, ${shared.privateSubnetIds} and ${shared.subnetIds}
// are replaced by the values of SharedVPC, so a preview knows them.
func Program(text string) Option {
	return func(s *Stack) {
		s.t.Helper()
		program := text
		if !runtimeKey.MatchString(program) {
			program = "name: e2e\nruntime: yaml\n" + program
		}
		if strings.Contains(program, "${shared.") {
			program = SharedVPC(s.t).expand(program)
		}
		File("Pulumi.yaml", program)(s)
	}
}

// Edit replaces text in Pulumi.yaml, where it must occur.
func Edit(old, replacement string) Option {
	return func(s *Stack) {
		s.t.Helper()
		program := s.program()
		if !strings.Contains(program, old) {
			s.t.Fatalf("the program has no %q", old)
		}
		Program(strings.ReplaceAll(program, old, replacement))(s)
	}
}

func (s *Stack) program() string {
	s.t.Helper()
	program, err := os.ReadFile(filepath.Join(s.Dir, "Pulumi.yaml"))
	check(s.t, err)
	return string(program)
}

// File writes a file in the project.
func File(name, content string) Option {
	return func(s *Stack) {
		s.t.Helper()
		path := filepath.Join(s.Dir, name)
		check(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(s.t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Env sets an environment variable for Pulumi and its plugins. An empty HTTPS_PROXY, for one, takes
// away the way to private endpoints.
func Env(name, value string) Option {
	return func(s *Stack) { s.env = append(s.env, name+"="+value) }
}

// Config sets a configuration value, such as "eks:edition". Anything but a string is stored as a structure.
func Config(key string, value any) Option { return config(key, value, false) }

// SecretConfig is Config for a secret.
func SecretConfig(key string, value any) Option { return config(key, value, true) }

func config(key string, value any, secret bool) Option {
	return func(s *Stack) {
		s.t.Helper()
		entry := map[string]any{"value": value, "secret": secret}
		if _, isText := value.(string); !isText {
			entry["value"], entry["objectValue"] = encode(s.t, value), value
		}
		s.Pulumi("config", "set-all", "--json", encode(s.t, map[string]any{key: entry}))
	}
}

func encode(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	check(t, err)
	return string(text)
}

// Command returns a command, not yet started, with the stack's directory and environment.
func (s *Stack) Command(program string, args ...string) *exec.Cmd {
	s.t.Helper()
	cmd := command(s.t, program, args...)
	cmd.Dir = s.Dir
	cmd.Env = append(cmd.Environ(), s.env...)
	return cmd
}

// Pulumi runs any Pulumi command on the stack, and returns its standard output.
func (s *Stack) Pulumi(args ...string) string {
	s.t.Helper()
	out, err := output(s.Command("pulumi", append([]string{"--non-interactive"}, args...)...))
	check(s.t, err)
	return out
}
