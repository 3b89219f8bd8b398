package policy

import (
	"fmt"
	"strings"
)

// Workload is what is known of a preset from its name alone, and so at a first preview.
type Workload struct {
	Name string
	// Namespace and ServiceAccount are where the add-on or chart puts it by default.
	Namespace, ServiceAccount string
	// ManagedPolicies are names, for [Managed].
	ManagedPolicies []string

	statements func(Context) []Statement
}

// HasInline reports whether the preset has statements of its own, in every context.
func (w Workload) HasInline() bool { return w.statements != nil }

// Permissions is a preset for one cluster.
type Permissions struct {
	Workload
	Statements []Statement
}

// Workloads returns every preset.
func Workloads() []Workload {
	return []Workload{
		{"ebs-csi", "kube-system", "ebs-csi-controller-sa", []string{"service-role/AmazonEBSCSIDriverPolicy"}, ebsCSI},
		{"efs-csi", "kube-system", "efs-csi-controller-sa", []string{"service-role/AmazonEFSCSIDriverPolicy"}, nil},
		{"load-balancer-controller", "kube-system", "aws-load-balancer-controller", nil, loadBalancerController},
		{"external-dns", "external-dns", "external-dns", nil, externalDNS},
		{"cert-manager", "cert-manager", "cert-manager", nil, certManager},
		{"cluster-autoscaler", "kube-system", "cluster-autoscaler", nil, clusterAutoscaler},
		{"cloudwatch", "amazon-cloudwatch", "cloudwatch-agent", []string{"CloudWatchAgentServerPolicy", "AWSXrayWriteOnlyAccess"}, nil},
		{"vpc-cni", "kube-system", "aws-node", []string{"AmazonEKS_CNI_Policy"}, vpcCNI},
	}
}

// Lookup finds a preset by its name, in any letter case.
func Lookup(name string) (Workload, error) {
	var names []string
	for _, w := range Workloads() {
		if strings.EqualFold(strings.TrimSpace(name), w.Name) {
			return w, nil
		}
		names = append(names, w.Name)
	}
	return Workload{}, fmt.Errorf("%q is not a preset; choose from %s", name, strings.Join(names, ", "))
}

// Preset returns what a well-known workload needs in one cluster.
func Preset(name string, c Context) (Permissions, error) {
	w, err := Lookup(name)
	if err != nil || !w.HasInline() {
		return Permissions{Workload: w}, err
	}
	return Permissions{w, w.statements(c)}, nil
}

// IPv6CNI is what the VPC CNI needs in an IPv6 cluster, for which AWS manages no policy.
func IPv6CNI(partition string) Document {
	return Document{vpcCNI(Context{Partition: partition, IPv6: true})}
}

func vpcCNI(c Context) []Statement {
	read := allow(actions("ec2", "DescribeInstances DescribeInstanceTypes DescribeNetworkInterfaces DescribeSecurityGroups DescribeSubnets DescribeTags"))
	if !c.IPv6 {
		return []Statement{read}
	}
	return []Statement{
		read,
		allow(actions("ec2", "AssignIpv6Addresses")),
		allow(actions("ec2", "CreateTags")).on(c.arns("ec2", "*", "*", "network-interface/*")),
	}
}

func ebsCSI(c Context) []Statement {
	// AWS's policy lets the driver delete the volumes of any cluster. Attaching them
	// stays allowed, since that is how data moves to a new cluster.
	const owner = resourceTag + "KubernetesCluster"
	statements := []Statement{
		allow(actions("ec2", "DeleteVolume")).denied().when("Null", owner, "false").when("StringNotEquals", owner, c.ClusterName),
	}
	if len(c.KMSKeyARNs) == 0 {
		return statements
	}
	return append(statements,
		allow(actions("kms", "Decrypt DescribeKey Encrypt GenerateDataKey* ReEncrypt*")).on(c.KMSKeyARNs),
		allow(actions("kms", "CreateGrant ListGrants RevokeGrant")).on(c.KMSKeyARNs).when("Bool", "kms:GrantIsForAWSResource", "true"),
	)
}

func (c Context) hostedZones() []string {
	if len(c.HostedZoneARNs) > 0 {
		return c.HostedZoneARNs
	}
	return c.arns("route53", "", "", "hostedzone/*")
}

func externalDNS(c Context) []Statement {
	return []Statement{
		allow(actions("route53", "ChangeResourceRecordSets")).on(c.hostedZones()),
		// It reads every zone that it lists, and stops at one that it cannot.
		allow(actions("route53", "ListHostedZones ListResourceRecordSets ListTagsForResource ListTagsForResources")),
	}
}

func certManager(c Context) []Statement {
	return []Statement{
		allow(actions("route53", "ChangeResourceRecordSets")).on(c.hostedZones()).
			when("ForAllValues:StringEquals", "route53:ChangeResourceRecordSetsRecordTypes", "TXT"),
		allow(actions("route53", "ListResourceRecordSets")).on(c.hostedZones()),
		allow(actions("route53", "GetChange")).on(c.arns("route53", "", "", "change/*")),
		allow(actions("route53", "ListHostedZonesByName")),
	}
}

func clusterAutoscaler(c Context) []Statement {
	return []Statement{
		allow(
			actions("autoscaling", `DescribeAutoScalingGroups DescribeAutoScalingInstances DescribeLaunchConfigurations
				DescribeScalingActivities DescribeTags`),
			actions("ec2", "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements"),
		),
		allow(actions("eks", "DescribeNodegroup")).on(c.owned("eks", "nodegroup/"+c.ClusterName+"/*")),
		allow(actions("autoscaling", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup")).
			when("StringEquals", resourceTag+c.clusterTag(), "owned"),
	}
}
