package userdata

import (
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/yamltext"
)

// renderAL2023 writes a MIME document, from which nodeadm takes the NodeConfig parts,
// later over earlier, and cloud-init the others.
func renderAL2023(s Spec) (string, error) {
	var parts []Part
	if !s.Partial {
		parts = append(parts, nodeConfig("cluster", new(jsfmt.Object).
			Set("name", s.Cluster.Name).
			Set("apiServerEndpoint", s.Cluster.Endpoint).
			Set("certificateAuthority", s.Cluster.CertificateAuthority).
			Set("cidr", s.Cluster.ServiceCIDR)))
	}
	if kubelet := nodeadmKubelet(s); kubelet.Len() > 0 {
		parts = append(parts, nodeConfig("kubelet", kubelet))
	}
	parts = append(parts, userParts(s)...)
	if s.Kind == CloudFormation {
		parts = append(parts, Part{scriptType, shebang + "\n" + signal(s)})
	}
	if s.corrected() {
		return multipart(parts), nil
	}
	return recordedMultipart(boundary, parts) + "\n", nil
}

func nodeConfig(section string, content any) Part {
	return Part{nodeConfigType, "---\n" + yamltext.Marshal(new(jsfmt.Object).
		Set("apiVersion", "node.eks.aws/v1alpha1").
		Set("kind", "NodeConfig").
		Set("spec", map[string]any{section: content}))}
}

func nodeadmKubelet(s Spec) jsfmt.Object {
	var kubelet jsfmt.Object
	if len(s.KubeletConfig) > 0 {
		kubelet.Set("config", s.KubeletConfig)
	}
	flags := s.recordedFlags()
	if s.corrected() {
		flags = s.serviceFlags(s.KubeletExtraArgs)
	}
	if len(flags) > 0 {
		kubelet.Set("flags", flags)
	}
	return kubelet
}

// userParts returns the parts that hold the user's own text.
func userParts(s Spec) []Part {
	parts := slices.Clone(s.NodeadmParts)
	if s.Script != "" {
		parts = append(parts, Part{scriptType, s.Script})
	}
	if s.corrected() {
		for i, part := range parts {
			parts[i] = part.tidied()
		}
	}
	return parts
}

func (p Part) tidied() Part {
	p.ContentType = strings.TrimSpace(p.ContentType)
	if isScript(p) {
		return Part{p.ContentType, runnable(p.Content)}
	}
	return Part{p.ContentType, clean(p.Content)}
}

func al2023Problems(s Spec) []Fault {
	r, _ := misplaced(s)
	r.unsupported(s, s.BootstrapExtraArgs != "", "bootstrapExtraArgs", "it has no bootstrap script, so use nodeadmExtraOptions")
	if s.corrected() {
		r.flagProblems(s)
		r.addIf(slices.ContainsFunc(userParts(s), lacksType), "nodeadmExtraOptions", notAType)
	}
	return r
}

const notAType = "has a contentType that is not a MIME type on one line; give one such as " + nodeConfigType + " or text/x-shellscript"

func lacksType(part Part) bool {
	kind, _ := mediaType(part)
	return kind == ""
}

func al2023Faults(s Spec) []Fault {
	_, r := misplaced(s)
	flags, err := words(s.KubeletExtraArgs)
	r.addIf(s.KubeletExtraArgs != "" && (err != nil || len(flags) != strings.Count(s.KubeletExtraArgs, " ")+1 || hasControl(s.KubeletExtraArgs)),
		"kubeletExtraArgs", "is split at every space, even in quotes, and nowhere else; put one space between arguments and none inside them")
	r.flagFaults(s)
	r.addIf(slices.ContainsFunc(s.NodeadmParts, lacksType), "nodeadmExtraOptions", notAType)
	r.partFaults("nodeadmExtraOptions", s.NodeadmParts...)
	if s.Script != "" {
		r.partFaults("nodeUserData", Part{scriptType, s.Script})
	}
	return r
}

func (r *report) partFaults(input string, parts ...Part) {
	var endsEarly, odd, noInterpreter, garbled bool
	for _, part := range parts {
		endsEarly = endsEarly || strings.Contains("\n"+part.Content, "\n--"+boundary)
		if isScript(part) {
			odd = odd || clean(part.Content) != part.Content
			noInterpreter = noInterpreter || !strings.HasPrefix(clean(part.Content), "#!")
			garbled = garbled || !isASCII(clean(part.Content))
		}
	}
	r.addIf(endsEarly, input, "has a line that starts with --"+boundary+", which ends its MIME part early; change that line")
	r.addIf(odd, input, savedOddly)
	r.addIf(noInterpreter, input, "has a script whose first line does not start with #!, so cloud-init cannot run it; start it with #!/bin/bash")
	r.addIf(garbled, input, "has a script with characters outside ASCII, which cloud-init garbles; write them as escapes")
}
