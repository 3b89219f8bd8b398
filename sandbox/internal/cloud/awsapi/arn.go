package awsapi

import (
	"path"
	"strings"
)

// A Partition is a group of regions with its own ARNs and host names.
type Partition struct {
	ID, DNSSuffix string
	regionPrefix  string
}

var partitions = []Partition{
	{"aws-cn", "amazonaws.com.cn", "cn-"},
	{"aws-us-gov", "amazonaws.com", "us-gov-"},
	{"aws-eusc", "amazonaws.eu", "eusc-"},
	{"aws-iso", "c2s.ic.gov", "us-iso-"},
	{"aws-iso-b", "sc2s.sgov.gov", "us-isob-"},
	{"aws-iso-e", "cloud.adc-e.uk", "eu-isoe-"},
	{"aws-iso-f", "csp.hci.ic.gov", "us-isof-"},
}

// PartitionOf returns the partition of a region.
func PartitionOf(region string) Partition {
	for _, partition := range partitions {
		if strings.HasPrefix(region, partition.regionPrefix) {
			return partition
		}
	}
	return Partition{ID: "aws", DNSSuffix: "amazonaws.com"}
}

// An ARN names an AWS resource.
type ARN struct{ Partition, Service, Region, Account, Resource string }

// ParseARN splits an ARN. Text that is none gives the zero ARN.
func ParseARN(text string) ARN {
	parts := strings.SplitN(text, ":", 6)
	if len(parts) != 6 || parts[0] != "arn" {
		return ARN{}
	}
	return ARN{parts[1], parts[2], parts[3], parts[4], parts[5]}
}

func (a ARN) String() string {
	return strings.Join([]string{"arn", a.Partition, a.Service, a.Region, a.Account, a.Resource}, ":")
}

// IsRole reports whether the ARN names an IAM role.
func (a ARN) IsRole() bool { return a.Service == "iam" && strings.HasPrefix(a.Resource, "role/") }

// Name returns the last part of the resource: a role's name, or an assumed role's session.
func (a ARN) Name() string { return path.Base(a.Resource) }

// Principal returns the identity as STS knows it. A session gives its role, and a role loses its path.
func (a ARN) Principal() ARN {
	switch {
	case a.Service == "sts" && strings.HasPrefix(a.Resource, "assumed-role/"):
		a.Service, a.Resource = "iam", "role/"+path.Base(path.Dir(a.Resource))
	case a.IsRole():
		a.Resource = "role/" + a.Name()
	}
	return a
}
