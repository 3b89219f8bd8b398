package main

import (
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

// The tables in this file hold what pulumi-aws does differently from the bridge's defaults.

type fields = map[string]*tfbridge.SchemaInfo

// single shows a list as its one element, which may have overrides of its own.
func single(nested fields) *tfbridge.SchemaInfo {
	return &tfbridge.SchemaInfo{MaxItemsOne: tfbridge.True(), Elem: &tfbridge.SchemaInfo{Fields: nested}}
}

// list keeps a list of objects a list, even if it can hold only one.
func list(nested fields) *tfbridge.SchemaInfo {
	return &tfbridge.SchemaInfo{MaxItemsOne: tfbridge.False(), Elem: &tfbridge.SchemaInfo{Fields: nested}}
}

func elementOverride(collection *tfbridge.SchemaInfo) *tfbridge.SchemaInfo {
	if collection == nil || collection.Elem == nil {
		return &tfbridge.SchemaInfo{}
	}
	return collection.Elem
}

func renamed(name string) *tfbridge.SchemaInfo { return &tfbridge.SchemaInfo{Name: name} }

func trafficRules() fields { return fields{"egress": renamed("egress"), "ingress": renamed("ingress")} }

func autoName(name string, maxLength int) *tfbridge.SchemaInfo {
	return tfbridge.AutoName(name, maxLength, "-")
}

func managedByPulumi() *tfbridge.SchemaInfo {
	return &tfbridge.SchemaInfo{Default: &tfbridge.DefaultInfo{Value: "Managed by Pulumi"}}
}

var configFields = fields{
	"assume_role_with_web_identity": single(nil),
	"default_tags":                  single(nil),
	"ignore_tags":                   single(nil),
	"region":                        {Default: &tfbridge.DefaultInfo{EnvVars: []string{"AWS_REGION", "AWS_DEFAULT_REGION"}}},
}

var resourceFields = map[string]fields{
	"aws_cloudwatch_log_delivery_destination": {"delivery_destination_configuration": single(nil)},
	"aws_cloudwatch_log_subscription_filter":  {"log_group_name": renamed("logGroup")},
	"aws_cloudwatch_metric_alarm":             {"alarm_name": autoName("name", 255)},
	"aws_default_network_acl":                 trafficRules(),
	"aws_default_security_group":              trafficRules(),
	"aws_efs_file_system":                     {"creation_token": autoName("creationToken", 64)},
	"aws_eks_capability": {"configuration": single(fields{
		"argo_cd": single(fields{"aws_idc": single(nil), "network_access": single(nil)}),
	})},
	"aws_eks_cluster":         {"name": autoName("name", 100)},
	"aws_eks_fargate_profile": {"fargate_profile_name": autoName("fargateProfileName", 255)},
	"aws_eks_node_group":      {"node_group_name": autoName("nodeGroupName", 255)},
	"aws_iam_role":            {"name": autoName("name", 64)},
	"aws_key_pair":            {"key_name": autoName("keyName", 255)},
	"aws_kms_alias":           {"name": tfbridge.AutoNameTransform("name", 256, func(name string) string { return "alias/" + name })},
	"aws_network_acl":         trafficRules(),
	"aws_route53_record": {
		"name": {}, "alias": list(nil), "failover_routing_policy": list(nil), "geolocation_routing_policy": list(nil),
		"latency_routing_policy": list(nil), "weighted_routing_policy": list(nil),
	},
	"aws_route53_zone": {"comment": managedByPulumi()},
	"aws_s3_bucket":    {"bucket": tfbridge.AutoNameTransform("bucket", 63, strings.ToLower)},
	"aws_s3_bucket_lifecycle_configuration": {"rule": list(fields{
		"abort_incomplete_multipart_upload": single(nil), "expiration": single(nil),
		"filter": single(fields{"and": single(nil), "tag": single(nil)}), "noncurrent_version_expiration": single(nil),
	})},
	"aws_security_group":         {"description": managedByPulumi(), "egress": renamed("egress"), "ingress": renamed("ingress")},
	"aws_sns_topic_subscription": {"topic_arn": renamed("topic")},
	"aws_sqs_queue":              {"name": autoName("name", 80)},
}

var functionFields = map[string]fields{
	"aws_ecr_lifecycle_policy_document": {"rule": list(fields{"action": single(nil), "selection": single(nil)})},
	"aws_eks_cluster":                   {"vpc_config": single(nil)},
	"aws_lb":                            {"access_logs": single(nil)},
	"aws_lb_target_group":               {"health_check": single(nil), "stickiness": single(nil)},
}

// deletedFirst are the resources whose replacement would be undone by deleting the old one after it.
var deletedFirst = []string{
	"aws_efs_mount_target", "aws_iam_group_policy_attachment", "aws_iam_policy_attachment",
	"aws_iam_role_policy_attachment", "aws_iam_user_policy_attachment",
}
