package policy

const (
	elb = "elasticloadbalancing"
	// balancerOwner is the tag in which the controller writes its cluster's name.
	balancerOwner = "elbv2.k8s.aws/cluster"
)

func loadBalancerController(c Context) []Statement {
	var (
		securityGroups = c.owned("ec2", "security-group/*")
		balancers      = c.owned(elb, "loadbalancer/app/*", "loadbalancer/net/*", "targetgroup/*")
		listeners      = c.owned(elb, "listener/*", "listener-rule/*")
	)
	return []Statement{
		loadBalancerReads(),
		allow(actions("iam", "CreateServiceLinkedRole")).when("StringEquals", "iam:AWSServiceName", elb+".amazonaws.com"),

		// What it makes must be marked as this cluster's.
		allow(actions("ec2", "CreateSecurityGroup")),
		allow(actions("ec2", "CreateTags")).on(securityGroups).
			when("StringEquals", "ec2:CreateAction", "CreateSecurityGroup").
			when("StringEquals", requestTag+balancerOwner, c.ClusterName),
		allow(actions(elb, "CreateLoadBalancer CreateTargetGroup")).
			when("StringEquals", requestTag+balancerOwner, c.ClusterName),
		allow(actions(elb, "AddTags")).on(balancers).
			when("StringEquals", elb+":CreateAction", "CreateLoadBalancer", "CreateTargetGroup").
			when("StringEquals", requestTag+balancerOwner, c.ClusterName),

		// It changes what is so marked, but not the mark.
		allow(
			actions("ec2", "DeleteSecurityGroup"),
			actions(elb, `DeleteLoadBalancer DeleteTargetGroup ModifyCapacityReservation ModifyIpPools ModifyListenerAttributes
				ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes SetIpAddressType SetSecurityGroups SetSubnets`),
		).when("StringEquals", resourceTag+balancerOwner, c.ClusterName),
		allow(actions("ec2", "CreateTags DeleteTags"), actions(elb, "AddTags RemoveTags")).on(securityGroups, balancers).
			when("StringEquals", resourceTag+balancerOwner, c.ClusterName).
			when("Null", requestTag+balancerOwner, "true"),

		// Nodes' security groups, users' own target groups and some listeners have no
		// mark, so these are refused only on what is marked as another cluster's.
		allow(
			actions("ec2", "AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress"),
			actions(elb, `AddListenerCertificates CreateListener CreateRule DeleteListener DeleteRule DeregisterTargets ModifyListener
				ModifyRule RegisterTargets RemoveListenerCertificates SetRulePriorities SetWebAcl`),
		).when("StringEqualsIfExists", resourceTag+balancerOwner, c.ClusterName),
		allow(actions(elb, "AddTags RemoveTags")).on(listeners).
			when("StringEqualsIfExists", resourceTag+balancerOwner, c.ClusterName),

		// These services cannot see a load balancer's tags.
		allow(
			actions("shield", "CreateProtection DeleteProtection"),
			actions("waf-regional", "AssociateWebACL DisassociateWebACL"),
			actions("wafv2", "AssociateWebACL DisassociateWebACL"),
		),
	}
}

func loadBalancerReads() Statement {
	return allow(
		actions("acm", "DescribeCertificate ListCertificates"),
		actions("cognito-idp", "DescribeUserPoolClient"),
		actions("ec2", `DescribeAccountAttributes DescribeAddresses DescribeAvailabilityZones DescribeCoipPools DescribeInstances
			DescribeInternetGateways DescribeIpamPools DescribeNetworkInterfaces DescribeRouteTables DescribeSecurityGroups
			DescribeSubnets DescribeTags DescribeVpcPeeringConnections DescribeVpcs GetCoipPoolUsage GetSecurityGroupsForVpc`),
		actions(elb, `DescribeCapacityReservation DescribeListenerAttributes DescribeListenerCertificates DescribeListeners
			DescribeLoadBalancerAttributes DescribeLoadBalancers DescribeRules DescribeSSLPolicies DescribeTags
			DescribeTargetGroupAttributes DescribeTargetGroups DescribeTargetHealth DescribeTrustStores`),
		actions("iam", "GetServerCertificate ListServerCertificates"),
		actions("shield", "DescribeProtection GetSubscriptionState"),
		actions("waf-regional", "GetWebACL GetWebACLForResource"),
		actions("wafv2", "GetWebACL GetWebACLForResource"),
	)
}
