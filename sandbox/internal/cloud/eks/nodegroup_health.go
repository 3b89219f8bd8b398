package eks

import (
	"encoding/base64"
	"regexp"
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

// EKS accepts a node group with these mistakes, and minutes later leaves it CREATE_FAILED.

func subnetIssues(c *cluster, template account.LaunchTemplate, subnets []account.Subnet) []issue {
	var issues []issue
	for _, subnet := range subnets {
		if subnet.Public && !subnet.AssignsPublicIP && !slices.Contains(template.AssignsPublicIP, true) {
			issues = append(issues, issue{"Ec2SubnetInvalidConfiguration",
				"The public subnet " + subnet.ID + " does not automatically assign public IP addresses", []string{subnet.ID}})
		}
		if c.ipv6() && !subnet.AssignsIPv6 {
			issues = append(issues, issue{"Ec2SubnetMissingIpv6Assignment",
				"The subnet " + subnet.ID + " does not automatically assign IPv6 addresses", []string{subnet.ID}})
		}
	}
	return issues
}

var (
	multipartHeader = regexp.MustCompile(`(?im)^Content-Type:\s*multipart/mixed`)
	bootstrapCall   = regexp.MustCompile(`(?m)^\s*(sudo )?/etc/eks/bootstrap\.sh`)
	tomlStart       = regexp.MustCompile(`^(\s|#.*\n)*(\[|[\w."'-]+\s*=|$)`)
)

// userDataIssues judges user data that EKS has to merge with its own. It leaves a custom image's alone.
func userDataIssues(g *nodegroup, template account.LaunchTemplate) []issue {
	const badTemplate = "Ec2LaunchTemplateInvalidConfiguration"
	data, _ := base64.StdEncoding.DecodeString(template.UserData) // EC2 has refused what is not base64.
	switch family, ids := g.family(), []string{template.ID}; {
	case len(data) == 0:
	case family == catalog.Bottlerocket && !tomlStart.Match(append(data, '\n')):
		return []issue{{badTemplate, "User data was not in the TOML format", ids}}
	case (family == catalog.AL2 || family == catalog.AL2023) && !multipartHeader.Match(data):
		return []issue{{badTemplate, "User data was not in the MIME multipart format", ids}}
	case family == catalog.AL2023 && bootstrapCall.Match(data):
		return []issue{{"NodeCreationFailure", "Instances failed to join the cluster: bootstrap.sh fails on AL2023", ids}}
	}
	return nil
}
