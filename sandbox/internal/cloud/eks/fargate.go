package eks

import (
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
)

const maxProfiles = 10

type fargateProfile struct {
	record
	Name        string     `json:"fargateProfileName"`
	ARN         string     `json:"fargateProfileArn"`
	ClusterName string     `json:"clusterName"`
	Status      string     `json:"status"`
	RoleARN     string     `json:"podExecutionRoleArn"`
	Subnets     []string   `json:"subnets"`
	Selectors   []selector `json:"selectors"`
}

type selector struct {
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels,omitempty"`
}

func createFargateProfile(r *request, c *cluster) (object, error) {
	p := &fargateProfile{}
	if err := r.decode(p); err != nil {
		return nil, err
	}
	if len(p.Subnets) == 0 {
		p.Subnets = c.VPC.SubnetIDs
	}
	subnets, err := r.subnets(p.Subnets)
	err = first(err, p.checkIsNew(c), checkTags(p.Tags), checkSelectors(p.Selectors), checkInVPC(subnets, c), checkPrivate(subnets),
		r.checkRole("podExecutionRoleArn", p.RoleARN, "eks-fargate-pods"))
	if err != nil {
		return nil, err
	}
	p.record, p.ARN = r.newRecord(p.Tags), r.arn("fargateprofile", c.Name, p.Name, newID())
	p.ClusterName, p.Status = c.Name, "ACTIVE"
	c.profiles[p.Name] = p
	r.registerNodeRole(c, p.RoleARN, fargateNodes)
	return object{"fargateProfile": p}, nil
}

func (p *fargateProfile) checkIsNew(c *cluster) error {
	switch {
	case c.profiles[p.Name] != nil:
		return inUse("A Fargate Profile already exists with the name %s in this cluster", p.Name)
	case len(c.profiles) >= maxProfiles:
		return overLimit("A cluster takes at most %d Fargate profiles", maxProfiles)
	case strings.HasPrefix(p.Name, "eks-"):
		return invalid("The Fargate profile name %s starts with the reserved prefix eks-", p.Name)
	}
	return checkName("fargateProfileName", p.Name, 100)
}

func checkSelectors(selectors []selector) error {
	if len(selectors) == 0 || len(selectors) > 5 {
		return invalid("A Fargate profile takes 1 to 5 selectors, not %d", len(selectors))
	}
	for _, s := range selectors {
		if s.Namespace == "" || len(s.Labels) > 5 {
			return invalid("Each selector needs a namespace, and takes at most 5 labels")
		}
	}
	return nil
}

func checkPrivate(subnets []account.Subnet) error {
	for _, subnet := range subnets {
		if subnet.Public {
			return invalid("Subnet %s provided in Fargate Profile is not a private subnet", subnet.ID)
		}
	}
	return nil
}

func describeFargateProfile(_ *request, _ *cluster, p *fargateProfile) (object, error) {
	return object{"fargateProfile": p}, nil
}

func listFargateProfiles(_ *request, c *cluster) (object, error) {
	return object{"fargateProfileNames": names(c.profiles)}, nil
}

func deleteFargateProfile(_ *request, c *cluster, p *fargateProfile) (object, error) {
	delete(c.profiles, p.Name)
	c.releaseNodeRole(p.RoleARN)
	p.Status = "DELETING"
	return object{"fargateProfile": p}, nil
}
