package provider

import (
	"encoding/json"
	"testing"

	"github.com/slipway-eks/slipway/internal/version"
)

func TestTheSchemaHasTheVersionThatThePluginStandsFor(t *testing.T) {
	for program, want := range map[string]string{
		"bin/pulumi-resource-eks":                         version.Version,
		"plugins/resource-eks-v4.3.0/pulumi-resource-eks": "4.3.0",
		"resource-eks-vendored/pulumi-resource-eks":       version.Version,
	} {
		var got struct{ Name, Version string }
		if err := json.Unmarshal([]byte(versionedSchema(program)), &got); err != nil || got.Name != "eks" || got.Version != want {
			t.Errorf("%s serves %+v (%v), not eks %s", program, got, err, want)
		}
	}
}
