// Command pulumi-resource-kubernetes serves Pulumi's own Kubernetes provider. The provider's main
// package cannot be built from its module, which lacks the generated files that it embeds.
package main

import (
	"log"
	"os"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/version"
)

func main() {
	log.SetFlags(0)
	schema, err := os.ReadFile(os.Getenv("SLIPWAY_SANDBOX_KUBERNETES_SCHEMA"))
	if err != nil {
		log.Fatalf("this plugin works only under `slipway-sandbox run`: reading its schema: %v", err)
	}
	// The engine warns of a plugin that is older than the SDK which asks for it.
	version.Version = "4.999.0"
	provider.Serve("kubernetes", version.Version, schema, []byte("{}"))
}
