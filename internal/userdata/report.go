package userdata

import (
	"fmt"

	"github.com/slipway-eks/slipway/internal/ami"
)

// report collects problems or faults.
type report []Fault

func (r *report) addIf(condition bool, input, problem string) {
	if condition {
		*r = append(*r, Fault{input, problem})
	}
}

// unsupported reports an input that is set but means nothing to the spec's system.
func (r *report) unsupported(s Spec, set bool, input, remedy string) {
	r.addIf(set, input, fmt.Sprintf("is not supported on %s; %s", s.OS, remedy))
}

// misplaced reports bottlerocketSettings and nodeadmExtraOptions on a system that is
// not theirs. pulumi-eks refuses some such uses and ignores others; the corrected form
// refuses all.
func misplaced(s Spec) (refused, ignored report) {
	add := func(isIgnored bool, input string, owner ami.OS) {
		to := &refused
		if isIgnored && !s.corrected() {
			to = &ignored
		}
		to.addIf(s.OS != owner, input, fmt.Sprintf("is not supported on %s; remove it, or set operatingSystem to %s", s.OS, owner))
	}
	if s.BottlerocketSettings != nil {
		add(s.Kind == CloudFormation, "bottlerocketSettings", ami.Bottlerocket)
	}
	if len(s.NodeadmParts) > 0 {
		add(true, "nodeadmExtraOptions", ami.AL2023)
	}
	return refused, ignored
}

// bootstrapProblems are those of a system that is joined by a bootstrap command.
func (r *report) bootstrapProblems(s Spec) {
	problem := fmt.Sprintf("needs a launch template that names an image on %s; set amiId", s.OS)
	r.addIf(s.Partial && s.KubeletExtraArgs != "", "kubeletExtraArgs", problem)
	r.addIf(s.Partial && s.BootstrapExtraArgs != "", "bootstrapExtraArgs", problem)
}
