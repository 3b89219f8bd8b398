package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type autoModeArgs struct {
	// AutoMode has EKS run the nodes, their network, block storage and load balancers.
	// It needs an `authenticationMode` with `API`.
	AutoMode prop.Value[AutoModeOptions] `pulumi:"autoMode,plain"`
}

// AutoModeOptions configures EKS Auto Mode.
type AutoModeOptions struct {
	// Enabled turns Auto Mode on.
	Enabled prop.Value[bool] `pulumi:"enabled,expected,plain"`
	// CreateNodeRole makes a role for the nodes. Edition 2026 makes none if `computeConfig` names one.
	CreateNodeRole prop.Value[bool] `pulumi:"createNodeRole,plain" default:"true"`
	// Compute chooses the built-in node pools, and their role.
	Compute prop.Value[ClusterComputeConfig] `pulumi:"computeConfig"`
}

// ClusterComputeConfig chooses Auto Mode's built-in node pools.
//
//nolint:revive // The name is that of the type in the schema.
type ClusterComputeConfig struct {
	// NodePools are the built-in pools to have. The default is both. With none, the node role
	// gets an access entry, for node classes of your own.
	NodePools prop.Value[[]string] `pulumi:"nodePools" oneof:"general-purpose system"`
	// NodeRoleARN is the nodes' role. Changing it replaces the cluster.
	NodeRoleARN prop.Value[string] `pulumi:"nodeRoleArn,trim"`
}

// ClusterNodePools is one of Auto Mode's built-in node pools.
//
//nolint:revive // The name is that of the type in the schema.
type ClusterNodePools string

// Values implements [prop.Enum].
func (ClusterNodePools) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "System", Value: "system", Description: "For pods that tolerate `CriticalAddonsOnly`."},
		{Name: "GeneralPurpose", Value: "general-purpose", Description: "For any other pod."},
	}
}

func (p *plan) autoModePools() prop.Value[[]string] {
	return p.args.AutoMode.Fields().Compute.Fields().NodePools.Or([]string{"general-purpose", "system"})
}

func (p *plan) hasAutoModePools() bool {
	return p.c.Traits.AutoMode && prop.NonEmpty(p.autoModePools()).Given()
}

func (p *plan) makesAutoModeRole() bool {
	o := p.args.AutoMode.Fields()
	unused := p.c.Defaults.OnlyWhatIsUsed && o.Compute.Fields().NodeRoleARN.IsSet()
	return p.c.Traits.AutoMode && o.CreateNodeRole.Node().V != false && !unused
}

func (p *plan) checkAutoMode(s *scope.Scope) {
	o := p.args.AutoMode.Fields()
	if !p.c.Traits.AutoMode {
		if !o.Enabled.IsUnknown() {
			p.c.Ignored(s, o.Compute, "has no effect unless autoMode.enabled is true; remove it")
		}
		return
	}
	core.Incomplete(s, o.CreateNodeRole, p.autoModePools())
	p.c.Ignored(s, p.args.BootstrapAddons.IfSet(), "has no effect, as Auto Mode brings its own networking and DNS; remove it")
}

// An autoRole is the role of Auto Mode's nodes, which may be absent.
type autoRole struct{ arn, name prop.Value[string] }

func (p *plan) autoModeRole(s *scope.Scope) autoRole {
	var made aws.Role
	if p.makesAutoModeRole() {
		made = core.NewRole(s, s.Name+"-nodeRole", core.RoleSpec{
			Trust: core.ServiceTrust("ec2"), ManagedPolicies: []string{"AmazonEKSWorkerNodeMinimalPolicy", core.PullOnlyPolicy}, Tags: p.c.Tags,
		})
	}
	given := p.args.AutoMode.Fields().Compute.Fields().NodeRoleARN.IfSet().If(p.c.Traits.AutoMode)
	// pulumi-eks names only a role that it made.
	givenName := prop.Map(given, func(arn string) string { return aws.ParseARN(arn).Name() }).If(p.c.Defaults.Corrected)
	return autoRole{given.Else(made.Text("arn")), givenName.Else(made.Text("name"))}
}

// autoModeBlocks returns the three inputs of the EKS cluster that Auto Mode has a part in.
// The AWS provider's preview fails unless they are known or unknown together.
func (p *plan) autoModeBlocks(roleARN prop.Value[string]) prop.Object {
	if !p.c.Traits.AutoMode {
		return prop.Object{"kubernetesNetworkConfig": p.serviceNetwork()}
	}
	on := prop.Object{"enabled": true}
	blocks := prop.Object{
		// EKS refuses a role without a pool.
		"computeConfig":           prop.Object{"enabled": true, "nodePools": p.autoModePools(), "nodeRoleArn": roleARN.If(p.hasAutoModePools())},
		"storageConfig":           prop.Object{"blockStorage": on},
		"kubernetesNetworkConfig": prop.Merge(p.serviceNetwork(), prop.Build[serviceNetwork](prop.Object{"elasticLoadBalancing": on})),
	}
	all, together := prop.Of(blocks), prop.Object{}
	for name := range blocks {
		together[name] = prop.Lazy[any](func() prop.Node {
			block := all.Node().Field(name)
			if marks := all.Node().AllMarks(); marks.Unknown {
				return block.With(prop.Marks{Unknown: true, Deps: marks.Deps, Err: marks.Err, Secret: block.AllMarks().Secret})
			}
			return block
		})
	}
	return together
}

// admitAutoModeNodes lets the role in where EKS does not: in a cluster with no built-in pool.
func (p *plan) admitAutoModeNodes(s *scope.Scope, c core.Cluster, roleARN prop.Value[string]) []prop.Any {
	given := p.args.AutoMode.Fields().Compute.Fields().NodeRoleARN
	if !c.Traits.AutoMode || p.hasAutoModePools() || !given.IsSet() && !p.makesAutoModeRole() {
		return nil
	}
	for _, entry := range prop.Entries(p.args.AccessEntries) {
		if principal := entry.Fields().PrincipalARN; given.IsSet() && principal.Node().V == given.Node().V {
			return nil
		}
	}
	return []prop.Any{core.NewAccessEntry(s, s.Name+"-autoModeNodeRole", c, core.NodeEntry(s, roleARN, core.AutoModeNode),
		scope.Adopt(core.ExistingEntry(s, c, roleARN, core.AutoModeNode).If(p.before.succeeded())))}
}
