package userdata

import (
	"slices"
	"strings"
	"unicode"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/jsfmt"
)

const taintsFlag = "--register-with-taints"

// KubeletEffect returns kubelet's spelling of an effect from the EKS API.
func KubeletEffect(managedEffect string) (string, bool) {
	switch managedEffect {
	case "NO_SCHEDULE":
		return "NoSchedule", true
	case "NO_EXECUTE":
		return "NoExecute", true
	case "PREFER_NO_SCHEDULE":
		return "PreferNoSchedule", true
	}
	return "", false
}

// labels returns the labels to write.
func (s Spec) labels() map[string]string {
	if s.Partial {
		return nil
	}
	return s.Labels
}

// taints returns the taints to write. Kubernetes tells taints apart by key and
// effect; pulumi-eks keeps them in a JavaScript object, by key alone.
func (s Spec) taints() []Taint {
	if s.Partial {
		return nil
	}
	var distinct jsfmt.Object
	for _, taint := range s.Taints {
		identity := taint.Key
		if s.corrected() {
			identity += ":" + taint.Effect
		}
		distinct.Set(identity, taint)
	}
	var taints []Taint
	for _, taint := range distinct.All() {
		taints = append(taints, taint.(Taint))
	}
	return taints
}

func (s Spec) labelPairs() []string {
	var pairs []string
	for _, key := range jsfmt.Keys(s.labels()) {
		pairs = append(pairs, key+"="+s.Labels[key])
	}
	return pairs
}

func (s Spec) taintSpecs() []string {
	var specs []string
	for _, taint := range s.taints() {
		if taint.Value != "" {
			taint.Key += "=" + taint.Value
		}
		specs = append(specs, taint.Key+":"+taint.Effect)
	}
	return specs
}

// withIdentity appends the flags for the labels and taints to the user's own.
func (s Spec) withIdentity(flags []string) []string {
	taints := s.taintSpecs()
	if s.corrected() && taints != nil {
		// Kubelet adds up repeated label flags, but keeps only the last taint flag.
		var own []string
		own, flags = takeOption(flags, taintsFlag)
		taints = append(own, taints...)
	}
	if labels := s.labelPairs(); labels != nil {
		flags = append(flags, "--node-labels="+strings.Join(labels, ","))
	}
	if taints != nil {
		flags = append(flags, taintsFlag+"="+strings.Join(taints, ","))
	}
	return flags
}

// recordedFlags returns kubelet's flags as pulumi-eks makes them.
func (s Spec) recordedFlags() []string {
	if s.KubeletExtraArgs == "" {
		return s.withIdentity(nil)
	}
	return s.withIdentity(strings.Split(s.KubeletExtraArgs, " "))
}

// serviceFlags returns kubelet's flags on Amazon Linux, one argument each. Both
// nodeadm and bootstrap.sh join them into one variable that systemd splits again, so
// an argument with a space stays whole only in quotes of its own, which must differ
// from those around the variable.
func (s Spec) serviceFlags(extraArgs ...string) []string {
	var flags []string
	for _, text := range extraArgs {
		more, _ := words(text) // checked by flagProblems
		flags = append(flags, more...)
	}
	flags = s.withIdentity(flags)
	quote := "'"
	if s.OS == ami.AL2 {
		quote = `"`
	}
	for i, flag := range flags {
		if flag == "" || strings.Contains(flag, " ") {
			flags[i] = quote + flag + quote
		}
	}
	return flags
}

// takeOption removes every use of an option that has a value, and returns the values.
func takeOption(args []string, name string) (values, rest []string) {
	for i := 0; i < len(args); i++ {
		switch value, joined := strings.CutPrefix(args[i], name+"="); {
		case joined:
			values = append(values, value)
		case args[i] == name && i+1 < len(args):
			i++
			values = append(values, args[i])
		default:
			rest = append(rest, args[i])
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" }), rest
}

// flagProblems reports text that cannot reach kubelet on Amazon Linux as it is.
func (r *report) flagProblems(s Spec) {
	r.argumentProblems("kubeletExtraArgs", s.KubeletExtraArgs)
	r.identityProblems(s)
}

func (r *report) argumentProblems(input, kubeletArgs string) {
	flags, err := words(kubeletArgs)
	r.addIf(err != nil, input, unclosedQuote)
	r.addIf(slices.ContainsFunc(flags, func(flag string) bool { return hasControl(flag) || strings.ContainsAny(flag, `\"'`) }), input,
		"has a kubelet argument that itself holds a quote, a backslash or a control character, which systemd would not pass on; use kubeletConfig")
}

// identityProblems reports labels and taints that no quoting keeps apart in a flag.
func (r *report) identityProblems(s Spec) {
	const problem = "holds a comma, a line break or another control character, which Kubernetes does not allow; remove it"
	splits := func(text string) bool { return hasControl(text) || strings.Contains(text, ",") }
	r.addIf(slices.ContainsFunc(s.labelPairs(), splits), "labels", problem)
	r.addIf(slices.ContainsFunc(s.taintSpecs(), splits), "taints", problem)
}

// flagFaults reports what goes wrong in recordedFlags.
func (r *report) flagFaults(s Spec) {
	const problem = "holds characters that Kubernetes does not allow, which are written unescaped; keep to letters, digits and - _ . /"
	odd := func(text string) bool { return !isPlain(text) || strings.Contains(text, ",") }
	r.addIf(slices.ContainsFunc(s.labelPairs(), odd), "labels", problem)
	r.addIf(slices.ContainsFunc(s.taintSpecs(), odd), "taints", problem)
	r.addIf(len(s.Taints) > 0 && strings.Contains(s.KubeletExtraArgs, taintsFlag), "kubeletExtraArgs",
		"has "+taintsFlag+", which the taints input overrides; move those taints there")
	r.taintFaults(s)
}

func (r *report) taintFaults(s Spec) {
	corrected := s
	corrected.Corrected = true
	r.addIf(len(s.taints()) < len(corrected.taints()), "taints",
		"has one key with several effects, and nodes start with only the last; give each taint a key of its own")
}

func hasControl(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }
