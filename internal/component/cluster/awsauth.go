package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/awsauth"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type awsAuthArgs struct {
	// RoleMappings let IAM roles in through aws-auth. They need a mode with `CONFIG_MAP`.
	RoleMappings prop.Value[[]RoleMapping] `pulumi:"roleMappings"`
	// UserMappings do the same for IAM users.
	UserMappings prop.Value[[]UserMapping] `pulumi:"userMappings"`
}

// RoleMapping gives an IAM role an identity in Kubernetes.
type RoleMapping struct {
	// ARN is the role. aws-auth knows a role without its path, which edition 2026 removes.
	ARN prop.Value[string] `pulumi:"roleArn,required,verbatim"`
	mapped
}

// UserMapping gives an IAM user an identity in Kubernetes.
type UserMapping struct {
	// ARN is the user.
	ARN prop.Value[string] `pulumi:"userArn,required,verbatim"`
	mapped
}

type mapped struct {
	// Username is the name in Kubernetes.
	Username prop.Value[string] `pulumi:"username,required"`
	// Groups are the groups in Kubernetes, for role bindings to name.
	Groups prop.Value[[]string] `pulumi:"groups,required"`
}

func (m mapped) of(r *prop.Reader, arn string) awsauth.Mapping {
	return awsauth.Mapping{ARN: arn, Username: m.Username.Get(r), Groups: m.Groups.Get(r)}
}

func (p *plan) checkAWSAuth(s *scope.Scope) {
	args := p.args
	if !p.hasAWSAuth() {
		for _, input := range []prop.Any{prop.NonEmpty(args.RoleMappings), prop.NonEmpty(args.UserMappings), prop.NonEmpty(args.InstanceRoles)} {
			if input.Node().V != nil {
				s.Problems.Add(input, "is for aws-auth, which the authenticationMode %s does not read; use accessEntries, or set that mode to %s", apiMode, bothModes)
			}
		}
		return
	}
	if p.fargate.single && !p.hasEntries() && !p.c.Defaults.Corrected {
		s.Problems.Warn(args.Fargate, "its role is put in aws-auth by EKS, so the next change to the mappings erases it and pods stop starting; "+
			"set authenticationMode to %s, or %s", bothModes, core.UseEdition)
	}
}

// awsAuth makes the ConfigMap, if the cluster reads one.
func (p *plan) awsAuth(s *scope.Scope, c core.Cluster, podRole aws.Role) kube.ConfigMap {
	if !p.hasAWSAuth() {
		return kube.ConfigMap{}
	}
	nodeMapping := awsauth.NodeMapping
	if c.Traits.Windows {
		nodeMapping = awsauth.WindowsNodeMapping
	}
	podRoles := p.mappedPodRoles(podRole)
	roles := prop.Derive(func(r *prop.Reader) string {
		var mappings []awsauth.Mapping
		for _, m := range p.args.RoleMappings.Get(r) {
			mappings = append(mappings, m.of(r, m.ARN.Get(r)))
		}
		for _, role := range c.InstanceRoles.Get(r) {
			mappings = append(mappings, nodeMapping(role.Text("arn").Get(r)))
		}
		for i := range mappings {
			if c.Defaults.Corrected {
				mappings[i].ARN = awsauth.WithoutPath(mappings[i].ARN)
			}
		}
		for _, arn := range podRoles.Get(r) {
			mappings = append(mappings, awsauth.FargateMapping(awsauth.WithoutPath(arn)))
		}
		return awsauth.Roles(mappings)
	})
	users := prop.Derive(func(r *prop.Reader) string {
		var mappings []awsauth.Mapping
		for _, m := range p.args.UserMappings.Get(r) {
			mappings = append(mappings, m.of(r, m.ARN.Get(r)))
		}
		return awsauth.Users(mappings)
	})
	return kube.ConfigMap{Resource: kube.Register(s, kube.ConfigMapToken, s.Name+"-nodeAccess", prop.Object{
		"metadata": kube.Takeover("aws-auth"), "immutable": false,
		"data": prop.Object{"mapRoles": roles, "mapUsers": users.If(p.args.UserMappings.Given())},
	})}
}
