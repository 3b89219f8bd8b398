package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/prop"
)

// Args makes an EKS cluster with its roles, access, add-ons and a default node group.
// For a new one, give `edition: "2026"` and subnets.
type Args struct {
	// Edition is the dated set of defaults that the cluster and all that builds on it follow.
	// The default is the setting `eks:edition`, or else `legacy`.
	Edition prop.Value[edition.Edition] `pulumi:"edition,plain"`
	// Tags are put on the cluster, its roles, security groups and add-ons, and in edition
	// 2026 on everything that can be tagged, instances and volumes included.
	Tags aws.Tags `pulumi:"tags"`

	// Each group of inputs is declared in the file that gives it its effect.
	controlPlaneArgs
	tuning
	logArgs
	networkArgs
	hybridArgs
	accessArgs
	connectionArgs
	nodeRoleArgs
	nodeArgs
	autoModeArgs
	fargateArgs
	addonArgs
	storageArgs
	identityArgs
	capabilityArgs
	discoveryArgs
	guardArgs
}

// Outputs are those of a Cluster.
type Outputs struct {
	core.Outputs
	tuning

	// AWSProvider is the AWS provider that made the EKS cluster.
	AWSProvider aws.Provider `pulumi:"awsProvider,expected"`
	// InstanceRoles are the node roles that the cluster has let in.
	InstanceRoles prop.Value[[]aws.Role] `pulumi:"instanceRoles,expected"`
	// AutoModeNodeRoleName is the name of the role of Auto Mode's nodes, or empty.
	AutoModeNodeRoleName prop.Value[string] `pulumi:"autoModeNodeRoleName,expected"`
	// HybridNodeRoleName is the role to name in the SSM activation of a hybrid node.
	HybridNodeRoleName prop.Value[string] `pulumi:"hybridNodeRoleName"`

	// ClusterSecurityGroup is the control plane's security group, unless it has only the one that EKS makes.
	ClusterSecurityGroup aws.SecurityGroup `pulumi:"clusterSecurityGroup"`
	// ClusterSecurityGroupID is the id of that group, or else of the one that EKS makes.
	ClusterSecurityGroupID prop.Value[string] `pulumi:"clusterSecurityGroupId,expected"`
	// NodeSecurityGroup is the security group for self-managed nodes, if the cluster made one.
	NodeSecurityGroup aws.SecurityGroup `pulumi:"nodeSecurityGroup"`
	// NodeSecurityGroupID is the id of that group, or else of the one that EKS makes.
	NodeSecurityGroupID prop.Value[string] `pulumi:"nodeSecurityGroupId,expected"`
	// IngressRule is the rule that lets that group reach the control plane.
	IngressRule aws.SecurityGroupRule `pulumi:"eksClusterIngressRule"`
	// IngressRuleID is the id of that rule, or empty.
	IngressRuleID prop.Value[string] `pulumi:"clusterIngressRuleId,expected"`

	// DefaultNodeGroup is the default node group, if it is a self-managed one.
	DefaultNodeGroup prop.Value[NodeGroupData] `pulumi:"defaultNodeGroup"`
	// DefaultManagedNodeGroup is the default node group, if it is a managed one.
	DefaultManagedNodeGroup aws.NodeGroup `pulumi:"defaultManagedNodeGroup"`
	// DefaultASGName is the name of the default node group's Auto Scaling group, or empty.
	DefaultASGName prop.Value[string] `pulumi:"defaultNodeGroupAsgName,expected"`
	// FargateProfileID is the id of the profile that `fargate` made, or empty.
	FargateProfileID prop.Value[string] `pulumi:"fargateProfileId,expected"`
	// FargateProfileStatus is the status of that profile, or empty.
	FargateProfileStatus prop.Value[string] `pulumi:"fargateProfileStatus,expected"`

	Record prop.Value[record] `pulumi:"record,hidden"`
}
