package aws

import "github.com/slipway-eks/slipway/internal/prop"

// These are types of the AWS provider's schema. They declare only what Slipway reads;
// whatever else a program puts in them reaches AWS as it is.

// UpgradePolicy says what happens when standard support ends.
type UpgradePolicy struct {
	prop.Open
	SupportType prop.Value[string] `pulumi:"supportType" oneof:"STANDARD EXTENDED"`
}

// Token names the type in the schema.
func (UpgradePolicy) Token() string { return "aws:eks/ClusterUpgradePolicy:ClusterUpgradePolicy" }

// EncryptionConfig names the key for a cluster's secrets.
type EncryptionConfig struct {
	prop.Open
}

// Token names the type in the schema.
func (EncryptionConfig) Token() string {
	return "aws:eks/ClusterEncryptionConfig:ClusterEncryptionConfig"
}

// AccessScope is where an access policy holds.
type AccessScope struct {
	prop.Open
	Type       prop.Value[string]   `pulumi:"type" oneof:"cluster namespace"`
	Namespaces prop.Value[[]string] `pulumi:"namespaces"`
}

// Token names the type in the schema.
func (AccessScope) Token() string {
	return "aws:eks/AccessPolicyAssociationAccessScope:AccessPolicyAssociationAccessScope"
}

// FargateSelector picks the pods that run on Fargate.
type FargateSelector struct {
	prop.Open
	Namespace prop.Value[string]            `pulumi:"namespace"`
	Labels    prop.Value[map[string]string] `pulumi:"labels"`
}

// Token names the type in the schema.
func (FargateSelector) Token() string { return "aws:eks/FargateProfileSelector:FargateProfileSelector" }

// LaunchTemplateChoice names a version of a launch template.
type LaunchTemplateChoice struct {
	prop.Open
	ID      prop.Value[string] `pulumi:"id,trim"`
	Name    prop.Value[string] `pulumi:"name"`
	Version prop.Value[string] `pulumi:"version"`
}

// Token names the type in the schema.
func (LaunchTemplateChoice) Token() string {
	return "aws:eks/NodeGroupLaunchTemplate:NodeGroupLaunchTemplate"
}

// RemoteAccess opens managed nodes to SSH.
type RemoteAccess struct {
	prop.Open
	EC2SSHKey              prop.Value[string]   `pulumi:"ec2SshKey"`
	SourceSecurityGroupIDs prop.Value[[]string] `pulumi:"sourceSecurityGroupIds,trim"`
}

// Token names the type in the schema.
func (RemoteAccess) Token() string { return "aws:eks/NodeGroupRemoteAccess:NodeGroupRemoteAccess" }

// ScalingConfig is the size of a managed node group.
type ScalingConfig struct {
	prop.Open
	MinSize     prop.Value[int] `pulumi:"minSize"`
	DesiredSize prop.Value[int] `pulumi:"desiredSize"`
	MaxSize     prop.Value[int] `pulumi:"maxSize"`
}

// Token names the type in the schema.
func (ScalingConfig) Token() string { return "aws:eks/NodeGroupScalingConfig:NodeGroupScalingConfig" }

// Taint is a taint of a managed node group.
type Taint struct {
	prop.Open
	Key    prop.Value[string] `pulumi:"key,required"`
	Value  prop.Value[string] `pulumi:"value"`
	Effect prop.Value[string] `pulumi:"effect,required" oneof:"NO_SCHEDULE NO_EXECUTE PREFER_NO_SCHEDULE"`
}

// Token names the type in the schema.
func (Taint) Token() string { return "aws:eks/NodeGroupTaint:NodeGroupTaint" }

// TagSpecification tags what a launch template launches.
type TagSpecification struct {
	prop.Open
	ResourceType prop.Value[string]            `pulumi:"resourceType"`
	Tags         prop.Value[map[string]string] `pulumi:"tags"`
}

// Token names the type in the schema.
func (TagSpecification) Token() string {
	return "aws:ec2/LaunchTemplateTagSpecification:LaunchTemplateTagSpecification"
}
