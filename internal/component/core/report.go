package core

import (
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// UseEdition ends the warning about a fault that only a newer edition may correct.
const UseEdition = `move to edition "2026", which corrects this`

// Ignored reports an input that has no effect where it is given. That is an error,
// unless a running stack may have it.
func (c Cluster) Ignored(s *scope.Scope, input prop.Any, why string) {
	switch {
	case input.Node().V == nil:
	case c.Defaults.Corrected:
		s.Problems.Add(input, "%s", why)
	default:
		s.Problems.Warn(input, "%s", why)
	}
}

// Decide returns a flag on which it depends whether children exist. If it is unknown,
// it warns that the preview may be incomplete, and guesses.
func Decide(s *scope.Scope, flag prop.Value[bool], fallback bool) bool {
	Incomplete(s, flag)
	if known, ok := flag.Known(); ok {
		return known
	}
	return fallback
}

// Incomplete warns of each value that decides which children exist and is unknown. A
// value that decoding refused is unknown too, but comes from no resource.
func Incomplete(s *scope.Scope, deciding ...prop.Any) {
	for _, v := range deciding {
		if n := v.Node(); n.Unknown && n.Err == nil && len(n.Deps) > 0 {
			s.Problems.Warn(v, "is not known until the update, so this preview may not list every resource")
		}
	}
}
