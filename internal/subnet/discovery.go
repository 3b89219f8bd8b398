package subnet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Subnet is what discovery needs to know of a subnet.
type Subnet struct {
	ID, Zone      string
	FreeAddresses int
	Tags          map[string]string
	Routes        []Route
}

// Scheme says from where a load balancer is reached.
type Scheme string

// The schemes, as Elastic Load Balancing spells them.
const (
	InternetFacing Scheme = "internet-facing"
	Internal       Scheme = "internal"
)

// RoleTag returns the key of the tag that offers a subnet to the scheme's load balancers.
func (s Scheme) RoleTag() string {
	if s == InternetFacing {
		return "kubernetes.io/role/elb"
	}
	return "kubernetes.io/role/internal-elb"
}

// The values of the tags that discovery adds.
const (
	RoleValue    = "1"
	ClusterValue = "shared"
)

const (
	clusterTagPrefix = "kubernetes.io/cluster/"
	minFreeAddresses = 8
)

// ClusterTag returns the key of the tag that marks a subnet as a cluster's.
func ClusterTag(clusterName string) string { return clusterTagPrefix + clusterName }

// Scheme returns the scheme that the subnet's routes suit.
func (s Subnet) Scheme() Scheme {
	if HasInternetGateway(s.Routes) {
		return InternetFacing
	}
	return Internal
}

// Tags returns the two tags that offer a subnet to a cluster's load balancers of one
// scheme. A key that the subnet has already keeps its value, so the result is the same
// before and after tagging, and writing it overwrites nothing.
func Tags(s Subnet, clusterName string, scheme Scheme) map[string]string {
	tags := map[string]string{ClusterTag(clusterName): ClusterValue, scheme.RoleTag(): RoleValue}
	for key := range tags {
		if value, has := s.Tags[key]; has {
			tags[key] = value
		}
	}
	return tags
}

// Withheld reports whether the subnet's role tag has a value, such as 0, with which the
// controller passes it over. [Tags] keeps that value.
func (s Subnet) Withheld(scheme Scheme) bool {
	value := s.Tags[scheme.RoleTag()]
	return value != "" && value != RoleValue
}

func (s Subnet) offered(scheme Scheme) bool {
	_, has := s.Tags[scheme.RoleTag()]
	return has && !s.Withheld(scheme)
}

// Clusters returns the names of the clusters that the subnet is tagged for, sorted.
func (s Subnet) Clusters() []string {
	var names []string
	for key := range s.Tags {
		if name, ok := strings.CutPrefix(key, clusterTagPrefix); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// rank is lower for a subnet that is tagged for the cluster.
func (s Subnet) rank(clusterName string) int {
	if _, tagged := s.Tags[ClusterTag(clusterName)]; tagged {
		return 0
	}
	return 1
}

// Select returns the subnets, among all those of a VPC, in which the AWS Load Balancer
// Controller (2.12.1 or later) puts a cluster's load balancer: one a zone, by zone.
func Select(subnets []Subnet, clusterName string, scheme Scheme) []Subnet {
	chosen := candidates(subnets, clusterName, scheme)
	slices.SortFunc(chosen, func(a, b Subnet) int {
		return cmp.Or(cmp.Compare(a.Zone, b.Zone), cmp.Compare(a.rank(clusterName), b.rank(clusterName)), cmp.Compare(a.ID, b.ID))
	})
	return slices.CompactFunc(chosen, func(a, b Subnet) bool { return a.Zone == b.Zone })
}

func candidates(subnets []Subnet, clusterName string, scheme Scheme) []Subnet {
	byTag := slices.ContainsFunc(subnets, func(s Subnet) bool { return s.offered(scheme) })
	return slices.DeleteFunc(slices.Clone(subnets), func(s Subnet) bool {
		suits := s.offered(scheme) || !byTag && s.Scheme() == scheme
		othersOnly := s.rank(clusterName) > 0 && len(s.Clusters()) > 0
		return !suits || othersOnly || s.FreeAddresses < minFreeAddresses
	})
}

// Tagged returns the subnets as they are once tags, by subnet id, are added.
func Tagged(subnets []Subnet, tags map[string]map[string]string) []Subnet {
	after := slices.Clone(subnets)
	for i, s := range after {
		after[i].Tags = map[string]string{}
		maps.Copy(after[i].Tags, tags[s.ID])
		maps.Copy(after[i].Tags, s.Tags)
	}
	return after
}

// Loss is a subnet that a neighbouring cluster's load balancers would no longer get.
type Loss struct {
	Cluster, SubnetID string
	Scheme            Scheme
}

// Hidden lists the subnets that neighbouring clusters select today and could not select
// once tags, by subnet id, are added. That happens in two ways: a subnet's first cluster
// tag closes it to other clusters, and a VPC's first role tag ends selection by routes.
func Hidden(subnets []Subnet, tags map[string]map[string]string, neighbours []string) []Loss {
	after := Tagged(subnets, tags)
	var losses []Loss
	for _, cluster := range slices.Compact(slices.Sorted(slices.Values(neighbours))) {
		for _, scheme := range []Scheme{InternetFacing, Internal} {
			left := candidates(after, cluster, scheme)
			for _, s := range Select(subnets, cluster, scheme) {
				if !slices.ContainsFunc(left, func(other Subnet) bool { return other.ID == s.ID }) {
					losses = append(losses, Loss{cluster, s.ID, scheme})
				}
			}
		}
	}
	return losses
}
