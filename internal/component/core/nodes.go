package core

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
)

// Machine holds the inputs that every kind of node group has.
type Machine struct {
	// Version is the Kubernetes version of the nodes. The default is the cluster's, so they
	// follow it through an upgrade; give one to hold them back.
	Version prop.Value[string] `pulumi:"version,version"`
	// OperatingSystem chooses the image and the form of the user data. The default is that
	// of `amiType`, or else AL2023.
	OperatingSystem prop.Value[OperatingSystem] `pulumi:"operatingSystem"`
	// AMIType is a line of EKS's images, such as `AL2023_ARM_64_STANDARD`. By default it
	// follows from the operating system, the instance type and `gpu`.
	AMIType prop.Value[string] `pulumi:"amiType,trim"`
	// AMIID is an image to use in place of EKS's.
	AMIID prop.Value[string] `pulumi:"amiId,trim"`
	// GPU chooses an image with NVIDIA's drivers.
	GPU prop.Value[bool] `pulumi:"gpu"`
	// FollowLatestImage moves the nodes to each new image that AWS releases, at the next
	// update. In edition 2026 they otherwise stay on theirs until the Kubernetes version
	// or the AMI type changes. In `legacy` it is the default wherever the launch template
	// names the image.
	FollowLatestImage prop.Value[bool] `pulumi:"followLatestImage,plain"`

	// Labels are put on each node.
	Labels prop.Value[map[string]string] `pulumi:"labels"`
	// KubeletConfig holds fields of a KubeletConfiguration, such as `maxPods`.
	KubeletConfig prop.Value[map[string]any] `pulumi:"kubeletConfig"`
	// BottlerocketSettings is Bottlerocket's configuration, from `settings` down. What it
	// has wins over what Slipway generates.
	BottlerocketSettings prop.Value[map[string]any] `pulumi:"bottlerocketSettings"`
	// NodeadmExtraOptions are further parts of the user data on AL2023: NodeConfig
	// documents, or scripts.
	NodeadmExtraOptions prop.Value[[]NodeadmOptions] `pulumi:"nodeadmExtraOptions"`
	// NodeUserData is a script to run as each node starts. Bottlerocket takes none.
	NodeUserData prop.Value[string] `pulumi:"nodeUserData"`

	// VolumeType is the EBS type of the volume that holds containers: the root volume, or
	// on Bottlerocket the data volume. The default in edition 2026 is `gp3`.
	VolumeType prop.Value[string] `pulumi:"nodeRootVolumeType" oneof:"gp2 gp3 io1 io2 sc1 st1 standard"`
	// VolumeEncrypted encrypts that volume. The default in edition 2026 is true, and covers
	// both of Bottlerocket's volumes.
	VolumeEncrypted prop.Value[bool] `pulumi:"nodeRootVolumeEncrypted"`
	// VolumeKMSKeyID is the ARN of the key that encrypts it. The role
	// AWSServiceRoleForAutoScaling must be allowed to use the key.
	VolumeKMSKeyID prop.Value[string] `pulumi:"nodeRootVolumeKmsKeyId,trim"`
	// VolumeIOPS is the volume's IOPS, for `gp3`, `io1` and `io2`.
	VolumeIOPS prop.Value[int] `pulumi:"nodeRootVolumeIops"`
	// VolumeThroughput is the volume's throughput in MiB/s, for `gp3`.
	VolumeThroughput prop.Value[int] `pulumi:"nodeRootVolumeThroughput"`
	// VolumeDeleteOnTermination deletes the volume with its instance, as it is by default.
	VolumeDeleteOnTermination prop.Value[bool] `pulumi:"nodeRootVolumeDeleteOnTermination"`

	// ExtraSecurityGroups are attached to the nodes beside their usual one.
	ExtraSecurityGroups prop.Value[[]aws.SecurityGroup] `pulumi:"extraNodeSecurityGroups"`
	// ExtraSecurityGroupIDs are more such groups, by id.
	ExtraSecurityGroupIDs prop.Value[[]string] `pulumi:"extraNodeSecurityGroupIds,trim"`
	// MetadataOptions configures the instance metadata service. Edition 2026 requires
	// IMDSv2, with a hop limit of 2.
	MetadataOptions prop.Value[MetadataOptions] `pulumi:"metadataOptions"`
	// DetailedMonitoring sends EC2's metrics every minute, at a charge.
	DetailedMonitoring prop.Value[bool] `pulumi:"enableDetailedMonitoring"`
}

