package userdata

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"unicode"
)

// renderWindows writes a PowerShell script around Start-EKSBootstrap.ps1.
func renderWindows(s Spec) (string, error) {
	var body string
	if !s.Partial {
		bootstrap, err := windowsBootstrap(s)
		if err != nil {
			return "", err
		}
		body = bootstrap + "\n"
	}
	if s.Script != "" {
		// Scripts copied from AWS's guides come in the tags of whole user data.
		script := strings.TrimSpace(clean(s.Script))
		script = strings.TrimSuffix(strings.TrimPrefix(script, "<powershell>"), "</powershell>")
		body += "& ([scriptblock]::Create(" + powerShellString(script) + "))\n"
	}
	if body == "" {
		return "", nil
	}
	return "<powershell>\n" + body + "</powershell>\n", nil
}

func windowsBootstrap(s Spec) (string, error) {
	services, err := s.Cluster.services()
	if err != nil {
		return "", err
	}
	if services.Addr().Is6() {
		return "", errors.New("EKS does not run Windows nodes in IPv6 clusters; choose another operating system")
	}
	extra, _ := windowsWords(s.BootstrapExtraArgs) // checked by windowsProblems
	line := `& "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1"`
	for _, parameter := range [][2]string{
		{"-EKSClusterName", s.Cluster.Name},
		{"-APIServerEndpoint", s.Cluster.Endpoint},
		{"-Base64ClusterCA", s.Cluster.CertificateAuthority},
		{"-DNSClusterIP", ClusterDNS(services).String()},
		{"-ServiceCIDR", s.Cluster.ServiceCIDR},
		{"-KubeletExtraArgs", windowsFlags(s)},
	} {
		// PowerShell refuses a repeated parameter, so the user's replaces ours.
		if name, value := parameter[0], parameter[1]; value != "" && !hasParameter(extra, name) {
			line += " " + name + " " + powerShellString(value)
		}
	}
	for _, word := range extra {
		if !isParameter(word) {
			word = powerShellString(word)
		}
		line += " " + word
	}
	return line + " 3>&1 4>&1 5>&1 6>&1", nil
}

// windowsFlags returns kubelet's flags as the end of its command line.
func windowsFlags(s Spec) string {
	flags, _ := windowsWords(s.KubeletExtraArgs) // checked by windowsProblems
	flags = s.withIdentity(flags)
	for i, flag := range flags {
		if strings.ContainsAny(flag, ` "`) {
			flags[i] = `"` + strings.ReplaceAll(flag, `"`, `\"`) + `"`
		}
	}
	return strings.Join(flags, " ")
}

// windowsWords splits as words does, except that a backslash is part of a path.
func windowsWords(text string) ([]string, error) {
	split, err := words(strings.ReplaceAll(text, `\`, "\x00"))
	for i, word := range split {
		split[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return split, err
}

func isParameter(word string) bool {
	name, dashed := strings.CutPrefix(word, "-")
	return dashed && name != "" && isASCII(name) && unicode.IsLetter(rune(name[0])) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasParameter(args []string, name string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, name) })
}

// powerShellString returns an expression whose value is text. It is in base64 where a
// literal would not do: the launch agent acts on tags anywhere in user data, and
// PowerShell takes typographic quotes for plain ones.
func powerShellString(text string) string {
	if isASCII(text) && !strings.Contains(text, "<") {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return "([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('" + base64.StdEncoding.EncodeToString([]byte(text)) + "')))"
}

func windowsProblems(s Spec) []Fault {
	r, _ := misplaced(s)
	r.unsupported(s, len(s.KubeletConfig) > 0, "kubeletConfig", "use kubeletExtraArgs")
	r.bootstrapProblems(s)
	_, err := windowsWords(s.KubeletExtraArgs)
	r.addIf(err != nil, "kubeletExtraArgs", unclosedQuote)
	extra, err := windowsWords(s.BootstrapExtraArgs)
	r.addIf(err != nil, "bootstrapExtraArgs", unclosedQuote)
	r.addIf(hasParameter(extra, "-KubeletExtraArgs") && windowsFlags(s) != "", "bootstrapExtraArgs",
		"has -KubeletExtraArgs, which would replace labels, taints and kubeletExtraArgs; move those flags to kubeletExtraArgs")
	r.identityProblems(s)
	return r
}
