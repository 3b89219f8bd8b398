package nodegroup

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
)

// ManagedArgs runs nodes that EKS starts, drains and replaces. In edition 2026 it needs
// only `cluster`.
type ManagedArgs struct {
	// Cluster is the cluster that the nodes join.
	Cluster core.Input `pulumi:"cluster,required"`
	// ClusterName is the name of that cluster, which is the default.
	ClusterName prop.Value[string] `pulumi:"clusterName,trim"`
	// Name is the group's name in EKS. By default it is generated, so that a replacement
	// can start before the old group goes.
	Name prop.Value[string] `pulumi:"nodeGroupName"`
	// NamePrefix begins a generated name.
	NamePrefix prop.Value[string] `pulumi:"nodeGroupNamePrefix"`

	// Role is the nodes' role. In edition 2026 the default is a new one. A cluster without
	// access entries must have it among its `instanceRoles`.
	Role aws.Role `pulumi:"nodeRole"`
	// RoleARN is the same, by ARN.
	RoleARN prop.Value[string] `pulumi:"nodeRoleArn,trim"`
	// SubnetIDs are the nodes' subnets. The default is the cluster's private subnets in
	// edition 2026, and all of its subnets in `legacy`.
	SubnetIDs prop.Value[[]string] `pulumi:"subnetIds,trim"`

	// InstanceTypes are the nodes' EC2 instance types, all of one architecture. The default is `t3.medium`.
	InstanceTypes prop.Value[[]string] `pulumi:"instanceTypes,trim"`
	// CapacityType is `ON_DEMAND`, the default, `SPOT` or `CAPACITY_BLOCK`.
	CapacityType prop.Value[string] `pulumi:"capacityType" oneof:"ON_DEMAND SPOT CAPACITY_BLOCK"`
	// CapacityReservationID is a capacity reservation or capacity block to launch into.
	CapacityReservationID prop.Value[string] `pulumi:"capacityReservationId,trim"`
	// Scaling is the number of nodes. The defaults are 1 at least, 2 desired and 2 at most,
	// each moved as far as the sizes that are given demand.
	Scaling prop.Value[aws.ScalingConfig] `pulumi:"scalingConfig"`
	// IgnoreScalingChanges leaves the number of nodes to an autoscaler. By default, edition
	// 2026 sets the number only when the program changes it, and `legacy` always does.
	IgnoreScalingChanges prop.Value[bool] `pulumi:"ignoreScalingChanges,plain"`
	// WarmPool keeps instances ready beside the group, so that it grows faster.
	WarmPool prop.Value[WarmPoolConfig] `pulumi:"warmPoolConfig"`

	core.Machine
	// ReleaseVersion is one release of EKS's image, such as `1.35.0-20260101`.
	ReleaseVersion prop.Value[string] `pulumi:"releaseVersion,trim"`
	// DiskSize is the size in GiB of the volume that holds containers.
	DiskSize prop.Value[int] `pulumi:"diskSize"`
	// Taints are put on each node.
	Taints prop.Value[[]aws.Taint] `pulumi:"taints"`
	// KubeletExtraArgs are further flags for kubelet, on Amazon Linux and Windows.
	KubeletExtraArgs prop.Value[string] `pulumi:"kubeletExtraArgs,plain"`
	// BootstrapExtraArgs are further arguments for the bootstrap script of AL2 or Windows.
	BootstrapExtraArgs prop.Value[string] `pulumi:"bootstrapExtraArgs,plain"`
	// UserData is the whole user data, as text, which must then join the node to the cluster.
	UserData prop.Value[string] `pulumi:"userData"`
	// IMDSv2 makes the metadata service refuse requests without a token, as edition 2026 does by default.
	IMDSv2 prop.Value[bool] `pulumi:"enableIMDSv2,plain"`
	// RemoteAccess puts an SSH key on the nodes. If Slipway makes the launch template, the
	// port opens only to `sourceSecurityGroupIds`; otherwise EKS opens it to all without them.
	RemoteAccess prop.Value[aws.RemoteAccess] `pulumi:"remoteAccess"`
	// LaunchTemplate is a template of your own, in place of all the inputs that need one.
	LaunchTemplate prop.Value[aws.LaunchTemplateChoice] `pulumi:"launchTemplate"`

	// EFA gives each node an Elastic Fabric Adapter on every network card, in one placement group.
	EFA prop.Value[bool] `pulumi:"enableEfaSupport,plain"`
	// PlacementZone is the availability zone of that placement group.
	PlacementZone prop.Value[string] `pulumi:"placementGroupAvailabilityZone,trim"`

	// Update says how many nodes are replaced at a time, and how.
	Update prop.Value[UpdateConfig] `pulumi:"updateConfig"`
	// ForceUpdate replaces a node even if a disruption budget keeps it from being drained.
	ForceUpdate prop.Value[bool] `pulumi:"forceUpdateVersion"`
	// Repair has EKS replace or reboot unhealthy nodes, as edition 2026 does by default.
	Repair prop.Value[NodeRepairConfig] `pulumi:"nodeRepairConfig"`

	// Tags are put on the group and, in edition 2026, on its instances and volumes.
	Tags aws.Tags `pulumi:"tags"`

	Extra prop.Value[map[string]any] `pulumi:",rest"`
}

