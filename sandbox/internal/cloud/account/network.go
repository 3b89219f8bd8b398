package account

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

// A Subnet is what EKS needs to know of one.
type Subnet struct {
	ID              string   `xml:"subnetId"`
	VPCID           string   `xml:"vpcId"`
	Zone            string   `xml:"availabilityZone"`
	ZoneID          string   `xml:"availabilityZoneId"`
	FreeAddresses   int      `xml:"availableIpAddressCount"`
	IPv6Ranges      []string `xml:"ipv6CidrBlockAssociationSet>item>ipv6CidrBlock"`
	AssignsIPv6     bool     `xml:"assignIpv6AddressOnCreation"`
	AssignsPublicIP bool     `xml:"mapPublicIpOnLaunch"`
	// Public is whether its route table leads to an internet gateway.
	Public bool `xml:"-"`
	// VPCRanges are the IPv4 ranges of its VPC.
	VPCRanges []netip.Prefix `xml:"-"`
}

// Subnet looks up a subnet.
func (c *Client) Subnet(scope awsapi.Scope, id string) (Subnet, error) {
	var subnets struct {
		Items []Subnet `xml:"subnetSet>item"`
	}
	if err := c.query(scope, "ec2", "DescribeSubnets", params{"SubnetId.1": id}, &subnets); err != nil {
		return Subnet{}, err
	}
	if len(subnets.Items) != 1 {
		return Subnet{}, missing("subnet " + id)
	}
	subnet := subnets.Items[0]
	var vpc struct {
		Ranges []netip.Prefix `xml:"vpcSet>item>cidrBlockAssociationSet>item>cidrBlock"`
	}
	err := c.query(scope, "ec2", "DescribeVpcs", params{"VpcId.1": subnet.VPCID}, &vpc)
	if err == nil {
		subnet.VPCRanges = vpc.Ranges
		subnet.Public, err = c.isPublic(scope, subnet)
	}
	return subnet, err
}

func (c *Client) isPublic(scope awsapi.Scope, subnet Subnet) (bool, error) {
	var result struct {
		Tables []struct {
			Gateways []string `xml:"routeSet>item>gatewayId"`
			Subnets  []string `xml:"associationSet>item>subnetId"`
			Main     []bool   `xml:"associationSet>item>main"`
		} `xml:"routeTableSet>item"`
	}
	err := c.query(scope, "ec2", "DescribeRouteTables", params{"Filter.1.Name": "vpc-id", "Filter.1.Value.1": subnet.VPCID}, &result)
	byMainTable := false
	for _, table := range result.Tables {
		public := slices.ContainsFunc(table.Gateways, func(id string) bool { return strings.HasPrefix(id, "igw-") })
		if slices.Contains(table.Subnets, subnet.ID) {
			return public, nil
		}
		if slices.Contains(table.Main, true) {
			byMainTable = public
		}
	}
	return byMainTable, err
}

// SecurityGroupVPC returns the VPC of a security group.
func (c *Client) SecurityGroupVPC(scope awsapi.Scope, id string) (string, error) {
	var result struct {
		VPCID string `xml:"securityGroupInfo>item>vpcId"`
	}
	err := c.query(scope, "ec2", "DescribeSecurityGroups", params{"GroupId.1": id}, &result)
	return result.VPCID, err
}

// CreateSecurityGroup makes a group that admits all traffic from its own members, and returns its id.
func (c *Client) CreateSecurityGroup(scope awsapi.Scope, vpcID, name string, tags map[string]string) (string, error) {
	input := params{
		"VpcId": vpcID, "GroupName": name, "GroupDescription": "Made by EKS for the control plane and managed nodes",
		"TagSpecification.1.ResourceType": "security-group",
	}
	for i, key := range slices.Sorted(maps.Keys(tags)) {
		prefix := fmt.Sprintf("TagSpecification.1.Tag.%d.", i+1)
		input[prefix+"Key"], input[prefix+"Value"] = key, tags[key]
	}
	var group struct {
		ID string `xml:"groupId"`
	}
	if err := c.query(scope, "ec2", "CreateSecurityGroup", input, &group); err != nil {
		return "", err
	}
	return group.ID, c.query(scope, "ec2", "AuthorizeSecurityGroupIngress",
		params{"GroupId": group.ID, "IpPermissions.1.IpProtocol": "-1", "IpPermissions.1.Groups.1.GroupId": group.ID}, nil)
}

// DeleteSecurityGroup removes a group if it still exists.
func (c *Client) DeleteSecurityGroup(scope awsapi.Scope, id string) error {
	return ignore(c.query(scope, "ec2", "DeleteSecurityGroup", params{"GroupId": id}, nil), "InvalidGroup.NotFound")
}
