package account

import (
	"cmp"
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

// A LaunchTemplate is one version of a launch template.
type LaunchTemplate struct {
	ID               string   `xml:"launchTemplateId"`
	Name             string   `xml:"launchTemplateName"`
	Version          string   `xml:"versionNumber"`
	ImageID          string   `xml:"launchTemplateData>imageId"`
	InstanceType     string   `xml:"launchTemplateData>instanceType"`
	UserData         string   `xml:"launchTemplateData>userData"` // In base64.
	ProfileARN       string   `xml:"launchTemplateData>iamInstanceProfile>arn"`
	ProfileName      string   `xml:"launchTemplateData>iamInstanceProfile>name"`
	MarketType       string   `xml:"launchTemplateData>instanceMarketOptions>marketType"`
	Hibernates       bool     `xml:"launchTemplateData>hibernationOptions>configured"`
	ShutdownBehavior string   `xml:"launchTemplateData>instanceInitiatedShutdownBehavior"`
	SubnetIDs        []string `xml:"launchTemplateData>networkInterfaceSet>item>subnetId"`
	AssignsPublicIP  []bool   `xml:"launchTemplateData>networkInterfaceSet>item>associatePublicIpAddress"`
	InterfaceTypes   []string `xml:"launchTemplateData>networkInterfaceSet>item>interfaceType"`
}

// LaunchTemplate looks up a template by id or name. An empty version is the default one.
func (c *Client) LaunchTemplate(scope awsapi.Scope, id, name, version string) (LaunchTemplate, error) {
	var result struct {
		Versions []LaunchTemplate `xml:"launchTemplateVersionSet>item"`
	}
	input := params{"LaunchTemplateId": id, "LaunchTemplateName": name, "LaunchTemplateVersion.1": cmp.Or(version, "$Default")}
	if err := c.query(scope, "ec2", "DescribeLaunchTemplateVersions", input, &result); err != nil {
		return LaunchTemplate{}, err
	}
	if len(result.Versions) != 1 {
		return LaunchTemplate{}, missing("launch template " + id + name)
	}
	return result.Versions[0], nil
}

// An InstanceType is what EKS needs to know of one.
type InstanceType struct {
	Name          string   `xml:"instanceType"`
	Architectures []string `xml:"processorInfo>supportedArchitectures>item"`
	// Hypervisor is "nitro" or "xen", or empty for bare metal.
	Hypervisor string `xml:"hypervisor"`
	EFA        bool   `xml:"networkInfo>efaSupported"`
}

// InstanceType looks up an instance type.
func (c *Client) InstanceType(scope awsapi.Scope, name string) (InstanceType, error) {
	var result struct {
		Types []InstanceType `xml:"instanceTypeSet>item"`
	}
	if err := c.query(scope, "ec2", "DescribeInstanceTypes", params{"InstanceType.1": name}, &result); err != nil {
		return InstanceType{}, err
	}
	if len(result.Types) != 1 {
		return InstanceType{}, missing("instance type " + name)
	}
	return result.Types[0], nil
}

// HasSelfManagedNodes reports whether an Auto Scaling group that is tagged for the cluster wants any instance.
func (c *Client) HasSelfManagedNodes(scope awsapi.Scope, cluster string) (bool, error) {
	var result struct {
		Desired []int `xml:"DescribeAutoScalingGroupsResult>AutoScalingGroups>member>DesiredCapacity"`
	}
	input := params{"Filters.member.1.Name": "tag-key", "Filters.member.1.Values.member.1": "kubernetes.io/cluster/" + cluster}
	err := c.query(scope, "autoscaling", "DescribeAutoScalingGroups", input, &result)
	return slices.ContainsFunc(result.Desired, func(n int) bool { return n > 0 }), err
}
