package provider

import (
	"github.com/slipway-eks/slipway/internal/scope"
)

// Components lists the resources of the package.
func Components() []scope.Definition {
	return []scope.Definition{}
}

// Methods lists the methods of those resources.
func Methods() []scope.Definition {
	return []scope.Definition{}
}
