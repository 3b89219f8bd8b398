package eks

import (
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

const (
	clusterAdminPolicy = "AmazonEKSClusterAdminPolicy"
	autoNodePolicy     = "AmazonEKSAutoNodePolicy"
)

// accessPolicies gives the ClusterRole that stands in for each policy. One that has none grants nothing.
var accessPolicies = map[string]string{
	clusterAdminPolicy: "cluster-admin", "AmazonEKSAdminPolicy": "admin", "AmazonEKSEditPolicy": "edit",
	"AmazonEKSViewPolicy": "view", "AmazonEKSAdminViewPolicy": "sandbox:admin-view",

	autoNodePolicy: "", "AmazonEKSHybridPolicy": "", "AmazonEKSSecretReaderPolicy": "", "AmazonEKSClusterInsightsPolicy": "",
	"AmazonEKSBlockStoragePolicy": "", "AmazonEKSComputePolicy": "", "AmazonEKSLoadBalancingPolicy": "", "AmazonEKSNetworkingPolicy": "",
	"AmazonEKSACKPolicy": "", "AmazonEKSArgoCDPolicy": "", "AmazonEKSArgoCDClusterPolicy": "", "AmazonEKSKROPolicy": "",
}

type policyAssociation struct {
	PolicyARN    string      `json:"policyArn"`
	Scope        accessScope `json:"accessScope"`
	AssociatedAt int64       `json:"associatedAt"`
	ModifiedAt   int64       `json:"modifiedAt"`
}

type accessScope struct {
	Type       string   `json:"type"`
	Namespaces []string `json:"namespaces,omitempty"`
}

func (r *request) policyARN(name string) string {
	return "arn:" + r.caller.Partition + ":eks::aws:cluster-access-policy/" + name
}

func listAccessPolicies(r *request) (object, error) {
	var all []object
	for _, name := range names(accessPolicies) {
		all = append(all, object{"name": name, "arn": r.policyARN(name)})
	}
	return object{"accessPolicies": all}, nil
}

func associateAccessPolicy(r *request, c *cluster, e *accessEntry) (object, error) {
	var in policyAssociation
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	name := awsapi.ParseARN(in.PolicyARN).Name()
	if _, known := accessPolicies[name]; !known || in.PolicyARN != r.policyARN(name) {
		return nil, invalid("The policyArn %s is not an EKS access policy, such as %s", in.PolicyARN, r.policyARN("AmazonEKSViewPolicy"))
	}
	if err := first(oneOf("accessScope.type", in.Scope.Type, "cluster", "namespace"), in.checkFor(e)); err != nil {
		return nil, err
	}
	return object{"clusterName": c.Name, "principalArn": e.Principal, "associatedAccessPolicy": r.grant(e, name, in.Scope)}, nil
}

func (p policyAssociation) checkFor(e *accessEntry) error {
	switch {
	case e.Type != standardEntry && e.Type != autoModeNodes.entryType:
		return invalid("An access entry of type %s cannot have access policies", e.Type)
	case (p.Scope.Type == "namespace") != (len(p.Scope.Namespaces) > 0):
		return invalid("accessScope needs namespaces if its type is namespace, and takes none otherwise")
	}
	return nil
}

func (r *request) grant(e *accessEntry, policy string, scope accessScope) *policyAssociation {
	p := &policyAssociation{r.policyARN(policy), scope, r.now().Unix(), r.now().Unix()}
	e.policies[p.PolicyARN] = p
	return p
}

func listAssociatedPolicies(_ *request, c *cluster, e *accessEntry) (object, error) {
	all := []*policyAssociation{}
	for _, arn := range names(e.policies) {
		all = append(all, e.policies[arn])
	}
	return object{"clusterName": c.Name, "principalArn": e.Principal, "associatedAccessPolicies": all}, nil
}

func disassociateAccessPolicy(r *request, _ *cluster, e *accessEntry) (object, error) {
	_, err := find(e.policies, "associated access policy", r.params[2])
	delete(e.policies, r.params[2])
	return object{}, err
}
