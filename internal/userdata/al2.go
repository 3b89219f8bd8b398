package userdata

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/jsfmt"
)

const (
	bootstrapScript = "/etc/eks/bootstrap.sh"
	kubeletOption   = "--kubelet-extra-args"
	scriptPath      = "/opt/user-data"
	runScript       = "chmod +x " + scriptPath + "\n" + scriptPath + "\n"
)

// renderAL2 writes a shell script around bootstrap.sh. EKS wants it in MIME.
func renderAL2(s Spec) (string, error) {
	if !s.corrected() {
		return recordedAL2(s), nil
	}
	body := kubeletConfigHook(s.KubeletConfig)
	if !s.Partial {
		bootstrap, err := bootstrapCommand(s)
		if err != nil {
			return "", err
		}
		body += bootstrap + "\n"
	}
	if s.Script != "" {
		body += writeFile(scriptPath, runnable(s.Script)) + runScript
	}
	if s.Kind == CloudFormation {
		body += signal(s)
	}
	switch {
	case body == "":
		return "", nil
	case s.Kind == Managed:
		return multipart([]Part{{scriptType, shebang + "\n" + body}}), nil
	}
	return shebang + "\n" + body, nil
}

func bootstrapCommand(s Spec) (string, error) {
	services, err := s.Cluster.services()
	if err != nil {
		return "", err
	}
	// Left to itself, the script guesses the DNS address from the VPC's range.
	args := []string{
		bootstrapScript, "--apiserver-endpoint", s.Cluster.Endpoint, "--b64-cluster-ca", s.Cluster.CertificateAuthority,
		s.Cluster.Name, "--dns-cluster-ip", ClusterDNS(services).String(),
	}
	if services.Addr().Is6() {
		args = append(args, "--ip-family", "ipv6", "--service-ipv6-cidr", s.Cluster.ServiceCIDR)
	}

	// The script keeps the last of a repeated option. So the user's go after ours,
	// and all of kubelet's flags into one.
	extra, _ := words(s.BootstrapExtraArgs) // checked by al2Problems
	kubeletArgs, extra := takeOption(extra, kubeletOption)
	args = append(args, extra...)
	if flags := s.serviceFlags(append(kubeletArgs, s.KubeletExtraArgs)...); len(flags) > 0 {
		args = append(args, kubeletOption, strings.Join(flags, " "))
	}
	return command(args...), nil
}

// kubeletConfigHook returns commands that have the configuration merged into
// kubelet's own each time it starts. Merging at once would be too early, since
// bootstrap.sh overwrites several fields, and after it too late for those that kubelet
// reads only when it registers.
func kubeletConfigHook(config map[string]any) string {
	if len(config) == 0 {
		return ""
	}
	const (
		target    = "/etc/kubernetes/kubelet/kubelet-config.json"
		overrides = "/etc/kubernetes/kubelet/overrides.json"
		merge     = "/etc/kubernetes/kubelet/merge-overrides.sh"
		dropIns   = "/etc/systemd/system/kubelet.service.d"
	)
	return writeFile(overrides, jsfmt.JSON(config)) +
		writeFile(merge, fmt.Sprintf("jq -s '.[0] * .[1]' %[1]s %[2]s >%[1]s.new && mv %[1]s.new %[1]s", target, overrides)) +
		"mkdir -p " + dropIns + "\n" +
		writeFile(dropIns+"/40-overrides.conf", "[Service]\nExecStartPre=/bin/bash "+merge)
}

func recordedAL2(s Spec) string {
	text := shebang + "\n" + kubeletConfigHook(s.KubeletConfig) + bootstrapScript +
		` --apiserver-endpoint "` + s.Cluster.Endpoint + `" --b64-cluster-ca "` + s.Cluster.CertificateAuthority + `" "` + s.Cluster.Name + `"`
	if s.BootstrapExtraArgs != "" {
		text += " " + s.BootstrapExtraArgs
	}
	switch flags := s.recordedFlags(); {
	case len(flags) == 1:
		text += " " + kubeletOption + " " + flags[0]
	case len(flags) > 1:
		text += " " + kubeletOption + " '" + strings.Join(flags, " ") + "'"
	}
	if s.Script != "" {
		end := recordedDelimiter(s)
		text += "\ncat >" + scriptPath + " <<" + end + "\n" + s.Script + "\n" + end + "\n" + strings.TrimSuffix(runScript, "\n")
	}
	switch s.Kind {
	case Managed:
		return recordedMultipart("==MYBOUNDARY==", []Part{{scriptType, text}})
	case CloudFormation:
		return text + "\n\n" + signal(s)
	}
	return text + "\n\n"
}

