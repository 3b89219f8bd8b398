package enginetest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A monitor is the engine's side of one run.
type monitor struct {
	rpc.ResourceMonitorClient
	*Engine
	preview bool
	session *scope.Session

	mu        sync.Mutex
	result    Run
	resources map[prop.URN]*Resource
	// earlier are those of them that the run took over: see [Run.Then].
	earlier map[prop.URN]*Resource
	// kept are the resources of the last update that this run has claimed.
	kept  map[prop.URN]bool
	steps map[string]*Resource
	// faults are mistakes in the test. They wait for its own goroutine to report them.
	faults []string
	over   bool
}

func newMonitor(e *Engine, preview bool) *monitor {
	return &monitor{
		Engine: e, preview: preview, result: Run{t: e.t},
		resources: map[prop.URN]*Resource{}, kept: map[prop.URN]bool{}, steps: map[string]*Resource{},
	}
}

func (m *monitor) value(name string, n prop.Node) Value { return Value{Node: n, t: m.t, name: name} }

func (m *monitor) record(add func(*Run)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.over {
		add(&m.result)
	}
}

func (m *monitor) fault(format string, args ...any) {
	m.record(func(*Run) { m.faults = append(m.faults, fmt.Sprintf(format, args...)) })
}

func (m *monitor) name(step string, urn prop.URN, outputDependencies map[string][]string) {
	m.record(func(*Run) {
		m.steps[step] = m.resources[urn]
		m.steps[step].outputDependencies = outputDependencies
	})
}

func (m *monitor) step(name string) (r *Resource) {
	if m.record(func(*Run) { r = m.steps[name] }); r == nil {
		m.fault("no earlier step is named %q", name)
	}
	return r
}

func (m *monitor) outputsOf(ref *prop.Ref) (outputs prop.Node) {
	m.record(func(*Run) { outputs = m.resources[ref.URN].Outputs.Node })
	if ref.Custom {
		return replaceAt(outputs, []string{"id"}, prop.Node{V: ref.ID}.With(prop.Marks{Unknown: ref.ID == ""}))
	}
	return outputs
}

// admit runs the test's hook, and fails a request as gRPC does once its context has ended.
func (m *monitor) admit(ctx context.Context, token, name string) (err error) {
	if m.Before != nil && ctx.Err() == nil {
		err = m.Before(ctx, token, name)
	}
	if ctx.Err() != nil {
		return status.FromContextError(ctx.Err()).Err()
	}
	return err
}

func (m *monitor) Invoke(ctx context.Context, request *rpc.ResourceInvokeRequest, _ ...grpc.CallOption) (*rpc.ResourceInvokeResponse, error) {
	args := m.value(request.GetTok(), unmarshal(request.GetArgs()))
	if request.GetTok() == "pulumi:pulumi:getResource" {
		return m.getResource(prop.URN(args.At("urn").Text()))
	}
	var settings Value
	m.record(func(run *Run) {
		run.Lookups = append(run.Lookups, Lookup{request.GetTok(), args, providerName(request.GetProvider())})
		settings = m.providerSettings(request.GetProvider())
	})
	if err := m.admit(ctx, request.GetTok(), ""); err != nil {
		return nil, err
	}
	if settings.AllMarks().Unknown {
		return &rpc.ResourceInvokeResponse{}, nil
	}
	answer, served, err := m.AWS.as(settings).lookUp(shortType(request.GetTok()), args)
	if !served {
		m.fault("the fake AWS has no answer to %s; add one to enginetest/lookup.go", request.GetTok())
	}
	if err != nil {
		return nil, fmt.Errorf("invocation of %s returned an error: 1 error occurred:\n\t* %w\n", request.GetTok(), err) //nolint:revive,staticcheck // The engine's wording.
	}
	return &rpc.ResourceInvokeResponse{Return: prop.Marshal(answer)}, nil
}

func (m *monitor) providerSettings(reference string) Value {
	if provider := m.resources[providerURN(reference)]; provider != nil {
		return provider.Inputs
	}
	return Value{}
}

func (m *monitor) getResource(urn prop.URN) (*rpc.ResourceInvokeResponse, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.resources[urn]
	if r == nil {
		return nil, fmt.Errorf("unknown resource %s", urn)
	}
	return &rpc.ResourceInvokeResponse{Return: prop.Marshal(prop.Encode(prop.Object{
		"urn": urn, "id": r.ID, "provider": r.provider, "state": r.Outputs.Node,
	}))}, nil
}

// WaitHealthy implements [netproxy.StandIn].
func (m *monitor) WaitHealthy(ctx context.Context, endpoint string, proxy *url.URL) error {
	return m.connect(ctx, "healthz", endpoint, proxy)
}

// Thumbprint implements [netproxy.StandIn].
func (m *monitor) Thumbprint(ctx context.Context, host string, proxy *url.URL) (string, error) {
	return Thumbprint, m.connect(ctx, "thumbprint", host, proxy)
}

// Thumbprint is that of every OIDC issuer.
const Thumbprint = "0123456789abcdef0123456789abcdef01234567"

func (m *monitor) connect(ctx context.Context, purpose, target string, proxy *url.URL) error {
	connection := purpose + " " + target
	if proxy != nil {
		connection += " via " + proxy.String()
	}
	m.record(func(run *Run) { run.Connections = append(run.Connections, connection) })
	return m.admit(ctx, purpose, target)
}

type logger struct {
	rpc.EngineClient
	m *monitor
}

func (l logger) Log(_ context.Context, request *rpc.LogRequest, _ ...grpc.CallOption) (*emptypb.Empty, error) {
	l.m.record(func(run *Run) {
		if request.GetSeverity() == rpc.LogSeverity_WARNING {
			run.Warnings = append(run.Warnings, request.GetMessage())
		} else {
			run.Notes = append(run.Notes, request.GetMessage())
		}
	})
	return &emptypb.Empty{}, nil
}

// finish deletes what the program no longer has, and saves the state.
func (m *monitor) finish(err error) *Run {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.over = true
	if len(m.faults) > 0 {
		m.t.Fatal(strings.Join(m.faults, "\n"))
	}
	run, state := &m.result, maps.Clone(m.resources)
	for urn, old := range m.state {
		switch {
		case m.kept[urn]:
		case err != nil:
			state[urn] = old
		case !old.IsRead:
			run.Changes = append(run.Changes, "delete "+old.String())
			if !m.preview && !old.Options.GetRetainOnDelete() {
				m.AWS.Delete(old.Type, old.ID)
			}
		}
	}
	if !m.preview {
		m.state = state
	}
	run.Err, run.monitor = err, m
	run.Resources = slices.SortedFunc(maps.Values(m.resources), func(a, b *Resource) int { return cmp.Compare(a.URN, b.URN) })
	run.Resources = slices.DeleteFunc(run.Resources, func(r *Resource) bool { return m.earlier[r.URN] != nil })
	slices.SortFunc(run.Lookups, func(a, b Lookup) int { return cmp.Compare(a.String(), b.String()) })
	for _, list := range [][]string{run.Warnings, run.Notes, run.Connections, run.Changes} {
		slices.Sort(list)
	}
	return run
}
