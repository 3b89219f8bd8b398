package provider

import (
	"reflect"

	"github.com/slipway-eks/slipway/internal/component/addon"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Components lists the resources of the package.
func Components() []scope.Definition {
	return []scope.Definition{
		scope.Define("eks:index:Addon", addon.New),
		scope.Define(core.VpcCniAddonToken, addon.NewCNI),
	}
}

// Methods lists the methods of those resources.
func Methods() []scope.Definition {
	return []scope.Definition{}
}

// Types lists the enumerations that the SDKs offer for inputs which take any string.
func Types() []reflect.Type {
	return []reflect.Type{}
}
