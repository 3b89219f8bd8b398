package main

import (
	"context"
	"fmt"
	"net/url"
	"regexp"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// outlines stands in for the schemas of aws and kubernetes, which only their plugins have.
// The generators need no more of them than where each name is in their SDKs, so an outline
// has just the names that our schema refers to. Compiling the SDKs shows that these exist.
type outlines struct{ referrer []byte }

var foreignRef = regexp.MustCompile(`"/(\w+)/v[^/]+/schema\.json#/(resources|types)/([^"]+)"`)

const kubernetesModules = `{"storage.k8s.io/v1": "storage/v1", "helm.sh/v3": "helm/v3", "helm.sh/v4": "helm/v4"}`

var layouts = map[string]schema.PackageSpec{
	"aws": {
		Meta: &schema.MetadataSpec{ModuleFormat: "(.*)(?:/[^/]*)"},
		Language: map[string]schema.RawMessage{
			"go":     []byte(`{"importBasePath": "github.com/pulumi/pulumi-aws/sdk/v7/go/aws", "generateResourceContainerTypes": true}`),
			"nodejs": []byte(`{"compatibility": "tfbridge20"}`),
			"python": []byte(`{"compatibility": "tfbridge20", "inputTypes": "classes-and-dicts"}`),
		},
	},
	"kubernetes": {
		Language: map[string]schema.RawMessage{
			"go": []byte(`{
				"importBasePath": "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes", "generateResourceContainerTypes": true,
				"moduleToPackage": ` + kubernetesModules + `,
				"packageImportAliases": {
					"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1": "corev1",
					"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1": "metav1",
					"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/storage/v1": "storagev1",
					"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3": "helmv3",
					"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v4": "helmv4"
				}}`),
			"nodejs": []byte(`{"compatibility": "kubernetes20", "moduleToPackage": ` + kubernetesModules + `}`),
			"python": []byte(`{"compatibility": "kubernetes20", "inputTypes": "classes-and-dicts", "moduleNameOverrides": ` + kubernetesModules + `}`),
		},
	},
}

func (o outlines) LoadPackage(name string, version *semver.Version) (*schema.Package, error) {
	spec, ok := layouts[name]
	if !ok {
		return nil, fmt.Errorf("the schema refers to the package %s; add the layout of its SDKs to outlines.go", name)
	}
	spec.Name, spec.Version = name, version.String()
	spec.Resources, spec.Types = map[string]schema.ResourceSpec{}, map[string]schema.ComplexTypeSpec{}
	// The Go generator gives a type its optional, list and map forms only if something uses them.
	uses := map[string]schema.PropertySpec{}
	for _, ref := range foreignRef.FindAllStringSubmatch(string(o.referrer), -1) {
		token, err := url.PathUnescape(ref[3])
		switch {
		case err != nil:
			return nil, err
		case ref[1] != name:
		case ref[2] == "resources":
			spec.Resources[token] = schema.ResourceSpec{}
		default:
			spec.Types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: schema.ObjectTypeSpec{Type: "object"}}
			one := schema.TypeSpec{Ref: "#/types/" + ref[3]}
			for _, form := range []schema.TypeSpec{one, {Type: "array", Items: &one}, {Type: "object", AdditionalProperties: &one}} {
				uses[fmt.Sprint("use", len(uses))] = schema.PropertySpec{TypeSpec: form}
			}
		}
	}
	spec.Resources[name+":outline/uses:Uses"] = schema.ResourceSpec{InputProperties: uses, ObjectTypeSpec: schema.ObjectTypeSpec{Properties: uses}}
	return schema.ImportSpec(spec, nil, o, schema.ValidationOptions{})
}

func (o outlines) LoadPackageV2(_ context.Context, descriptor *schema.PackageDescriptor) (*schema.Package, error) {
	return o.LoadPackage(descriptor.Name, descriptor.Version)
}
