package kube

import (
	"regexp"
	"strings"
	"sync"

	"github.com/slipway-eks/slipway/internal/prop"
)

// The lengths that Kubernetes allows.
const (
	maxLabel     = 63
	maxSubdomain = 253
)

var label = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`) })

// IsLabel reports whether a text is a DNS label, as the name of a namespace must be.
func IsLabel(text string) bool { return len(text) <= maxLabel && label().MatchString(text) }

// CheckLabel records a problem if a name is not a DNS label.
func CheckLabel(problems *prop.Problems, name prop.Value[string]) {
	if text, known := name.Known(); known && !IsLabel(text) {
		problems.Add(name, "%s is not a name that Kubernetes takes; use up to %d lower-case letters, digits and inner hyphens", name, maxLabel)
	}
}

// CheckSubdomain records a problem if a name is not a DNS subdomain, as that of most objects must be.
func CheckSubdomain(problems *prop.Problems, name prop.Value[string]) {
	text, known := name.Known()
	valid := len(text) <= maxSubdomain
	for part := range strings.SplitSeq(text, ".") {
		valid = valid && label().MatchString(part)
	}
	if known && !valid {
		problems.Add(name, "%s is not a name that Kubernetes takes; use up to %d lower-case letters, digits, and inner hyphens and dots", name, maxSubdomain)
	}
}
