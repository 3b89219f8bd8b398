package nodegroup

import (
	"maps"
	"strconv"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// V2Args runs self-managed nodes in an Auto Scaling group, from a launch template.
// Prefer a ManagedNodeGroup, whose nodes EKS drains before it replaces them.
type V2Args struct {
	// Cluster is the cluster that the nodes join.
	Cluster core.Input `pulumi:"cluster,required"`
	core.ClusterNodeGroupOptions
}

// V2Outputs are those of a NodeGroupV2.
type V2Outputs struct {
	// AutoScalingGroup is the Auto Scaling group that runs the nodes.
	AutoScalingGroup aws.AutoScalingGroup `pulumi:"autoScalingGroup,expected"`
	Placed
	remembered
}

// NewV2 builds a NodeGroupV2.
func NewV2(s *scope.Scope, args V2Args) (V2Outputs, error) {
	c := core.Resolve(s, args.Cluster)
	g := planV2(s, c, args.ClusterNodeGroupOptions)
	g.check(s)
	if err := s.Check(); err != nil {
		return V2Outputs{}, err
	}
	return g.build(s, recall(s), c.Component, c.NodeAccess, c.VPCCNI), nil
}

// v2 is the plan for a NodeGroupV2.
type v2 struct {
	*selfManaged
	options core.ClusterNodeGroupOptions
	scaling scaling
}

func planV2(s *scope.Scope, c core.Cluster, options core.ClusterNodeGroupOptions) *v2 {
	g := &v2{options: options, selfManaged: planSelfManaged(s, c, userdata.LaunchTemplate, options.SelfManaged, options.MixedInstances.Fields().InstanceTypes)}
	g.tagSpecifications = options.TagSpecifications
	g.scaling = newScaling(&g.launch, g.size(), options.IgnoreScalingChanges)
	return g
}

func (g *v2) check(s *scope.Scope) {
	args := g.args
	g.selfManaged.check(s)
	s.Problems.Conflict(g.options.MixedInstances, args.InstanceType.IfSet())
	if types := g.options.MixedInstances.Fields().InstanceTypes; types.Given() && !prop.NonEmpty(types).Given() {
		s.Problems.Add(types, "is empty; list the instance types to draw from")
	}
	g.c.Ignored(s, prop.NonEmpty(args.CloudFormationTags), "has no effect, as this group has no CloudFormation stack; use autoScalingGroupTags")
	if name := prop.Entry(args.AutoScalingGroupTags, "Name"); name.Node().V != nil && !g.c.Defaults.Corrected {
		s.Problems.Warn(name, "is sent beside a generated Name tag, which wins; %s", core.UseEdition)
	}
	preflightV2(s, g)
}

// build makes the group's resources. Its instances start after the given ones.
func (g *v2) build(s *scope.Scope, before Record, after ...prop.Any) V2Outputs {
	placed, securityGroups := g.place(s)
	mixed := g.options.MixedInstances
	inputs := g.template(s, g.imageID(s), g.userData(s, false, signal{}))
	maps.Copy(inputs, prop.Object{
		"iamInstanceProfile": prop.Object{"name": g.admit(s)},
		"instanceType":       prop.At[string](g.instanceTypes, "0"),
		"networkInterfaces":  []any{prop.Object{"associatePublicIpAddress": asText(g.publicIP), "securityGroups": securityGroups}},
		"metadataOptions":    g.metadata(prop.Value[core.MetadataOptions]{}),
		"instanceMarketOptions": prop.Map(g.args.SpotPrice.IfSet().If(!mixed.Given()), func(price string) prop.Object {
			return prop.Object{"marketType": "spot", "spotOptions": prop.Object{"maxPrice": price}}
		}),
	})
	template := s.Register(aws.LaunchTemplateToken, s.Name+"-launchTemplate", inputs, scope.After(g.c.Cluster))

	desired, ignored := g.scaling.desired(before, func(name prop.Value[string]) prop.Value[int] { return aws.DesiredCapacity(s, name) })
	group := s.Register(aws.AutoScalingGroupToken, s.Name, prop.Object{
		"minSize": g.scaling.Min, "desiredCapacity": desired, "maxSize": g.scaling.Max,
		"vpcZoneIdentifiers":   g.subnets,
		"launchTemplate":       prop.When(!mixed.Given(), prop.Object{"name": template.Text("name"), "version": latestVersion(template)}),
		"mixedInstancesPolicy": prop.When(mixed.Given(), g.mixedPolicy(template)),
		"instanceRefresh":      prop.Object{"strategy": "Rolling", "preferences": prop.Object{"minHealthyPercentage": g.options.MinRefreshPercentage.Or(50)}},
		"tags":                 g.groupTags(),
	}, scope.After(after...), scope.If(ignored, scope.IgnoreChanges("desiredCapacity")))

	return V2Outputs{aws.AutoScalingGroup{Resource: group}, placed, remembered{announce(s, g.c, before, record{
		Name: group.Text("name"), Size: g.scaling.asked(),
		Rolls: brief(withoutTags(inputs), prop.Object{"mixedInstances": mixed}),
	})}}
}

func latestVersion(template prop.Resource) prop.Value[string] {
	return prop.Map(prop.Output[int](template, "latestVersion"), strconv.Itoa)
}

// withoutTags returns the inputs of a launch template whose change makes a new version.
func withoutTags(inputs prop.Object) prop.Object {
	inputs = maps.Clone(inputs)
	delete(inputs, "tags")
	return inputs
}

func (g *v2) mixedPolicy(template prop.Resource) prop.Object {
	mixed := g.options.MixedInstances.Fields()
	return prop.Object{
		"launchTemplate": prop.Object{
			"launchTemplateSpecification": prop.Object{"launchTemplateId": template.ID(), "version": latestVersion(template)},
			"overrides": prop.Each(mixed.InstanceTypes, func(instanceType prop.Value[string]) prop.Value[prop.Object] {
				return prop.Of(prop.Object{"instanceType": instanceType})
			}),
		},
		"instancesDistribution": prop.Object{
			"onDemandBaseCapacity":                mixed.OnDemandBaseCapacity.Or(0),
			"onDemandPercentageAboveBaseCapacity": mixed.OnDemandPercentage.Or(100),
			"spotAllocationStrategy":              mixed.SpotAllocationStrategy.Or("price-capacity-optimized"),
			"spotMaxPrice":                        g.args.SpotPrice.IfSet(),
		},
	}
}

// groupTags returns the tags of the Auto Scaling group, which its instances inherit.
func (g *v2) groupTags() prop.Value[[]prop.Object] {
	clusterName, own := g.c.Cluster.Name(), g.args.AutoScalingGroupTags
	name := prop.Map(clusterName, func(name string) map[string]string { return map[string]string{"Name": name + "-worker"} })
	if g.c.Defaults.Corrected {
		return tagList(prop.Merge(name, core.OwnedTag(clusterName), g.c.Tagged(own)))
	}
	return prop.Concat(tagList(own), tagList(core.OwnedTag(clusterName)), tagList(name))
}

func tagList(tags aws.Tags) prop.Value[[]prop.Object] {
	return prop.Lazy[[]prop.Object](func() prop.Node {
		list := []prop.Object{}
		for key, value := range prop.Entries(tags) {
			list = append(list, prop.Object{"key": key, "value": value, "propagateAtLaunch": true})
		}
		return prop.Encode(list).With(tags.Node().Marks)
	})
}
