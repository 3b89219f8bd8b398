package eks

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

const standardEntry = "STANDARD"

type accessEntry struct {
	record
	Principal   string   `json:"principalArn"`
	ARN         string   `json:"accessEntryArn"`
	ClusterName string   `json:"clusterName"`
	Type        string   `json:"type"`
	Username    string   `json:"username"`
	Groups      []string `json:"kubernetesGroups"`

	policies map[string]*policyAssociation // By ARN.
	// automatic marks an entry that EKS made for nodes, and removes with them.
	automatic bool
}

func (c *cluster) checkHasEntries() error {
	if c.Access.Mode == configMapMode {
		return invalidRequest("The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.")
	}
	return nil
}

func createAccessEntry(r *request, c *cluster) (object, error) {
	e := &accessEntry{}
	if err := r.decode(e); err != nil {
		return nil, err
	}
	e.Type = cmp.Or(e.Type, standardEntry)
	if err := first(c.checkHasEntries(), checkTags(e.Tags), r.checkPrincipal(e), checkIdentity(e.Type, e.Username, e.Groups)); err != nil {
		return nil, err
	}
	if c.entryOf(awsapi.ParseARN(e.Principal)) != nil {
		return nil, inUse("The specified access entry resource is already in use on this cluster: %s", e.Principal)
	}
	r.addEntry(c, e)
	return object{"accessEntry": e}, nil
}

func (r *request) addEntry(c *cluster, e *accessEntry) {
	principal := awsapi.ParseARN(e.Principal)
	kind, _, _ := strings.Cut(principal.Resource, "/")
	e.record, e.ClusterName, e.policies = r.newRecord(e.Tags), c.Name, map[string]*policyAssociation{}
	e.ARN = r.arn("access-entry", c.Name, kind, principal.Account, principal.Name(), newID())
	e.Username = cmp.Or(e.Username, defaultUsername(principal))
	if nodes, ok := findNodeKind(e.Type); ok {
		e.Username, e.Groups = nodes.username, nodes.groups
	}
	c.entries[e.Principal] = e
}

func defaultUsername(principal awsapi.ARN) string {
	if principal.IsRole() {
		return fmt.Sprintf("arn:%s:sts::%s:assumed-role/%s/{{SessionName}}", principal.Partition, principal.Account, principal.Name())
	}
	return principal.String()
}

// entryOf finds an identity's entry, whatever the path in either ARN.
func (c *cluster) entryOf(identity awsapi.ARN) *accessEntry {
	for arn, e := range c.entries {
		if awsapi.ParseARN(arn).Principal() == identity.Principal() {
			return e
		}
	}
	return nil
}

func (r *request) checkPrincipal(e *accessEntry) error {
	arn := awsapi.ParseARN(e.Principal)
	_, forNodes := findNodeKind(e.Type)
	switch isUser := strings.HasPrefix(arn.Resource, "user/") || arn.Resource == "root"; {
	case !forNodes && e.Type != standardEntry:
		return invalid("%s is not a type of access entry", e.Type)
	case arn.Service != "iam" || arn.Partition != r.caller.Partition || !arn.IsRole() && !isUser:
		return invalid("The principalArn %s must be an IAM role or user in the partition %s", e.Principal, r.caller.Partition)
	case strings.HasPrefix(arn.Resource, "role/aws-service-role/"):
		return invalid("The principalArn %s is a service-linked role, which cannot have an access entry", e.Principal)
	case forNodes && (isUser || arn.Account != r.caller.Account):
		return invalid("An access entry of type %s needs a role of the cluster's own account", e.Type)
	}
	return nil
}

var (
	reservedUsername = regexp.MustCompile(`^(system|eks|aws|amazon|iam):`)
	bareSessionName  = regexp.MustCompile(`^[^:]*\{\{SessionName(Raw)?\}\}`)
)

func checkIdentity(entryType, username string, groups []string) error {
	switch {
	case entryType != standardEntry && (username != "" || len(groups) > 0):
		return invalid("An access entry of type %s takes neither a username nor kubernetesGroups", entryType)
	case reservedUsername.MatchString(username):
		return invalid("The username %s starts with a reserved prefix", username)
	case bareSessionName.MatchString(username):
		return invalid("The username %s needs a colon before its session name", username)
	}
	for _, group := range groups {
		if strings.HasPrefix(group, "system:") {
			return invalid("The kubernetes group name %s is invalid, it cannot start with system:", group)
		}
	}
	return nil
}

func updateAccessEntry(r *request, _ *cluster, e *accessEntry) (object, error) {
	var in struct {
		Username         string
		KubernetesGroups []string
	}
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	// Clients send back what they read, which for nodes holds names that a user may not choose.
	if in.Username == e.Username && slices.Equal(in.KubernetesGroups, e.Groups) {
		return object{"accessEntry": e}, nil
	}
	if err := checkIdentity(e.Type, in.Username, in.KubernetesGroups); err != nil {
		return nil, err
	}
	if e.Type == standardEntry {
		e.Username, e.Groups = cmp.Or(in.Username, defaultUsername(awsapi.ParseARN(e.Principal))), in.KubernetesGroups
		e.ModifiedAt = r.now().Unix()
	}
	return object{"accessEntry": e}, nil
}

func describeAccessEntry(_ *request, _ *cluster, e *accessEntry) (object, error) {
	return object{"accessEntry": e}, nil
}

func listAccessEntries(r *request, c *cluster) (object, error) {
	policy := r.query.Get("associatedPolicyArn")
	found := slices.DeleteFunc(names(c.entries), func(arn string) bool { return policy != "" && c.entries[arn].policies[policy] == nil })
	return object{"accessEntries": found}, c.checkHasEntries()
}

func deleteAccessEntry(_ *request, c *cluster, e *accessEntry) (object, error) {
	delete(c.entries, e.Principal)
	return object{}, nil
}
