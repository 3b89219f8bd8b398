package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type capabilityArgs struct {
	// Capabilities are controllers that EKS runs for the cluster, outside it, by the name of each.
	Capabilities prop.Value[map[string]Capability] `pulumi:"capabilities,plain"`
}

// Capability is a controller that EKS runs for a cluster.
type Capability struct {
	// Type is `ACK`, `KRO` or `ARGOCD`.
	Type prop.Value[string] `pulumi:"type,required" oneof:"ACK KRO ARGOCD"`
	// RoleARN is the role that it acts as. The default is a new one with no permissions in
	// AWS, which is not enough for ACK.
	RoleARN prop.Value[string] `pulumi:"roleArn,trim"`
	// Configuration is needed for Argo CD.
	Configuration prop.Value[CapabilityConfiguration] `pulumi:"configuration"`
	// DeletePolicy says what becomes of its resources when it is deleted. The default is `RETAIN`.
	DeletePolicy prop.Value[string] `pulumi:"deletePropagationPolicy" oneof:"RETAIN"`
	// Timeouts say how long to wait for it.
	Timeouts prop.Value[CapabilityTimeouts] `pulumi:"timeouts"`
	// Tags are put on the capability.
	Tags aws.Tags `pulumi:"tags"`
}

// CapabilityTimeouts say how long to wait for a capability, as durations such as `30m`.
type CapabilityTimeouts struct {
	// Create is for making it.
	Create prop.Value[string] `pulumi:"create,trim"`
	// Update is for changing it.
	Update prop.Value[string] `pulumi:"update,trim"`
	// Delete is for deleting it.
	Delete prop.Value[string] `pulumi:"delete,trim"`
}

// CapabilityConfiguration configures a capability.
type CapabilityConfiguration struct {
	// ArgoCD configures Argo CD.
	ArgoCD prop.Value[ArgoCd] `pulumi:"argoCd"`
}

// ArgoCd configures the Argo CD that EKS runs.
type ArgoCd struct {
	// IdentityCenter is where people sign in.
	IdentityCenter prop.Value[ArgoCdIdentityCenter] `pulumi:"awsIdc,required"`
	// Namespace holds Argo CD's objects.
	Namespace prop.Value[string] `pulumi:"namespace"`
	// NetworkAccess makes its server private.
	NetworkAccess prop.Value[ArgoCdNetworkAccess] `pulumi:"networkAccess"`
	// RoleMappings say who may do what in it.
	RoleMappings prop.Value[[]ArgoCdRoleMapping] `pulumi:"rbacRoleMappings"`
}

// ArgoCdIdentityCenter names an instance of IAM Identity Center.
type ArgoCdIdentityCenter struct {
	// InstanceARN is the instance.
	InstanceARN prop.Value[string] `pulumi:"idcInstanceArn,required,trim"`
	// Region is the instance's region, if it is not the cluster's.
	Region prop.Value[string] `pulumi:"idcRegion,trim"`
}

// ArgoCdNetworkAccess says from where Argo CD's server is reached.
type ArgoCdNetworkAccess struct {
	// EndpointIDs are the VPC endpoints through which alone it is.
	EndpointIDs prop.Value[[]string] `pulumi:"vpceIds,trim"`
}

// ArgoCdRoleMapping gives people a role in Argo CD.
type ArgoCdRoleMapping struct {
	// Role is `ADMIN`, `EDITOR` or `VIEWER`.
	Role prop.Value[string] `pulumi:"role,required" oneof:"ADMIN EDITOR VIEWER"`
	// Identities are those who get it.
	Identities prop.Value[[]ArgoCdIdentity] `pulumi:"identities,required"`
}

// ArgoCdIdentity is a user or a group in IAM Identity Center.
type ArgoCdIdentity struct {
	// ID is its id there.
	ID prop.Value[string] `pulumi:"id,required,trim"`
	// Type is `SSO_USER` or `SSO_GROUP`.
	Type prop.Value[string] `pulumi:"type,required" oneof:"SSO_USER SSO_GROUP"`
}

func (p *plan) capabilities(s *scope.Scope, c core.Cluster) {
	core.Incomplete(s, p.args.Capabilities)
	for name, value := range prop.Entries(p.args.Capabilities) {
		capability := value.Fields()
		capability.Tags, capability.DeletePolicy = prop.Merge(c.Tags, capability.Tags), capability.DeletePolicy.Or("RETAIN")
		if !capability.RoleARN.IsSet() {
			trust := prop.Of(policy.ServiceTrust("capabilities.eks.amazonaws.com", true))
			capability.RoleARN = core.NewRole(s, s.Name+"-"+name+"-capability", core.RoleSpec{Trust: trust, Tags: capability.Tags}).Text("arn")
		}
		// A cluster can have only one of each type.
		s.Register(aws.CapabilityToken, s.Name+"-"+name,
			prop.Merge(prop.Of(capability), prop.Build[Capability](prop.Object{"clusterName": c.Cluster.Name(), "capabilityName": name})), scope.DeleteBeforeReplace())
	}
}
