package preflight

import (
	"net/netip"
	"time"

	"github.com/slipway-eks/slipway/internal/ami"
)

// A Cluster is a request for a control plane.
type Cluster struct {
	Name               Text
	Region             string
	Version            Text
	SupportType        Text
	AuthenticationMode Text
	// Releases is what EKS says of its Kubernetes versions.
	Releases []Release
	// Before is the cluster as it is now. It is zero for a new one.
	Before Before

	Role     Role
	KeyARN   Text
	KeySpec  string
	LogTypes List[Text]
	Tuning   Tuning
	AutoMode AutoMode
	// BootstrapsAddons has EKS install unmanaged copies of the core add-ons.
	BootstrapsAddons Flag

	// Subnets is empty for a local cluster on Outposts, to which their rules do not apply.
	Subnets     List[Subnet]
	VPC         VPC
	IPv6        Flag
	ServiceCIDR Text
	// RemoteNodes and RemotePods are the ranges of hybrid nodes.
	RemoteNodes, RemotePods List[Text]

	PublicEndpoint, PrivateEndpoint Flag
	PublicCIDRs                     List[Text]
	// CallsKubernetes says that the cluster has Kubernetes resources of its own.
	CallsKubernetes bool
	// HasProxy says that an input or the environment names a proxy.
	HasProxy bool
}

// A Release is a Kubernetes version that EKS has or had.
type Release struct {
	Version string
	// Status is STANDARD_SUPPORT, EXTENDED_SUPPORT or UNSUPPORTED.
	Status       string
	StandardEnds time.Time
}

// Before is the earlier state of a cluster. What is empty is not known.
type Before struct {
	Version, SupportType, AuthenticationMode, KeyARN string
	Subnets                                          []Subnet
	// Replacing lists the changed inputs that EKS cannot change in place.
	Replacing []Change
	// DroppedTuning lists the paths of control plane settings that are no longer given.
	DroppedTuning []string
}

// A Change is an input with its old and new value, as a message may show them.
type Change struct{ Path, Old, New string }

// Tuning is the configuration of the control plane's components.
type Tuning struct {
	Tier, ScoringStrategy, EventTTL, SyncPeriod Text
	Weights                                     []Weight
	MinPort, MaxPort, PodGCThreshold            Number
}

// A Weight says how much a resource counts in the scheduler's score.
type Weight struct {
	Name   Text
	Weight Number
}

// AutoMode is the part of a request that has EKS run nodes, storage and load balancers.
type AutoMode struct {
	Compute, Storage, LoadBalancing Flag
	Pools                           List[Text]
	NodeRole                        Text
}

// A Role is an IAM role that the program supplies.
type Role struct {
	// Origin is the input that names the role.
	Origin
	Trust Text
	// Policies names the policies of AWS's that are attached. It is nil unless they are
	// known to be all the permissions that the role has.
	Policies []string
}

// A VPC is a cluster's network.
type VPC struct {
	ID                           Text
	Ranges                       []netip.Prefix
	NoDNSSupport, NoDNSHostnames bool
	// InUse says that something is made in it, so that it must be the subnets' VPC.
	InUse bool
}

// A Subnet is a subnet's id, and what EC2 says of it.
type Subnet struct {
	ID Text
	SubnetFacts
}

func (s Subnet) String() string { return s.ID.String() }

// SubnetFacts is what is known of a subnet.
type SubnetFacts struct {
	// Missing says that EC2 has no such subnet.
	Missing bool
	// Zone may be known for a subnet that is yet to be made.
	Zone string
	// Public says that a route leads to an internet gateway, and Isolated that none leads
	// out of the VPC. Both are false if the routes are not known.
	Public, Isolated bool

	// Described says that the fields below are known.
	Described                  bool
	VPCID, ZoneID              string
	FreeAddresses              int
	OnOutpost, HasIPv6         bool
	AssignsPublic, AssignsIPv6 bool
}

