package enginetest

import (
	"fmt"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
)

// These look-ups serve preflight.

// getClusterVersions has 1.32 to 1.34 in extended support, and 1.35 to 1.37 in standard
// support. It gives no dates, so that no test depends on the day.
func (*AWS) getClusterVersions(Value) (any, error) {
	var versions []prop.Object
	for minor := 37; minor >= 31; minor-- {
		status := "STANDARD_SUPPORT"
		if minor == 31 {
			status = "UNSUPPORTED"
		} else if minor < 35 {
			status = "EXTENDED_SUPPORT"
		}
		versions = append(versions, prop.Object{"clusterVersion": fmt.Sprint("1.", minor), "versionStatus": status})
	}
	return prop.Object{"clusterVersions": versions}, nil
}

// ofRole returns the resources of a type that belong to the role in a look-up's arguments.
func (a *AWS) ofRole(token string, args Value) (found []Value) {
	for _, id := range a.ids(token) {
		if resource, _ := a.find(token, id); resource.At("role").Text() == args.At("roleName").Text() {
			found = append(found, resource)
		}
	}
	return found
}

func (a *AWS) getRolePolicyAttachments(args Value) (any, error) {
	if _, ok := a.find(aws.RoleToken, args.At("roleName").Text()); !ok {
		return nil, noMatch("IAM Role")
	}
	attached := []prop.Object{}
	for _, attachment := range a.ofRole(aws.RolePolicyAttachmentToken, args) {
		attached = append(attached, prop.Object{"policyArn": attachment.At("policyArn").Text()})
	}
	return prop.Object{"attachedPolicies": attached}, nil
}

func (a *AWS) getRolePolicies(args Value) (any, error) {
	names := []string{}
	for _, policy := range a.ofRole(aws.RolePolicyToken, args) {
		names = append(names, policy.At("name").Text())
	}
	return prop.Object{"policyNames": names}, nil
}

// getLaunchTemplate finds a template by its id or its name.
func (a *AWS) getLaunchTemplate(args Value) (any, error) {
	for _, id := range a.ids(aws.LaunchTemplateToken) {
		if template, _ := a.find(aws.LaunchTemplateToken, id); id == args.At("id").Text() || template.At("name").Text() == args.At("name").Text() {
			return existing(aws.LaunchTemplateToken, "id")(a, Value{Node: prop.Encode(prop.Object{"id": id})})
		}
	}
	return nil, noMatch("EC2 Launch Template")
}

// getKey takes a key for asymmetric if its ARN says so.
func (*AWS) getKey(args Value) (any, error) {
	if strings.Contains(args.At("keyId").Text(), "rsa") {
		return prop.Object{"keySpec": "RSA_2048"}, nil
	}
	return prop.Object{"keySpec": "SYMMETRIC_DEFAULT"}, nil
}
