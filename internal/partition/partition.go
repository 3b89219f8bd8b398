// Package partition tells which of AWS's separate clouds a region belongs to.
package partition

import "strings"

// Partition is a group of regions with its own accounts and host names.
type Partition struct {
	// ID is the second field of an ARN, such as aws or aws-cn.
	ID string
	// DNSSuffix ends the host name of a service, such as amazonaws.com.
	DNSSuffix string
}

// No prefix starts another, so the order is free.
var byRegionPrefix = []struct {
	prefix    string
	partition Partition
}{
	{"cn-", Partition{"aws-cn", "amazonaws.com.cn"}},
	{"eu-isoe-", Partition{"aws-iso-e", "cloud.adc-e.uk"}},
	{"eusc-", Partition{"aws-eusc", "amazonaws.eu"}},
	{"us-gov-", Partition{"aws-us-gov", "amazonaws.com"}},
	{"us-iso-", Partition{"aws-iso", "c2s.ic.gov"}},
	{"us-isob-", Partition{"aws-iso-b", "sc2s.sgov.gov"}},
	{"us-isof-", Partition{"aws-iso-f", "csp.hci.ic.gov"}},
}

// Of returns the partition of region. A region that it does not know is taken to
// be commercial, so that a new one works without a new release.
func Of(region string) Partition {
	for _, entry := range byRegionPrefix {
		if strings.HasPrefix(region, entry.prefix) {
			return entry.partition
		}
	}
	return Partition{"aws", "amazonaws.com"}
}
