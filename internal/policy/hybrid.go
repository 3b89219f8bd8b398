package policy

// HybridClusterTag is the tag that an SSM activation must have, with the cluster's ARN
// as its value, for its nodes to be able to deregister themselves.
const HybridClusterTag = "EKSClusterARN"

// HybridNodesTrust lets Systems Manager give a role to the machines that are activated
// in the cluster's account and region.
func HybridNodesTrust(c Context) string {
	return only(trust("Service", "ssm.amazonaws.com", "AssumeRole").
		when("StringEquals", "aws:SourceAccount", c.AccountID).
		when("ArnLike", "aws:SourceArn", c.owned("ssm", "*")...))
}

// HybridNodesManagedPolicies names the policies that go with [HybridNodes].
func HybridNodesManagedPolicies() []string {
	return []string{"AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore"}
}

// HybridNodes lets machines outside AWS join one cluster, serve Pod Identity, and leave.
func HybridNodes(c Context) Document {
	return Document{[]Statement{
		allow(actions("eks", "DescribeCluster ListAccessEntries"), actions("eks-auth", "AssumeRoleForPodIdentity")).on([]string{c.ClusterARN}),
		allow(actions("ssm", "DescribeInstanceInformation")),
		allow(actions("ssm", "DeregisterManagedInstance")).on(c.owned("ssm", "managed-instance/*")).
			when("StringEquals", "ssm:resourceTag/"+HybridClusterTag, c.ClusterARN),
	}}
}
