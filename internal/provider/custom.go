package provider

import (
	"context"
	"fmt"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/prop"
)

func customResource(urn string) (custom.Resource, error) {
	resource, ok := custom.ByToken[prop.URN(urn).Type()]
	if !ok {
		return nil, fmt.Errorf("%s is not a custom resource of the eks package", prop.URN(urn).Type())
	}
	return resource, nil
}

func node(properties *structpb.Struct) prop.Node { return prop.Unmarshal(properties, nil) }

func (*server) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	resource, err := customResource(request.GetUrn())
	if err != nil {
		return nil, err
	}
	return &rpc.CheckResponse{Inputs: prop.Marshal(resource.Check(node(request.GetOlds()), node(request.GetNews())))}, nil
}

func (*server) Diff(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	resource, err := customResource(request.GetUrn())
	if err != nil {
		return nil, err
	}
	olds := request.GetOldInputs()
	if olds == nil {
		olds = request.GetOlds()
	}
	changed := resource.Changed(node(olds), node(request.GetNews()))
	if len(changed) == 0 {
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
	}
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_SOME, Diffs: changed}, nil
}

func (*server) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	resource, err := customResource(request.GetUrn())
	if err != nil {
		return nil, err
	}
	outputs := resource.Outputs(node(request.GetProperties()), request.GetPreview())
	return &rpc.CreateResponse{Id: prop.URN(request.GetUrn()).Name(), Properties: prop.Marshal(outputs)}, nil
}

func (*server) Update(_ context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	resource, err := customResource(request.GetUrn())
	if err != nil {
		return nil, err
	}
	return &rpc.UpdateResponse{Properties: prop.Marshal(resource.Outputs(node(request.GetNews()), request.GetPreview()))}, nil
}

func (*server) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	return &rpc.ReadResponse{Id: request.GetId(), Properties: request.GetProperties(), Inputs: request.GetInputs()}, nil
}

func (*server) Delete(context.Context, *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
