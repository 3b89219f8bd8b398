package cluster

import (
	"maps"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type controlPlaneArgs struct {
	// Name is the cluster's name in EKS. By default it is generated. Changing it replaces the cluster.
	Name prop.Value[string] `pulumi:"name"`
	// Version is the Kubernetes version, such as `"1.35"`. Raise it by one minor at a time.
	// Without it, a new cluster gets EKS's default, and stays on that.
	Version prop.Value[string] `pulumi:"version,version"`
	// ForceUpdateVersion upgrades even where EKS's insights advise against it.
	ForceUpdateVersion prop.Value[bool] `pulumi:"forceUpdateVersion"`
	// UpgradePolicy says whether the cluster stays on its version, at a charge, when standard support ends.
	UpgradePolicy prop.Value[aws.UpgradePolicy] `pulumi:"upgradePolicy"`
	// DeletionProtection makes EKS refuse to delete the cluster.
	DeletionProtection prop.Value[bool] `pulumi:"deletionProtection"`
	// KeyARN is a KMS key of your own for the cluster's secrets. It can be added later, but
	// not changed, and removing it replaces the cluster.
	KeyARN prop.Value[string] `pulumi:"encryptionConfigKeyArn,trim"`
	// ZonalShift lets traffic be moved away from an impaired zone.
	ZonalShift prop.Value[ZonalShiftConfig] `pulumi:"zonalShiftConfig"`
	// Outpost runs the control plane on an Outpost.
	Outpost prop.Value[OutpostConfig] `pulumi:"outpostConfig"`
	// ServiceRole is the role that EKS acts as, in place of a new one. Changing it replaces the cluster.
	ServiceRole aws.Role `pulumi:"serviceRole"`
	// CreationRole makes the cluster under a role, which is then its first administrator,
	// and as which the kubeconfig signs in.
	CreationRole prop.Value[CreationRoleProvider] `pulumi:"creationRoleProvider,plain"`
	// ClusterTags are put on the EKS cluster alone.
	ClusterTags aws.Tags `pulumi:"clusterTags"`
}

// ZonalShiftConfig says whether Application Recovery Controller may shift a cluster's traffic.
type ZonalShiftConfig struct {
	// Enabled allows it.
	Enabled prop.Value[bool] `pulumi:"enabled"`
}

// OutpostConfig describes a control plane on an Outpost. Changing it replaces the cluster.
type OutpostConfig struct {
	// OutpostARNs holds the one Outpost.
	OutpostARNs prop.Value[[]string] `pulumi:"outpostArns,required,trim"`
	// InstanceType is that of the control plane's instances.
	InstanceType prop.Value[string] `pulumi:"controlPlaneInstanceType,required,trim"`
	// Placement says how those instances are spread.
	Placement prop.Value[OutpostControlPlanePlacement] `pulumi:"controlPlanePlacement"`
	// EtcdInstanceType is that of etcd's instances.
	EtcdInstanceType prop.Value[string] `pulumi:"etcdInstanceType,trim"`
	// EtcdPlacement says how those instances are spread.
	EtcdPlacement prop.Value[OutpostPlacement] `pulumi:"etcdPlacement"`
}

// OutpostPlacement says how instances are spread over an Outpost.
type OutpostPlacement struct {
	// SpreadLevel is `host` or `rack`.
	SpreadLevel prop.Value[string] `pulumi:"spreadLevel" oneof:"host rack"`
}

// OutpostControlPlanePlacement says where on an Outpost the control plane runs.
type OutpostControlPlanePlacement struct {
	OutpostPlacement
	// GroupName is an existing placement group.
	GroupName prop.Value[string] `pulumi:"groupName"`
}

func (p *plan) checkControlPlane(s *scope.Scope) {
	args := p.args
	p.c.WarnOfLostTags(s, args.ClusterTags)
	if args.CreationRole.Node().V != nil && !p.creationProvider(s).Given() {
		s.Problems.Add(args.CreationRole.Fields().Provider, "is needed, unless the role is that of a ClusterCreationRoleProvider; give an AWS provider that assumes the role")
	}
	untagged := p.nodes.exist || p.nodeRole.hasProfile || p.oidc || p.fargate.exists() || args.AccessEntries.Given()
	if prop.NonEmpty(args.Tags).Node().V != nil && untagged && !p.c.Defaults.TagEverything {
		s.Problems.Warn(args.Tags, "do not reach nodes, volumes, instance profiles, access entries, Fargate profiles or the OIDC provider; "+
			"use the AWS provider's defaultTags and the groups' own tags, or %s", core.UseEdition)
	}
}

func (p *plan) serviceRole(s *scope.Scope) aws.Role {
	if p.args.ServiceRole.Given() {
		return p.args.ServiceRole
	}
	policies := []string{"AmazonEKSClusterPolicy"}
	if p.c.Traits.AutoMode {
		policies = append(policies, "AmazonEKSComputePolicy", "AmazonEKSBlockStoragePolicy", "AmazonEKSLoadBalancingPolicy", "AmazonEKSNetworkingPolicy")
	}
	if p.c.Traits.Windows || p.c.Defaults.Corrected && p.args.CNI.Fields().PodENI.IsSet() {
		policies = append(policies, "AmazonEKSVPCResourceController")
	}
	return core.NewRole(s, s.Name+"-eksRole", core.RoleSpec{
		Trust: core.ServiceTrust("eks"), Description: prop.Of("Allows EKS to manage clusters on your behalf."), ManagedPolicies: policies, Tags: p.c.Tags,
	})
}

// controlPlane makes the EKS cluster.
func (p *plan) controlPlane(s *scope.Scope, c core.Cluster, autoRoleARN prop.Value[string]) aws.Cluster {
	args, roleARN := p.args, c.ClusterIAMRole.Text("arn")
	inputs := prop.Object{
		"name":                       p.name.sent,
		"version":                    args.Version,
		"roleArn":                    roleARN,
		"vpcConfig":                  p.vpcConfig(c),
		"accessConfig":               p.accessConfig(),
		"bootstrapSelfManagedAddons": p.bootstrapsAddons(),
		"enabledClusterLogTypes":     p.logs.types,
		"encryptionConfig":           p.encryptionConfig(),
		"forceUpdateVersion":         args.ForceUpdateVersion,
		"upgradePolicy":              args.UpgradePolicy,
		"deletionProtection":         args.DeletionProtection,
		"zonalShiftConfig":           args.ZonalShift,
		"outpostConfig":              args.Outpost,
		"remoteNetworkConfig":        args.RemoteNetworks,
		"tags":                       prop.Merge(c.Named(core.NameTag(s.Name+core.EKSClusterSuffix), args.ClusterTags), p.connection.mark),
	}
	maps.Copy(inputs, p.autoModeBlocks(autoRoleARN))

	// EKS reads both only at creation, and the provider would replace the cluster to change one.
	ignored := append([]string{"accessConfig.bootstrapClusterCreatorAdminPermissions", "bootstrapSelfManagedAddons"}, p.connection.ignored...)
	if p.name.yields {
		ignored = append(ignored, "name")
	}
	creator := p.creationProvider(s)
	ready := scope.After(p.guardRoles(s, roleARN, autoRoleARN), p.claimName(s), p.logGroup(s), p.requireTuning(s, creator.Else(s.ProviderOf(c.ClusterIAMRole.Resource))))
	cluster := aws.Cluster{Resource: s.WithProvider("aws", creator.Resource).Register(aws.ClusterToken, s.Name+core.EKSClusterSuffix,
		prop.Merge(prop.Build[prop.Object](args.tuning), prop.Of(inputs)), ready, scope.IgnoreChanges(ignored...), scope.If(p.overlaps(), scope.CreateBeforeReplace()))}
	p.confirmTuning(s, cluster)
	return cluster
}

func (p *plan) encryptionConfig() prop.Value[aws.EncryptionConfig] {
	key := p.args.KeyARN
	return prop.Build[aws.EncryptionConfig](prop.Object{"provider": prop.Object{"keyArn": key}, "resources": []string{"secrets"}}).If(key.IsSet())
}
