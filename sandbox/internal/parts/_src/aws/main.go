// Command pulumi-resource-aws is the sandbox's stand-in for pulumi-aws 7. Like that plugin it is
// terraform-provider-aws behind Pulumi's bridge, so the real validation, planning and API calls
// apply; unlike it, it runs the released Terraform binary instead of compiling it in.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/hashicorp/go-plugin"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	pulumiplugin "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

const (
	// schemaVersion must equal the version in the $refs of Slipway's schema.
	schemaVersion = "7.51.1"
	// pluginVersion is above any that an SDK asks for, as the engine warns of an older plugin.
	pluginVersion = "7.999.0"
)

func main() {
	log.SetFlags(0)
	var err error
	if args := os.Args[1:]; len(args) == 4 && args[0] == "write-schemas" {
		err = writeSchemas(context.Background(), args[1], args[2], args[3])
	} else {
		err = serve(context.Background())
	}
	plugin.CleanupClients()
	if err != nil {
		log.Fatal(err)
	}
}

// writeSchemas saves the Terraform binary's schema, which takes it seconds to produce, and the
// Pulumi schema that follows from it.
func writeSchemas(ctx context.Context, binary, terraformFile, pulumiFile string) error {
	terraformSchema, err := fetchSchema(ctx, binary)
	if err != nil {
		return fmt.Errorf("asking %s for its schema: %w", binary, err)
	}
	terraform, err := newTerraform(ctx, binary, "", terraformSchema)
	if err != nil {
		return err
	}
	pulumiSchema, err := packageSchema(providerInfo(ctx, terraform))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(terraformFile, terraformSchema, 0o644), os.WriteFile(pulumiFile, pulumiSchema, 0o644))
}

func serve(ctx context.Context) error {
	endpoint := os.Getenv("SLIPWAY_SANDBOX_TERRAFORM_ENDPOINT")
	if endpoint == "" {
		return errors.New("this plugin works only under `slipway-sandbox run`")
	}
	terraformSchema, err := os.ReadFile(os.Getenv("SLIPWAY_SANDBOX_TERRAFORM_SCHEMA"))
	if err != nil {
		return err
	}
	terraform, err := newTerraform(ctx, os.Getenv("SLIPWAY_SANDBOX_TERRAFORM_AWS"), endpoint, terraformSchema)
	if err != nil {
		return err
	}
	info := providerInfo(ctx, terraform)
	metadata := pfbridge.ProviderMetadata{
		XGetSchema: func(context.Context, pulumiplugin.GetSchemaRequest) ([]byte, error) {
			return os.ReadFile(os.Getenv("SLIPWAY_SANDBOX_AWS_SCHEMA"))
		},
	}
	return provider.Main("aws", func(host *provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
		bridge, err := pfbridge.NewProviderServer(ctx, host, info, metadata)
		return newServer(bridge, info), err
	})
}