func recordedDelimiter(s Spec) string {
	if s.Kind == CloudFormation {
		return s.StackName + "-user-data"
	}
	return s.GroupName + "-user-data"
}

func al2Problems(s Spec) []Fault {
	r, _ := misplaced(s)
	if s.corrected() {
		r.bootstrapProblems(s)
		r.flagProblems(s)
		extra, err := words(s.BootstrapExtraArgs)
		r.addIf(err != nil, "bootstrapExtraArgs", unclosedQuote)
		kubeletArgs, _ := takeOption(extra, kubeletOption)
		for _, text := range kubeletArgs {
			r.argumentProblems("bootstrapExtraArgs", text)
		}
	}
	return r
}

func al2Faults(s Spec) []Fault {
	_, r := misplaced(s)
	flags := s.recordedFlags()
	unquoted := len(flags) == 1 && !isPlain(s.KubeletExtraArgs)
	r.addIf(unquoted || strings.Contains(s.KubeletExtraArgs, "'") || hasControl(s.KubeletExtraArgs), "kubeletExtraArgs",
		"is written into a script unescaped, where the shell acts on some of its characters; avoid them, or use kubeletConfig")
	r.flagFaults(s)
	r.addIf(actsInShell(s.BootstrapExtraArgs), "bootstrapExtraArgs",
		"is written into a script unescaped, where the shell acts on some of its characters; put them in single quotes")
	r.addIf(len(flags) > 0 && strings.Contains(s.BootstrapExtraArgs, kubeletOption), "bootstrapExtraArgs",
		"has "+kubeletOption+", which labels, taints and kubeletExtraArgs override; move those flags to kubeletExtraArgs")
	r.addIf(guessesWrongDNS(s), "bootstrapExtraArgs",
		"lacks the cluster's DNS address, which AL2 cannot guess for this service range; add --dns-cluster-ip, or for IPv6 --ip-family and --service-ipv6-cidr")
	if s.Script != "" {
		end := recordedDelimiter(s)
		r.addIf(expandsEarly(s.Script), "nodeUserData",
			"is expanded by the shell before it is saved, so its variables are empty and its substitutions run early; escape each $ and ` with a backslash")
		r.addIf(!isPlain(end) || strings.Contains("\n"+s.Script+"\n", "\n"+end+"\n"), "nodeUserData",
			"is cut short or never runs, because the group's name marks its end; give the group a plain name that is not a line of the script")
		r.addIf(clean(s.Script) != s.Script, "nodeUserData", savedOddly)
	}
	return r
}

// guessesWrongDNS reports whether the service range is neither of the two that
// bootstrap.sh tries, and nothing tells it so.
func guessesWrongDNS(s Spec) bool {
	services, err := s.Cluster.services()
	if err != nil || s.KubeletConfig["clusterDNS"] != nil || strings.Contains(s.KubeletExtraArgs, "--cluster-dns") {
		return false
	}
	told := strings.Contains(s.BootstrapExtraArgs, "--dns-cluster-ip") || strings.Contains(s.BootstrapExtraArgs, "--service-ipv")
	return !told && !slices.Contains([]string{"10.100.0.10", "172.20.0.10"}, ClusterDNS(services).String())
}

// actsInShell reports whether a shell would do more with text than split and unquote it.
func actsInShell(text string) bool {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote == '\'':
		case c == '\\':
			i++
		case c == '$' || c == '`':
			return true
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case strings.IndexByte(";&|<>()#\r\n", c) >= 0:
			return true
		}
	}
	return quote != 0
}

// expandsEarly reports whether an unquoted here-document would expand part of text.
func expandsEarly(text string) bool {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '`':
			return true
		case '$':
			if i+1 < len(text) && strings.IndexByte(" \t\n\"'/)|", text[i+1]) < 0 {
				return true
			}
		}
	}
	return false
}
