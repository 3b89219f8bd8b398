package enginetest

import "github.com/slipway-eks/slipway/internal/prop"

// NewAWS returns an account on its own, for a fake provider to serve to the real engine.
func NewAWS() *AWS { return newAWS(nil) }

// Invoke answers one of the provider's functions.
func (a *AWS) Invoke(token string, args prop.Node) (prop.Node, error) {
	answer, _, err := a.lookUp(shortType(token), Value{Node: args})
	return answer, err
}

// Create makes a resource, or previews that, and returns its id and outputs.
func (a *AWS) Create(urn prop.URN, inputs prop.Node, preview bool) (string, prop.Node) {
	return a.deploy(&Resource{URN: urn, Type: urn.Type(), Name: urn.Name(), stored: inputs}, nil, preview)
}

// Read returns the outputs of a resource that exists.
func (a *AWS) Read(token, id string) (prop.Node, error) { return a.read(token, id) }
