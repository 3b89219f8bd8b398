// Command deploy runs the function program inline on the stack in the working directory. It
// prints each step as "OP URN DIFF...", and then Pulumi's output. Its argument is preview or up.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/events"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
)

func main() {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "e2e", program, auto.WorkDir("."))
	if err != nil {
		log.Fatal(err)
	}
	stream := make(chan events.EngineEvent)
	printed := make(chan struct{})
	go func() {
		defer close(printed)
		for event := range stream {
			if step := event.ResourcePreEvent; step != nil {
				fmt.Println(step.Metadata.Op, step.Metadata.URN, strings.Join(step.Metadata.Diffs, " "))
			}
		}
	}()
	var output strings.Builder
	if os.Args[1] == "up" {
		_, err = stack.Up(ctx, optup.EventStreams(stream), optup.ProgressStreams(&output))
	} else {
		_, err = stack.Preview(ctx, optpreview.EventStreams(stream), optpreview.ProgressStreams(&output), optpreview.Diff())
	}
	if err != nil {
		log.Fatal(err)
	}
	<-printed
	fmt.Print(output.String())
}
