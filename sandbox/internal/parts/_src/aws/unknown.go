package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// warnOfUnknown names the inputs that the bridge would drop in silence. They are not refused, as a
// newer pulumi-aws may have them.
func warnOfUnknown(ctx context.Context, inputs resource.PropertyMap, schema shim.SchemaMap, overrides fields) {
	if unknown := unknownProperties(inputs, "", schema, overrides); len(unknown) > 0 {
		slices.Sort(unknown)
		tfbridge.GetLogger(ctx).Warn("the sandbox ignores what its aws plugin does not know, which is misspelt or too new for it: " +
			strings.Join(unknown, ", "))
	}
}

func unknownProperties(values resource.PropertyMap, prefix string, schema shim.SchemaMap, overrides fields) (paths []string) {
	keys := map[string]string{}
	schema.Range(func(key string, _ shim.Schema) bool {
		keys[tfbridge.TerraformToPulumiNameV2(key, schema, overrides)] = key
		return true
	})
	for name, value := range values {
		path := prefix + string(name)
		if key, known := keys[string(name)]; known {
			paths = append(paths, unknownWithin(reveal(value), path, schema.Get(key), overrides[key])...)
		} else if !value.IsNull() && !resource.IsInternalPropertyKey(name) {
			paths = append(paths, path)
		}
	}
	return paths
}

func unknownWithin(value resource.PropertyValue, path string, field shim.Schema, override *tfbridge.SchemaInfo) (paths []string) {
	inner := elementOverride(override)
	switch element := field.Elem().(type) {
	case shim.Resource:
		if value.IsObject() {
			return unknownProperties(value.ObjectValue(), path+".", element.Schema(), inner.Fields)
		}
	case shim.Schema:
		field, override = element, inner
	}
	if value.IsArray() {
		for i, item := range value.ArrayValue() {
			paths = append(paths, unknownWithin(reveal(item), fmt.Sprintf("%s[%d]", path, i), field, override)...)
		}
	}
	return paths
}
