// Package parts fetches and builds the programs that the sandbox is made of, at pinned versions,
// and keeps them in a cache. Running them is left to the packages cloud and session.
package parts

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// A part is one directory of the cache, with the way to fill it.
type part struct {
	name string
	// doing completes a line of progress, such as "building the Pulumi CLI".
	doing string
	// recipe is everything that decides the part's content. A new recipe gets a new directory.
	recipe []string
	needs  []*part
	tool   *prerequisite
	// prepare, if set, does what comes before the work that is reported, and returns its undoing.
	prepare func(context.Context, *job) (release func(), err error)
	install func(context.Context, *job) error
}

const (
	pulumiVersion    = "v3.277.0"
	terraformVersion = "6.46.0"

	// kubernetesSchemaVersion must equal the version in the $refs of Slipway's schema.
	kubernetesSchemaVersion = "4.19.0"
)

var (
	pulumiPart = goPart(goProgram{
		source: "pulumi", title: "the Pulumi CLI", binary: "pulumi", hot: true,
		pkg:     "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
		ldflags: "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=" + pulumiVersion,
	})
	yamlPart = goPart(goProgram{
		source: "yaml", title: "the YAML language host", binary: "pulumi-language-yaml",
		pkg: "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml",
	})
	awsPart = goPart(goProgram{
		source: "aws", title: "the aws plugin", binary: "pulumi-resource-aws", pkg: ".",
	})
	kubernetesPart = goPart(goProgram{
		source: "kubernetes", title: "the kubernetes plugin", binary: "pulumi-resource-kubernetes", pkg: ".",
	})
	toolsPart = condaPart(
		"awscli=2.36.47",
		"etcd=3.4.16",
		"kubernetes-client=1.34.3",
		"kubernetes-server=1.34.3",
		"moto=5.1.22",
		"python=3.12",
		"terraform-provider-aws="+terraformVersion,
	)
	awsSchemaPart        = newAWSSchemaPart()
	kubernetesSchemaPart = newKubernetesSchemaPart()
)

// An Item is a file or directory that the cache can provide.
type Item struct {
	part *part
	path string
}

// The items that a sandbox uses.
var (
	Pulumi           = Item{pulumiPart, "pulumi"}
	YAMLHost         = Item{yamlPart, "pulumi-language-yaml"}
	AWSPlugin        = Item{awsPart, "pulumi-resource-aws"}
	AWSSchema        = Item{awsSchemaPart, schemaFile}
	TerraformSchema  = Item{awsSchemaPart, terraformSchemaFile}
	KubernetesPlugin = Item{kubernetesPart, "pulumi-resource-kubernetes"}
	KubernetesSchema = Item{kubernetesSchemaPart, schemaFile}
	Tools            = Item{toolsPart, "bin"}
	AWSCLI           = Item{toolsPart, "bin/aws"}
	Kubectl          = Item{toolsPart, "bin/kubectl"}
	TerraformAWS     = Item{toolsPart, filepath.Join("plugins/registry.terraform.io/hashicorp/aws",
		terraformVersion, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-aws_v"+terraformVersion)}
)

var byName = map[string]Item{
	"aws":                        AWSCLI,
	"aws-schema":                 AWSSchema,
	"kubectl":                    Kubectl,
	"kubernetes-schema":          KubernetesSchema,
	"pulumi":                     Pulumi,
	"pulumi-language-yaml":       YAMLHost,
	"pulumi-resource-aws":        AWSPlugin,
	"pulumi-resource-kubernetes": KubernetesPlugin,
	"terraform-provider-aws":     TerraformAWS,
	"tools":                      Tools,
}

// Names lists the names that Lookup knows, in order.
func Names() []string { return slices.Sorted(maps.Keys(byName)) }

// All lists items that between them need every part.
func All() []Item { return slices.Collect(maps.Values(byName)) }

// Lookup finds items by the names that the command line has for them.
func Lookup(names ...string) ([]Item, error) {
	var items []Item
	var unknown []string
	for _, name := range names {
		if item, ok := byName[name]; ok {
			items = append(items, item)
		} else {
			unknown = append(unknown, strconv.Quote(name))
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("no part is named %s; choose from %s", strings.Join(unknown, " or "), strings.Join(Names(), ", "))
	}
	return items, nil
}
