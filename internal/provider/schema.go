package provider

import (
	_ "embed" // for the schema
	"fmt"
	"path/filepath"
	"strings"

	"github.com/blang/semver"

	"github.com/slipway-eks/slipway/internal/version"
)

//go:embed schema.json
var schema string

// Schema returns the package's schema, which `make generate` writes from the Go types.
func Schema() []byte { return []byte(schema) }

// versionedSchema returns the schema that the plugin at a path serves.
//
// It must have a version: given none, the engine binds all of aws anew for each reference to it.
// In Pulumi's cache that is the version which the plugin stands for, as the engine refuses any
// other where a package's schema refers to ours.
func versionedSchema(program string) string {
	served := version.Version
	if cached, ok := strings.CutPrefix(filepath.Base(filepath.Dir(program)), "resource-eks-v"); ok {
		if _, err := semver.Parse(cached); err == nil {
			served = cached
		}
	}
	return fmt.Sprintf("{\n  \"version\": %q,%s", served, strings.TrimPrefix(schema, "{"))
}
