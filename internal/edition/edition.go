// Package edition dates Slipway's behaviour. An edition is resolved once into a struct
// of defaults, so that components ask what to do and never which edition they are in.
// A released edition's defaults never change.
package edition

import "github.com/slipway-eks/slipway/internal/prop"

// Edition is a dated set of defaults.
type Edition string

// The editions.
const (
	Legacy Edition = "legacy"
	Y2026  Edition = "2026"
)

// Values implements [prop.Enum].
func (Edition) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "Legacy", Value: string(Legacy), Description: "Makes exactly the resources that pulumi-eks 4.3 makes."},
		{Name: "Y2026", Value: string(Y2026), Description: "The defaults that a careful engineer would choose in 2026."},
	}
}

// Closed implements [prop.ClosedEnum].
func (Edition) Closed() {}

// Defaults is what an edition does where the program does not say. The zero value is
// the legacy edition.
type Defaults struct {
	// Corrected fixes the faults of pulumi-eks that leave working resources behind.
	// Without it they are kept, with a warning, so that a running stack does not change.
	Corrected bool

	AuthenticationMode string
	PrivateEndpoint    bool
	LogTypes           []string
	// LogGroup makes the cluster's log group, and so chooses the cluster's name first.
	LogGroup bool

	// ManagedDefaultGroup makes the default node group a managed one.
	ManagedDefaultGroup bool
	// HardenedNodes have encrypted gp3 volumes, need IMDSv2, and stay in private subnets.
	HardenedNodes bool
	NodeRepair    bool
	// NodeIdentity gives a node group the role and the access that it lacks.
	NodeIdentity bool
	// KeepDesiredSize leaves a node group's size to an autoscaler.
	KeepDesiredSize bool

	// AddonIdentity gives known add-ons, the VPC CNI among them, roles of their own.
	AddonIdentity bool
	// Pinned keeps images and add-on versions until the program asks for others.
	Pinned bool
	// OnlyWhatIsUsed leaves out roles, groups and add-ons that nothing needs.
	OnlyWhatIsUsed bool
	// TagEverything puts the cluster's tags on every child, under the more specific ones.
	TagEverything bool

	TokenCommand string
	// ProxyInKubeconfig and IdentifyCluster hold for every cluster, not only new private ones.
	ProxyInKubeconfig, IdentifyCluster bool
	ChangeGuard                        bool
}

// Defaults returns the edition's defaults. An empty edition is the legacy one.
func (e Edition) Defaults() Defaults {
	if e != Y2026 {
		return Defaults{}
	}
	return Defaults{
		Corrected:          true,
		AuthenticationMode: "API", PrivateEndpoint: true, LogTypes: []string{"audit", "authenticator"}, LogGroup: true,
		ManagedDefaultGroup: true, HardenedNodes: true, NodeRepair: true, NodeIdentity: true, KeepDesiredSize: true,
		AddonIdentity: true, Pinned: true, OnlyWhatIsUsed: true, TagEverything: true,
		TokenCommand: "slipway", ProxyInKubeconfig: true, IdentifyCluster: true, ChangeGuard: true,
	}
}
