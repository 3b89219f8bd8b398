package core

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
)

// CoreData is what a node group needs to know of its cluster.
//
//nolint:revive // The name is that of the type in the schema.
type CoreData struct {
	// No field may be added: the Java SDK of pulumi-eks throws on one that it does not know.
	prop.Open

	// Cluster is the EKS cluster.
	Cluster aws.Cluster `pulumi:"cluster,expected"`
	// Endpoint is the URL of the Kubernetes API.
	Endpoint prop.Value[string] `pulumi:"endpoint,expected"`
	// Kubeconfig is the same as the cluster's `kubeconfig`.
	Kubeconfig prop.Value[any] `pulumi:"kubeconfig"`
	// Provider is the Kubernetes provider of the cluster's own Kubernetes resources.
	Provider kube.Provider `pulumi:"provider,expected"`
	// AWSProvider is the AWS provider that made the EKS cluster, if `creationRoleProvider` gave one.
	AWSProvider aws.Provider `pulumi:"awsProvider"`

	// VPCID is the cluster's VPC.
	VPCID prop.Value[string] `pulumi:"vpcId,expected"`
	// SubnetIDs are all the cluster's subnets.
	SubnetIDs prop.Value[[]string] `pulumi:"subnetIds,expected"`
	// PublicSubnetIDs are the cluster's `publicSubnetIds`.
	PublicSubnetIDs prop.Value[[]string] `pulumi:"publicSubnetIds"`
	// PrivateSubnetIDs are the cluster's `privateSubnetIds`.
	PrivateSubnetIDs prop.Value[[]string] `pulumi:"privateSubnetIds"`
	// ClusterSecurityGroup is the control plane's security group, unless it has only the one that EKS makes.
	ClusterSecurityGroup aws.SecurityGroup `pulumi:"clusterSecurityGroup"`

	// ClusterIAMRole is the role that EKS acts as.
	ClusterIAMRole aws.Role `pulumi:"clusterIamRole,expected"`
	// InstanceRoles are the node roles that the cluster has let in.
	InstanceRoles prop.Value[[]aws.Role] `pulumi:"instanceRoles,expected"`
	// AutoModeNodeRoleName is also an output of the cluster.
	AutoModeNodeRoleName prop.Value[string] `pulumi:"autoModeNodeRoleName,hidden"`
	// AccessEntries are the access entries that the cluster has made.
	AccessEntries prop.Value[[]AccessEntry] `pulumi:"accessEntries"`
	// NodeAccess is the aws-auth ConfigMap.
	NodeAccess kube.ConfigMap `pulumi:"eksNodeAccess"`
	// OIDCProvider is the IAM OIDC provider for the cluster's service accounts.
	OIDCProvider aws.OIDCProvider `pulumi:"oidcProvider"`

	// NodeGroupOptions are the options of the default node group, with the cluster's
	// instance profile and node security group filled in.
	NodeGroupOptions prop.Value[ClusterNodeGroupOptions] `pulumi:"nodeGroupOptions,expected"`
	// FargateProfile is the profile that `fargate` made.
	FargateProfile aws.FargateProfile `pulumi:"fargateProfile"`
	// VPCCNI is the VPC CNI add-on.
	VPCCNI VpcCniAddonRef `pulumi:"vpcCni"`
	// StorageClasses are the classes that `storageClasses` made, by their keys.
	StorageClasses prop.Value[map[string]kube.StorageClass] `pulumi:"storageClasses"`
	// EncryptionConfig names the key that encrypts the cluster's secrets.
	EncryptionConfig prop.Value[aws.EncryptionConfig] `pulumi:"encryptionConfig"`

	// Tags are the cluster's `tags`.
	Tags aws.Tags `pulumi:"tags"`
	// NodeSecurityGroupTags are the cluster's `nodeSecurityGroupTags`.
	NodeSecurityGroupTags aws.Tags `pulumi:"nodeSecurityGroupTags"`
}

// Outputs are the outputs that Cluster and ExistingCluster share, and that other
// components read.
type Outputs struct {
	// Core can stand for the cluster in the `cluster` input of other resources.
	Core prop.Value[CoreData] `pulumi:"core,expected"`
	// EKSCluster is the EKS cluster.
	EKSCluster aws.Cluster `pulumi:"eksCluster,expected"`
	// Edition is the cluster's edition, which its node groups and add-ons follow.
	Edition prop.Value[edition.Edition] `pulumi:"edition"`

	// Kubeconfig is a kubeconfig for the cluster, as an object.
	Kubeconfig prop.Value[any] `pulumi:"kubeconfig,expected"`
	// KubeconfigJSON is the same kubeconfig as text.
	KubeconfigJSON prop.Value[string] `pulumi:"kubeconfigJson,expected"`
	// ClusterIdentifier changes only when the cluster is replaced. Give it to a Kubernetes
	// provider of your own, and a later change to the kubeconfig replaces nothing. A
	// Cluster has it only with `identifyCluster`, which is the default in edition 2026.
	ClusterIdentifier prop.Value[string] `pulumi:"clusterIdentifier,nullable"`

	// OIDCIssuer is the cluster's OIDC issuer without its scheme, as IAM conditions name it.
	OIDCIssuer prop.Value[string] `pulumi:"oidcIssuer,expected"`
	// OIDCProviderURL is the URL of the cluster's OIDC issuer.
	OIDCProviderURL prop.Value[string] `pulumi:"oidcProviderUrl,expected"`
	// OIDCProviderARN is the ARN of the cluster's IAM OIDC provider, or empty if it has none.
	OIDCProviderARN prop.Value[string] `pulumi:"oidcProviderArn,expected"`

	Traits prop.Value[Traits] `pulumi:"traits,hidden"`
}

// Traits is what components need to know of a cluster that is not in [CoreData] and is
// of no use to programs. Every part is known at the first preview.
type Traits struct {
	// ChangeGuard says that node groups should announce what rolls their nodes.
	ChangeGuard bool `pulumi:"changeGuard"`
	// TokenCommand is the program that the cluster's kubeconfigs run.
	TokenCommand TokenCommand `pulumi:"tokenCommand"`
	// AuthenticationMode is the mode that the program asks for, or EKS's default.
	AuthenticationMode string `pulumi:"authenticationMode"`
	// Windows says that the cluster is set up for Windows nodes.
	Windows bool `pulumi:"windows"`
	// IPv6 says that pods and services get IPv6 addresses.
	IPv6 bool `pulumi:"ipv6"`
	// AutoMode says that EKS runs nodes, networking and storage itself.
	AutoMode bool `pulumi:"autoMode"`
	// Addons names the add-ons that the cluster installs, or that it was found to have.
	Addons []string `pulumi:"addons"`
	// CNIHasRole says that nodes do not need the CNI's policy.
	CNIHasRole bool `pulumi:"cniHasRole"`
	// HasCapacity says that pods can run without a separate node group.
	HasCapacity bool `pulumi:"hasCapacity"`
	// SelfManagedNodes says that the default node group is not a managed one.
	SelfManagedNodes bool `pulumi:"selfManagedNodes"`
}