// SelfManaged holds the inputs that NodeGroup and NodeGroupV2 share.
type SelfManaged struct {
	Machine

	// InstanceType is the nodes' EC2 instance type. The default is `t3.medium`.
	InstanceType prop.Value[string] `pulumi:"instanceType,trim"`
	// MinSize is the fewest nodes. The default is 1.
	MinSize prop.Value[int] `pulumi:"minSize"`
	// DesiredCapacity is the number of nodes. The default is 2, or the nearest size in range.
	DesiredCapacity prop.Value[int] `pulumi:"desiredCapacity"`
	// MaxSize is the most nodes. The default is 2, or the least that the other sizes allow.
	MaxSize prop.Value[int] `pulumi:"maxSize"`
	// SpotPrice buys Spot instances for at most this many dollars an hour.
	SpotPrice prop.Value[string] `pulumi:"spotPrice,trim"`

	// SubnetIDs are the nodes' subnets. The default is the cluster's private subnets, or
	// all of them if none is private.
	SubnetIDs prop.Value[[]string] `pulumi:"nodeSubnetIds,trim"`
	// PublicIP gives each node a public address. The default is true in `legacy`; in
	// edition 2026 the subnet decides.
	PublicIP prop.Value[bool] `pulumi:"nodeAssociatePublicIpAddress"`
	// SecurityGroup is the nodes' security group, in place of a new one. It needs
	// `clusterIngressRule` or `clusterIngressRuleId`.
	SecurityGroup aws.SecurityGroup `pulumi:"nodeSecurityGroup"`
	// SecurityGroupID is the same, by id.
	SecurityGroupID prop.Value[string] `pulumi:"nodeSecurityGroupId,trim"`
	// IngressRule is the rule that lets that group reach the control plane. Nodes wait for it.
	IngressRule aws.SecurityGroupRule `pulumi:"clusterIngressRule"`
	// IngressRuleID is the same, by id.
	IngressRuleID prop.Value[string] `pulumi:"clusterIngressRuleId,trim"`

	// InstanceProfile holds the nodes' role. The default is the cluster's, or in edition
	// 2026, if that has none, a new one.
	InstanceProfile aws.InstanceProfile `pulumi:"instanceProfile,plain"`
	// InstanceProfileName is the same, by name.
	InstanceProfileName prop.Value[string] `pulumi:"instanceProfileName,trim"`
	// CreateAccessEntry lets the nodes' role into the cluster, with one entry however many
	// groups share the role. The default is true in edition 2026.
	CreateAccessEntry prop.Value[bool] `pulumi:"createAccessEntry,plain"`
	// KeyName is an existing EC2 key pair, for SSH.
	KeyName prop.Value[string] `pulumi:"keyName"`
	// PublicKey is an SSH public key, from which a key pair is made.
	PublicKey prop.Value[string] `pulumi:"nodePublicKey"`

	// VolumeSize is the size in GiB of the volume that holds containers.
	VolumeSize prop.Value[int] `pulumi:"nodeRootVolumeSize"`
	// EncryptRootBlockDevice is another name for `nodeRootVolumeEncrypted`. Like pulumi-eks,
	// `legacy` ignores it, with a warning.
	EncryptRootBlockDevice prop.Value[bool] `pulumi:"encryptRootBlockDevice"`

	// Taints are put on each node, by key.
	Taints prop.Value[map[string]Taint] `pulumi:"taints"`
	// KubeletExtraArgs are further flags for kubelet, on Amazon Linux and Windows.
	KubeletExtraArgs prop.Value[string] `pulumi:"kubeletExtraArgs"`
	// BootstrapExtraArgs are further arguments for the bootstrap script of AL2 or Windows.
	BootstrapExtraArgs prop.Value[string] `pulumi:"bootstrapExtraArgs"`
	// UserDataOverride is the whole user data, which must then join the node to the cluster.
	UserDataOverride prop.Value[string] `pulumi:"nodeUserDataOverride"`

	// AutoScalingGroupTags are put on the Auto Scaling group and its instances.
	AutoScalingGroupTags aws.Tags `pulumi:"autoScalingGroupTags"`
	// CloudFormationTags are put on a NodeGroup's stack. Other kinds of group have none.
	CloudFormationTags aws.Tags `pulumi:"cloudFormationTags"`
}

