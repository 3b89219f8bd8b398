package main

import (
	"context"
	"fmt"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"golang.org/x/sync/errgroup"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

// A scenario is a program, and the account that it runs in.
type scenario struct {
	name, edition string
	// groups is the number of managed node groups of each cluster.
	clusters, groups int
	// fleet gives each cluster its default node group too.
	fleet bool
	// delay is how long AWS takes over each look-up and each creation.
	delay time.Duration
	// alone has the plugin run once, and nothing to compare it with.
	alone bool
}

var editions = []string{"legacy", "2026"}

func scenarios() (all []scenario) {
	for _, edition := range editions {
		for _, s := range []scenario{
			{name: "1", clusters: 1, groups: 1},
			{name: "100", clusters: 1, groups: 100},
			{name: "1000", clusters: 1, groups: 1000, alone: true},
			{name: "fleet", clusters: 20, groups: 1, fleet: true},
			{name: "slow", clusters: 1, groups: 1, fleet: true, delay: 250 * time.Millisecond},
		} {
			s.name, s.edition = edition+"-"+s.name, edition
			all = append(all, s)
		}
	}
	return all
}

// A program registers a scenario's resources as an SDK would.
type program struct {
	scenario
	monitor rpc.ResourceMonitorClient
	stack   string
}

func (p program) run(ctx context.Context) error {
	stack, err := p.monitor.RegisterResource(ctx, &rpc.RegisterResourceRequest{Type: "pulumi:pulumi:Stack", Name: project + "-" + stackName})
	if err != nil {
		return err
	}
	p.stack = stack.GetUrn()
	if err := each(p.clusters, func(i int) error { return p.cluster(ctx, fmt.Sprint("cluster-", i)) }); err != nil {
		return err
	}
	_, err = p.monitor.RegisterResourceOutputs(ctx, &rpc.RegisterResourceOutputsRequest{Urn: p.stack})
	return err
}

func (p program) cluster(ctx context.Context, name string) error {
	inputs := enginetest.YAML(enginetest.Network).(prop.Object)
	inputs["authenticationMode"], inputs["skipDefaultNodeGroup"] = "API", !p.fleet
	// In 2026 each group makes a role of its own.
	var role any
	if p.edition == "legacy" {
		ref, err := p.register(ctx, aws.RoleToken, name+"-nodes", prop.Object{"assumeRolePolicy": "{}"})
		if err != nil {
			return err
		}
		role = ref
	} else {
		inputs["edition"] = p.edition
	}
	cluster, err := p.register(ctx, "eks:index:Cluster", name, inputs)
	if err != nil {
		return err
	}
	return each(p.groups, func(i int) error {
		pool := fmt.Sprint(name, "-pool-", i)
		_, err := p.register(ctx, "eks:index:ManagedNodeGroup", pool, prop.Object{
			"cluster": cluster, "nodeRole": role, "instanceTypes": []string{"m6i.large"},
			"kubeletExtraArgs": "--max-pods=58", "labels": prop.Object{"pool": pool},
		})
		return err
	})
}

func (p program) register(ctx context.Context, token, name string, inputs prop.Object) (prop.Ref, error) {
	request := &rpc.RegisterResourceRequest{
		Type: token, Name: name, Parent: p.stack, Custom: token == aws.RoleToken, Remote: token != aws.RoleToken,
		Object: prop.Marshal(prop.Encode(inputs)), AcceptSecrets: true, AcceptResources: true, SupportsPartialValues: true,
		PropertyDependencies: map[string]*rpc.RegisterResourceRequest_PropertyDependencies{},
	}
	for key, input := range inputs {
		if ref, ok := input.(prop.Ref); ok {
			request.Dependencies = append(request.Dependencies, string(ref.URN))
			request.PropertyDependencies[key] = &rpc.RegisterResourceRequest_PropertyDependencies{Urns: []string{string(ref.URN)}}
		}
	}
	response, err := p.monitor.RegisterResource(ctx, request)
	return prop.Ref{URN: prop.URN(response.GetUrn()), Custom: request.GetCustom(), ID: response.GetId()}, err
}

// each calls f for 0 to n-1, all at once.
func each(n int, f func(int) error) error {
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return f(i) })
	}
	return group.Wait()
}
