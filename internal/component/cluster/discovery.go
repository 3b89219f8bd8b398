package cluster

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/subnet"
)

type discoveryArgs struct {
	// SubnetDiscovery tags the cluster's subnets so that load balancers find them. The default
	// is the cluster's entry in the setting `eks:subnetDiscovery`, or else off.
	SubnetDiscovery prop.Value[core.SubnetDiscovery] `pulumi:"subnetDiscovery,plain"`
}

// A discovery lists the subnets to tag.
type discovery []offer

// An offer is a subnet that is offered to the cluster's load balancers.
type offer struct {
	subnet.Subnet
	id prop.Value[string]
	// scheme is empty if the subnet gets only the cluster's tag.
	scheme subnet.Scheme
	// named says that the program lists it for that scheme.
	named bool
}

func (p *plan) discoveryOptions(s *scope.Scope) core.SubnetDiscovery {
	return p.args.SubnetDiscovery.Else(prop.Entry(p.c.Settings.SubnetDiscovery, s.Name)).Fields()
}

func (p *plan) planDiscovery(s *scope.Scope) (offers discovery) {
	o := p.discoveryOptions(s)
	if !core.Decide(s, o.Enabled, false) {
		return nil
	}
	named := map[subnet.Scheme]prop.Value[[]string]{subnet.InternetFacing: o.PublicSubnetIDs, subnet.Internal: o.InternalSubnetIDs}
	if o.Exclusive.IsSet() && !o.PublicSubnetIDs.Given() && !o.InternalSubnetIDs.Given() {
		s.Problems.Add(o.Exclusive, "has no effect without publicSubnetIds or internalSubnetIds beside it; remove it")
	}
	for _, scheme := range []subnet.Scheme{subnet.InternetFacing, subnet.Internal} {
		for _, found := range p.describeSubnets(s, named[scheme]) {
			found.scheme, found.named = scheme, true
			offers = offers.with(found)
		}
	}
	for _, own := range p.describeSubnets(s, prop.Concat(p.c.SubnetIDs).At(p.c.SubnetIDs.Path())) {
		own.scheme = own.Scheme()
		// The same update may not have given a new subnet its routes yet.
		if !subnet.HasDefaultRoute(own.Routes) && slices.Contains(p.c.PublicSubnetIDs.Peek(), own.ID) {
			own.scheme = subnet.InternetFacing
		}
		if o.Exclusive.Peek() && prop.NonEmpty(named[own.scheme]).Given() {
			own.scheme = ""
		}
		if !slices.ContainsFunc(offers, func(other offer) bool { return other.ID == own.ID }) {
			offers = append(offers, own)
		}
	}
	return offers
}

func (d discovery) with(o offer) discovery {
	if slices.ContainsFunc(d, func(other offer) bool { return other.ID == o.ID && other.scheme == o.scheme }) {
		return d
	}
	return append(d, o)
}

// describeSubnets returns those of the subnets that are known, and reports the others.
func (p *plan) describeSubnets(s *scope.Scope, ids prop.Value[[]string]) (found []offer) {
	core.Incomplete(s, ids)
	described := prop.Items(aws.EachSubnet(s, ids, lookUpSubnet))
	for i, id := range prop.Items(ids) {
		core.Incomplete(s, id)
		if err := described[i].Node().AllMarks().Err; err != nil {
			s.Problems.Add(id, "cannot read the subnet %s, to tag it for load balancers; check the id (%v)", id, err)
		} else if facts, known := described[i].Known(); known {
			if vpc, ok := p.actualVPC(s).Known(); ok && facts.Subnet.VPCID != vpc {
				s.Problems.Add(id, "the subnet %s is not in the cluster's VPC, so its load balancers cannot use it; remove it", id)
			}
			found = append(found, offer{Subnet: withHiddenTags(s, facts.plain(), p.name.expected.Peek()), id: id})
		}
	}
	return found
}

// actualVPC returns the VPC that the cluster is in. Without vpcId, `legacy` assumes the default one.
func (p *plan) actualVPC(s *scope.Scope) prop.Value[string] {
	return p.args.VPCID.IfSet().Else(aws.Optional(p.vpcOfSubnets(s))).Else(p.c.VPCID)
}

type subnetFacts struct {
	Subnet aws.Subnet `pulumi:"subnet"`
	Routes aws.Routes `pulumi:"routes"`
}

func lookUpSubnet(s *scope.Scope, id prop.Value[string]) prop.Value[subnetFacts] {
	return prop.Build[subnetFacts](prop.Object{"subnet": aws.LookUpSubnet(s, id), "routes": aws.LookUpRoutes(s, id)})
}

func (f subnetFacts) plain() subnet.Subnet {
	return subnet.Subnet{ID: f.Subnet.ID, Zone: f.Subnet.Zone, FreeAddresses: f.Subnet.FreeAddresses, Tags: f.Subnet.Tags, Routes: f.Routes.List()}
}

// unreadable stands for the value of a hidden tag that is none of the usual ones.
const unreadable = "\x00"

