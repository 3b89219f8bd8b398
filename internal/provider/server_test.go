package provider_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/provider"
)

// A stalledEngine takes messages, and answers no registration.
type stalledEngine struct {
	rpc.UnimplementedEngineServer
	rpc.UnimplementedResourceMonitorServer
	asked, dropped chan struct{}
}

func (*stalledEngine) Log(context.Context, *rpc.LogRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (e *stalledEngine) RegisterResource(ctx context.Context, _ *rpc.RegisterResourceRequest) (*rpc.RegisterResourceResponse, error) {
	close(e.asked)
	<-ctx.Done()
	close(e.dropped)
	return nil, ctx.Err()
}

// A plugin is the real server, on loopback.
type plugin struct {
	rpc.ResourceProviderClient
	engine        *stalledEngine
	engineAddress string
	killEngine    func()
	ended         chan error
}

func startPlugin(t *testing.T) plugin {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	server := grpc.NewServer()
	p := plugin{
		engine:        &stalledEngine{asked: make(chan struct{}), dropped: make(chan struct{})},
		engineAddress: listener.Addr().String(), killEngine: server.Stop, ended: make(chan error, 1),
	}
	rpc.RegisterEngineServer(server, p.engine)
	rpc.RegisterResourceMonitorServer(server, p.engine)
	go server.Serve(listener) //nolint:errcheck // It ends with the test.
	t.Cleanup(server.Stop)

	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = input
	go func() { p.ended <- provider.Serve(t.Context(), p.engineAddress) }()
	port := strings.TrimSpace(must(bufio.NewReader(output).ReadString('\n')))
	conn := must(grpc.NewClient("127.0.0.1:"+port, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy()))
	t.Cleanup(func() { conn.Close() })
	p.ResourceProviderClient = rpc.NewResourceProviderClient(conn)
	return p
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestTheServerSaysWhatItDoesNotServe(t *testing.T) {
	p := startPlugin(t)
	_, component := p.Construct(t.Context(), &rpc.ConstructRequest{Type: "eks:index:Future", MonitorEndpoint: p.engineAddress})
	_, method := p.Call(t.Context(), &rpc.CallRequest{Tok: "eks:index:Future/do", MonitorEndpoint: p.engineAddress})
	_, resource := p.Check(t.Context(), &rpc.CheckRequest{Urn: "urn:pulumi:s::p::eks:index:Future::f"})
	for _, err := range []error{component, method, resource} {
		if said := fmt.Sprint(err); !strings.Contains(said, "eks:index:Future") || !strings.Contains(said, " is not ") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAHugeRequestIsRefusedUnread(t *testing.T) {
	p := startPlugin(t)
	inputs := &structpb.Struct{Fields: map[string]*structpb.Value{"name": structpb.NewStringValue(strings.Repeat("x", 32<<20))}}
	_, err := p.Construct(t.Context(), &rpc.ConstructRequest{Type: "eks:index:Cluster", Inputs: inputs, MonitorEndpoint: p.engineAddress})
	if status.Code(err) != codes.ResourceExhausted {
		t.Errorf("got %v", err)
	}
	if _, err := p.GetPluginInfo(t.Context(), &emptypb.Empty{}); err != nil {
		t.Errorf("the server has stopped: %v", err)
	}
}

func TestCancelDropsWhatIsUnderWayAndALostEngineEndsThePlugin(t *testing.T) {
	p := startPlugin(t)
	go p.Construct(t.Context(), &rpc.ConstructRequest{Type: "eks:index:Cluster", Name: "c", MonitorEndpoint: p.engineAddress}) //nolint:errcheck // The engine drops the call.
	<-p.engine.asked
	must(p.Cancel(t.Context(), &emptypb.Empty{}))
	<-p.engine.dropped

	p.killEngine()
	if err := <-p.ended; err != nil {
		t.Error(err)
	}
}

func TestACustomResourceLivesOnTheWire(t *testing.T) {
	const urn = "urn:pulumi:s::p::eks:index:Cluster$eks:index:Pin::image"
	p, ctx := startPlugin(t), t.Context()
	wire := func(text string) *structpb.Struct { return prop.Marshal(et.ValueOf(t, text).Node) }
	inputs := must(p.Check(ctx, &rpc.CheckRequest{Urn: urn, News: wire(`{key: a, value: !secret one}`)})).GetInputs()
	made := must(p.Create(ctx, &rpc.CreateRequest{Urn: urn, Properties: inputs}))
	read := must(p.Read(ctx, &rpc.ReadRequest{Urn: urn, Id: made.GetId(), Properties: made.GetProperties()}))
	et.ValueOf(t, prop.Unmarshal(read.GetProperties(), nil)).Is(`{key: a, value: !secret one}`)

	for news, want := range map[string]string{`{key: a, value: two}`: "DIFF_NONE []", `{key: b, value: two}`: "DIFF_SOME [key value]"} {
		checked := must(p.Check(ctx, &rpc.CheckRequest{Urn: urn, Olds: inputs, News: wire(news)})).GetInputs()
		diff := must(p.Diff(ctx, &rpc.DiffRequest{Urn: urn, OldInputs: inputs, News: checked}))
		if got := fmt.Sprint(diff.GetChanges(), " ", diff.GetDiffs()); got != want || diff.GetReplaces() != nil {
			t.Errorf("%s: got %v", news, diff)
		}
	}
}
