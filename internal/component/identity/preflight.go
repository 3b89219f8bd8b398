package identity

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightIdentity judges a WorkloadIdentity before it makes anything.
func preflightIdentity(s *scope.Scope, c core.Cluster, args Args) {
	i, on := inspect.Begin(s, c)
	if !on {
		return
	}
	statements := prop.List(document(args.Statements)).At(args.Statements.Path())
	i.Judge(
		// The CNI is a DaemonSet, so no Fargate profile takes its pods.
		args.Subject(i, args.Namespace.If(args.Preset.Peek() != "vpc-cni")),
		inspect.Tags(args.Tags),
		&preflight.Name{Text: inspect.Input(args.RoleName), Of: "an IAM role", Longest: 64},
		&preflight.Policies{List: inspect.Texts(statements), Of: "a role's inline policies", Largest: policy.MaxInlineSize},
	)
}

// Subject describes for preflight how the pods in a namespace get their role. It is nil
// for IRSA, whose needs [Binding.Check] sees to.
func (b Binding) Subject(i *inspect.Inspection, namespace prop.Value[string]) *preflight.Identity {
	if b.IsIRSA() || b.IdentityType.IsUnknown() || b.OIDCProviderARN.IsSet() {
		return nil
	}
	return i.PodIdentity(b.IdentityType, namespace)
}
