package preflight

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/awsauth"
)

var accessRules = []Rule{{
	Number: 39, Name: "authentication-mode-moves-forward", Level: Error, Waivers: IfUnguarded,
	Summary: "The authentication mode goes back, or skips a step.",
	Detail:  "It moves from `CONFIG_MAP` to `API_AND_CONFIG_MAP` to `API`, one step in each update, and never back.",
	Limits:  guardReports,
	checks:  on(modeMovesForward),
}, {
	Number: 40, Name: "access-fits-authentication-mode", Level: Error,
	Summary: "There are access entries under `CONFIG_MAP`, or aws-auth mappings under `API`.",
	Detail:  "EKS refuses the first and ignores the second. `API_AND_CONFIG_MAP` takes both.",
	Limits:  componentRefuses,
	checks:  on(accessFitsMode),
}, {
	Number: 41, Name: "cluster-has-administrator", Level: Error,
	Summary: "The cluster's creator is not made an administrator, and nobody else is.",
	Detail:  "Under `CONFIG_MAP`, EKS refuses that. Otherwise it is a warning: add an access entry with `AmazonEKSClusterAdminPolicy`, or a ClusterAccess.",
	Limits:  "Entries that other resources make are not seen, so the warning ends once the cluster exists.",
	checks:  on(clusterHasAdministrator),
}, {
	Number: 42, Name: "principal-has-one-entry", Level: Error, Waivers: InLegacy,
	Summary: "A principal is given two access entries, or one beside that which EKS makes.",
	Detail:  "EKS takes one entry for each principal. It makes its own for the cluster's creator, and for the roles of managed groups, Fargate and Auto Mode's pools.",
	checks:  on(principalHasOneEntry),
}, {
	Number: 43, Name: "principal-is-role-or-user", Level: Error,
	Summary: "An access entry's principal is a session, a service-linked role, or no IAM role or user at all.",
	Detail:  "`aws sts get-caller-identity` shows a session. Give the ARN of the role behind it, with its path, as `aws iam get-role` shows it.",
	checks:  on(principalIsRoleOrUser),
}, {
	Number: 44, Name: "node-entry-is-plain", Level: Error,
	Summary: "An entry for nodes names a user or another account's role, or has a username, groups or policies.",
	Detail:  "EKS gives nodes their identity itself. Such an entry takes a role of the cluster's account and nothing else; only the type `EC2` takes a policy.",
	checks:  on(nodeEntryIsPlain),
}, {
	Number: 45, Name: "kubernetes-names-not-reserved", Level: Error,
	Summary: "An access entry has a reserved username, or a group such as `system:masters`.",
	Detail: "A username cannot begin with `system:`, `eks:`, `aws:`, `amazon:` or `iam:`, and needs a colon before `{{SessionName}}`. " +
		"A group cannot begin with `system:`. For an administrator, use the access policy `AmazonEKSClusterAdminPolicy`.",
	checks: on(kubernetesNamesNotReserved),
}, {
	Number: 46, Name: "access-policy-valid", Level: Error,
	Summary: "An access policy is not one of EKS's, or its namespaces do not fit its scope.",
	Detail:  "Access policies have ARNs such as `arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy`. The scope `namespace` needs namespaces, and `cluster` takes none.",
	checks:  on(accessPolicyValid),
}, {
	Number: 47, Name: "aws-auth-role-has-no-path", Level: Warning,
	Summary: "A role in aws-auth has a path in its ARN.",
	Detail:  "The authenticator knows a role by its session, whose ARN has no path, so the mapping never matches. Write the ARN without the path; edition 2026 does that itself.",
	checks:  on(awsAuthRoleHasNoPath),
}, {
	Number: 48, Name: "node-role-admitted", Level: Warning,
	Summary: "The role of self-managed or Karpenter nodes has no access entry and is not in aws-auth.",
	Detail:  "Its instances start and never join. Set `createAccessEntry`, or add the role to the cluster's `instanceRoles` or `accessEntries`.",
	Limits:  "An entry that another resource of the same update makes is seen only if the group depends on it.",
	checks:  on(nodeRoleAdmitted, on(karpenterRoleAdmitted)),
}}

const componentRefuses = "The Cluster reports this in its own words, and neither `eks:preflight` nor `eks:ignoreRules` silences that."

const configMap = "CONFIG_MAP"

var modes = []string{configMap, "API_AND_CONFIG_MAP", "API"}

