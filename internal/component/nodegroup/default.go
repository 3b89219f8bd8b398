package nodegroup

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// Default describes a cluster's default node group, whose resources are the cluster's own children.
type Default struct {
	Options core.ClusterNodeGroupOptions
	Managed bool
	// RoleARN is the role of a managed group. Without it, the group makes one.
	RoleARN prop.Value[string]
}

// DefaultOutputs has the outputs of the one kind of group that was made.
type DefaultOutputs struct {
	Managed     ManagedOutputs
	SelfManaged V2Outputs
}

// Ready returns the resource that runs the nodes.
func (o DefaultOutputs) Ready() prop.Resource {
	return o.Managed.NodeGroup.Else(o.SelfManaged.AutoScalingGroup.Resource)
}

// Record returns what the cluster should keep for the group's next update.
func (o DefaultOutputs) Record() Record { return o.Managed.Record.Else(o.SelfManaged.Record) }

// Check records the group's problems. The cluster may be a description of one to come.
func (d Default) Check(s *scope.Scope, c core.Cluster) {
	if !d.Managed {
		planV2(s, c, d.Options).check(s)
		return
	}
	o := d.Options
	for _, input := range []prop.Any{
		o.SpotPrice, o.SecurityGroup, o.SecurityGroupID, o.IngressRule, o.IngressRuleID, o.InstanceProfile, o.InstanceProfileName,
		o.CreateAccessEntry, o.AutoScalingGroupTags, o.CloudFormationTags, o.MinRefreshPercentage, o.MixedInstances,
	} {
		if input.Node().V != nil {
			s.Problems.Add(input, "is for self-managed nodes, and the default group is a managed one; remove it, "+
				"set selfManagedDefaultNodeGroup, or set skipDefaultNodeGroup and make a group of your own")
		}
	}
	d.plan(s, c).check(s)
}

// Build makes the group. Its instances start after the given resources.
func (d Default) Build(s *scope.Scope, c core.Cluster, before Record, after ...prop.Any) DefaultOutputs {
	if !d.Managed {
		return DefaultOutputs{SelfManaged: planV2(s, c, d.Options).build(s, before, after...)}
	}
	s = s.Named(s.Name + "-default")
	return DefaultOutputs{Managed: d.plan(s, c).build(s, before, after...)}
}

// plan spells the options as the inputs of a managed group.
func (d Default) plan(s *scope.Scope, c core.Cluster) *managed {
	o := d.Options
	o.VolumeEncrypted = withFormerEncryption(s, c, o.SelfManaged)
	return planManaged(s, c, ManagedArgs{
		Machine: o.Machine, RoleARN: d.RoleARN, SubnetIDs: o.SubnetIDs, DiskSize: o.VolumeSize, Taints: managedTaints(o.Taints),
		InstanceTypes:        prop.Map(o.InstanceType.IfSet(), func(name string) []string { return []string{name} }),
		Scaling:              prop.Of(aws.ScalingConfig{MinSize: o.MinSize, DesiredSize: o.DesiredCapacity, MaxSize: o.MaxSize}),
		IgnoreScalingChanges: o.IgnoreScalingChanges, KubeletExtraArgs: o.KubeletExtraArgs, BootstrapExtraArgs: o.BootstrapExtraArgs,
	}, launch{
		wholeUserData: o.UserDataOverride, keyName: o.KeyName, publicKey: o.PublicKey, publicIP: o.PublicIP, tagSpecifications: o.TagSpecifications,
	}).blaming(o)
}

// blaming makes messages about the sizes name the options that they came from.
func (g *managed) blaming(o core.ClusterNodeGroupOptions) *managed {
	z := &g.scaling
	z.Min, z.Desired, z.Max = z.Min.At(o.MinSize.Path()), z.Desired.At(o.DesiredCapacity.Path()), z.Max.At(o.MaxSize.Path())
	return g
}

// managedTaints returns taints by key as the list that EKS takes, with its spelling of each effect.
func managedTaints(byKey prop.Value[map[string]core.Taint]) prop.Value[[]aws.Taint] {
	spell := func(effect string) string {
		for _, managed := range []string{"NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"} {
			if kubelet, _ := userdata.KubeletEffect(managed); strings.EqualFold(kubelet, effect) {
				return managed
			}
		}
		return effect
	}
	return prop.Map(byKey, func(map[string]core.Taint) []aws.Taint {
		taints := []aws.Taint{}
		for key, value := range prop.Entries(byKey) {
			taint := value.Fields()
			taints = append(taints, aws.Taint{Key: prop.Of(key), Value: taint.Value.IfSet(), Effect: prop.Map(taint.Effect, spell)})
		}
		return taints
	})
}
