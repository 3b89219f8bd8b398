// Package policy writes IAM documents: who may assume a role, and what the usual
// workloads of a cluster may do. Each is scoped to one cluster as far as IAM allows.
// Callers make the roles.
package policy

import (
	"encoding/json"
	"strings"
)

// IAM's limits on a document, in characters other than white space.
const (
	MaxTrustSize   = 2048
	MaxManagedSize = 6144
	// MaxInlineSize is for all the inline policies of a role together.
	MaxInlineSize = 10240
)

const version = "2012-10-17"

// The effects of a statement.
const (
	Allow = "Allow"
	Deny  = "Deny"
)

// Document is a policy.
type Document struct{ Statements []Statement }

// Statement is one rule of a policy. The fields are in the order in which running
// stacks hold them.
type Statement struct {
	Sid         string   `json:",omitempty"`
	Action      []string `json:",omitempty"`
	NotAction   []string `json:",omitempty"`
	Effect      string
	Principal   Principal `json:",omitempty"`
	Resource    []string  `json:",omitempty"`
	NotResource []string  `json:",omitempty"`
	Condition   Condition `json:",omitempty"`
}

// Principal lists principals by their type: AWS, Service or Federated.
type Principal map[string][]string

// Condition lists values by operator, then by key.
type Condition map[string]map[string][]string

// JSON returns the document without white space. Equal documents give equal text.
func (d Document) JSON() string {
	return compact(struct {
		Version   string
		Statement []Statement
	}{version, append([]Statement{}, d.Statements...)})
}

func compact(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings, and lists and maps of them, always encode
	return strings.TrimSuffix(b.String(), "\n")
}

// Managed returns the ARN of a policy that AWS manages. The name includes any path,
// as in service-role/AmazonEBSCSIDriverPolicy.
func Managed(partition, name string) string {
	return "arn:" + partition + ":iam::aws:policy/" + name
}

// Context says where a cluster is, and what its workloads may reach.
type Context struct {
	Partition, DNSSuffix, Region, AccountID string
	ClusterName, ClusterARN                 string
	IPv6                                    bool
	// HostedZoneARNs are the zones of external-dns and cert-manager. Empty means all.
	HostedZoneARNs []string
	// KMSKeyARNs are the customer's keys with which the EBS driver encrypts volumes.
	KMSKeyARNs []string
}

// owned returns the ARNs of resources in the cluster's region and account.
func (c Context) owned(service string, resources ...string) []string {
	return c.arns(service, c.Region, c.AccountID, resources...)
}

func (c Context) arns(service, region, account string, resources ...string) []string {
	return prefixed("arn:"+c.Partition+":"+service+":"+region+":"+account+":", resources)
}

// clusterTag is the key of the tag by which Kubernetes marks a cluster's resources.
func (c Context) clusterTag() string { return "kubernetes.io/cluster/" + c.ClusterName }

// actions returns a service's actions, from their names separated by white space.
func actions(service, names string) []string { return prefixed(service+":", strings.Fields(names)) }

func prefixed(prefix string, names []string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = prefix + name
	}
	return all
}

// allow starts a statement, which is for every resource until on narrows it.
func allow(actions ...[]string) Statement {
	s := Statement{Effect: Allow, Resource: []string{"*"}}
	for _, some := range actions {
		s.Action = append(s.Action, some...)
	}
	return s
}

func (s Statement) on(resources ...[]string) Statement {
	s.Resource = nil
	for _, some := range resources {
		s.Resource = append(s.Resource, some...)
	}
	return s
}

// when adds a condition. The result shares its conditions with s.
func (s Statement) when(operator, key string, values ...string) Statement {
	if s.Condition == nil {
		s.Condition = Condition{}
	}
	if s.Condition[operator] == nil {
		s.Condition[operator] = map[string][]string{}
	}
	s.Condition[operator][key] = values
	return s
}

func (s Statement) denied() Statement {
	s.Effect = Deny
	return s
}

// The prefixes of the condition keys for tags: those that a request sets, and those
// that its resource has.
const (
	requestTag  = "aws:RequestTag/"
	resourceTag = "aws:ResourceTag/"
)
