package addon

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// The add-ons that components treat specially.
const (
	VPCCNI           = "vpc-cni"
	KubeProxy        = "kube-proxy"
	CoreDNS          = "coredns"
	PodIdentityAgent = "eks-pod-identity-agent"
	EBSCSI           = "aws-ebs-csi-driver"
)

type known struct {
	// daemonSet says that the add-on is healthy on a cluster with no node.
	daemonSet bool
	// preset names its permissions in the package policy, if it needs any.
	preset string
}

var knownAddons = map[string]known{
	VPCCNI:                            {daemonSet: true, preset: "vpc-cni"},
	KubeProxy:                         {daemonSet: true},
	PodIdentityAgent:                  {daemonSet: true},
	"eks-node-monitoring-agent":       {daemonSet: true},
	"aws-guardduty-agent":             {daemonSet: true},
	EBSCSI:                            {preset: "ebs-csi"},
	"aws-efs-csi-driver":              {preset: "efs-csi"},
	"amazon-cloudwatch-observability": {preset: "cloudwatch"},
	"external-dns":                    {preset: "external-dns"},
}

// NeedsNodes reports whether an add-on stays degraded until its pods can be scheduled.
// One that is not known is taken to, since coming after the nodes does no harm.
func NeedsNodes(name string) bool { return !knownAddons[name].daemonSet }

// workload returns the permissions of the role that the add-on is to be given, if any.
func (a Spec) workload() (policy.Workload, bool) {
	wanted := a.CreateRole.Or(a.GetsRole && !a.RoleARN.IsSet() && !a.Associations.Given()).Peek()
	workload, err := policy.Lookup(knownAddons[a.Name.Peek()].preset)
	return workload, wanted && err == nil
}

// UsesPodIdentity reports whether the add-on needs the Pod Identity agent.
func (a Spec) UsesPodIdentity() bool {
	_, getsRole := a.workload()
	return a.Associations.Given() || getsRole && a.IdentityType.Peek() != core.IRSA
}

// HasRole reports whether the add-on has a role of any kind.
func (a Spec) HasRole() bool {
	_, getsRole := a.workload()
	return getsRole || a.RoleARN.IsSet() || a.Associations.Given()
}

func (a Spec) checkIdentity(s *scope.Scope, c core.Cluster) {
	workload, getsRole := a.workload()
	if core.Incomplete(s, a.CreateRole, a.IdentityType); a.CreateRole.IsUnknown() {
		return
	}
	if a.CreateRole.IsSet() && !getsRole {
		s.Problems.Add(a.CreateRole, "Slipway knows of no permissions that %s needs; remove it, or make a WorkloadIdentity", a.Name)
	}
	if a.IdentityType.Given() && !getsRole {
		s.Problems.Add(a.IdentityType, "is for the role that createRole makes, and this add-on gets none; remove it")
	}
	if a.HostedZoneARNs.Given() && (!getsRole || workload.Name != "external-dns") {
		s.Problems.Add(a.HostedZoneARNs, "is for the role that createRole makes for external-dns; remove it")
	}
	if a.KMSKeyARNs.Given() && (!getsRole || workload.Name != "ebs-csi") && !a.DefaultStorageClass.IsSet() {
		s.Problems.Add(a.KMSKeyARNs, "is for the role that createRole makes for %s; remove it", EBSCSI)
	}
	if getsRole && a.IdentityType.Peek() == core.IRSA && !c.OIDCProviderARN().Given() {
		remedy := "set its createOidcProvider"
		if c.IsExisting() {
			remedy = "make the role with a WorkloadIdentity, which takes an oidcProviderArn, and give it in serviceAccountRoleArn"
		}
		s.Problems.Add(a.IdentityType, "is irsa, but the cluster has no OIDC provider; %s", remedy)
	}
}

// withRole makes the add-on's role, if it is to get one, and returns the spec that uses it.
func (a Spec) withRole(s *scope.Scope, name string, c core.Cluster) Spec {
	workload, ok := a.workload()
	if !ok {
		return a
	}
	by, serviceAccount := a.IdentityType.Or(core.PodIdentity).Peek(), prop.Of(workload.ServiceAccount)
	spec := core.RoleSpec{
		Trust: c.Trust(by, a.Namespace.Fields().Namespace.Or(workload.Namespace), serviceAccount),
		Tags:  prop.Merge(c.Tags, flatten(a.Tags)),
	}
	spec.Grant(s, c, workload, a.PresetScope)
	arn := core.NewRole(s, name+"-identity", spec).Text("arn")
	if by == core.IRSA {
		a.RoleARN = arn
	} else {
		a.Associations = prop.Of([]AddonPodIdentityAssociation{{ServiceAccount: serviceAccount, RoleARN: arn}})
	}
	return a
}