// Access is who is let into a cluster, by the cluster itself or by another component.
type Access struct {
	// Mode is the cluster's authentication mode.
	Mode      Text
	AccountID string
	Entries   List[Entry]
	// Mappings are the ARNs that the program puts in aws-auth.
	Mappings List[Text]
	// CreatorIsAdmin has EKS make an administrator of whoever creates the cluster.
	CreatorIsAdmin Flag
	// Taken lists the principals that have an entry, or will get one, some other way.
	Taken []Taken
}

// Taken is a principal that has an access entry already.
type Taken struct {
	ARN string
	// Why reads on from the ARN, and ends with the remedy.
	Why string
	// MayBeOwn says that the entry may be the program's own, left by an update that failed.
	MayBeOwn bool
}

// An Entry is an access entry.
type Entry struct {
	Principal, Type, Username Text
	Groups                    List[Text]
	Policies                  List[Association]
}

// An Association gives an entry one of EKS's access policies.
type Association struct {
	Policy, Scope Text
	Namespaces    List[Text]
}

// A NodeGroup is a request for nodes of any kind.
type NodeGroup struct {
	// Managed is true if EKS runs the group.
	Managed          bool
	Name, NamePrefix Text
	Cluster          Host

	Min, Desired, Max Number
	// ResetsDesired says that each update puts the group back to its desired size.
	ResetsDesired bool
	// AutoscalerTag is the key of a tag that offers the group to the Cluster Autoscaler.
	AutoscalerTag Text
	Update        Pace
	Repair        []Pace
	WarmPoolState Text
	WarmPoolReuse Flag

	Version Text
	Image   Image
	// InstanceTypes are those that the group names, apart from any in Template.
	InstanceTypes List[InstanceType]
	EFA           Flag
	Labels        List[Pair]
	Taints        List[Taint]
	// UserData is the whole user data, as text, and Scripts are parts of a generated one.
	UserData Text
	Scripts  []Text

	// Template is a launch template of the program's own. The fields after it are set only
	// if they are sent to EKS.
	Template                        Template
	DiskSize                        Number
	RemoteAccess                    Origin
	SentVersion, Release, SentImage Text
	SSHKey                          Text
	SSHSources                      List[Text]

	Subnets List[Subnet]
	// InheritsSubnets says that they are the cluster's, which has been judged for them.
	InheritsSubnets bool
	// MissingEndpoints lists the services that nodes need and for which the VPC has no endpoint.
	MissingEndpoints []string
	// Firewall is what security groups of the program's own let in.
	Firewall Firewall
	// OwnedGroups are the nodes' security groups that have a cluster's tag.
	OwnedGroups []Origin

	Role Role
	// Unadmitted says that the cluster is known to have no entry or mapping for the role.
	Unadmitted bool
	// VolumeKey is the key that encrypts volumes, and VolumeKeyPolicy its policy, if known.
	VolumeKey       Text
	VolumeKeyPolicy string
}

// Host is what the rules about nodes need to know of their cluster.
type Host struct {
	// Origin is the input to blame for the cluster's settings.
	Origin
	Version, VPCID string
	IPv6           bool
	// NoCNI says that nothing is known to install a CNI before the nodes.
	NoCNI bool
	// CNIUsesNodeRole says that the VPC CNI is known to have no role of its own.
	CNIUsesNodeRole                     bool
	PrefixDelegation, PodSecurityGroups bool
}

// A Pace is a number of nodes, given as a count or as a percentage.
type Pace struct {
	Origin
	Count, Percentage Number
}

// An Image is what nodes boot from. What is empty is not known.
type Image struct {
	// Origin is the input that chose the image.
	Origin
	OS   ami.OS
	Arch ami.Arch
	// Line is the line of EKS's images. It is zero for any other image.
	Line ami.Type
}

// An InstanceType is a kind of machine.
type InstanceType struct {
	Name Text
	Arch ami.Arch
	// LacksEFA is true only if EC2 has said so.
	LacksEFA bool
}

// A Taint is a node's taint. Its effect is spelled as the kind of group has it.
type Taint struct{ Key, Value, Effect Text }

