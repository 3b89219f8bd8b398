package enginetest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/partition"
	"github.com/slipway-eks/slipway/internal/prop"
)

// CertificateAuthority is that of every cluster. It is base64, but no certificate.
const CertificateAuthority = "VGhlIGNlcnRpZmljYXRlIGF1dGhvcml0eSBvZiBhIGZha2UgY2x1c3Rlciwgd2hpY2ggaXMgbG9uZyBlbm91Z2ggdG8gZm9sZC4K"

// nameProperty returns the input that the provider fills in with a generated name, if any.
func nameProperty(token string) string {
	switch token {
	case aws.NodeGroupToken:
		return "nodeGroupName"
	case aws.FargateProfileToken:
		return "fargateProfileName"
	case aws.KeyPairToken:
		return "keyName"
	case aws.AccessEntryToken, aws.AccessPolicyAssociationToken, aws.AddonToken, aws.OIDCProviderToken,
		aws.RolePolicyAttachmentToken, aws.SecurityGroupRuleToken, aws.TagToken, aws.PodIdentityAssociationToken:
		return ""
	}
	if packageOf(token) != "aws" {
		return ""
	}
	return "name"
}

// deploy creates or updates a resource. The preview of a new one knows only its inputs
// and its generated name.
func (a *AWS) deploy(r, old *Resource, preview bool) (string, prop.Node) {
	inputs, name := Value{Node: r.stored}, r.Name+"-"+digest(string(r.URN), 7)
	if property := nameProperty(r.Type); property != "" {
		name = cmp.Or(inputs.At(property).Text(), name)
		inputs.Node = overlay(prop.Encode(prop.Object{property: name}), inputs.Node)
	}
	id, facts := a.compute(r.Type, name, inputs, old)
	computed := prop.Encode(facts)
	imported := r.Options.GetImportId()
	if preview && old == nil && imported == "" {
		computed = withheld(computed, inputs.Node)
	}
	outputs := overlay(computed, inputs.Node)
	if !preview {
		a.store(r.Type, id, outputs)
	}
	return cmp.Or(imported, id), outputs
}

// withheld makes computed outputs unknown: one by one inside a block that was given.
func withheld(computed, given prop.Node) prop.Node {
	if entriesOf(computed) == nil || entriesOf(given) == nil {
		return prop.Node{Marks: prop.Marks{Unknown: true}}
	}
	entries := map[string]prop.Node{}
	for key, entry := range entriesOf(computed) {
		entries[key] = withheld(entry, given.Field(key))
	}
	return prop.Node{V: entries}
}

// read returns a resource's outputs. Any instance profile or role exists, so that a test
// need not make one; anything else must have been made.
func (a *AWS) read(token, id string) (prop.Node, error) {
	if outputs, ok := a.find(token, id); ok {
		return outputs.Node, nil
	}
	if token != aws.InstanceProfileToken && token != aws.RoleToken {
		return prop.Node{}, fmt.Errorf("resource '%s' does not exist", id)
	}
	_, facts := a.compute(token, id, Value{}, nil)
	return overlay(prop.Encode(facts), prop.Encode(prop.Object{"name": id})), nil
}

