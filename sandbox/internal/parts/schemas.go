package parts

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

const (
	schemaFile          = "schema.json"
	terraformSchemaFile = "terraform.pb"
)

// newAWSSchemaPart asks the Terraform provider for its schema once, which takes seconds, so that
// no run has to.
func newAWSSchemaPart() *part {
	return &part{
		name:  "aws-schema",
		doing: "reading the Terraform provider's schema",
		needs: []*part{awsPart, toolsPart},
		install: func(ctx context.Context, j *job) error {
			if err := os.Mkdir(j.dir, 0o755); err != nil {
				return err
			}
			_, err := j.run(ctx, j.dir, nil, j.cache.Path(AWSPlugin),
				"write-schemas", j.cache.Path(TerraformAWS), terraformSchemaFile, schemaFile)
			return err
		},
	}
}

// newKubernetesSchemaPart takes the schema from the provider's module, with no need to compile it.
func newKubernetesSchemaPart() *part {
	const module = "github.com/pulumi/pulumi-kubernetes/provider/v4"
	return &part{
		name:   "kubernetes-schema",
		doing:  "fetching the kubernetes plugin's schema",
		recipe: append(sourceRecipe("kubernetes"), kubernetesSchemaVersion, "without descriptions"),
		tool:   goTool,
		install: func(ctx context.Context, j *job) error {
			out, err := j.runGo(ctx, "kubernetes", "mod", "download", "-json", module)
			if err != nil {
				return err
			}
			var download struct{ Dir string }
			if err := json.Unmarshal(out, &download); err != nil {
				return fmt.Errorf("reading where %s is: %w", module, err)
			}
			schema, err := os.ReadFile(filepath.Join(download.Dir, "cmd/pulumi-resource-kubernetes/schema.json"))
			if err != nil {
				return err
			}
			if schema, err = trimSchema(schema, kubernetesSchemaVersion); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(j.dir, schemaFile), schema, 0o644)
		},
	}
}

// trimSchema gives a Pulumi schema a version and drops its prose, which is most of what the engine
// and the language host would read at every run.
func trimSchema(schema []byte, version string) ([]byte, error) {
	var spec map[string]any
	if err := json.Unmarshal(schema, &spec); err != nil {
		return nil, fmt.Errorf("reading the schema: %w", err)
	}
	spec["version"] = version
	dropDescriptions(spec)
	return json.Marshal(spec)
}

func dropDescriptions(object map[string]any) {
	for key, value := range object {
		switch value := value.(type) {
		case map[string]any: // Among these are the properties that are named "description".
			dropDescriptions(value)
		case string:
			if key == "description" {
				delete(object, key)
			}
		}
	}
}
