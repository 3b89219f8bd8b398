// Package awsauth writes the entries of the aws-auth ConfigMap, which maps IAM
// principals to Kubernetes users and groups. Callers decide who is mapped.
package awsauth

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/yamltext"
)

// Mapping gives an IAM role or user a Kubernetes identity.
type Mapping struct {
	ARN      string
	Username string
	Groups   []string
}

// Roles returns the text of mapRoles.
func Roles(mappings []Mapping) string { return render("rolearn", mappings) }

// Users returns the text of mapUsers.
func Users(mappings []Mapping) string { return render("userarn", mappings) }

func render(arnKey string, mappings []Mapping) string {
	entries := make([]any, len(mappings))
	for i, m := range mappings {
		entries[i] = new(jsfmt.Object).Set(arnKey, m.ARN).Set("username", m.Username).Set("groups", m.Groups)
	}
	return yamltext.Marshal(entries)
}

// NodeMapping lets Linux instances with the role join the cluster. Like the other
// mappings it takes the ARN as it is: see [WithoutPath].
func NodeMapping(roleARN string) Mapping {
	return Mapping{
		ARN:      roleARN,
		Username: "system:node:{{EC2PrivateDNSName}}",
		Groups:   []string{"system:bootstrappers", "system:nodes"},
	}
}

// WindowsNodeMapping lets Windows instances with the role join the cluster. Their
// kube-proxy runs on the host, with the node's identity.
func WindowsNodeMapping(roleARN string) Mapping {
	m := NodeMapping(roleARN)
	m.Groups = append(m.Groups, "eks:kube-proxy-windows")
	return m
}

// FargateMapping is the entry that EKS adds for a pod execution role, and that a
// later write of the ConfigMap would otherwise erase.
func FargateMapping(roleARN string) Mapping {
	return Mapping{
		ARN:      roleARN,
		Username: "system:node:{{SessionName}}",
		Groups:   []string{"system:bootstrappers", "system:nodes", "system:node-proxier"},
	}
}

// WithoutPath removes the IAM path from a role's ARN, and returns any other text
// unchanged. The authenticator knows a role from its session's ARN, which has no
// path, so an entry with one never matches.
func WithoutPath(roleARN string) string {
	account, name, isRole := strings.Cut(roleARN, ":role/")
	if !isRole || strings.Contains(account, "/") {
		return roleARN
	}
	return account + ":role/" + name[strings.LastIndexByte(name, '/')+1:]
}