// ClusterNodeGroupOptions describes a cluster's default node group, with the inputs of a NodeGroupV2.
type ClusterNodeGroupOptions struct {
	SelfManaged

	// IgnoreScalingChanges leaves the number of nodes to an autoscaler. By default, edition
	// 2026 sets the number only when the program changes it, and `legacy` always does.
	IgnoreScalingChanges prop.Value[bool] `pulumi:"ignoreScalingChanges,plain"`
	// MinRefreshPercentage is the share of nodes that stay in service while they are
	// replaced. The default is 50.
	MinRefreshPercentage prop.Value[int] `pulumi:"minRefreshPercentage"`
	// TagSpecifications tag the instances, volumes and interfaces that are launched.
	TagSpecifications prop.Value[[]aws.TagSpecification] `pulumi:"launchTemplateTagSpecifications"`
	// MixedInstances draws the nodes from several instance types, on demand and as Spot.
	MixedInstances prop.Value[MixedInstances] `pulumi:"mixedInstances"`
}

// MixedInstances draws a group's nodes from several instance types, on demand and as Spot.
type MixedInstances struct {
	// InstanceTypes are the types, all of one architecture, in order of preference.
	InstanceTypes prop.Value[[]string] `pulumi:"instanceTypes,required,trim"`
	// OnDemandBaseCapacity is the number of nodes that are always on demand. The default is 0.
	OnDemandBaseCapacity prop.Value[int] `pulumi:"onDemandBaseCapacity"`
	// OnDemandPercentage is the share of further nodes that are on demand; the rest are Spot.
	// The default is 100.
	OnDemandPercentage prop.Value[int] `pulumi:"onDemandPercentageAboveBaseCapacity"`
	// SpotAllocationStrategy chooses among Spot pools. The default is `price-capacity-optimized`.
	SpotAllocationStrategy prop.Value[string] `pulumi:"spotAllocationStrategy" oneof:"price-capacity-optimized capacity-optimized capacity-optimized-prioritized lowest-price"`
}

// MetadataOptions configures the instance metadata service.
type MetadataOptions struct {
	// HTTPTokens is `required` for IMDSv2 only, or `optional`.
	HTTPTokens prop.Value[string] `pulumi:"httpTokens" oneof:"required optional"`
	// HopLimit is 1 to keep the node's credentials from pods, or 2 to let them through.
	HopLimit prop.Value[int] `pulumi:"httpPutResponseHopLimit"`
	// HTTPEndpoint is `enabled` or `disabled`. Nodes need it to join.
	HTTPEndpoint prop.Value[string] `pulumi:"httpEndpoint" oneof:"enabled disabled"`
	// HTTPProtocolIPv6 is `enabled` to serve metadata over IPv6 too.
	HTTPProtocolIPv6 prop.Value[string] `pulumi:"httpProtocolIpv6" oneof:"enabled disabled"`
	// InstanceMetadataTags is `enabled` to serve the instance's tags.
	InstanceMetadataTags prop.Value[string] `pulumi:"instanceMetadataTags" oneof:"enabled disabled"`
}

// NodeadmOptions is one part of a node's user data on AL2023.
type NodeadmOptions struct {
	// Content is the text of the part.
	Content prop.Value[string] `pulumi:"content,required"`
	// ContentType is its MIME type: `application/node.eks.aws` for a NodeConfig, or
	// `text/x-shellscript` for a script.
	ContentType prop.Value[string] `pulumi:"contentType,required"`
}

// Taint keeps pods that do not tolerate it off a node.
type Taint struct {
	// Value is the taint's value, which may be empty.
	Value prop.Value[string] `pulumi:"value,expected"`
	// Effect is `NoSchedule`, `PreferNoSchedule` or `NoExecute`.
	Effect prop.Value[string] `pulumi:"effect,required"`
}

// OperatingSystem is the operating system of a node.
type OperatingSystem string

// Values implements [prop.Enum].
func (OperatingSystem) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "AL2", Value: "AL2", Description: "Amazon Linux 2.", Deprecated: "AWS publishes no such image after Kubernetes 1.32. Use AL2023 or Bottlerocket."},
		{Name: "AL2023", Value: "AL2023", Description: "Amazon Linux 2023."},
		{Name: "Bottlerocket", Value: "Bottlerocket", Description: "Bottlerocket, which runs only containers."},
		{Name: "Windows", Value: "Windows", Description: "Windows Server 2022 Core. For another edition, use `amiType`."},
		{Name: "RECOMMENDED", Value: "AL2023", Description: "The one to use if in doubt: Amazon Linux 2023."},
	}
}

// Closed implements [prop.ClosedEnum].
func (OperatingSystem) Closed() {}
