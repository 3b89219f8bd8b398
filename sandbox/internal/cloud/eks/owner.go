package eks

import (
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

// An owner answers a control plane's questions about its cluster.
type owner struct {
	service *Service
	cluster *cluster
}

// Access implements kube.Owner. An entry wins over aws-auth.
func (o owner) Access(identity awsapi.ARN) kube.Access {
	o.service.mu.Lock()
	defer o.service.mu.Unlock()
	c := o.cluster
	if c.Access.Mode == configMapMode && identity.Principal() == c.creator {
		return kube.Access{User: &kube.User{Name: "kubernetes-admin", Groups: []string{"system:masters"}}}
	}
	e := c.entryOf(identity)
	if e == nil {
		return kube.Access{ConsultConfigMap: c.Access.Mode != apiMode}
	}
	access := kube.Access{User: &kube.User{Name: e.Username, Groups: e.Groups}}
	for arn, policy := range e.policies {
		if role := accessPolicies[awsapi.ParseARN(arn).Name()]; role != "" {
			access.Grants = append(access.Grants, kube.Grant{ClusterRole: role, Namespaces: policy.Scope.Namespaces})
		}
	}
	return access
}

// HasCapacity implements kube.Owner.
func (o owner) HasCapacity() (bool, error) {
	o.service.mu.Lock()
	defer o.service.mu.Unlock()
	return o.service.hasCapacity(o.cluster)
}

// hasCapacity reports whether pods would have somewhere to run. It ignores taints and selectors.
func (s *Service) hasCapacity(c *cluster) (bool, error) {
	if c.autoMode() || len(c.profiles) > 0 {
		return true, nil
	}
	for _, g := range c.nodegroups {
		if g.Status == "ACTIVE" && *g.Scaling.Desired > 0 {
			return true, nil
		}
	}
	return s.account.HasSelfManagedNodes(c.scope, c.Name)
}