// withHiddenTags adds the role tags, and those of some clusters, that the provider's
// ignoreTags has kept out of a look-up. Taken for absent, they would be overwritten.
func withHiddenTags(s *scope.Scope, one subnet.Subnet, clusters ...string) subnet.Subnet {
	usual := map[string][]string{subnet.InternetFacing.RoleTag(): {subnet.RoleValue, ""}, subnet.Internal.RoleTag(): {subnet.RoleValue, ""}}
	for _, name := range clusters {
		if name != "" {
			usual[subnet.ClusterTag(name)] = []string{subnet.ClusterValue, "owned"}
		}
	}
	for key := range usual {
		scope.Prefetch(aws.SubnetsTagged(s, key))
	}
	has := func(key string, values ...string) bool {
		ids := aws.Needed(aws.SubnetsTagged(s, key, values...), "subnetDiscovery: cannot tell which subnets have the tag %s; allow ec2:DescribeSubnets", key)
		if err := ids.Node().Err; err != nil {
			s.Problems.AddAt("", "%v", err)
		}
		return slices.Contains(ids.Peek(), one.ID)
	}
	tags := map[string]string{}
	maps.Copy(tags, one.Tags)
	for key, values := range usual {
		if _, isShown := tags[key]; !isShown && has(key) {
			tags[key] = unreadable
			if i := slices.IndexFunc(values, func(value string) bool { return has(key, value) }); i >= 0 {
				tags[key] = values[i]
			}
		}
	}
	one.Tags = tags
	return one
}

// tags returns the tags that each subnet is to have, by its id.
func (d discovery) tags(clusterName string) map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, o := range d {
		tags := subnet.Tags(o.Subnet, clusterName, o.scheme)
		if o.scheme == "" {
			delete(tags, o.scheme.RoleTag())
		}
		maps.Copy(tags, all[o.ID])
		all[o.ID] = tags
	}
	return all
}

// checkDiscovery warns where the tags would not do what the program means, or would harm a neighbour.
func (p *plan) checkDiscovery(s *scope.Scope) {
	for _, o := range p.discovery {
		if o.scheme != "" && o.Withheld(o.scheme) {
			s.Problems.Warn(o.id, "the subnet %s has the tag %s with a value that load balancers pass over, and it is kept; set that value to 1", o.id, o.scheme.RoleTag())
		}
	}
	if len(p.discovery) == 0 || !p.c.Settings.Advises() {
		return
	}
	var all []subnet.Subnet
	for _, described := range prop.Items(aws.EachSubnet(s, aws.Optional(aws.SubnetsOfVPC(s, p.actualVPC(s))), lookUpSubnet)) {
		if facts, known := described.Known(); known {
			all = append(all, facts.plain())
		}
	}
	name := cmp.Or(p.name.expected.Peek(), s.Name+core.EKSClusterSuffix)
	tags, input, neighbours := p.discovery.tags(name), p.args.SubnetDiscovery, p.neighbours(s, all, name)
	for i := range all {
		all[i] = withHiddenTags(s, all[i], append(neighbours, p.name.expected.Peek())...)
	}
	for _, loss := range subnet.Hidden(all, tags, neighbours) {
		s.Problems.Warn(input, "its tags hide the subnet %s from the %s load balancers of the cluster %q; first tag that subnet %s=%s and %s=%s",
			loss.SubnetID, loss.Scheme, loss.Cluster, subnet.ClusterTag(loss.Cluster), subnet.ClusterValue, loss.Scheme.RoleTag(), subnet.RoleValue)
	}
	tagged := subnet.Tagged(all, tags)
	for _, o := range p.discovery {
		for _, chosen := range subnet.Select(tagged, name, o.scheme) {
			isNamed := slices.ContainsFunc(p.discovery, func(other offer) bool { return other.named && other.ID == chosen.ID })
			if o.named && chosen.Zone == o.Zone && !isNamed {
				s.Problems.Warn(o.id, "load balancers take one subnet in a zone, and there they prefer %s to %s; set exclusive, and remove %s from that one if it has it",
					chosen.ID, o.id, o.scheme.RoleTag())
			}
		}
	}
}

// neighbours returns the other clusters in the VPC: those that EKS lists, and those that tags name.
func (p *plan) neighbours(s *scope.Scope, all []subnet.Subnet, own string) (names []string) {
	for _, one := range all {
		names = append(names, one.Clusters()...)
	}
	listed := prop.Each(aws.Optional(aws.ClusterNames(s)), func(name prop.Value[string]) prop.Value[string] {
		inVPC := prop.Then(prop.At[string](aws.Optional(aws.LookUpCluster(s, name)), "vpcConfig.vpcId"), func(vpc string) prop.Value[string] {
			return name.If(vpc == p.actualVPC(s).Peek())
		})
		scope.Prefetch(inVPC)
		return inVPC
	})
	return slices.DeleteFunc(append(names, listed.Peek()...), func(name string) bool { return name == own || name == p.before.name.Peek() })
}

// tagSubnets makes a resource of each tag. The role tags stay when it goes, as others may need them.
func (p *plan) tagSubnets(s *scope.Scope, c core.Cluster) {
	done := map[string]bool{}
	for _, o := range p.discovery {
		name := s.Name + "-subnet-" + core.ShortHash(o.ID) + "-"
		tag := func(suffix string, key prop.Value[string], fresh string, options ...scope.Option) {
			value := prop.Map(key, func(key string) string {
				if kept, has := o.Tags[key]; has {
					return kept
				}
				return fresh
			})
			s.Register(aws.TagToken, name+suffix, prop.Object{"resourceId": o.id, "key": key, "value": value}, options...)
		}
		if !done[o.ID] && o.Tags[subnet.ClusterTag(p.name.expected.Peek())] != unreadable {
			tag("cluster", prop.Map(c.Cluster.Name(), subnet.ClusterTag), subnet.ClusterValue)
		}
		if done[o.ID] = true; o.scheme != "" && o.Tags[o.scheme.RoleTag()] != unreadable {
			key := o.scheme.RoleTag()
			tag(key[strings.LastIndexByte(key, '/')+1:], prop.Of(key), subnet.RoleValue, scope.RetainOnDelete())
		}
	}
}