func modeMovesForward(r report, c *Cluster) {
	mode := c.AuthenticationMode
	switch from, to := slices.Index(modes, c.Before.AuthenticationMode), slices.Index(modes, mode.Value); {
	case r.Guarded || from < 0 || to < 0:
	case to < from:
		r.add(mode.Origin, "is %s and the cluster has %s, but EKS never goes back; set it to %[2]s", mode, modes[from])
	case to > from+1:
		r.add(mode.Origin, "is %s and the cluster has %s, but EKS takes one step at a time; run an update with %s first", mode, modes[from], modes[from+1])
	}
}

func accessFitsMode(r report, a *Access) {
	if a.Mode.Value == configMap && len(a.Entries.Items) > 0 {
		r.add(a.Entries.Origin, "needs access entries, which the authentication mode %s lacks; move the cluster to API_AND_CONFIG_MAP", a.Mode)
	}
	if a.Mode.Value == "API" && len(a.Mappings.Items) > 0 {
		r.add(a.Mappings.Origin, "goes into aws-auth, which EKS ignores in the authentication mode %s; use accessEntries", a.Mode)
	}
}

func clusterHasAdministrator(r report, a *Access) {
	mayAdminister := func(e Entry) bool {
		return !e.Groups.Absent() || e.Policies.State == Unknown || slices.ContainsFunc(e.Policies.Items, func(p Association) bool {
			return !p.Policy.Known() || strings.HasSuffix(p.Policy.Value, "/AmazonEKSClusterAdminPolicy")
		})
	}
	switch {
	case !isFalse(a.CreatorIsAdmin) || r.Exists:
	case a.Mode.Value == configMap:
		r.add(a.CreatorIsAdmin.Origin, "is false, but under CONFIG_MAP only the creator can let others in; remove it, or set authenticationMode to API")
	case a.Entries.State != Unknown && !slices.ContainsFunc(a.Entries.Items, mayAdminister):
		r.as(Warning).add(a.CreatorIsAdmin.Origin, "is false and no access entry names an administrator, so nobody can use the cluster; "+
			"add one with AmazonEKSClusterAdminPolicy")
	}
}

// identityOf is the same for a role with and without its path, and for its sessions.
func identityOf(text string) string {
	a := parseARN(text)
	steps := strings.Split(a.resource, "/")
	switch {
	case a.service == "":
		return ""
	case steps[0] == "assumed-role" && len(steps) > 1:
		return a.account + " role " + steps[1]
	}
	return a.account + " " + steps[0] + " " + steps[len(steps)-1]
}

func principalHasOneEntry(r report, a *Access) {
	first := map[string]string{}
	for _, e := range a.Entries.Items {
		identity := identityOf(e.Principal.Value)
		taken := slices.IndexFunc(a.Taken, func(t Taken) bool { return identityOf(t.ARN) == identity })
		switch other, isRepeated := first[identity]; {
		case identity == "":
		case isRepeated:
			r.add(e.Principal.Origin, "%s is also %s, and EKS takes one entry for each principal; merge the two", e.Principal, other)
		case taken >= 0 && a.Taken[taken].MayBeOwn:
			r.as(Warning).add(e.Principal.Origin, "%s %s", e.Principal, a.Taken[taken].Why)
		case taken >= 0:
			// The program's entry may be the older of the two, or have been imported.
			r.waived(IfExists, true).add(e.Principal.Origin, "%s %s", e.Principal, a.Taken[taken].Why)
		default:
			first[identity] = e.Principal.Path
		}
	}
}

func principalIsRoleOrUser(r report, a *Access) {
	for _, e := range a.Entries.Items {
		principal := parseARN(e.Principal.Value)
		kind, _, _ := strings.Cut(principal.resource, "/")
		switch {
		case !e.Principal.Known():
		case principal.service == "sts":
			r.add(e.Principal.Origin, "%s is a session, which cannot have an access entry; give the ARN of its role, as `aws iam get-role` shows it", e.Principal)
		case strings.HasPrefix(principal.resource, "role/aws-service-role/"):
			r.add(e.Principal.Origin, "%s is a service-linked role, which cannot have an access entry; use a role of your own", e.Principal)
		case principal.service != "iam" || kind != "role" && kind != "user" && kind != "root":
			r.add(e.Principal.Origin, "%s is not the ARN of an IAM role or user; give one such as arn:aws:iam::111122223333:role/admin", e.Principal)
		}
	}
}

