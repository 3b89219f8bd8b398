package main

import (
	"context"
	"net"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A host is the language host of one run, as in an inline program of the Automation API.
// Unlike a real one it takes next to no time, which would hide the plugin's.
type host struct {
	rpc.UnimplementedLanguageRuntimeServer
	scenario scenario
	// finished is called when the program is over, before the engine stops the plugin.
	finished func() error
}

func (*host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{}, nil
}

func (*host) GetRequiredPackages(context.Context, *rpc.GetRequiredPackagesRequest) (*rpc.GetRequiredPackagesResponse, error) {
	return &rpc.GetRequiredPackagesResponse{}, nil
}

func (h *host) Run(ctx context.Context, request *rpc.RunRequest) (*rpc.RunResponse, error) {
	conn, err := grpc.NewClient("passthrough:///"+request.GetMonitorAddress(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := (program{scenario: h.scenario, monitor: rpc.NewResourceMonitorClient(conn)}).run(ctx); err != nil {
		return nil, err
	}
	return &rpc.RunResponse{}, h.finished()
}

// serve starts a gRPC server on a loopback port.
func serve(register func(*grpc.Server)) (address *net.TCPAddr, stop func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	server := grpc.NewServer()
	register(server)
	go server.Serve(listener) //nolint:errcheck // Its clients report a server that is gone.
	return listener.Addr().(*net.TCPAddr), server.Stop, nil
}