// A Template is a launch template, at the version that a managed group uses.
type Template struct {
	Origin
	// Described says that the fields below are known.
	Described    bool
	InstanceType InstanceType
	HasImage     bool
	UserData     Text
	// Forbidden names the settings that it has and that EKS keeps to itself.
	Forbidden       []string
	AssignsPublicIP bool
	EFA             bool
}

// A Firewall is the ingress rules of all of a node's security groups together.
type Firewall struct {
	// Origin is absent unless the rules are known.
	Origin
	Ingress []Ports
}

// Ports is a range of ports. The protocol is tcp, udp, or -1 for all.
type Ports struct {
	Protocol string
	From, To int
}

// Fargate is a cluster's Fargate profiles.
type Fargate struct{ Profiles List[Profile] }

// A Profile is a Fargate profile.
type Profile struct {
	Name      Text
	Subnets   List[Subnet]
	Selectors List[Selector]
}

// A Selector picks the pods that run on Fargate.
type Selector struct {
	Namespace Text
	Labels    List[Pair]
}

// An Addon is an EKS add-on.
type Addon struct {
	Name, Version Text
	// Kubernetes is the cluster's version, and Newest the add-on's most recent for it.
	Kubernetes, Newest string
	// NotOffered says that EKS has no such add-on for that version.
	NotOffered bool
	// IsNew says that a component which exists gains the add-on.
	IsNew bool
	// NotText lists the variables in the VPC CNI's configuration that are not strings.
	NotText []Origin

	// CustomNetworking is the VPC CNI's, and IPv6 the cluster's.
	CustomNetworking Flag
	IPv6             bool
	// NodesFollowAtOnce says that the same component starts nodes as soon as the add-on is there.
	NodesFollowAtOnce bool

	// NeedsNodes says that the add-on is degraded until its pods run.
	NeedsNodes bool
	// HasTolerations says that its configuration names the taints that its pods bear.
	HasTolerations bool
	Capacity       Capacity
	// UsesNodeRole says that its pods call AWS, have no role, and are off the host's network.
	UsesNodeRole bool
}

// Capacity is where a workload's pods could run by the time that it is installed.
type Capacity struct {
	// Elsewhere says that there may be nodes that the fields below do not describe.
	Elsewhere bool
	// InCluster says that the Cluster itself installs the workload, and so cannot wait for
	// separate node groups.
	InCluster bool
	// Nodes is the size of the default node group. It is absent if there is none.
	Nodes    Number
	Taints   []Taint
	Windows  bool
	HopLimit Number
	// Selectors are those of every Fargate profile.
	Selectors []Selector
}

// An Identity gives a service account an IAM role.
type Identity struct {
	// Origin is the input that chooses between Pod Identity and IRSA.
	Origin
	IRSA      bool
	Namespace Text
	Capacity  Capacity
	// NoAgent and NoOIDCProvider say what the cluster is known to lack.
	NoAgent, NoOIDCProvider bool
	// ForeignCluster says that the program cannot change the cluster's inputs.
	ForeignCluster bool
}

// Karpenter is an installation of Karpenter's controller.
type Karpenter struct {
	Version    Text
	Kubernetes string
	Replicas   Number
	Capacity   Capacity
	// Cluster is the input that names the cluster.
	Cluster Origin
	// UnadmittedRole is the input for a node role that nothing lets into the cluster.
	UnadmittedRole Origin
}

// LoadBalancing is a controller that chooses subnets for load balancers.
type LoadBalancing struct {
	// Origin is the input to blame.
	Origin
	// Tagged holds the VPC's subnets that have a role tag, by its key. It is nil if unknown.
	Tagged map[string][]Subnet
}

// Tags is a map of tags.
type Tags struct{ List[Pair] }

// A Name is the name of a resource that has only a limit on its length.
type Name struct {
	Text
	// Of is the kind of resource, such as "an IAM role".
	Of      string
	Longest int
}

// Policies are IAM documents that share one limit on their size.
type Policies struct {
	List[Text]
	// Of is the kind of document, such as "a role's inline policies".
	Of      string
	Largest int
}
