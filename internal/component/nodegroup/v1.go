package nodegroup

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/cfn"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// V1Args runs self-managed nodes through a CloudFormation stack, from a launch configuration.
type V1Args struct {
	// Cluster is the cluster that the nodes join.
	Cluster core.Input `pulumi:"cluster,required"`
	core.SelfManaged
}

// V1Outputs are those of a NodeGroup.
type V1Outputs struct {
	// Stack is the CloudFormation stack.
	Stack aws.Stack `pulumi:"cfnStack,expected"`
	// AutoScalingGroupName is the name of the Auto Scaling group in that stack.
	AutoScalingGroupName prop.Value[string] `pulumi:"autoScalingGroupName,expected"`
	Placed
	remembered
}

// NewV1 builds a NodeGroup.
func NewV1(s *scope.Scope, args V1Args) (V1Outputs, error) {
	c := core.Resolve(s, args.Cluster)
	g := v1{planSelfManaged(s, c, userdata.CloudFormation, args.SelfManaged, prop.Value[[]string]{})}
	g.check(s)
	if err := s.Check(); err != nil {
		return V1Outputs{}, err
	}

	stackName := custom.Suffixed(s, s.Name+"-cfnStackName", s.Name)
	placed, securityGroups := g.place(s)
	inputs := g.configuration(s, securityGroups, signal{stackName, c.Cluster.Region()})
	configuration := s.Register(aws.LaunchConfigurationToken, s.Name+"-nodeLaunchConfiguration", inputs, scope.After(stackName, c.Cluster))
	stack := s.Register(aws.StackToken, s.Name+"-nodes", prop.Object{
		"name":         stackName,
		"templateBody": prop.Derive(func(r *prop.Reader) string { return cfn.CloudFormationTemplate(g.stack(r, configuration.Text("name"))) }),
		"tags":         c.Named(core.NameTag(s.Name+"-nodes"), args.CloudFormationTags),
	}, scope.After(c.Component, c.NodeAccess, c.VPCCNI))

	groupName := stack.Text("outputs.NodeGroup")
	return V1Outputs{aws.Stack{Resource: stack}, groupName, placed, remembered{announce(s, c, recall(s), record{
		Name: groupName, Rolls: brief(inputs, prop.Object{"vpcZoneIdentifiers": g.subnets}),
	})}}, nil
}

// v1 is the plan for a NodeGroup.
type v1 struct{ *selfManaged }

func (g v1) check(s *scope.Scope) {
	g.selfManaged.check(s)
	metadata := g.MetadataOptions.Fields()
	for _, input := range []prop.Value[string]{g.VolumeKMSKeyID, metadata.HTTPProtocolIPv6, metadata.InstanceMetadataTags} {
		if input.Node().V != nil {
			s.Problems.Add(input, "is not supported by launch configurations; remove it, or use a NodeGroupV2")
		}
	}
	g.c.WarnOfLostTags(s, g.args.CloudFormationTags)
	for _, fault := range cfn.Faults(cfn.StackSpec{Tags: cfn.Tags("cluster", g.args.AutoScalingGroupTags.Peek()), Corrected: g.c.Defaults.Corrected}) {
		g.warnOf(s, fault)
	}
	preflightV1(s, g)
}

// configuration returns the inputs of the launch configuration.
func (g v1) configuration(s *scope.Scope, securityGroups prop.Value[[]string], to signal) prop.Object {
	disks := g.disks(s)
	return prop.Object{
		"imageId":                  g.imageID(s),
		"instanceType":             prop.At[string](g.instanceTypes, "0"),
		"iamInstanceProfile":       g.admit(s),
		"keyName":                  g.key(s),
		"securityGroups":           securityGroups,
		"associatePublicIpAddress": g.publicIP,
		"spotPrice":                g.args.SpotPrice,
		"enableMonitoring":         g.DetailedMonitoring,
		"metadataOptions":          g.metadata(prop.Value[core.MetadataOptions]{}),
		"userData":                 g.userData(s, false, to),
		"rootBlockDevice": prop.Then(disks, func(disks []disk) prop.Value[volume] {
			for _, d := range disks {
				if d.IsRoot {
					return d.Volume.Or(volume{})
				}
			}
			return prop.Of(volume{})
		}),
		"ebsBlockDevices": prop.Each(disks, func(value prop.Value[disk]) prop.Value[volume] {
			return prop.Then(value, func(d disk) prop.Value[volume] {
				return prop.Merge(d.Volume, prop.Build[volume](prop.Object{"deviceName": d.Device})).If(!d.IsRoot)
			})
		}),
	}
}

func (g v1) stack(r *prop.Reader, configuration prop.Value[string]) cfn.StackSpec {
	z := g.size().withDefaults(true)
	spec := cfn.StackSpec{
		LaunchConfigurationName: configuration.Get(r), SubnetIDs: g.subnets.Get(r), Corrected: g.c.Defaults.Corrected,
		MinSize: z.Min.Get(r), DesiredCapacity: z.Desired.Get(r), MaxSize: z.Max.Get(r), MinInstancesInService: 1,
		Tags: cfn.Tags(g.c.Cluster.Name().Get(r), g.c.Tagged(g.args.AutoScalingGroupTags).Get(r)),
	}
	// CloudFormation cannot roll a group that must keep its only node in service.
	if g.args.SpotPrice.Get(r) != "" || spec.Corrected && spec.MaxSize <= 1 {
		spec.MinInstancesInService = 0
	}
	return spec
}
