package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/version"
)

type server struct {
	rpc.UnimplementedResourceProviderServer

	base context.Context

	mu       sync.Mutex
	engine   rpc.EngineClient
	self     string
	settings prop.Node
	// sessions has one for each monitor, since an attached plugin outlives a run.
	sessions map[string]*scope.Session
	cancels  []context.CancelFunc
}

func newServer(ctx context.Context) *server {
	return &server{base: ctx, sessions: map[string]*scope.Session{}}
}

func (s *server) attach(address string) (*grpc.ClientConn, error) {
	conn, err := dial(address)
	if err != nil {
		return nil, fmt.Errorf("connecting to the engine at %s: %w", address, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.engine = rpc.NewEngineClient(conn)
	return conn, nil
}

func (s *server) Attach(_ context.Context, request *rpc.PluginAttach) (*emptypb.Empty, error) {
	_, err := s.attach(request.GetAddress())
	return &emptypb.Empty{}, err
}

func (*server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: version.Version}, nil
}

func (*server) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: versionedSchema(os.Args[0])}, nil
}

func (*server) CheckConfig(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.GetNews()}, nil
}

// DiffConfig leaves the comparison to the engine, which never replaces the provider for it.
func (*server) DiffConfig(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}, nil
}

func (s *server) Configure(_ context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settings = prop.Unmarshal(request.GetArgs(), nil)
	for _, name := range []string{"version", "pluginDownloadURL", "__internal"} {
		delete(s.settings.V.(map[string]prop.Node), name) // the engine's own
	}
	if request.GetUrn() != "" && request.GetId() != "" {
		s.self = request.GetUrn() + "::" + request.GetId()
	}
	return &rpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, AcceptOutputs: true, SupportsPreview: true}, nil
}

func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cancel := range s.cancels {
		cancel()
	}
	s.cancels, s.sessions = nil, map[string]*scope.Session{}
	return &emptypb.Empty{}, nil
}

func (s *server) session(monitorAddress string) (*scope.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session, ok := s.sessions[monitorAddress]; ok {
		return session, nil
	}
	if s.engine == nil {
		return nil, errors.New("the plugin has no engine; let Pulumi start it, or attach to it")
	}
	conn, err := dial(monitorAddress)
	if err != nil {
		return nil, fmt.Errorf("connecting to the engine at %s: %w", monitorAddress, err)
	}
	ctx, cancel := context.WithCancel(s.base)
	context.AfterFunc(ctx, func() { conn.Close() })
	session := &scope.Session{
		Context: ctx, Monitor: rpc.NewResourceMonitorClient(conn), Engine: s.engine, Provider: s.self, Settings: s.settings,
	}
	s.sessions[monitorAddress], s.cancels = session, append(s.cancels, cancel)
	// This is how a user tells Slipway from pulumi-eks; losing the line harms nothing.
	_, _ = s.engine.Log(ctx, &rpc.LogRequest{Severity: rpc.LogSeverity_DEBUG, Message: "Slipway " + version.Version + " serves the eks package"})
	return session, nil
}

func (s *server) Construct(ctx context.Context, request *rpc.ConstructRequest) (*rpc.ConstructResponse, error) {
	return serve(ctx, s, Components(), request.GetType(), request, (*scope.Session).Construct)
}

func (s *server) Call(ctx context.Context, request *rpc.CallRequest) (*rpc.CallResponse, error) {
	return serve(ctx, s, Methods(), request.GetTok(), request, (*scope.Session).Call)
}

func serve[Request interface{ GetMonitorEndpoint() string }, Response any](
	ctx context.Context, s *server, table []scope.Definition, token string, request Request,
	run func(*scope.Session, scope.Definition, Request) (*Response, error),
) (*Response, error) {
	definition, err := find(table, token)
	if err != nil {
		return nil, err
	}
	session, err := s.session(request.GetMonitorEndpoint())
	if err != nil {
		return nil, err
	}
	response, err := run(session, definition, request)
	if errors.Is(err, scope.ErrStopped) {
		// The engine would show an answer as a problem of this resource, which has none.
		// It drops the call as it ends.
		const longestWait = 5 * time.Second
		select {
		case <-ctx.Done():
		case <-time.After(longestWait):
		}
	}
	return response, err
}

func find(table []scope.Definition, token string) (scope.Definition, error) {
	for _, definition := range table {
		if definition.Token == token {
			return definition, nil
		}
	}
	return scope.Definition{}, fmt.Errorf("%s is not in Slipway %s; check the name against `slipway schema`, or upgrade Slipway", token, version.Version)
}
