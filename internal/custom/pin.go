package custom

import (
	"golang.org/x/mod/semver"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

const pinToken = "eks:index:Pin"

// A Pin asks for a value that stays put, such as an image that was the latest once.
type Pin struct {
	// Key is what the value was chosen for. A new key takes a new value.
	Key prop.Value[string] `pulumi:"key"`
	// Value is the value to take now, if none is kept.
	Value prop.Value[string] `pulumi:"value"`
	// AtLeast, if given, is a version below which the value never stays or falls.
	AtLeast prop.Value[string] `pulumi:"atLeast"`
	// Renew takes Value even though the key is the same.
	Renew prop.Value[bool] `pulumi:"renew"`
}

// Keep returns the pinned value.
func (p Pin) Keep(s *scope.Scope, name string) prop.Value[string] {
	return s.Register(pinToken, name, p).Text("value")
}

type pin struct{}

// Check makes the choice, so that a kept value shows as no change at all.
func (pin) Check(olds, news prop.Node) prop.Node {
	old, wanted := prop.FromNode[Pin](olds).Fields(), prop.FromNode[Pin](news).Fields()
	value := prop.Choose(func(r *prop.Reader) prop.Value[string] {
		chosen := wanted.Value
		if wanted.Key.Get(r) == old.Key.Peek() && old.Value.Given() && !wanted.Renew.Get(r) {
			chosen = old.Value
		}
		if floor, ok := wanted.AtLeast.Known(); ok && semver.Compare(floor, chosen.Get(r)) > 0 {
			return wanted.AtLeast
		}
		return chosen
	})
	return prop.Encode(Pin{Key: wanted.Key, Value: value})
}

func (pin) Changed(olds, news prop.Node) []string { return changed(olds, news, "key", "value") }

func (pin) Outputs(inputs prop.Node, _ bool) prop.Node { return inputs }
