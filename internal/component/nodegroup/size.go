package nodegroup

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
)

// A size is how many nodes a group has.
type size struct {
	Min     prop.Value[int] `pulumi:"minSize"`
	Desired prop.Value[int] `pulumi:"desiredSize"`
	Max     prop.Value[int] `pulumi:"maxSize"`
}

// withDefaults fills in 1, 2 and 2, each moved as far as the given sizes demand. A desired
// size that is ignored may be long out of date in a running stack, and so moves nothing.
func (given size) withDefaults(desiredCounts bool) size {
	desired := given.Desired.If(desiredCounts)
	fit := func(usual int, floor, ceiling []prop.Value[int]) prop.Value[int] {
		return prop.Derive(func(r *prop.Reader) int {
			number := usual
			for _, value := range floor {
				number = max(number, value.Get(r))
			}
			for _, value := range ceiling {
				if limit, ok := value.Lookup(r); ok {
					number = min(number, max(limit, 0))
				}
			}
			return number
		})
	}
	return size{
		Min:     given.Min.Else(fit(1, nil, []prop.Value[int]{desired, given.Max})),
		Desired: given.Desired.Else(fit(2, []prop.Value[int]{given.Min}, []prop.Value[int]{given.Max})),
		Max:     given.Max.Else(fit(2, []prop.Value[int]{given.Min, desired}, nil)),
	}
}

// scaling decides the desired size of a group that an autoscaler may also set.
type scaling struct {
	size
	// given is the desired size in the program.
	given prop.Value[int]
	// ignoreChanges is the input ignoreScalingChanges.
	ignoreChanges prop.Value[bool]
	// keep is the edition's wish to set the size only when the program changes it.
	keep bool
}

func newScaling(l *launch, given size, ignoreChanges prop.Value[bool]) scaling {
	return scaling{
		size:  given.withDefaults(l.c.Defaults.Corrected || !ignoreChanges.Peek()),
		given: given.Desired, ignoreChanges: ignoreChanges, keep: l.c.Defaults.KeepDesiredSize,
	}
}

// desired returns the size to send, and whether the one in the state should win over it.
// AWS takes new bounds only together with a size, so then the group's present one is sent.
func (z scaling) desired(before prop.Value[record], present func(name prop.Value[string]) prop.Value[int]) (prop.Value[int], bool) {
	if ignore, told := z.ignoreChanges.Known(); told || !z.keep {
		return z.Desired, ignore
	}
	old := before.Fields().Size.Fields()
	switch {
	case !old.Min.Given():
		return z.Desired, true
	case z.given.Given() && differ(z.given, old.Desired):
		return z.Desired, false
	case !differ(z.Min, old.Min) && !differ(z.Max, old.Max):
		return z.Desired, true
	}
	now := aws.Optional(present(before.Fields().Name)).Else(z.Desired)
	return prop.Derive(func(r *prop.Reader) int { return min(max(now.Get(r), z.Min.Get(r)), z.Max.Get(r)) }), false
}

// asked returns the size as the next update should remember it.
func (z scaling) asked() prop.Value[size] {
	return prop.Of(size{Min: z.Min, Desired: z.given, Max: z.Max})
}

func differ(a, b prop.Value[int]) bool { return a.IsUnknown() || a.Node().V != b.Node().V }
