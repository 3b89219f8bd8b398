package eks

import (
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

// A nodeKind is how one kind of node appears to Kubernetes.
type nodeKind struct {
	entryType, username string
	groups              []string
}

var (
	linuxNodes    = nodeKind{"EC2_LINUX", "system:node:{{EC2PrivateDNSName}}", []string{"system:nodes"}}
	windowsNodes  = nodeKind{"EC2_WINDOWS", "system:node:{{EC2PrivateDNSName}}", []string{"system:nodes", "eks:kube-proxy-windows"}}
	fargateNodes  = nodeKind{"FARGATE_LINUX", "system:node:{{SessionName}}", []string{"system:nodes", "system:node-proxier"}}
	autoModeNodes = nodeKind{"EC2", "system:node:{{SessionName}}", []string{"system:nodes"}}
	hybridNodes   = nodeKind{"HYBRID_LINUX", "system:node:{{SessionName}}", []string{"system:nodes"}}
	hyperPodNodes = nodeKind{"HYPERPOD_LINUX", "system:node:hyperpod-{{SessionName}}", []string{"system:nodes"}}
)

func findNodeKind(entryType string) (nodeKind, bool) {
	for _, kind := range []nodeKind{linuxNodes, windowsNodes, fargateNodes, autoModeNodes, hybridNodes, hyperPodNodes} {
		if kind.entryType == entryType {
			return kind, true
		}
	}
	return nodeKind{}, false
}

// registerCreator gives the creator an entry. Without entries, the creator is an administrator unseen.
func (r *request) registerCreator(c *cluster) {
	if c.Access.Mode == configMapMode || c.creator == (awsapi.ARN{}) {
		return
	}
	e := &accessEntry{Principal: c.creator.String(), Type: standardEntry}
	if c.creator.IsRole() {
		// An entry has the role's path, which a session's ARN lacks. A role that is gone keeps the ARN without it.
		if role, err := r.account.Role(c.scope, c.creator.Name()); err == nil {
			e.Principal = role.ARN
		}
	}
	r.addEntry(c, e)
	r.grant(e, clusterAdminPolicy, accessScope{Type: "cluster"})
}

// registerNodeRole lets nodes join: by an entry where the cluster has them, and otherwise by aws-auth.
func (r *request) registerNodeRole(c *cluster, role string, kind nodeKind) {
	arn := awsapi.ParseARN(role)
	if c.Access.Mode == configMapMode {
		groups := slices.Concat([]string{"system:bootstrappers"}, kind.groups)
		c.plane.MapRole(arn.Principal().String(), kube.User{Name: kind.username, Groups: groups})
		return
	}
	if c.entryOf(arn) != nil {
		return
	}
	e := &accessEntry{Principal: role, Type: kind.entryType, automatic: true}
	r.addEntry(c, e)
	if kind.entryType == autoModeNodes.entryType {
		r.grant(e, autoNodePolicy, accessScope{Type: "cluster"})
	}
}

func (r *request) registerNodeRoles(c *cluster) {
	for role, kind := range c.nodeRoles() {
		r.registerNodeRole(c, role, kind)
	}
}

func (c *cluster) nodeRoles() map[string]nodeKind {
	roles := map[string]nodeKind{}
	for _, g := range c.nodegroups {
		roles[g.NodeRole] = g.nodeKind()
	}
	for _, p := range c.profiles {
		roles[p.RoleARN] = fargateNodes
	}
	if c.autoMode() && c.Compute.NodeRoleARN != "" {
		roles[c.Compute.NodeRoleARN] = autoModeNodes
	}
	return roles
}

// releaseNodeRole undoes registerNodeRole, unless other managed nodes still have the role.
func (c *cluster) releaseNodeRole(role string) {
	if _, used := c.nodeRoles()[role]; used {
		return
	}
	if c.Access.Mode == configMapMode {
		c.plane.UnmapRole(awsapi.ParseARN(role).Principal().String())
	} else if e := c.entries[role]; e != nil && e.automatic {
		delete(c.entries, role)
	}
}
