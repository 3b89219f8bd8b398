package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/slipway-eks/slipway/bench/recording"
)

const project, stackName = "bench", "bench"

// A phase is one Pulumi command in the life of a stack.
type phase int

const (
	firstPreview phase = iota
	up
	laterPreview
	phases
)

func (p phase) String() string { return [...]string{"first preview", "up", "later preview"}[p] }

func (p phase) args() []string {
	return [...][]string{{"preview"}, {"up", "--yes", "--skip-preview"}, {"preview", "--expect-no-changes"}}[p]
}

// A sample is what one phase cost.
type sample struct {
	// cpu and peak are the plugin's own, and total has the engine's CPU time too.
	wall, cpu, total time.Duration
	peak             int64
	lookups          lookups
}

// A stack is a scenario in an account of its own.
type stack struct {
	*lab
	scenario    scenario
	dir, plugin string
	cloud       *cloud
	// providers is the port of the cloud.
	providers int
}

// live takes a new stack through the phases. With logged, the engine writes its gRPC log,
// which spoils the samples.
func (l *lab) live(ctx context.Context, scenario scenario, plugin string, logged bool) (samples [phases]sample, err error) {
	s := &stack{lab: l, scenario: scenario, dir: l.path("stack"), plugin: plugin, cloud: newCloud(scenario.delay)}
	defer s.cloud.endpoint.Close()
	address, stop, err := serve(func(server *grpc.Server) { rpc.RegisterResourceProviderServer(server, s.cloud) })
	if err != nil {
		return samples, err
	}
	defer stop()
	s.providers = address.Port
	if err := s.initialize(ctx); err != nil {
		return samples, err
	}
	for p := range phases {
		if samples[p], err = s.run(ctx, p, logged); err != nil {
			return samples, fmt.Errorf("%s, %s: %w", scenario.name, p, err)
		}
	}
	return samples, nil
}

// logPath is where the last stack that was logged has its log of a phase.
func (l *lab) logPath(p phase) string { return l.path("stack", fmt.Sprint("log-", int(p))) }

// recordingPath is where the floor finds what to play in a phase.
func (l *lab) recordingPath(p phase) string { return l.path(fmt.Sprint("recording-", int(p))) }

func (s *stack) initialize(ctx context.Context) error {
	text := fmt.Sprintf("name: %s\nruntime: go\nplugins: {providers: [{name: eks, path: ..}]}\n", project)
	if err := errors.Join(os.RemoveAll(s.dir), os.Mkdir(s.dir, 0o700), os.WriteFile(filepath.Join(s.dir, "Pulumi.yaml"), []byte(text), 0o600)); err != nil {
		return err
	}
	_, err := output(s.engine(ctx, "stack", "init", stackName))
	return err
}

func (s *stack) run(ctx context.Context, p phase, logged bool) (result sample, err error) {
	pids := filepath.Join(s.dir, fmt.Sprint("pids-", int(p)))
	h := &host{scenario: s.scenario, finished: func() (err error) {
		result.cpu, result.peak, err = usage(pids)
		return err
	}}
	address, stop, err := serve(func(server *grpc.Server) { rpc.RegisterLanguageRuntimeServer(server, h) })
	if err != nil {
		return result, err
	}
	defer stop()
	command := s.engine(ctx, append(p.args(), "--stack", stackName, "--client", address.String())...)
	command.Env = append(command.Env, "SLIPWAY_BENCH_PIDS="+pids, "SLIPWAY_BENCH_PLUGIN="+s.plugin, recording.Variable+"="+s.recordingPath(p))
	if logged {
		command.Env = append(command.Env, "PULUMI_DEBUG_GRPC="+s.logPath(p))
	}
	if s.timeline && !logged {
		fmt.Fprintf(os.Stderr, "\n%s, %s, %s\n", s.scenario.name, p, filepath.Base(s.plugin))
		s.cloud.trace(os.Stderr)
	}
	start := time.Now()
	if _, err := output(command); err != nil {
		return result, err
	}
	result.wall, result.lookups = time.Since(start), s.cloud.takeLookups()
	result.total = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return result, nil
}

func (s *stack) engine(ctx context.Context, args ...string) *exec.Cmd {
	command := s.command(ctx, s.pulumi, append(args, "--non-interactive")...)
	command.Dir, command.WaitDelay = s.dir, time.Second
	command.Env = append(command.Env,
		"PULUMI_HOME="+s.path("pulumi"), "PULUMI_BACKEND_URL=file://"+s.dir, "PULUMI_CONFIG_PASSPHRASE=bench",
		"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "PULUMI_IGNORE_AMBIENT_PLUGINS=true",
		// Writing the state after each step would dwarf the plugin.
		"PULUMI_SKIP_CHECKPOINTS=true",
		fmt.Sprintf("PULUMI_DEBUG_PROVIDERS=aws:%d,kubernetes:%[1]d", s.providers),
	)
	return command
}
