package policy

import "slices"

// Tags that Karpenter puts on what it makes.
const (
	eksClusterTag = "eks:eks-cluster-name"
	nodePoolTag   = "karpenter.sh/nodepool"
	nodeClassTag  = "karpenter.k8s.aws/ec2nodeclass"
	regionTag     = "topology.kubernetes.io/region"
)

// KarpenterController lets Karpenter run the nodes of one cluster. An empty queueARN
// means no interruption queue. The document fits an inline policy, but not a managed one.
func KarpenterController(c Context, nodeRoleARN, queueARN string) Document {
	statements := slices.Concat(karpenterInstances(c), karpenterProfiles(c, nodeRoleARN), karpenterReads(c))
	if queueARN != "" {
		statements = append(statements, allow(actions("sqs", "DeleteMessage GetQueueUrl ReceiveMessage")).on([]string{queueARN}))
	}
	return Document{statements}
}

func karpenterInstances(c Context) []Statement {
	// Subnets, reservations and the like may be shared from another account.
	regional := func(resources ...string) []string { return c.arns("ec2", c.Region, "*", resources...) }
	made := regional("fleet/*", "instance/*", "launch-template/*", "network-interface/*", "spot-instances-request/*", "volume/*")
	marking := func(s Statement) Statement {
		return s.when("StringEquals", requestTag+c.clusterTag(), "owned").
			when("StringEquals", requestTag+eksClusterTag, c.ClusterName).
			when("StringLike", requestTag+nodePoolTag, "*")
	}
	marked := func(s Statement) Statement {
		return s.when("StringEquals", resourceTag+c.clusterTag(), "owned").when("StringLike", resourceTag+nodePoolTag, "*")
	}
	return []Statement{
		allow(actions("ec2", "CreateFleet RunInstances")).on(
			c.arns("ec2", c.Region, "", "image/*", "snapshot/*"),
			regional("capacity-reservation/*", "placement-group/*", "security-group/*", "subnet/*")),
		marked(allow(actions("ec2", "CreateFleet RunInstances")).on(regional("launch-template/*"))),
		marking(allow(actions("ec2", "CreateFleet CreateLaunchTemplate RunInstances")).on(made)),
		marking(allow(actions("ec2", "CreateTags")).on(made)).
			when("StringEquals", "ec2:CreateAction", "CreateFleet", "CreateLaunchTemplate", "RunInstances"),
		marked(allow(actions("ec2", "CreateTags")).on(regional("instance/*"))).
			when("StringEqualsIfExists", requestTag+eksClusterTag, c.ClusterName).
			when("ForAllValues:StringEquals", "aws:TagKeys", eksClusterTag, "karpenter.sh/nodeclaim", "Name"),
		marked(allow(actions("ec2", "DeleteLaunchTemplate TerminateInstances")).on(regional("instance/*", "launch-template/*"))),
	}
}

func karpenterProfiles(c Context, nodeRoleARN string) []Statement {
	profiles := c.arns("iam", "", c.AccountID, "instance-profile/*")
	tagged := func(prefix string, s Statement) Statement {
		return s.when("StringEquals", prefix+c.clusterTag(), "owned").
			when("StringEquals", prefix+regionTag, c.Region).
			when("StringLike", prefix+nodeClassTag, "*")
	}
	marking := func(s Statement) Statement {
		return tagged(requestTag, s).when("StringEquals", requestTag+eksClusterTag, c.ClusterName)
	}
	ec2 := slices.Compact([]string{"ec2.amazonaws.com", "ec2." + c.DNSSuffix})
	return []Statement{
		allow(actions("iam", "PassRole")).on([]string{nodeRoleARN}).when("StringEquals", "iam:PassedToService", ec2...),
		marking(allow(actions("iam", "CreateInstanceProfile")).on(profiles)),
		marking(tagged(resourceTag, allow(actions("iam", "TagInstanceProfile")).on(profiles))),
		tagged(resourceTag, allow(actions("iam", "AddRoleToInstanceProfile DeleteInstanceProfile RemoveRoleFromInstanceProfile")).on(profiles)),
		allow(actions("iam", "GetInstanceProfile")).on(profiles),
	}
}

func karpenterReads(c Context) []Statement {
	return []Statement{
		allow(actions("ec2", `DescribeCapacityReservations DescribeImages DescribeInstances DescribeInstanceStatus
			DescribeInstanceTypeOfferings DescribeInstanceTypes DescribeLaunchTemplates DescribePlacementGroups
			DescribeSecurityGroups DescribeSpotPriceHistory DescribeSubnets`)).when("StringEquals", "aws:RequestedRegion", c.Region),
		allow(actions("ssm", "GetParameter")).on(c.arns("ssm", c.Region, "", "parameter/aws/service/*")),
		allow(actions("iam", "ListInstanceProfiles"), actions("pricing", "GetProducts")),
		allow(actions("eks", "DescribeCluster")).on([]string{c.ClusterARN}),
		allow(actions("arc-zonal-shift", "GetManagedResource")).when("StringEquals", "arc-zonal-shift:ResourceIdentifier", c.ClusterARN),
	}
}

// KarpenterQueue is the policy of the interruption queue. A forged message would drain
// a node, so only the account's own EventBridge rules may send, and only over TLS.
func KarpenterQueue(c Context, queueARN string) Document {
	send := allow(actions("sqs", "SendMessage")).on([]string{queueARN}).when("ArnLike", "aws:SourceArn", c.owned("events", "rule/*")...)
	send.Principal = Principal{"Service": {"events.amazonaws.com"}}
	plain := allow(actions("sqs", "*")).denied().on([]string{queueARN}).when("Bool", "aws:SecureTransport", "false")
	plain.Principal = Principal{"AWS": {"*"}}
	return Document{[]Statement{send, plain}}
}

// Event is a kind of event after which Karpenter replaces a node.
type Event struct {
	// Name is short and never changes, so it can be part of a resource's name.
	Name               string
	Source, DetailType string
}

// Pattern returns the event pattern of an EventBridge rule.
func (e Event) Pattern() string {
	return compact(map[string][]string{"source": {e.Source}, "detail-type": {e.DetailType}})
}

// KarpenterEvents lists the events that belong in the interruption queue.
func KarpenterEvents() []Event {
	return []Event{
		{"health", "aws.health", "AWS Health Event"},
		{"spot", "aws.ec2", "EC2 Spot Instance Interruption Warning"},
		{"rebalance", "aws.ec2", "EC2 Instance Rebalance Recommendation"},
		{"state", "aws.ec2", "EC2 Instance State-change Notification"},
		{"reservation", "aws.ec2", "EC2 Capacity Reservation Instance Interruption Warning"},
	}
}
