// Package core is the contract between a cluster and the components that build on it:
// what a cluster tells them, how they read it, and the parts that they all need.
package core

import (
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// The types of the components that others refer to.
const (
	ClusterToken         = "eks:index:Cluster"
	ExistingClusterToken = "eks:index:ExistingCluster"
	VpcCniAddonToken     = "eks:index:VpcCniAddon"
)

// ClusterRef refers to a Cluster.
type ClusterRef struct{ prop.Resource }

// Token implements [prop.Typed].
func (ClusterRef) Token() string { return ClusterToken }

// ExistingClusterRef refers to an ExistingCluster.
type ExistingClusterRef struct{ prop.Resource }

// Token implements [prop.Typed].
func (ExistingClusterRef) Token() string { return ExistingClusterToken }

// VpcCniAddonRef refers to a VpcCniAddon.
type VpcCniAddonRef struct{ prop.Resource }

// Token implements [prop.Typed].
func (VpcCniAddonRef) Token() string { return VpcCniAddonToken }

// Input is the `cluster` input: a Cluster, its `core`, or an ExistingCluster.
type Input = prop.Value[prop.Union[ClusterRef, prop.Union[CoreData, ExistingClusterRef]]]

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

// A Cluster is a cluster as another component sees it.
type Cluster struct {
	CoreData
	// Component is the Cluster or ExistingCluster. It is absent for a `core` that was
	// not made in this stack.
	Component prop.Resource
	// Outputs are the component's, and absent with it.
	Outputs Outputs
	// NodeSecurityGroup is the group that the cluster made for self-managed nodes, if any.
	NodeSecurityGroup prop.Resource

	Traits   Traits
	Defaults edition.Defaults
	Settings Settings
}

// Resolve reads a `cluster` input, and takes on the cluster's edition.
func Resolve(s *scope.Scope, input Input) Cluster {
	choice := input.Fields()
	given := choice.B.Fields().A
	component := Reference(input)
	if component.Ref() == nil {
		component = owner(s, given)
	}
	c := Of(s, component)
	if !given.Given() || given.IsUnknown() && c.Outputs.Core.Given() {
		given = c.Outputs.Core.At(input.Path()).After(given)
	}
	c.CoreData = given.Fields()
	Need(s, c.Cluster)
	return c
}

// Reference returns the Cluster or ExistingCluster that an input refers to, if any.
func Reference(input Input) prop.Resource {
	choice := input.Fields()
	return choice.A.Fields().Else(choice.B.Fields().B.Fields().Resource)
}

// Of returns the cluster that a component, which may be absent, stands for.
func Of(s *scope.Scope, component prop.Resource) Cluster {
	c := Cluster{Component: component, Outputs: prop.Outputs[Outputs](component).Fields(), Settings: ReadSettings(s)}
	c.CoreData, c.Traits = c.Outputs.Core.Fields(), c.Outputs.Traits.Peek()
	c.NodeSecurityGroup.Value = prop.Output[prop.Ref](component, "nodeSecurityGroup")
	c.Defaults = Enter(s, c.Outputs.Edition.Else(c.Settings.Edition).Peek())
	return c
}

// Enter returns an edition's defaults, and makes the scope follow it.
func Enter(s *scope.Scope, e edition.Edition) edition.Defaults {
	defaults := e.Defaults()
	if defaults.Corrected {
		s.RefuseStrays()
	}
	return defaults
}

// owner finds the component that made a `core`. In a first preview SDKs send it as one
// unknown, but still say which resources it came from.
func owner(s *scope.Scope, data prop.Value[CoreData]) prop.Resource {
	if cluster := data.Fields().Cluster; cluster.Ref() != nil {
		return Owner(s, cluster)
	}
	return OwnerOfValue(s, data)
}

// OwnerOfValue returns the one cluster that a value came from, or nothing.
func OwnerOfValue(s *scope.Scope, v prop.Any) prop.Resource {
	owners := slices.DeleteFunc(slices.Clone(v.Node().Deps), func(urn string) bool {
		return prop.URN(urn).Type() != ClusterToken && prop.URN(urn).Type() != ExistingClusterToken
	})
	if len(owners) != 1 {
		return prop.Resource{}
	}
	return s.Component(prop.URN(owners[0]))
}

// EKSClusterSuffix follows a component's name in that of its EKS cluster.
const EKSClusterSuffix = "-eksCluster"

// Owner returns the component whose child an EKS cluster is, or nothing.
func Owner(s *scope.Scope, cluster aws.Cluster) prop.Resource {
	if ref := cluster.Ref(); ref != nil {
		for _, token := range []string{ClusterToken, ExistingClusterToken} {
			if urn, ok := ref.URN.Parent(token, strings.TrimSuffix(ref.URN.Name(), EKSClusterSuffix)); ok {
				return s.Component(urn)
			}
		}
	}
	return prop.Resource{}
}

// Need records a problem for each field that a hand-made `core` lacks.
func Need(s *scope.Scope, fields ...prop.Any) {
	for _, field := range fields {
		if field.Node().Absent() {
			s.Problems.Add(field, "is missing; pass the Cluster itself, or the whole of its core")
		}
	}
}

// AuthenticationMode returns the cluster's mode, also in a first preview.
func (c Cluster) AuthenticationMode() prop.Value[string] {
	return prop.Lazy[string](func() prop.Node {
		if actual := c.Cluster.AuthenticationMode(); !actual.IsUnknown() || c.Traits.AuthenticationMode == "" {
			return actual.Node()
		}
		return prop.Encode(c.Traits.AuthenticationMode)
	})
}

// HasAddon reports whether the cluster itself installs an add-on.
func (c Cluster) HasAddon(name string) bool { return slices.Contains(c.Traits.Addons, name) }

// Ignored reports an input that has no effect where it is given. That is an error,
// unless a running stack may have it.
func (c Cluster) Ignored(s *scope.Scope, input prop.Any, why string) {
	switch {
	case input.Node().V == nil:
	case c.Defaults.Corrected:
		s.Problems.Add(input, "%s", why)
	default:
		s.Problems.Warn(input, "%s", why)
	}
}

// Tagged returns the tags of a child that pulumi-eks gives only its own: in an edition
// that tags everything, they are laid over the cluster's.
func (c Cluster) Tagged(own ...aws.Tags) aws.Tags {
	return prop.Merge(append([]aws.Tags{c.Tags.If(c.Defaults.TagEverything)}, own...)...)
}

// Named returns the tags of a child that has generated ones, specific ones and the
// cluster's. In pulumi-eks the cluster's are the strongest.
func (c Cluster) Named(generated, specific aws.Tags) aws.Tags {
	if c.Defaults.TagEverything {
		return prop.Merge(generated, c.Tags, specific)
	}
	return prop.Merge(generated, specific, c.Tags)
}

// WarnOfLostTags warns of specific tags that the cluster's override.
func (c Cluster) WarnOfLostTags(s *scope.Scope, specific aws.Tags) {
	for key, value := range prop.Entries(specific) {
		general, isGeneral := prop.Entry(c.Tags, key).Known()
		if own, known := value.Known(); known && isGeneral && own != general && !c.Defaults.TagEverything {
			s.Problems.Warn(value, "is overridden by the same key in the cluster's tags; remove that, or %s", UseEdition)
		}
	}
}

// UseEdition ends the warning about a fault that only a newer edition may correct.
const UseEdition = `move to edition "2026", which corrects this`

// NameTag returns a map with a Name tag.
func NameTag(name string) aws.Tags { return prop.Of(map[string]string{"Name": name}) }

// OwnedTag returns a map with the tag that marks a resource as a cluster's own.
func OwnedTag(clusterName prop.Value[string]) aws.Tags {
	return prop.Map(clusterName, func(name string) map[string]string {
		return map[string]string{"kubernetes.io/cluster/" + name: "owned"}
	})
}

// Decide returns a flag on which it depends whether children exist. If it is unknown,
// it warns that the preview may be incomplete, and guesses.
func Decide(s *scope.Scope, flag prop.Value[bool], fallback bool) bool {
	Incomplete(s, flag)
	if known, ok := flag.Known(); ok {
		return known
	}
	return fallback
}

// Incomplete warns of each value that decides which children exist and is unknown. A
// value that decoding refused is unknown too, but comes from no resource.
func Incomplete(s *scope.Scope, deciding ...prop.Any) {
	for _, v := range deciding {
		if n := v.Node(); n.Unknown && n.Err == nil && len(n.Deps) > 0 {
			s.Problems.Warn(v, "is not known until the update, so this preview may not list every resource")
		}
	}
}
