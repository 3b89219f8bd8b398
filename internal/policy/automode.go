package policy

// AutoModeTags lets a cluster's role launch the nodes of one Auto Mode node class that
// has tags. AWS's policies for that role allow only EKS's own tag keys.
func AutoModeTags(c Context, nodeClass string) Document {
	marking := func(s Statement) Statement { return s.when("StringEquals", requestTag+eksClusterTag, c.ClusterName) }
	return Document{[]Statement{
		marking(allow(actions("ec2", "CreateFleet CreateLaunchTemplate RunInstances"))).
			when("StringEquals", requestTag+"eks:kubernetes-node-class-name", nodeClass),
		marking(allow(actions("ec2", "CreateNetworkInterface"))).
			when("StringLike", requestTag+"eks:kubernetes-cni-node-name", "*"),
	}}
}
