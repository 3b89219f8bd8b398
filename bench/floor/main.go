// Floor is an eks plugin that decides nothing. It registers the children in a recording,
// each as soon as those that it depends on are there, and looks nothing up. What it costs
// is what any plugin must spend on the same stack.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/slipway-eks/slipway/bench/recording"
)

func main() {
	played, err := recording.Load(os.Getenv(recording.Variable))
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer()
	rpc.RegisterResourceProviderServer(server, &floor{recording: played})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(server.Serve(listener))
}

type floor struct {
	rpc.UnimplementedResourceProviderServer
	recording recording.Recording
	// providerIDs maps URNs to the ids of this run, since the engine draws them at random.
	providerIDs sync.Map

	connect sync.Once
	monitor *grpc.ClientConn
	err     error
}

func (f *floor) Construct(ctx context.Context, request *rpc.ConstructRequest) (*rpc.ConstructResponse, error) {
	f.connect.Do(func() {
		f.monitor, f.err = grpc.NewClient("passthrough:///"+request.GetMonitorEndpoint(),
			grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	})
	if f.err != nil {
		return nil, f.err
	}
	component := f.recording[recording.Key(request.GetType(), request.GetName())]
	if component == nil {
		return nil, fmt.Errorf("the recording has no %s %q", request.GetType(), request.GetName())
	}
	var group errgroup.Group
	done := make([]chan struct{}, len(component.Calls))
	for i, call := range component.Calls {
		done[i] = make(chan struct{})
		group.Go(func() error {
			defer close(done[i])
			for _, earlier := range call.After {
				<-done[earlier]
			}
			return f.play(ctx, call)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	response := new(rpc.ConstructResponse)
	return response, proto.Unmarshal(component.Response, response)
}

func (f *floor) play(ctx context.Context, call recording.Call) error {
	switch call.Method {
	case recording.Register:
		request, response := new(rpc.RegisterResourceRequest), new(rpc.RegisterResourceResponse)
		err := f.send(ctx, call, request, &request.Provider, response)
		if strings.HasPrefix(request.GetType(), "pulumi:providers:") {
			f.providerIDs.Store(response.GetUrn(), response.GetId())
		}
		return err
	case recording.Read:
		request := new(rpc.ReadResourceRequest)
		return f.send(ctx, call, request, &request.Provider, new(rpc.ReadResourceResponse))
	}
	return f.send(ctx, call, new(rpc.RegisterResourceOutputsRequest), new(string), new(emptypb.Empty))
}

// send makes a call, after bringing up to date the provider that its request names.
func (f *floor) send(ctx context.Context, call recording.Call, request proto.Message, provider *string, response proto.Message) error {
	if err := proto.Unmarshal(call.Request, request); err != nil {
		return err
	}
	urn := recording.ProviderURN(*provider)
	if id, ok := f.providerIDs.Load(urn); ok && id != "" {
		*provider = urn + "::" + id.(string)
	}
	return f.monitor.Invoke(ctx, call.Method, request, response)
}

func (f *floor) Configure(_ context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	f.providerIDs.Store(request.GetUrn(), request.GetId())
	return &rpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, AcceptOutputs: true, SupportsPreview: true}, nil
}

func (*floor) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{}, nil
}

// The package's own custom resources are their inputs.

func (*floor) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.GetNews()}, nil
}

func (*floor) Diff(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
}

func (*floor) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	return &rpc.CreateResponse{Id: request.GetName(), Properties: request.GetProperties()}, nil
}
