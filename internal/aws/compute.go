package aws

import (
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Parameter returns the value of a public SSM parameter.
func Parameter(s *scope.Scope, name prop.Value[string]) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:ssm/getParameter:getParameter", prop.Object{"name": name}), "value")
}

// Image is what EC2 says of a machine image.
type Image struct {
	Name         string `pulumi:"name"`
	Description  string `pulumi:"description"`
	Architecture string `pulumi:"architecture"`
	RootDevice   string `pulumi:"rootDeviceName"`
	Devices      []struct {
		Name string `pulumi:"deviceName"`
	} `pulumi:"blockDeviceMappings"`
}

// LookUpImage describes an image, whoever owns it and however old it is.
func LookUpImage(s *scope.Scope, id prop.Value[string]) prop.Value[Image] {
	return scope.Invoke[Image](s, "aws:ec2/getAmi:getAmi", prop.Object{
		"filters": []any{filter("image-id", prop.List(id))}, "includeDeprecated": true,
	})
}

// InstanceType is what EC2 says of an instance type.
type InstanceType struct {
	SupportsEFA  bool `pulumi:"efaSupported"`
	NetworkCards int  `pulumi:"maximumNetworkCards"`
}

// LookUpInstanceType describes an instance type.
func LookUpInstanceType(s *scope.Scope, name prop.Value[string]) prop.Value[InstanceType] {
	return scope.Invoke[InstanceType](s, "aws:ec2/getInstanceType:getInstanceType", prop.Object{"instanceType": name})
}

// ZonesOffering returns the zones that offer an instance type.
func ZonesOffering(s *scope.Scope, instanceType prop.Value[string]) prop.Value[[]string] {
	return prop.At[[]string](scope.Invoke[any](s, "aws:ec2/getInstanceTypeOfferings:getInstanceTypeOfferings", prop.Object{
		"filters": []any{filter("instance-type", prop.List(instanceType))}, "locationType": "availability-zone",
	}), "locations").Or([]string{})
}

// DesiredCapacity returns the size that an Auto Scaling group has been told to have.
func DesiredCapacity(s *scope.Scope, group prop.Value[string]) prop.Value[int] {
	return prop.At[int](scope.Invoke[any](s, "aws:autoscaling/getGroup:getGroup", prop.Object{"name": group}), "desiredCapacity")
}
