// Package custom holds the two custom resources that Slipway serves. Neither exists
// anywhere but in the state, and neither is in the schema: they let a component keep
// a value from one run to the next.
package custom

import (
	"reflect"

	"github.com/slipway-eks/slipway/internal/prop"
)

// A Resource decides its inputs and outputs from plain data.
type Resource interface {
	// Check returns the inputs to store, given the stored ones, which are empty at first.
	Check(olds, news prop.Node) prop.Node
	// Changed lists the inputs that call for an update.
	Changed(olds, news prop.Node) []string
	// Outputs returns the outputs of a new or updated resource.
	Outputs(inputs prop.Node, preview bool) prop.Node
}

// ByToken lists the resources.
var ByToken = map[string]Resource{
	randomSuffixToken: randomSuffix{},
	pinToken:          pin{},
}

// changed lists those of the named properties that differ or may differ.
func changed(olds, news prop.Node, names ...string) (differing []string) {
	for _, name := range names {
		if news.Field(name).Unknown || !reflect.DeepEqual(news.Field(name).Plain(), olds.Field(name).Plain()) {
			differing = append(differing, name)
		}
	}
	return differing
}
