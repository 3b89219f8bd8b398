// Package enginetest runs components in process, against a fake engine and a fake AWS.
// It sends the Construct and Call requests that the real engine sends, keeps state from
// one update to the next, and opens no connection.
//
//	e := enginetest.New(t)
//	e.Config["eks:edition"] = "2026"
//	run := e.Up(
//		enginetest.Custom(aws.RoleToken, "role"),
//		enginetest.Component(clusterDefinition, "c", enginetest.Network, `version: !secret "1.35"`),
//		enginetest.Component(groupDefinition, "g", `{cluster: !ref c, nodeRoleArn: !ref role.arn}`),
//	).OK()
//	group := run.Get("NodeGroup", "g")
//	group.Inputs.Has(`scalingConfig: {minSize: 1}`)
//	group.DependsOn(run.Get(aws.ClusterToken, "c-eksCluster"))
//
// Inputs and expectations are YAML, in which a leading tab counts as two spaces, or Go
// maps. Four tags, or the functions of the same names, stand for what is not a literal:
//
//	!secret V    V as a secret
//	!output V    V as the known output of some resource
//	!unknown V   unknown in a preview, and V, or nothing if V is left out, in an update
//	!ref N.PATH  the output PATH of the earlier step N, or without a path a reference to it
//
// It is not the engine: it replaces nothing, runs no transform, and its AWS refuses no
// resource. The sandbox is for those.
package enginetest

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// An Engine is one stack and the account that it deploys to. Change its fields between runs.
type Engine struct {
	// Config is the stack's configuration. Lists and objects are JSON text.
	Config map[string]string
	// SecretConfig lists the keys of Config that are secret.
	SecretConfig []string
	// Settings are the inputs of an explicit eks provider, if any.
	Settings any
	AWS      *AWS
	// Before, if set, runs ahead of each registration and look-up, and can fail or stall
	// it. A look-up has no name, and the plugin's own connections have the tokens "healthz"
	// and "thumbprint". The context ends with the run.
	Before func(ctx context.Context, token, name string) error

	t     testing.TB
	state map[prop.URN]*Resource

	mu     sync.Mutex
	cancel context.CancelFunc
}

// New returns an empty stack.
//
// Components read the environment, so the first New in a test clears the proxy and
// profile variables and puts stubs of aws and slipway on PATH: call t.Setenv after it.
// Subtests inherit that, and may then be parallel.
func New(t testing.TB) *Engine {
	isolate(t)
	return &Engine{Config: map[string]string{}, AWS: newAWS(t), t: t, state: map[prop.URN]*Resource{}}
}

func isolate(t testing.TB) {
	const marker = "SLIPWAY_ENGINETEST"
	if os.Getenv(marker) != "" {
		return
	}
	t.Setenv(marker, "true")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", "testing")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "testing")
	for _, name := range []string{"AWS_PROFILE", "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy"} {
		t.Setenv(name, "")
	}
	stubs := t.TempDir()
	for _, command := range []string{"aws", "slipway"} {
		if err := os.WriteFile(filepath.Join(stubs, command), []byte("#!/bin/sh\nexit 1\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", stubs+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// Fork returns a copy of the stack and its account, which reports to t.
func (e *Engine) Fork(t testing.TB) *Engine {
	return &Engine{
		Config: maps.Clone(e.Config), SecretConfig: e.SecretConfig, Settings: e.Settings, Before: e.Before,
		AWS: e.AWS.fork(t), t: t, state: maps.Clone(e.state),
	}
}

// Preview runs a program's steps in order, up to the first that fails, and changes nothing.
func (e *Engine) Preview(program ...Step) *Run {
	e.t.Helper()
	return e.run(newMonitor(e, true), program)
}

// Up is like Preview, but updates the stack and the account. If the program succeeds,
// what it no longer has is deleted.
func (e *Engine) Up(program ...Step) *Run {
	e.t.Helper()
	return e.run(newMonitor(e, false), program)
}

// Then carries on with further steps, on a fork of the stack as it is now, and returns
// what they alone did. It saves a test of many cases from making a cluster for each.
// The plugin starts afresh, and so may register again what components share.
func (r *Run) Then(t testing.TB, program ...Step) *Run {
	t.Helper()
	m := newMonitor(r.monitor.Fork(t), r.monitor.preview)
	m.earlier = r.monitor.resources
	m.resources, m.steps = maps.Clone(m.earlier), maps.Clone(r.monitor.steps)
	for urn := range m.earlier {
		m.kept[urn] = true
	}
	return m.run(m, program)
}

// Cancel stops the run in progress, as Ctrl-C does. Call it from Before.
func (e *Engine) Cancel() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cancel()
}

// patience is how long a run, which takes milliseconds, may take before it counts as hung.
const patience = time.Minute

func (e *Engine) run(m *monitor, program []Step) *Run {
	e.t.Helper()
	ctx, cancel := context.WithCancel(netproxy.WithStandIn(context.Background(), m))
	defer cancel()
	e.mu.Lock()
	e.cancel = cancel
	e.mu.Unlock()
	m.session = &scope.Session{Context: ctx, Monitor: m, Engine: logger{m: m}, Provider: defaultProvider("eks")}
	if e.Settings != nil {
		m.session.Settings = m.object([]any{e.Settings})
	}

	done := make(chan error, 1)
	go func() {
		var err error
		for _, step := range program {
			if err == nil {
				err = step.run(m, step)
			}
		}
		done <- cmp.Or(err, ctx.Err())
	}()
	select {
	case err := <-done:
		return m.finish(err)
	case <-time.After(patience):
		stacks := make([]byte, 1<<20)
		e.t.Fatalf("the run hangs:\n%s", stacks[:runtime.Stack(stacks, true)])
		return nil
	}
}
