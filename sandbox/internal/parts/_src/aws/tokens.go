package main

import (
	"slices"
	"strings"
)

// A rule gives tokens in one Pulumi module to Terraform types. By default aws_PREFIX_some_name
// becomes the resource SomeName, or the function getSomeName.
type rule struct {
	module, prefix string
	// only limits the rule to these names; each also covers the longer names that begin with it.
	only []string
}

// rules are tried in order.
var rules = []rule{
	{module: "acm", prefix: "acm_"},
	{module: "autoscaling", prefix: "autoscaling_"},
	{module: "cloudformation", prefix: "cloudformation_"},
	{module: "cloudwatch", prefix: "cloudwatch_"},
	{module: "ebs", prefix: "ebs_"},
	{module: "ecr", prefix: "ecr_"},
	{module: "efs", prefix: "efs_"},
	{module: "eks", prefix: "eks_"},
	{module: "iam", prefix: "iam_"},
	{module: "kms", prefix: "kms_"},
	{module: "lb", prefix: "lb_"},
	{module: "route53", prefix: "route53_", only: []string{"record", "zone", "zones"}},
	{module: "s3", prefix: "s3_", only: []string{"bucket"}},
	{module: "secretsmanager", prefix: "secretsmanager_"},
	{module: "sns", prefix: "sns_"},
	{module: "sqs", prefix: "sqs_"},
	{module: "ssm", prefix: "ssm_"},
	{module: "index", only: []string{
		"arn", "availability_zone", "availability_zones", "caller_identity", "default_tags", "partition", "region",
		"regions", "service", "service_principal",
	}},
	{module: "vpc", prefix: "vpc_", only: []string{
		"security_group_egress_rule", "security_group_ingress_rule", "security_group_rule", "security_group_rules",
	}},
	{module: "ec2", prefix: "ec2_", only: []string{
		"capacity_reservation", "instance_type", "instance_types", "managed_prefix_list", "managed_prefix_lists",
		"subnet_cidr_reservation", "tag",
	}},
	{module: "ec2", only: []string{
		"ami", "default_network_acl", "default_route_table", "default_security_group", "default_subnet", "default_vpc",
		"egress_only_internet_gateway", "eip", "eips", "flow_log", "instance", "instances", "internet_gateway", "key_pair",
		"launch_configuration", "launch_template", "main_route_table_association", "nat_gateway", "nat_gateways",
		"network_acl", "network_acls", "network_interface", "network_interfaces", "placement_group", "prefix_list",
		"route", "security_group", "security_groups", "subnet", "subnets", "vpc", "vpcs",
	}},
}

// resourceNames and functionNames hold the exceptions, as "module/Name".
var (
	resourceNames = map[string]string{
		"aws_autoscaling_group_tag":                   "autoscaling/Tag",
		"aws_iam_openid_connect_provider":             "iam/OpenIdConnectProvider",
		"aws_iam_user_ssh_key":                        "iam/SshKey",
		"aws_lb":                                      "lb/LoadBalancer",
		"aws_network_interface_sg_attachment":         "ec2/NetworkInterfaceSecurityGroupAttachment",
		"aws_s3_bucket_replication_configuration":     "s3/BucketReplicationConfig",
		"aws_s3_object":                               "s3/BucketObjectv2",
		"aws_sqs_queue_redrive_allow_policy":          "sqs/RedriveAllowPolicy",
		"aws_sqs_queue_redrive_policy":                "sqs/RedrivePolicy",
		"aws_vpc_endpoint_security_group_association": "ec2/SecurityGroupAssociation",
		"aws_vpc_peering_connection_options":          "ec2/PeeringConnectionOptions",
		"aws_vpc_security_group_rules_exclusive":      "ec2/VpcSecurityGroupRulesExclusive",
	}
	functionNames = map[string]string{
		"aws_autoscaling_groups":          "autoscaling/getAmiIds",
		"aws_ebs_volumes":                 "ebs/getEbsVolumes",
		"aws_eip":                         "ec2/getElasticIp",
		"aws_iam_openid_connect_provider": "iam/getOpenIdConnectProvider",
		"aws_kms_ciphertext":              "kms/getCipherText",
		"aws_lb":                          "lb/getLoadBalancer",
	}
)

// omitted begin the names of types that the rules would misname or misshape, and that are too far from
// EKS to deserve an exception.
var omitted = []string{
	"aws_cloudformation_type", "aws_cloudwatch_alarm_mute_rule", "aws_cloudwatch_log_transformer",
	"aws_lb_cookie_stickiness_policy", "aws_lb_ssl_negotiation_policy", "aws_s3_bucket_abac",
	"aws_s3_bucket_analytics_configuration", "aws_s3_bucket_inventory", "aws_s3_bucket_metadata_configuration",
	"aws_s3_bucket_website_configuration", "aws_service_discovery_", "aws_sns_topic_data_protection_policy",
	"aws_vpc_endpoint_associations", "aws_vpc_endpoint_private_dns", "aws_vpc_endpoint_service_",
	"aws_vpc_ipam_preview_next_cidr", "aws_vpc_route_server", "aws_vpc_security_group_vpc_association",
}

// resourceToken returns the token that pulumi-aws has for a Terraform resource, or "" if it is not served.
func resourceToken(terraformType string) string { return token(terraformType, "", resourceNames) }

// functionToken is the same for a data source.
func functionToken(terraformType string) string { return token(terraformType, "get", functionNames) }

func token(terraformType, verb string, exceptions map[string]string) string {
	if exception, ok := exceptions[terraformType]; ok {
		module, name, _ := strings.Cut(exception, "/")
		return makeToken(module, name)
	}
	if slices.ContainsFunc(omitted, func(start string) bool { return strings.HasPrefix(terraformType, start) }) {
		return ""
	}
	for _, r := range rules {
		name, ok := strings.CutPrefix(terraformType, "aws_"+r.prefix)
		covers := func(start string) bool { return strings.HasPrefix(name+"_", start+"_") }
		if ok && (r.only == nil || slices.ContainsFunc(r.only, covers)) {
			return makeToken(r.module, verb+pascalCase(name))
		}
	}
	return ""
}

func makeToken(module, name string) string {
	return "aws:" + module + "/" + strings.ToLower(name[:1]) + name[1:] + ":" + name
}

func splitToken(token string) (module, name string) {
	module, _, _ = strings.Cut(strings.TrimPrefix(token, "aws:"), "/")
	return module, token[strings.LastIndex(token, ":")+1:]
}

func pascalCase(name string) string {
	var result strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		result.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return result.String()
}