var nodeEntryTypes = []string{"EC2", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX", "HYPERPOD_LINUX"}

func (e Entry) isForNodes() bool { return slices.Contains(nodeEntryTypes, e.Type.Value) }

func nodeEntryIsPlain(r report, a *Access) {
	for _, e := range a.Entries.Items {
		if !e.isForNodes() {
			continue
		}
		if principal := parseARN(e.Principal.Value); strings.HasPrefix(principal.resource, "user/") {
			r.add(e.Principal.Origin, "%s is a user, and an entry of the type %s takes a role; give the nodes' role", e.Principal, e.Type)
		} else if principal.account != "" && a.AccountID != "" && principal.account != a.AccountID {
			r.add(e.Principal.Origin, "%s is in another account, which an entry of the type %s cannot be; use a role of the cluster's", e.Principal, e.Type)
		}
		const problem = "is not taken by an entry of the type %s; remove it, or the type"
		if e.Username.Value != "" {
			r.add(e.Username.Origin, problem, e.Type)
		}
		if len(e.Groups.Items) > 0 {
			r.add(e.Groups.Origin, problem, e.Type)
		}
		if len(e.Policies.Items) > 0 && e.Type.Value != "EC2" {
			r.add(e.Policies.Origin, problem, e.Type)
		}
	}
}

var (
	reservedUsername = regexp.MustCompile(`^(system|eks|aws|amazon|iam):`)
	bareSessionName  = regexp.MustCompile(`^[^:]*\{\{SessionName(Raw)?}}`)
)

func kubernetesNamesNotReserved(r report, a *Access) {
	for _, e := range a.Entries.Items {
		if e.isForNodes() {
			continue
		}
		if reservedUsername.MatchString(e.Username.Value) {
			r.add(e.Username.Origin, "%s begins with a prefix that EKS keeps for itself; choose another, or remove it", e.Username)
		} else if bareSessionName.MatchString(e.Username.Value) {
			// EKS added this check after entries without the colon had been made.
			r.waived(IfExists, r.Legacy).add(e.Username.Origin, "%s lets a session pose as any user; put a prefix and a colon first, as in team:{{SessionName}}", e.Username)
		}
		for _, group := range e.Groups.Items {
			if strings.HasPrefix(group.Value, "system:") {
				r.add(group.Origin, "%s begins with system:, which EKS refuses in an access entry; use an access policy such as AmazonEKSClusterAdminPolicy", group)
			}
		}
	}
}

func accessPolicyValid(r report, a *Access) {
	for _, e := range a.Entries.Items {
		for _, p := range e.Policies.Items {
			if policy := parseARN(p.Policy.Value); p.Policy.Known() && (policy.service != "eks" || !strings.HasPrefix(policy.resource, "cluster-access-policy/")) {
				r.add(p.Policy.Origin, "%s is not one of EKS's access policies; give one such as arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy", p.Policy)
			}
			switch named := len(p.Namespaces.Items) > 0; {
			case p.Scope.Value == "namespace" && !named && p.Namespaces.State != Unknown:
				r.add(p.Namespaces.Origin, "is empty, but the scope is namespace; name some, or make the scope cluster")
			case p.Scope.Value == "cluster" && named:
				r.add(p.Namespaces.Origin, "names %s, but the scope is cluster; remove them, or make the scope namespace", listed(p.Namespaces.Items))
			}
		}
	}
}

func awsAuthRoleHasNoPath(r report, a *Access) {
	for _, role := range a.Mappings.Items {
		bare := role
		if bare.Value = awsauth.WithoutPath(role.Value); bare.Value != role.Value {
			r.add(role.Origin, `the role %s has a path, with which aws-auth never matches it; map %s in roleMappings, or move to edition "2026", which corrects this`, role, bare)
		}
	}
}

func nodeRoleAdmitted(r report, g *NodeGroup) {
	if g.Unadmitted && !g.Managed {
		r.add(g.Role.Origin, "the nodes' role has no access entry and is not in aws-auth, so they cannot join; "+
			"set createAccessEntry, or add the role to the cluster's instanceRoles or accessEntries")
	}
}

func karpenterRoleAdmitted(r report, k *Karpenter) {
	if k.UnadmittedRole.Known() {
		r.add(k.UnadmittedRole, "the role of Karpenter's nodes has no access entry and is not in aws-auth, so they cannot join; "+
			"move the cluster to API_AND_CONFIG_MAP, or add the role to its instanceRoles")
	}
}