// compute returns a resource's id, and the outputs that it has where its inputs are silent.
func (a *AWS) compute(token, name string, in Value, old *Resource) (string, prop.Object) {
	serial, cluster := digest(token+name, 17), in.At("clusterName").Text()
	switch token {
	case aws.ClusterToken:
		return name, a.cluster(name, in, old)
	case aws.NodeGroupToken:
		return cluster + ":" + name, a.nodeGroup(cluster, name, in)
	case aws.AddonToken:
		addon := in.At("addonName").Text()
		return cluster + ":" + addon, prop.Object{"arn": a.arn("eks", "addon/"+cluster+"/"+addon), "addonVersion": a.addonVersion(a.versionOf(cluster), false)}
	case aws.AccessEntryToken:
		return cluster + ":" + in.At("principalArn").Text(), prop.Object{"accessEntryArn": a.arn("eks", "access-entry/"+cluster+"/"+serial), "type": "STANDARD"}
	case aws.FargateProfileToken:
		return cluster + ":" + name, prop.Object{"arn": a.arn("eks", "fargateprofile/"+cluster+"/"+name), "status": "ACTIVE"}
	case aws.PodIdentityAssociationToken:
		return "a-" + serial, prop.Object{"associationId": "a-" + serial, "associationArn": a.arn("eks", "podidentityassociation/"+cluster+"/a-"+serial)}
	case aws.RoleToken:
		return name, prop.Object{"arn": a.arn("iam", "role"+cmp.Or(in.At("path").Text(), "/")+name), "path": "/"}
	case aws.InstanceProfileToken:
		return name, prop.Object{"arn": a.arn("iam", "instance-profile/"+name), "role": name + "-role"}
	case aws.OIDCProviderToken:
		arn := a.arn("iam", "oidc-provider/"+strings.TrimPrefix(in.At("url").Text(), "https://"))
		return arn, prop.Object{"arn": arn}
	case aws.SecurityGroupToken:
		return "sg-" + serial, prop.Object{"arn": a.arn("ec2", "security-group/sg-"+serial), "vpcId": DefaultVPC}
	case aws.SecurityGroupRuleToken:
		return "sgrule-" + serial, prop.Object{"securityGroupRuleId": "sgr-" + serial}
	case aws.TagToken:
		return in.At("resourceId").Text() + "," + in.At("key").Text(), prop.Object{}
	case aws.LaunchTemplateToken:
		version := 1.0
		if old != nil {
			version += old.Outputs.Field("latestVersion").V.(float64)
		}
		return "lt-" + serial, prop.Object{"arn": a.arn("ec2", "launch-template/lt-"+serial), "latestVersion": version, "defaultVersion": 1}
	case aws.StackToken:
		return a.arn("cloudformation", "stack/"+name+"/"+serial), prop.Object{"outputs": prop.Object{"NodeGroup": name + "-NodeGroup"}}
	case aws.QueueToken:
		url := "https://sqs." + a.Region + "." + partition.Of(a.Region).DNSSuffix + "/" + a.AccountID + "/" + name
		return url, prop.Object{"arn": a.arn("sqs", name), "url": url}
	}
	switch packageOf(token) {
	case "aws":
		service, _, _ := strings.Cut(strings.TrimPrefix(token, "aws:"), "/")
		return name, prop.Object{"arn": a.arn(service, strings.ToLower(shortType(token))+"/"+name)}
	case "kubernetes":
		return name, prop.Object{"metadata": prop.Object{"name": name, "uid": serial}}
	}
	return serial, prop.Object{}
}

func (a *AWS) cluster(name string, in Value, old *Resource) prop.Object {
	serial, suffix := strings.ToUpper(digest(name, 32)), partition.Of(a.Region).DNSSuffix
	network := prop.Object{"ipFamily": "ipv4", "serviceIpv4Cidr": "172.20.0.0/16", "serviceIpv6Cidr": ""}
	if in.At("kubernetesNetworkConfig.ipFamily").Text() == "ipv6" {
		network["serviceIpv4Cidr"], network["serviceIpv6Cidr"] = "", "fd00:ec2:1::/108"
	}
	version := a.KubernetesVersion
	if old != nil {
		version = old.Outputs.At("version").Text()
	}
	first, _ := a.subnet(in.At("vpcConfig.subnetIds.0").Text())
	return prop.Object{
		"arn": a.arn("eks", "cluster/"+name), "region": a.Region, "version": version, "platformVersion": "eks.1", "status": "ACTIVE",
		"createdAt":               "2026-01-02T03:04:05Z",
		"endpoint":                "https://" + serial + ".gr7." + a.Region + ".eks." + suffix,
		"certificateAuthority":    prop.Object{"data": CertificateAuthority},
		"identities":              []any{prop.Object{"oidcs": []any{prop.Object{"issuer": "https://oidc.eks." + a.Region + "." + suffix + "/id/" + serial}}}},
		"accessConfig":            prop.Object{"authenticationMode": "CONFIG_MAP", "bootstrapClusterCreatorAdminPermissions": true},
		"upgradePolicy":           prop.Object{"supportType": "EXTENDED"},
		"kubernetesNetworkConfig": network,
		"vpcConfig": prop.Object{
			"vpcId": cmp.Or(first.VPC, VPC), "clusterSecurityGroupId": "sg-" + digest(name, 17),
			"endpointPublicAccess": true, "endpointPrivateAccess": false, "publicAccessCidrs": []string{"0.0.0.0/0"},
		},
	}
}

func (a *AWS) nodeGroup(cluster, name string, in Value) prop.Object {
	version := cmp.Or(in.At("version").Text(), a.versionOf(cluster))
	return prop.Object{
		"arn": a.arn("eks", "nodegroup/"+cluster+"/"+name), "status": "ACTIVE", "version": version, "releaseVersion": a.releaseVersion(version),
		"amiType": "AL2023_x86_64_STANDARD", "capacityType": "ON_DEMAND", "instanceTypes": []string{"t3.medium"},
		"resources": []any{prop.Object{"autoscalingGroups": []any{prop.Object{"name": "eks-" + name}}}},
	}
}

func (a *AWS) versionOf(cluster string) string {
	outputs, _ := a.find(aws.ClusterToken, cluster)
	return cmp.Or(outputs.At("version").Text(), a.KubernetesVersion)
}
