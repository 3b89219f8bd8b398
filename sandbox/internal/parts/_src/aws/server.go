package main

import (
	"context"
	"fmt"
	"sync"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// A server adds to the bridge a plain answer for types that are not served, and the order of
// replacement that pulumi-aws has.
type server struct {
	pulumirpc.ResourceProviderServer
	resources map[string]*tfbridge.ResourceInfo
	functions map[string]bool
	// named says, by URN, whether the program chose the resource's physical name.
	named sync.Map
}

func newServer(bridge pulumirpc.ResourceProviderServer, info tfbridge.ProviderInfo) *server {
	s := &server{ResourceProviderServer: bridge, resources: map[string]*tfbridge.ResourceInfo{}, functions: map[string]bool{}}
	for _, r := range info.Resources {
		s.resources[string(r.Tok)] = r
	}
	for _, d := range info.DataSources {
		s.functions[string(d.Tok)] = true
	}
	return s
}

func notServed(token string) error {
	return fmt.Errorf("the sandbox does not serve %s; `slipway-sandbox path aws-schema` names a file that lists what it does", token)
}

func (s *server) resource(urn string) (*tfbridge.ResourceInfo, error) {
	token := string(resource.URN(urn).Type())
	if info, ok := s.resources[token]; ok {
		return info, nil
	}
	return nil, notServed(token)
}

func (s *server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	if !s.functions[req.GetTok()] {
		return nil, notServed(req.GetTok())
	}
	return s.ResourceProviderServer.Invoke(ctx, req)
}

func (s *server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	if _, err := s.resource(req.GetUrn()); err != nil {
		return nil, err
	}
	return s.ResourceProviderServer.Read(ctx, req)
}

func (s *server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	info, err := s.resource(req.GetUrn())
	if err != nil {
		return nil, err
	}
	named := false
	for _, field := range info.Fields {
		if field.HasDefault() && field.Default.AutoNamed && req.GetNews().GetFields()[field.Name] != nil {
			named = true
		}
	}
	s.named.Store(req.GetUrn(), named)
	return s.ResourceProviderServer.Check(ctx, req)
}

// Diff has a resource with a chosen name deleted before its replacement is made, as the two could not
// share the name. The bridge does so for the provider that pulumi-aws compiles in, but not over the wire.
func (s *server) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	diff, err := s.ResourceProviderServer.Diff(ctx, req)
	if named, _ := s.named.Load(req.GetUrn()); err == nil && named == true && len(diff.GetReplaces()) > 0 {
		diff.DeleteBeforeReplace = true
	}
	return diff, err
}
