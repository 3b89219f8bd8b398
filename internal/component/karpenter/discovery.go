package karpenter

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// discoveryTag is the tag by which node classes usually select subnets and security groups.
const discoveryTag = "karpenter.sh/discovery"

func tagForDiscovery(s *scope.Scope, c core.Cluster, subnets bool) {
	tag := func(name string, id prop.Value[string]) {
		s.Register(aws.TagToken, s.Name+"-discovery-"+name, prop.Object{"resourceId": id, "key": discoveryTag, "value": c.Cluster.Name()})
	}
	// The group that EKS makes, and never the default group's: Pulumi manages that one's
	// tags, and would remove this one again.
	tag("security-group", c.Cluster.SecurityGroupID())
	if !subnets {
		return
	}
	ids := c.NodeSubnets(s).At("tagSubnets")
	core.Incomplete(s, ids)
	lookUps := aws.Needed(aws.EachSubnet(s, ids, aws.LookUpSubnet), "tagSubnets: cannot read the subnets' tags; allow ec2:DescribeSubnets, or turn this off")
	s.Require(lookUps)
	described := prop.Items(lookUps)
	seen := map[string]bool{}
	for i, item := range prop.Items(ids) {
		core.Incomplete(s, item.At(ids.Path()))
		id, known := item.Known()
		if !known || seen[id] || i >= len(described) {
			continue
		}
		seen[id] = true
		if owner, tagged := described[i].Peek().Tags[discoveryTag]; tagged && owner != c.Cluster.Name().Peek() {
			s.Problems.Warn(ids, "leaves %s alone, because its tag %s names the cluster %q; select that subnet by id", item, discoveryTag, owner)
		} else {
			tag(id, item)
		}
	}
}
