package aws

import (
	"cmp"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/subnet"
)

// DefaultVPC returns the id of the region's default VPC.
func DefaultVPC(s *scope.Scope) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:ec2/getVpc:getVpc", prop.Object{"default": true}), "id")
}

// SubnetsOfVPC returns the ids of all of a VPC's subnets, in the order of the look-up.
func SubnetsOfVPC(s *scope.Scope, vpcID prop.Value[string]) prop.Value[[]string] {
	return findSubnets(s, filter("vpc-id", prop.List(vpcID)))
}

// SubnetsInZone returns those of the subnets that are in a zone, in the order of the look-up.
func SubnetsInZone(s *scope.Scope, ids prop.Value[[]string], zone prop.Value[string]) prop.Value[[]string] {
	return findSubnets(s, filter("availability-zone", prop.List(zone)), filter("subnet-id", ids))
}

// SubnetsTagged returns the ids of the region's subnets that have a tag, with one of the
// values if any is given. Unlike [LookUpSubnet], it sees through the provider's ignoreTags.
func SubnetsTagged(s *scope.Scope, key string, values ...string) prop.Value[[]string] {
	if len(values) == 0 {
		return findSubnets(s, filter("tag-key", []string{key}))
	}
	return findSubnets(s, filter("tag:"+key, values))
}

func findSubnets(s *scope.Scope, filters ...prop.Object) prop.Value[[]string] {
	return prop.At[[]string](scope.Invoke[any](s, "aws:ec2/getSubnets:getSubnets", prop.Object{"filters": filters}), "ids").Or([]string{})
}

// Subnet is what EC2 says of a subnet.
type Subnet struct {
	ID            string            `pulumi:"id"`
	VPCID         string            `pulumi:"vpcId"`
	Zone          string            `pulumi:"availabilityZone"`
	ZoneID        string            `pulumi:"availabilityZoneId"`
	CIDR          string            `pulumi:"cidrBlock"`
	IPv6CIDR      string            `pulumi:"ipv6CidrBlock"`
	FreeAddresses int               `pulumi:"availableIpAddressCount"`
	AssignsPublic bool              `pulumi:"mapPublicIpOnLaunch"`
	AssignsIPv6   bool              `pulumi:"assignIpv6AddressOnCreation"`
	OutpostARN    string            `pulumi:"outpostArn"`
	Tags          map[string]string `pulumi:"tags"`
}

// LookUpSubnet describes a subnet.
func LookUpSubnet(s *scope.Scope, id prop.Value[string]) prop.Value[Subnet] {
	return scope.Invoke[Subnet](s, "aws:ec2/getSubnet:getSubnet", prop.Object{"id": id})
}

// Routes is a subnet's route table.
type Routes struct {
	Entries []route `pulumi:"routes"`
}

type route struct {
	CIDR              string `pulumi:"cidrBlock"`
	IPv6CIDR          string `pulumi:"ipv6CidrBlock"`
	PrefixList        string `pulumi:"destinationPrefixListId"`
	Gateway           string `pulumi:"gatewayId"`
	NATGateway        string `pulumi:"natGatewayId"`
	TransitGateway    string `pulumi:"transitGatewayId"`
	EgressOnlyGateway string `pulumi:"egressOnlyGatewayId"`
	Endpoint          string `pulumi:"vpcEndpointId"`
	Interface         string `pulumi:"networkInterfaceId"`
	Peering           string `pulumi:"vpcPeeringConnectionId"`
	CoreNetwork       string `pulumi:"coreNetworkArn"`
	LocalGateway      string `pulumi:"localGatewayId"`
	CarrierGateway    string `pulumi:"carrierGatewayId"`
}

// List returns the routes in the form that the package subnet judges.
func (t Routes) List() []subnet.Route {
	routes := make([]subnet.Route, len(t.Entries))
	for i, r := range t.Entries {
		routes[i] = subnet.Route{
			DestinationCIDR: r.CIDR, IPv6CIDR: r.IPv6CIDR, PrefixListID: r.PrefixList, GatewayID: r.Gateway, NATGatewayID: r.NATGateway,
			OtherTarget: cmp.Or(r.TransitGateway, r.EgressOnlyGateway, r.Endpoint, r.Interface, r.Peering, r.CoreNetwork, r.LocalGateway, r.CarrierGateway),
		}
	}
	return routes
}

// LookUpRoutes returns a subnet's route table: its own, or else its VPC's main one.
func LookUpRoutes(s *scope.Scope, subnetID prop.Value[string]) prop.Value[Routes] {
	first := func(filters ...prop.Object) prop.Value[string] {
		return prop.At[string](scope.Invoke[any](s, "aws:ec2/getRouteTables:getRouteTables", prop.Object{"filters": filters}), "ids.0")
	}
	vpcID := prop.At[string](LookUpSubnet(s, subnetID), "vpcId")
	table := first(filter("association.subnet-id", prop.List(subnetID))).
		Else(first(filter("vpc-id", prop.List(vpcID)), filter("association.main", []string{"true"})))
	return prop.Then(table, func(id string) prop.Value[Routes] {
		return scope.Invoke[Routes](s, "aws:ec2/getRouteTable:getRouteTable", prop.Object{"routeTableId": id})
	}).Or(Routes{})
}

// EachSubnet makes one look-up for each subnet, all at once. Like a list of ids, the
// result has one unknown element for one unknown subnet.
func EachSubnet[T any](s *scope.Scope, ids prop.Value[[]string], lookUp func(*scope.Scope, prop.Value[string]) prop.Value[T]) prop.Value[[]T] {
	return prop.Each(ids, func(id prop.Value[string]) prop.Value[T] {
		result := lookUp(s, id)
		scope.Prefetch(result)
		return result
	})
}
