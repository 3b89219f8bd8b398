// Package aws is what Slipway knows of Pulumi's AWS provider: the tokens of the
// children, the types that inputs share with it, and look-ups. Its SDK is not linked,
// since that would triple the binary; a test checks the names instead.
package aws

import "github.com/slipway-eks/slipway/internal/prop"

// The types of the children.
const (
	AutoScalingGroupToken        = "aws:autoscaling/group:Group"
	StackToken                   = "aws:cloudformation/stack:Stack"
	EventRuleToken               = "aws:cloudwatch/eventRule:EventRule"
	EventTargetToken             = "aws:cloudwatch/eventTarget:EventTarget"
	LogGroupToken                = "aws:cloudwatch/logGroup:LogGroup"
	KeyPairToken                 = "aws:ec2/keyPair:KeyPair"
	LaunchConfigurationToken     = "aws:ec2/launchConfiguration:LaunchConfiguration"
	LaunchTemplateToken          = "aws:ec2/launchTemplate:LaunchTemplate"
	PlacementGroupToken          = "aws:ec2/placementGroup:PlacementGroup"
	SecurityGroupToken           = "aws:ec2/securityGroup:SecurityGroup"
	SecurityGroupRuleToken       = "aws:ec2/securityGroupRule:SecurityGroupRule"
	TagToken                     = "aws:ec2/tag:Tag"
	AccessEntryToken             = "aws:eks/accessEntry:AccessEntry"
	AccessPolicyAssociationToken = "aws:eks/accessPolicyAssociation:AccessPolicyAssociation"
	AddonToken                   = "aws:eks/addon:Addon"
	CapabilityToken              = "aws:eks/capability:Capability"
	ClusterToken                 = "aws:eks/cluster:Cluster"
	FargateProfileToken          = "aws:eks/fargateProfile:FargateProfile"
	IdentityProviderConfigToken  = "aws:eks/identityProviderConfig:IdentityProviderConfig"
	NodeGroupToken               = "aws:eks/nodeGroup:NodeGroup"
	PodIdentityAssociationToken  = "aws:eks/podIdentityAssociation:PodIdentityAssociation"
	InstanceProfileToken         = "aws:iam/instanceProfile:InstanceProfile"
	OIDCProviderToken            = "aws:iam/openIdConnectProvider:OpenIdConnectProvider"
	RoleToken                    = "aws:iam/role:Role"
	RolePolicyToken              = "aws:iam/rolePolicy:RolePolicy"
	RolePolicyAttachmentToken    = "aws:iam/rolePolicyAttachment:RolePolicyAttachment"
	QueueToken                   = "aws:sqs/queue:Queue"
	QueuePolicyToken             = "aws:sqs/queuePolicy:QueuePolicy"
	ProviderToken                = "pulumi:providers:aws"
)

// Role refers to an IAM role.
type Role struct{ prop.Resource }

// Token implements [prop.Typed].
func (Role) Token() string { return RoleToken }

// InstanceProfile refers to an instance profile.
type InstanceProfile struct{ prop.Resource }

// Token implements [prop.Typed].
func (InstanceProfile) Token() string { return InstanceProfileToken }

// OIDCProvider refers to an IAM OIDC provider.
type OIDCProvider struct{ prop.Resource }

// Token implements [prop.Typed].
func (OIDCProvider) Token() string { return OIDCProviderToken }

// SecurityGroup refers to a security group.
type SecurityGroup struct{ prop.Resource }

// Token implements [prop.Typed].
func (SecurityGroup) Token() string { return SecurityGroupToken }

// SecurityGroupRule refers to a rule of a security group.
type SecurityGroupRule struct{ prop.Resource }

// Token implements [prop.Typed].
func (SecurityGroupRule) Token() string { return SecurityGroupRuleToken }

// Cluster refers to an EKS cluster.
type Cluster struct{ prop.Resource }

// Token implements [prop.Typed].
func (Cluster) Token() string { return ClusterToken }

// NodeGroup refers to a managed node group.
type NodeGroup struct{ prop.Resource }

// Token implements [prop.Typed].
func (NodeGroup) Token() string { return NodeGroupToken }

// Addon refers to an EKS add-on.
type Addon struct{ prop.Resource }

// Token implements [prop.Typed].
func (Addon) Token() string { return AddonToken }

// FargateProfile refers to a Fargate profile.
type FargateProfile struct{ prop.Resource }

// Token implements [prop.Typed].
func (FargateProfile) Token() string { return FargateProfileToken }

// AutoScalingGroup refers to an Auto Scaling group.
type AutoScalingGroup struct{ prop.Resource }

// Token implements [prop.Typed].
func (AutoScalingGroup) Token() string { return AutoScalingGroupToken }

// Stack refers to a CloudFormation stack.
type Stack struct{ prop.Resource }

// Token implements [prop.Typed].
func (Stack) Token() string { return StackToken }

// Provider refers to an AWS provider.
type Provider struct{ prop.Resource }

// Token implements [prop.Typed].
func (Provider) Token() string { return ProviderToken }
