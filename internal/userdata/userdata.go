// Package userdata writes the user data that joins an instance to a cluster, for
// every kind of node group and every operating system.
//
// One changed byte of user data replaces nodes, so there are two forms: the bytes
// that pulumi-eks writes, whose shortcomings [Faults] lists, and the corrected ones.
// Callers choose the form, deal with user data that is given whole, and encode it.
package userdata

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/slipway-eks/slipway/internal/ami"
)

// MaxSize is the most user data that EC2 takes, in bytes before base64.
const MaxSize = 16 << 10

// Kind is a kind of node group.
type Kind int

// The kinds of node group.
const (
	Managed        Kind = iota // ManagedNodeGroup
	LaunchTemplate             // NodeGroupV2
	CloudFormation             // NodeGroup
)

// Cluster is what a node needs to know to find its cluster.
type Cluster struct {
	Name     string
	Endpoint string
	// CertificateAuthority is in base64, as EKS reports it.
	CertificateAuthority string
	// ServiceCIDR is the range of service addresses, in the cluster's IP family.
	ServiceCIDR string
}

// Taint is a node taint, with its effect as kubelet spells it.
type Taint struct{ Key, Value, Effect string }

// Part is one part of a MIME document.
type Part struct{ ContentType, Content string }

// Spec describes the nodes of one group.
type Spec struct {
	Kind    Kind
	OS      ami.OS
	Cluster Cluster

	// GroupName is the name of the component.
	GroupName string
	// StackName and Region say which stack a CloudFormation group signals.
	StackName, Region string

	// Labels and Taints are nil when not given. Taints are in the order to be written.
	Labels map[string]string
	Taints []Taint

	KubeletExtraArgs   string
	BootstrapExtraArgs string
	// Script is the input nodeUserData.
	Script string
	// NodeadmParts is the input nodeadmExtraOptions.
	NodeadmParts         []Part
	BottlerocketSettings map[string]any
	// KubeletConfig holds fields of a KubeletConfiguration.
	KubeletConfig map[string]any

	// Partial is for a managed group whose launch template names no image. EKS then
	// adds the cluster, the labels and the taints and starts the node itself, so only
	// the rest is written, in the corrected form. See [NeedsImage].
	Partial bool
	// Corrected asks for user data without the faults of pulumi-eks.
	Corrected bool
}

// Fault is something wrong with an input. Problem reads on from the input's name,
// and never holds a value, which may be secret.
type Fault struct{ Input, Problem string }

func (f Fault) Error() string { return f.Input + " " + f.Problem }

// system is what differs between operating systems.
type system struct {
	// problems lists the inputs that the system cannot take.
	problems func(Spec) []Fault
	// faults lists what is wrong with the uncorrected form.
	faults func(Spec) []Fault
	// render may assume that there are no problems.
	render func(Spec) (string, error)
}

func systemOf(os ami.OS) (system, bool) {
	switch os {
	case ami.AL2:
		return system{al2Problems, al2Faults, renderAL2}, true
	case ami.AL2023:
		return system{al2023Problems, al2023Faults, renderAL2023}, true
	case ami.Bottlerocket:
		return system{bottlerocketProblems, bottlerocketFaults, renderBottlerocket}, true
	case ami.Windows:
		return system{windowsProblems, nil, renderWindows}, true
	}
	return system{}, false
}

// Render returns the user data, which is empty if a partial spec has nothing to add.
// Its error includes all of [Problems].
func Render(s Spec) (string, error) {
	var problems []error
	for _, problem := range Problems(s) {
		problems = append(problems, problem)
	}
	if problems != nil {
		return "", errors.Join(problems...)
	}
	system, _ := systemOf(s.OS)
	text, err := system.render(s)
	if err == nil && len(text) > MaxSize {
		return "", fmt.Errorf("the user data comes to %d bytes, and EC2 takes %d; have a short script download the rest", len(text), MaxSize)
	}
	return text, err
}

// Problems lists the inputs for which [Render] refuses a spec. It does not read
// Cluster, so it can run before the cluster exists.
func Problems(s Spec) []Fault {
	system, ok := systemOf(s.OS)
	if !ok {
		return []Fault{{"operatingSystem", "must be AL2, AL2023, Bottlerocket or Windows"}}
	}
	return system.problems(s)
}

// Faults lists where the uncorrected form of a spec is wrong or unsafe, and nothing
// for a corrected one. Fields that are not known yet may be left empty.
func Faults(s Spec) []Fault {
	system, ok := systemOf(s.OS)
	if !ok || s.corrected() {
		return nil
	}
	return system.faults(s)
}

// NeedsImage reports whether a spec cannot be partial: it has arguments for a
// bootstrap command that EKS would otherwise write itself.
func NeedsImage(s Spec) bool {
	return (s.OS == ami.AL2 || s.OS == ami.Windows) && (s.KubeletExtraArgs != "" || s.BootstrapExtraArgs != "")
}

// corrected is also true for what pulumi-eks cannot write, which no stack holds.
func (s Spec) corrected() bool { return s.Corrected || s.Partial || s.OS == ami.Windows }

// ClusterDNS returns the address that EKS gives the DNS service: the tenth in the
// service range.
func ClusterDNS(services netip.Prefix) netip.Addr {
	address := services.Masked().Addr()
	for range 10 {
		address = address.Next()
	}
	return address
}

func (c Cluster) services() (netip.Prefix, error) {
	services, err := netip.ParsePrefix(c.ServiceCIDR)
	if err != nil {
		return services, fmt.Errorf("finding the cluster's DNS address from its service range: %w", err)
	}
	return services, nil
}
