// Slipway makes Amazon EKS clusters for Pulumi. The one binary is Pulumi's eks
// plugin when Pulumi runs it, and a command line when a person does.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/slipway-eks/slipway/internal/cli"
	"github.com/slipway-eks/slipway/internal/provider"
)

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.

	engine, isPlugin := pluginCall(os.Args[0], os.Args[1:])
	if !isPlugin {
		return cli.Program{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Schema: provider.Schema}.Run(ctx, os.Args[1:])
	}
	if err := provider.Serve(ctx, engine); err != nil {
		fmt.Fprintln(os.Stderr, "slipway:", err)
		return 1
	}
	return 0
}