// UpdateConfig says how a managed group's nodes are replaced.
type UpdateConfig struct {
	// MaxUnavailable is how many nodes may be out of service at once. The default is 1.
	MaxUnavailable prop.Value[int] `pulumi:"maxUnavailable"`
	// MaxUnavailablePercentage is the same, as a share of the group.
	MaxUnavailablePercentage prop.Value[int] `pulumi:"maxUnavailablePercentage"`
	// Strategy is `DEFAULT` to start new nodes first, or `MINIMAL` to stop old ones first.
	Strategy prop.Value[string] `pulumi:"updateStrategy" oneof:"DEFAULT MINIMAL"`
}

// NodeRepairConfig says when EKS repairs a managed group's nodes.
type NodeRepairConfig struct {
	// Enabled turns repair on.
	Enabled prop.Value[bool] `pulumi:"enabled"`
	// MaxParallelCount is how many nodes are repaired at once.
	MaxParallelCount prop.Value[int] `pulumi:"maxParallelNodesRepairedCount"`
	// MaxParallelPercentage is the same, as a share of the unhealthy nodes.
	MaxParallelPercentage prop.Value[int] `pulumi:"maxParallelNodesRepairedPercentage"`
	// MaxUnhealthyCount stops repairs while more nodes than this are unhealthy.
	MaxUnhealthyCount prop.Value[int] `pulumi:"maxUnhealthyNodeThresholdCount"`
	// MaxUnhealthyPercentage is the same, as a share of the group.
	MaxUnhealthyPercentage prop.Value[int] `pulumi:"maxUnhealthyNodeThresholdPercentage"`
	// Overrides change what is done about particular faults.
	Overrides prop.Value[[]NodeRepairOverride] `pulumi:"nodeRepairConfigOverrides"`
}

// NodeRepairOverride says what to do about one fault of a node.
type NodeRepairOverride struct {
	// Condition is the node condition, such as `AcceleratedHardwareReady`.
	Condition prop.Value[string] `pulumi:"nodeMonitoringCondition,required"`
	// Reason is the reason that the condition gives.
	Reason prop.Value[string] `pulumi:"nodeUnhealthyReason,required"`
	// WaitMinutes is how long the fault must last.
	WaitMinutes prop.Value[int] `pulumi:"minRepairWaitTimeMins,required"`
	// Action is `Replace`, `Reboot` or `NoAction`.
	Action prop.Value[string] `pulumi:"repairAction,required" oneof:"Replace Reboot NoAction"`
}

// WarmPoolConfig describes instances that wait beside a managed group.
type WarmPoolConfig struct {
	// MinSize is the fewest instances in the pool.
	MinSize prop.Value[int] `pulumi:"minSize"`
	// MaxPrepared is the most instances in the pool and the group together, or -1 for no limit.
	MaxPrepared prop.Value[int] `pulumi:"maxGroupPreparedCapacity"`
	// State is how they wait: `STOPPED`, the default, `RUNNING` or `HIBERNATED`.
	State prop.Value[string] `pulumi:"poolState" oneof:"STOPPED RUNNING HIBERNATED"`
	// ReuseOnScaleIn returns instances to the pool when the group shrinks.
	ReuseOnScaleIn prop.Value[bool] `pulumi:"reuseOnScaleIn"`
}
