package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type hybridArgs struct {
	// RemoteNetworks lets machines outside AWS join as hybrid nodes, and opens the
	// Kubernetes API to their networks.
	RemoteNetworks prop.Value[RemoteNetworkConfig] `pulumi:"remoteNetworkConfig"`
	// CreateHybridRole makes a role for those machines to get through Systems Manager, and
	// lets it in. That is the default with `remoteNetworkConfig`.
	CreateHybridRole prop.Value[bool] `pulumi:"createHybridNodeRole,plain"`
}

// RemoteNetworkConfig names the networks of hybrid nodes.
type RemoteNetworkConfig struct {
	// Nodes are the networks that the machines are in.
	Nodes prop.Value[RemoteNetworks] `pulumi:"remoteNodeNetworks"`
	// Pods are the networks of their pods, which the control plane must reach for webhooks.
	Pods prop.Value[RemoteNetworks] `pulumi:"remotePodNetworks"`
}

// RemoteNetworks lists networks outside AWS.
type RemoteNetworks struct {
	// CIDRs are private IPv4 ranges that overlap neither the VPC nor the services.
	CIDRs prop.Value[[]string] `pulumi:"cidrs,trim"`
}

func (p *plan) checkHybrid(s *scope.Scope) {
	core.Incomplete(s, p.args.RemoteNetworks, p.args.CreateHybridRole)
	if p.args.CreateHybridRole.Node().V != nil && !p.args.RemoteNetworks.Given() {
		s.Problems.Add(p.args.CreateHybridRole, "has no effect without remoteNetworkConfig; give that, or remove this")
	}
}

// admitHybridNodes returns the nodes' role, and all that they need in order to join.
func (p *plan) admitHybridNodes(s *scope.Scope, c core.Cluster) (role aws.Role, access []prop.Any) {
	networks := p.args.RemoteNetworks.Fields()
	if ranges := prop.NonEmpty(prop.Concat(networks.Nodes.Fields().CIDRs, networks.Pods.Fields().CIDRs)); ranges.Given() {
		rule := nodegroup.Rule{Suffix: "hybridIngressRule", Description: "Hybrid nodes and their pods reach the Kubernetes API", FromPort: 443, ToPort: 443}
		access = append(access, rule.Ingress(s, c.Cluster.SecurityGroupID(), prop.Object{"cidrBlocks": ranges}))
	}
	if !p.args.RemoteNetworks.Given() || p.args.CreateHybridRole.Node().V == false {
		return role, access
	}
	spec := core.RoleSpec{
		Trust:           prop.Derive(func(r *prop.Reader) string { return policy.HybridNodesTrust(c.PolicyContext(r)) }),
		ManagedPolicies: policy.HybridNodesManagedPolicies(), Tags: c.Tags,
	}
	spec.Inline("node", prop.Derive(func(r *prop.Reader) string { return policy.HybridNodes(c.PolicyContext(r)).JSON() }))
	role = core.NewRole(s, s.Name+"-hybridNodeRole", spec)
	return role, append(access, core.NewAccessEntry(s, s.Name+"-hybridNodeRole", c, core.NodeEntry(s, role.Text("arn"), core.HybridNode)))
}
