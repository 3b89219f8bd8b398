package enginetest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
)

// The account's networks. Each kind of subnet is there for the zones a, b and c, which
// is the last letter of its id.
const (
	// VPC has the private subnets subnet-1111111a to c, and the public subnet-2222222a to c.
	VPC = "vpc-11111111"
	// DefaultVPC has the public subnets subnet-ddddddda to c, which use its main route table.
	DefaultVPC = "vpc-dddddddd"
	// Network holds the inputs that put a Cluster in [VPC].
	Network = `{vpcId: vpc-11111111, privateSubnetIds: [subnet-1111111a, subnet-1111111b], publicSubnetIds: [subnet-2222222a, subnet-2222222b]}`
)

// A Subnet is a subnet of the account.
type Subnet struct {
	ID, VPC string
	// Zone is the letter that follows the region's name.
	Zone           string
	CIDR, IPv6CIDR string
	FreeAddresses  int
	AssignsPublic  bool
	Tags           map[string]string
	// Routes are its own route table, as getRouteTable gives it. Without any, it uses the
	// main table, which leads to the internet only in the default VPC.
	Routes []prop.Object
}

var (
	internetRoutes = []prop.Object{{"cidrBlock": "0.0.0.0/0", "gatewayId": "igw-11111111"}}
	natRoutes      = []prop.Object{{"cidrBlock": "0.0.0.0/0", "natGatewayId": "nat-11111111"}}
)

func standardSubnets() (subnets []Subnet) {
	for kind, like := range []Subnet{
		{ID: "subnet-1111111", VPC: VPC, CIDR: "10.0", Routes: natRoutes},
		{ID: "subnet-2222222", VPC: VPC, CIDR: "10.0", Routes: internetRoutes, AssignsPublic: true},
		{ID: "subnet-ddddddd", VPC: DefaultVPC, CIDR: "172.31", AssignsPublic: true},
	} {
		for i, zone := range []string{"a", "b", "c"} {
			s := like
			s.ID, s.Zone, s.FreeAddresses = like.ID+zone, zone, 4091
			s.CIDR = fmt.Sprintf("%s.%d.0/20", like.CIDR, 16*(3*kind+i))
			if s.VPC == VPC {
				s.IPv6CIDR = fmt.Sprintf("2001:db8:0:%d::/64", 3*kind+i)
			}
			subnets = append(subnets, s)
		}
	}
	return subnets
}

func (a *AWS) subnet(id string) (Subnet, bool) {
	if i := slices.IndexFunc(a.Subnets, func(s Subnet) bool { return s.ID == id }); i >= 0 {
		return a.Subnets[i], true
	}
	return Subnet{}, false
}

// zoneID abbreviates as EC2 does: us-west-2 and b give usw2-az2.
func (a *AWS) zoneID(zone string) string {
	words := strings.Split(a.Region, "-")
	id := words[0]
	for _, word := range words[1:] {
		id += word[:min(1, len(word))]
	}
	return fmt.Sprintf("%s-az%d", id, strings.Index("abcdef", zone)+1)
}

// passes reports whether something with these attributes passes all of a look-up's filters.
func passes(args Value, attributes map[string]string) bool {
	return !slices.ContainsFunc(args.At("filters").Items(), func(filter Value) bool {
		if filter.At("name").Text() == "tag-key" {
			_, has := attributes["tag:"+filter.At("values.0").Text()]
			return !has
		}
		return !slices.Contains(filter.At("values").Texts(), attributes[filter.At("name").Text()])
	})
}

func (a *AWS) getVpc(args Value) (any, error) {
	switch id := args.At("id").Text(); {
	case args.At("default").V == true || id == DefaultVPC:
		return describeVPC(DefaultVPC, "172.31.0.0/16"), nil
	case slices.ContainsFunc(a.Subnets, func(s Subnet) bool { return s.VPC == id }):
		return describeVPC(id, "10.0.0.0/16"), nil
	}
	return nil, noMatch("EC2 VPC")
}

func describeVPC(id, cidr string) prop.Object {
	return prop.Object{
		"id": id, "default": id == DefaultVPC, "cidrBlock": cidr, "enableDnsSupport": true, "enableDnsHostnames": true,
		"cidrBlockAssociations": []any{prop.Object{"cidrBlock": cidr, "state": "associated"}},
	}
}

func (a *AWS) getSubnets(args Value) (any, error) {
	ids := []string{}
	for _, s := range a.Subnets {
		attributes := map[string]string{"subnet-id": s.ID, "vpc-id": s.VPC, "availability-zone": a.Region + s.Zone, "availability-zone-id": a.zoneID(s.Zone)}
		for key, value := range a.tagsOf(s) {
			attributes["tag:"+key] = value
		}
		if passes(args, attributes) {
			ids = append(ids, s.ID)
		}
	}
	return prop.Object{"id": a.Region, "ids": ids}, nil
}

func (a *AWS) getSubnet(args Value) (any, error) {
	s, ok := a.subnet(args.At("id").Text())
	if !ok {
		return nil, noMatch("EC2 Subnet")
	}
	return prop.Object{
		"id": s.ID, "vpcId": s.VPC, "availabilityZone": a.Region + s.Zone, "availabilityZoneId": a.zoneID(s.Zone),
		"cidrBlock": s.CIDR, "ipv6CidrBlock": s.IPv6CIDR, "availableIpAddressCount": s.FreeAddresses, "ownerId": a.AccountID,
		"mapPublicIpOnLaunch": s.AssignsPublic, "assignIpv6AddressOnCreation": s.IPv6CIDR != "", "tags": a.tagsOf(s),
	}, nil
}

// tagsOf returns a subnet's own tags, and those that Tag resources have put on it.
func (a *AWS) tagsOf(s Subnet) map[string]string {
	tags := map[string]string{}
	for key, value := range s.Tags {
		tags[key] = value
	}
	for _, id := range a.ids(aws.TagToken) {
		if tag, _ := a.find(aws.TagToken, id); tag.At("resourceId").Text() == s.ID {
			tags[tag.At("key").Text()] = tag.At("value").Text()
		}
	}
	return tags
}

// A route table's id is rtb- and the id of its subnet or, for a main table, of its VPC.
func (a *AWS) getRouteTables(args Value) (any, error) {
	ids := []string{}
	for _, s := range a.Subnets {
		if s.Routes != nil && passes(args, map[string]string{"association.subnet-id": s.ID, "vpc-id": s.VPC, "association.main": "false"}) {
			ids = append(ids, "rtb-"+s.ID)
		}
		if passes(args, map[string]string{"vpc-id": s.VPC, "association.main": "true"}) && !slices.Contains(ids, "rtb-"+s.VPC) {
			ids = append(ids, "rtb-"+s.VPC)
		}
	}
	return prop.Object{"id": a.Region, "ids": ids}, nil
}

func (a *AWS) getRouteTable(args Value) (any, error) {
	id := args.At("routeTableId").Text()
	s, _ := a.subnet(strings.TrimPrefix(id, "rtb-"))
	if id == "rtb-"+DefaultVPC {
		s.Routes = internetRoutes
	}
	return prop.Object{"id": id, "routes": append([]prop.Object{}, s.Routes...)}, nil
}
