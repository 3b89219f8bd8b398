package eks

import (
	"encoding/json"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

func describeAddonVersions(r *request) (object, error) {
	found := []object{}
	for _, offer := range catalog.Addons {
		versions := r.addonVersions(offer)
		if len(versions) > 0 && r.admits("addonName", offer.Name) && r.admits("types", offer.Type) && r.admits("owners", offer.Owner) {
			found = append(found, object{
				"addonName": offer.Name, "type": offer.Type, "owner": offer.Owner, "publisher": "eks",
				"defaultNamespace": offer.Namespace, "addonVersions": versions,
			})
		}
	}
	return object{"addons": found}, nil
}

// addonVersions lists the newest first, which is how clients find the most recent.
func (r *request) addonVersions(offer catalog.Addon) []object {
	var order []string
	compatible := map[string][]object{}
	for _, v := range catalog.Versions {
		if !r.admits("kubernetesVersion", v.String()) {
			continue
		}
		for _, version := range offer.VersionsFor(v, r.generation()) {
			if compatible[version] == nil {
				order = append(order, version)
			}
			compatible[version] = append(compatible[version], object{
				"clusterVersion": v.String(), "platformVersions": []string{"*"},
				"defaultVersion": version == offer.DefaultVersion(v, r.generation()),
			})
		}
	}
	var versions []object
	for _, version := range order {
		versions = append(versions, object{
			"addonVersion": version, "architecture": []string{"amd64", "arm64"}, "compatibilities": compatible[version],
			"requiresConfiguration": false, "requiresIamPermissions": offer.ServiceAccount != "",
		})
	}
	return versions
}

func describeAddonConfiguration(r *request) (object, error) {
	name, version := r.query.Get("addonName"), r.query.Get("addonVersion")
	offer, ok := catalog.FindAddon(name)
	if !ok || !slices.ContainsFunc(r.addonVersions(offer), func(v object) bool { return v["addonVersion"] == version }) {
		return nil, notFound("Addon %s has no version %s", name, version)
	}
	properties := object{}
	for key, kind := range offer.Settings() {
		properties[key] = object{"type": kind}
	}
	schema, err := json.Marshal(object{"type": "object", "properties": properties, "additionalProperties": len(properties) == 0})
	identities := []object{}
	if offer.ServiceAccount != "" {
		var policies []string
		for _, policy := range offer.Policies {
			policies = append(policies, fmt.Sprintf("arn:%s:iam::aws:policy/%s", awsapi.PartitionOf(r.scope.Region).ID, policy))
		}
		identities = append(identities, object{"serviceAccount": offer.ServiceAccount, "recommendedManagedPolicies": policies})
	}
	return object{"addonName": name, "addonVersion": version, "configurationSchema": string(schema), "podIdentityConfiguration": identities}, err
}

// checkConfiguration holds the top level of JSON or YAML to the add-on's schema.
func checkConfiguration(offer catalog.Addon, text string) error {
	var values object
	if json.Unmarshal([]byte(text), &values) != nil && yaml.Unmarshal([]byte(text), &values) != nil {
		return invalid("ConfigurationValue provided in request is not supported: it is not an object in JSON or YAML")
	}
	const failed = "ConfigurationValue provided in request is not supported: Json schema validation failed: "
	types := offer.Settings()
	if len(types) == 0 {
		return nil
	}
	for _, key := range names(values) {
		switch want, got := types[key], jsonType(values[key]); {
		case want == "":
			return invalid(failed+"$.%s is not defined in the schema", key)
		case got != want && got != "null":
			return invalid(failed+"$.%s: %s found, %s expected", key, got, want)
		}
	}
	env, _ := values["env"].(object)
	for _, key := range names(env) {
		if got := jsonType(env[key]); got != "string" {
			return invalid(failed+"$.env.%s: %s found, string expected", key, got)
		}
	}
	return nil
}

func jsonType(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int, float64:
		return "integer"
	case string:
		return "string"
	case []any:
		return "array"
	}
	return "object"
}
