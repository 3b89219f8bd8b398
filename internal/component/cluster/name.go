package cluster

import (
	"strconv"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Who chose a cluster's name. Stacks hold these words.
const (
	byProgram  = "program"
	byProvider = "provider"
	// bySlipway is for a cluster with a log group, which needs the name first.
	bySlipway = "slipway"
)

// A name is what the cluster is called in EKS.
type name struct {
	chosenBy string
	// sent is absent if the AWS provider is to choose.
	sent prop.Value[string]
	// expected is what the name will be, and is unknown if the provider has yet to choose.
	expected prop.Value[string]
	// yields says that a name in the state wins, so that lost history can replace no cluster.
	yields bool
}

func (p *plan) planName(s *scope.Scope) name {
	before, given := p.before, p.args.Name
	ours := before.NamedBy.Peek() == bySlipway
	switch {
	case given.IsSet():
		return name{byProgram, given, given, false}
	case p.guard.replaces() && (ours || p.logs.hasGroup):
		// A name of its own lets the new cluster be made before the old one goes.
		fresh := generateName(s, before.endpoint().Peek())
		return name{bySlipway, fresh, fresh, false}
	case ours:
		return name{bySlipway, before.name, before.name, true}
	case p.logs.hasGroup && !before.exists():
		fresh := generateName(s, "")
		return name{bySlipway, fresh, fresh, true}
	}
	kept := before.name.If(before.NamedBy.Peek() != byProgram && !p.guard.replaces())
	return name{byProvider, given, kept.Else(prop.Unknown[string]()), false}
}

// overlaps reports whether a cluster that is being replaced can stay until its successor is ready.
func (p *plan) overlaps() bool {
	return p.guard.replaces() && p.name.expected.Peek() != p.before.name.Peek()
}

// generateName returns a name like the provider's, which is the same in a preview and in
// its update. Stacks in different backends can have the same URNs, so it passes over a
// name that is taken.
func generateName(s *scope.Scope, seed string) prop.Value[string] {
	const attempts, digits = 20, 7
	var candidate prop.Value[string]
	for i := range attempts {
		candidate = prop.Of(s.Name + core.EKSClusterSuffix + "-" + core.ShortHash(string(s.Self().Ref().URN) + seed + strconv.Itoa(i))[:digits])
		if !isTaken(s, candidate) {
			break
		}
	}
	return candidate
}

func isTaken(s *scope.Scope, name prop.Value[string]) bool {
	return aws.LookUpCluster(s, name).Node().V != nil
}

// ownsName reports whether the name is that of the stack's cluster, or of none.
func (p *plan) ownsName(s *scope.Scope) bool {
	return p.name.expected.Peek() == p.before.name.Peek() || !isTaken(s, p.name.expected)
}
