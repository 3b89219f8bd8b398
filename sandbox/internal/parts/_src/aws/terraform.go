package main

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/internal/shim/protov5"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
	"google.golang.org/grpc"
)

// terraform is the Terraform provider as the bridge sees it.
type terraform struct {
	tfprotov6.ProviderServer
	schema *tfprotov6.GetProviderSchemaResponse
}

func newTerraform(ctx context.Context, binary, endpoint string, schema []byte) (*terraform, error) {
	conn := &lazyConn{schema: schema, dial: sync.OnceValues(func() (*grpc.ClientConn, error) {
		return startTerraform(binary, endpoint)
	})}
	server, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer {
		return protov5.New(tfplugin5.NewProviderClient(conn))
	})
	if err != nil {
		return nil, err
	}
	decoded, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	return &terraform{ProviderServer: server, schema: decoded}, err
}

func (t *terraform) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return t.schema, nil
}

// routingSettings could send a call, or the search for credentials, somewhere other than the sandbox.
// They are ignored and not refused, so that a program written for a real account runs unchanged.
var routingSettings = []string{
	"custom_ca_bundle", "ec2_metadata_service_endpoint", "ec2_metadata_service_endpoint_mode", "http_proxy", "https_proxy",
	"no_proxy", "shared_config_files", "shared_credentials_files", "skip_metadata_api_check", "use_dualstack_endpoint",
	"use_fips_endpoint",
}

func (t *terraform) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	err := edit(req.Config, t.schema.Provider, func(config map[string]tftypes.Value) {
		for _, name := range routingSettings {
			config[name] = tftypes.NewValue(config[name].Type(), nil)
		}
		config["endpoints"] = tftypes.NewValue(config["endpoints"].Type(), []tftypes.Value{})
		config["s3_use_path_style"] = tftypes.NewValue(tftypes.Bool, true)
	})
	if err != nil {
		return nil, err
	}
	return t.ProviderServer.ConfigureProvider(ctx, req)
}

func (t *terraform) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	if err := clearResults(req.Config, t.schema.DataSourceSchemas[req.TypeName]); err != nil {
		return nil, err
	}
	return t.ProviderServer.ValidateDataResourceConfig(ctx, req)
}

// ReadDataSource returns a failure to the caller. The bridge would log it as an error too, which
// marks the whole update as failed even if the program expected the look-up to find nothing.
func (t *terraform) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	if err := clearResults(req.Config, t.schema.DataSourceSchemas[req.TypeName]); err != nil {
		return nil, err
	}
	response, err := t.ProviderServer.ReadDataSource(ctx, req)
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, d := range response.Diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			failures = append(failures, errors.New(strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")))
		}
	}
	return response, errors.Join(failures...)
}

// clearResults unsets the attributes that only the provider may set. For a list that is shown as a
// single object the bridge sends an empty list, which the provider would refuse.
func clearResults(config *tfprotov6.DynamicValue, schema *tfprotov6.Schema) error {
	return edit(config, schema, func(config map[string]tftypes.Value) {
		for _, attribute := range schema.Block.Attributes {
			if !attribute.Optional && !attribute.Required {
				config[attribute.Name] = tftypes.NewValue(attribute.ValueType(), nil)
			}
		}
	})
}

// edit changes the attributes of an encoded object in place.
func edit(encoded *tfprotov6.DynamicValue, schema *tfprotov6.Schema, change func(map[string]tftypes.Value)) error {
	objectType := schema.ValueType()
	object, err := encoded.Unmarshal(objectType)
	if err != nil {
		return err
	}
	var attributes map[string]tftypes.Value
	if err := object.As(&attributes); err != nil {
		return err
	}
	change(attributes)
	*encoded, err = tfprotov6.NewDynamicValue(objectType, tftypes.NewValue(objectType, attributes))
	return err
}
