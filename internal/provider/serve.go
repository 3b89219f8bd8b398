// Package provider is the Pulumi plugin: a gRPC server for the package eks, with the
// table of what it serves. What a resource consists of is left to the components.
package provider

import (
	"context"
	"fmt"
	"net"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/credentials/insecure"
)

// maxMessage is the engine's own limit on a message.
const maxMessage = 400 << 20

// Serve prints its port, as the engine expects, and serves until ctx ends or the engine
// goes away. Without an engine's address it waits to be attached to one.
func Serve(ctx context.Context, engineAddress string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := newServer(ctx)
	if engineAddress != "" {
		engine, err := s.attach(engineAddress)
		if err != nil {
			return err
		}
		go func() {
			awaitLoss(ctx, engine)
			stop()
		}()
	}

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("opening a port for the engine: %w", err)
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(maxRequest))
	rpc.RegisterResourceProviderServer(server, s)
	context.AfterFunc(ctx, server.Stop)
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// maxRequest bounds the memory that one resource's inputs can take before they are refused.
const maxRequest = 32 << 20

func dial(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient("passthrough:///"+address,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithIdleTimeout(0),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage)))
}

// awaitLoss returns when an engine that was reachable no longer is, so that a killed
// engine leaves no plugin behind.
func awaitLoss(ctx context.Context, engine *grpc.ClientConn) {
	const checkEvery = 5 * time.Second
	for seen := false; ctx.Err() == nil; {
		engine.Connect()
		state := engine.GetState()
		if seen && state == connectivity.TransientFailure {
			return
		}
		seen = seen || state == connectivity.Ready
		wait, cancel := context.WithTimeout(ctx, checkEvery)
		engine.WaitForStateChange(wait, state)
		cancel()
	}
}
