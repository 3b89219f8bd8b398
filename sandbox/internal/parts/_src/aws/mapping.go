package main

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// providerInfo tells the bridge how pulumi-aws presents each Terraform type.
func providerInfo(ctx context.Context, provider *terraform) tfbridge.ProviderInfo {
	info := tfbridge.ProviderInfo{
		P: proto.New(ctx, provider), Name: "aws", Version: pluginVersion, Config: configFields,
		MetadataInfo:                  &tfbridge.MetadataInfo{Data: tfbridge.ProviderMetadata(nil)},
		Resources:                     map[string]*tfbridge.ResourceInfo{},
		DataSources:                   map[string]*tfbridge.DataSourceInfo{},
		EnableAccuratePFBridgePreview: true,
	}
	for name := range provider.schema.ResourceSchemas {
		r := &tfbridge.ResourceInfo{
			Tok: tokens.Type(resourceToken(name)), Fields: maps.Clone(resourceFields[name]),
			DeleteBeforeReplace: slices.Contains(deletedFirst, name),
		}
		schema := info.P.ResourcesMap().Get(name).Schema()
		r.PreCheckCallback = func(ctx context.Context, inputs, _ resource.PropertyMap) (resource.PropertyMap, error) {
			warnOfUnknown(ctx, inputs, schema, r.Fields)
			return toText(inputs)
		}
		if _, ok := schema.GetOk("id"); !ok {
			r.ComputeID = computeID
		}
		info.Resources[name] = r
	}
	for name := range provider.schema.DataSourceSchemas {
		info.DataSources[name] = &tfbridge.DataSourceInfo{Tok: tokens.ModuleMember(functionToken(name)), Fields: functionFields[name]}
	}
	info.Resources["aws_eks_cluster"].TransformOutputs = addCertificateAuthority
	info.SetAutonaming(255, "-")
	return info
}

// computeID makes an ID for the newer Terraform resources, which have none.
func computeID(_ context.Context, state resource.PropertyMap) (resource.ID, error) {
	for _, key := range []resource.PropertyKey{"arn", "name", "roleName", "userName", "groupName", "securityGroupId", "bucket"} {
		if value := state[key]; value.IsString() {
			return resource.ID(value.StringValue()), nil
		}
	}
	return "missing ID", nil
}

// addCertificateAuthority gives a cluster the single certificateAuthority that it has in pulumi-aws.
// MaxItemsOne would not do: the bridge would plan an empty list for what only the provider may set.
func addCertificateAuthority(_ context.Context, outputs resource.PropertyMap) (resource.PropertyMap, error) {
	value := outputs["certificateAuthorities"]
	if value.IsArray() && len(value.ArrayValue()) > 0 {
		value = value.ArrayValue()[0]
	}
	outputs["certificateAuthority"] = value
	return outputs, nil
}

// isPolicy says whether an input is JSON text that pulumi-aws also takes as an object.
func isPolicy(name string) bool {
	return slices.Contains([]string{"assumeRolePolicy", "policy", "policyDocument"}, name)
}

// toText converts the inputs that pulumi-aws takes in two forms: a resource stands for its ID, and
// a policy object for its JSON.
func toText(inputs resource.PropertyMap) (resource.PropertyMap, error) {
	unknown := resource.MakeComputed(resource.NewProperty(""))
	for key, value := range inputs {
		switch {
		case value.IsResourceReference():
			inputs[key] = unknown
			if id, _ := value.ResourceReferenceValue().IDString(); id != "" {
				inputs[key] = resource.NewProperty(id)
			}
		case !isPolicy(string(key)) || !reveal(value).IsObject():
		case value.ContainsUnknowns():
			inputs[key] = unknown
		default:
			text, err := json.Marshal(plain(value))
			if err != nil {
				return nil, err
			}
			inputs[key] = resource.NewProperty(string(text))
			if value.ContainsSecrets() {
				inputs[key] = resource.MakeSecret(inputs[key])
			}
		}
	}
	return inputs, nil
}

func reveal(value resource.PropertyValue) resource.PropertyValue {
	for value.IsSecret() {
		value = value.SecretValue().Element
	}
	return value
}

// plain converts a known value to Go's own types, with its secrets revealed.
func plain(value resource.PropertyValue) any {
	return value.MapRepl(nil, func(inner resource.PropertyValue) (any, bool) {
		if inner.IsSecret() {
			return plain(reveal(inner)), true
		}
		return nil, false
	})
}
