package harness

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A VPC is dual-stack, with a public and a private subnet in each of two zones. The public subnets
// route to an internet gateway; the private ones to a NAT gateway and an egress-only gateway.
type VPC struct {
	ID, CIDR                          string
	Zones                             []string
	PublicSubnetIDs, PrivateSubnetIDs []string
}

var shared struct {
	sync.Mutex
	vpc *VPC
}

// SharedVPC returns the VPC that tests share, and must not change.
func SharedVPC(t testing.TB) VPC {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.vpc == nil {
		shared.vpc = new(Cloud(t).NewVPC())
	}
	return *shared.vpc
}

// NewVPC makes a VPC for one test alone, or in another region.
func (a AWS) NewVPC() VPC {
	a.t.Helper()
	ec2 := func(action string, params ...string) Value { return a.Query("ec2", action, params...) }
	vpc := VPC{CIDR: "10.0.0.0/16", Zones: []string{a.Region + "a", a.Region + "b"}}
	created := ec2("CreateVpc", "CidrBlock", vpc.CIDR, "AmazonProvidedIpv6CidrBlock", "true").Get("vpc")
	vpc.ID = created.Get("vpcId").String()
	ec2("ModifyVpcAttribute", "VpcId", vpc.ID, "EnableDnsHostnames.Value", "true")
	ipv6 := netip.MustParsePrefix(created.Get("ipv6CidrBlockAssociationSet", 0, "ipv6CidrBlock").String()).Addr().As16()

	// tier makes a subnet in each zone, and their route table.
	tier := func(first int, role string) (subnets []string, table string) {
		table = ec2("CreateRouteTable", "VpcId", vpc.ID).Get("routeTable", "routeTableId").String()
		for i, zone := range vpc.Zones {
			ipv6[7] = byte(first + i)
			id := ec2("CreateSubnet", "VpcId", vpc.ID, "AvailabilityZone", zone,
				"CidrBlock", fmt.Sprintf("10.0.%d.0/19", 32*(first+i)), "Ipv6CidrBlock", netip.AddrFrom16(ipv6).String()+"/64",
			).Get("subnet", "subnetId").String()
			ec2("CreateTags", "ResourceId.1", id, "Tag.1.Key", "kubernetes.io/role/"+role, "Tag.1.Value", "1")
			ec2("ModifySubnetAttribute", "SubnetId", id, "AssignIpv6AddressOnCreation.Value", "true")
			ec2("ModifySubnetAttribute", "SubnetId", id, "MapPublicIpOnLaunch.Value", fmt.Sprint(role == "elb"))
			ec2("AssociateRouteTable", "RouteTableId", table, "SubnetId", id)
			subnets = append(subnets, id)
		}
		return subnets, table
	}
	var public, private string
	vpc.PublicSubnetIDs, public = tier(0, "elb")
	vpc.PrivateSubnetIDs, private = tier(2, "internal-elb")

	internet := ec2("CreateInternetGateway").Get("internetGateway", "internetGatewayId").String()
	ec2("AttachInternetGateway", "InternetGatewayId", internet, "VpcId", vpc.ID)
	ec2("CreateRoute", "RouteTableId", public, "DestinationCidrBlock", "0.0.0.0/0", "GatewayId", internet)
	ec2("CreateRoute", "RouteTableId", public, "DestinationIpv6CidrBlock", "::/0", "GatewayId", internet)

	address := ec2("AllocateAddress", "Domain", "vpc").Get("allocationId").String()
	nat := ec2("CreateNatGateway", "SubnetId", vpc.PublicSubnetIDs[0], "AllocationId", address).Get("natGateway", "natGatewayId").String()
	egress := ec2("CreateEgressOnlyInternetGateway", "VpcId", vpc.ID).Get("egressOnlyInternetGateway", "egressOnlyInternetGatewayId").String()
	ec2("CreateRoute", "RouteTableId", private, "DestinationCidrBlock", "0.0.0.0/0", "NatGatewayId", nat)
	ec2("CreateRoute", "RouteTableId", private, "DestinationIpv6CidrBlock", "::/0", "EgressOnlyInternetGatewayId", egress)
	return vpc
}

func (v VPC) expand(program string) string {
	list := func(ids []string) string { return "[" + strings.Join(ids, ", ") + "]" }
	return strings.NewReplacer(
		"${shared.vpcId}", v.ID,
		"${shared.publicSubnetIds}", list(v.PublicSubnetIDs),
		"${shared.privateSubnetIds}", list(v.PrivateSubnetIDs),
		"${shared.subnetIds}", list(slices.Concat(v.PublicSubnetIDs, v.PrivateSubnetIDs)),
	).Replace(program)
}
