package scope_test

import (
	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type inputs struct {
	Text  prop.Value[string]   `pulumi:"text"`
	List  prop.Value[[]string] `pulumi:"list"`
	Role  aws.Role             `pulumi:"role"`
	Thing thingRef             `pulumi:"thing"`
	Self  thingRef             `pulumi:"__self__"`
}

type outputs struct {
	Result prop.Value[any] `pulumi:"result"`
}

const thingToken = "eks:index:Thing"

type thingRef struct{ prop.Resource }

func (thingRef) Token() string { return thingToken }

// thing defines a component whose one output is what build returns.
func thing(build func(*scope.Scope, inputs) any) scope.Definition {
	return scope.Define(thingToken, func(s *scope.Scope, in inputs) (outputs, error) {
		return outputs{prop.Build[any](build(s, in))}, nil
	})
}

func result(run *et.Run, name string) et.Value { return run.Get(thingToken, name).Outputs.At("result") }
