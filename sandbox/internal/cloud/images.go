package cloud

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/moto"
)

// images stands before moto's EC2 and SSM, and adds the catalog's machine images and their parameters.
type images struct {
	moto     *moto.Server
	releases *catalog.Releases

	mu        sync.Mutex
	published map[string]catalog.Generation // By region, the first generation that moto lacks.
}

func newImages(emulator *moto.Server, releases *catalog.Releases) *images {
	return &images{moto: emulator, releases: releases, published: map[string]catalog.Generation{}}
}

func (i *images) Serve(ctx context.Context, call *awsapi.Call) (*awsapi.Response, error) {
	var in struct {
		Name  string
		Names []string
	}
	_ = json.Unmarshal(call.Body, &in) // A malformed body is moto's to refuse.
	switch {
	case call.Action == "GetParameter" && catalog.OwnsParameter(in.Name):
		return i.getParameter(ctx, call.Region, in.Name)
	case call.Action == "GetParameters" && slices.ContainsFunc(in.Names, catalog.OwnsParameter):
		return i.getParameters(ctx, call.Region, in.Names)
	case call.Action == "DescribeImages":
		if err := i.publishLatest(ctx, call.Region); err != nil {
			return nil, err
		}
	}
	return i.moto.Serve(ctx, call)
}

func (i *images) getParameter(ctx context.Context, region, name string) (*awsapi.Response, error) {
	parameter, err := i.parameter(ctx, region, name)
	switch {
	case err != nil:
		return nil, err
	case parameter == nil:
		return nil, awsapi.Errorf(http.StatusBadRequest, "ParameterNotFound", "Parameter %s not found.", name)
	}
	return awsapi.JSON(map[string]any{"Parameter": parameter})
}

func (i *images) getParameters(ctx context.Context, region string, names []string) (*awsapi.Response, error) {
	found, missing := []any{}, []string{}
	for _, name := range names {
		if !catalog.OwnsParameter(name) {
			return nil, awsapi.NotServed("GetParameters for image parameters and others in one call")
		}
		switch parameter, err := i.parameter(ctx, region, name); {
		case err != nil:
			return nil, err
		case parameter == nil:
			missing = append(missing, name)
		default:
			found = append(found, parameter)
		}
	}
	return awsapi.JSON(map[string]any{"Parameters": found, "InvalidParameters": missing})
}

// parameter returns nil if there is none of that name.
func (i *images) parameter(ctx context.Context, region, name string) (map[string]any, error) {
	generation := i.releases.In(region)
	value, image, ok := catalog.Parameter(name, region, generation)
	if !ok {
		return nil, nil
	}
	arn := awsapi.ARN{Partition: awsapi.PartitionOf(region).ID, Service: "ssm", Region: region, Resource: "parameter" + name}
	return map[string]any{
		"Name": name, "ARN": arn.String(), "Type": "String", "DataType": "text", "Value": value,
		"Version": generation + 1, "LastModifiedDate": image.Released.Unix(),
	}, i.publish(ctx, region, []catalog.Image{image})
}

// publishLatest lets images be found by name. It waits until someone looks, to keep the start quick.
func (i *images) publishLatest(ctx context.Context, region string) error {
	i.mu.Lock()
	defer i.mu.Unlock()
	for ; i.published[region] <= i.releases.In(region); i.published[region]++ {
		if err := i.publish(ctx, region, catalog.LatestImages(i.published[region])); err != nil {
			return err
		}
	}
	return nil
}

func (i *images) publish(ctx context.Context, region string, all []catalog.Image) error {
	var described []map[string]any
	for _, image := range all {
		described = append(described, map[string]any{
			"id": image.ID(region), "name": image.ImageName(), "architecture": image.Architecture,
			"family": strings.ToLower(string(image.Family)), "disks": image.Disks(),
			"created": image.Released.Format("2006-01-02T15:04:05.000Z"),
		})
	}
	body, err := json.Marshal(map[string]any{"region": region, "images": described})
	if err != nil {
		return err
	}
	return i.moto.Post(ctx, "images", body)
}
