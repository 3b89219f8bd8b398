// Package addon installs EKS add-ons: any add-on through Addon, the VPC CNI through
// VpcCniAddon, and a cluster's own. It chooses versions and gives known add-ons their
// roles. The order against nodes is the caller's to arrange.
package addon

import (
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// AddonOptions configures an add-on.
//
//nolint:revive // The name is that of the type in the schema.
type AddonOptions struct {
	// Version is the add-on's version, or `latest` to follow the most recent. Give one to
	// hold the add-on back through an upgrade. By default it is EKS's default for the
	// Kubernetes version, kept until that changes, and never below the installed one. An
	// Addon in `legacy` leaves the choice to EKS.
	Version prop.Value[string] `pulumi:"addonVersion,trim"`
	// Configuration is the add-on's settings, as `aws eks describe-addon-configuration` lists them.
	Configuration prop.Value[map[string]any] `pulumi:"configurationValues"`
	// Preserve leaves the add-on's software running when the add-on is deleted.
	Preserve prop.Value[bool] `pulumi:"preserve"`
	// OnCreate says what happens if the software is there already. The default is
	// `OVERWRITE`, except for an Addon in `legacy`.
	OnCreate prop.Value[string] `pulumi:"resolveConflictsOnCreate" oneof:"NONE OVERWRITE"`
	// OnUpdate says what happens to settings that were changed in the cluster. The default
	// is `OVERWRITE`, except for an Addon in `legacy`.
	OnUpdate prop.Value[string] `pulumi:"resolveConflictsOnUpdate" oneof:"NONE OVERWRITE PRESERVE"`
	// Namespace installs the add-on somewhere other than its usual namespace.
	Namespace prop.Value[AddonNamespaceConfig] `pulumi:"namespaceConfig"`

	// CreateRole gives an add-on that Slipway knows a role with the permissions it needs.
	// That is the default unless you give it a role, except for an Addon in `legacy`.
	CreateRole prop.Value[bool] `pulumi:"createRole,plain"`
	// IdentityType is how the add-on gets that role. The default is `podIdentity`.
	IdentityType prop.Value[core.IdentityType] `pulumi:"identityType,plain"`
	core.PresetScope
	// RoleARN is a role of your own, which the add-on gets by IRSA.
	RoleARN prop.Value[string] `pulumi:"serviceAccountRoleArn,trim"`
	// Associations are roles of your own, which the add-on gets by Pod Identity.
	Associations prop.Value[[]AddonPodIdentityAssociation] `pulumi:"podIdentityAssociations"`

	// DefaultStorageClass makes `gp3`, a class of encrypted gp3 volumes, the cluster's
	// default. It is for `aws-ebs-csi-driver`, and uses the first of `kmsKeyArns`, if any.
	DefaultStorageClass prop.Value[bool] `pulumi:"defaultStorageClass,plain"`
	// Tags are put on the add-on.
	Tags Tags `pulumi:"tags"`
}

// AddonNamespaceConfig says where an add-on is installed.
//
//nolint:revive // The name is that of the type in the schema.
type AddonNamespaceConfig struct {
	// Namespace is the add-on's namespace. Changing it replaces the add-on.
	Namespace prop.Value[string] `pulumi:"namespace"`
}

// AddonPodIdentityAssociation gives one of an add-on's service accounts a role.
//
//nolint:revive // The name is that of the type in the schema.
type AddonPodIdentityAssociation struct {
	// ServiceAccount is the name of the service account.
	ServiceAccount prop.Value[string] `pulumi:"serviceAccount,required"`
	// RoleARN is the role.
	RoleARN prop.Value[string] `pulumi:"roleArn,required,trim"`
}

// Tags is a map of tags, or the list of maps that the SDKs of pulumi-eks ask for.
type Tags = prop.Value[prop.Union[map[string]string, []map[string]string]]

func flatten(tags Tags) aws.Tags {
	return prop.Merge(append(prop.Items(tags.Fields().B), tags.Fields().A)...).At(tags.Path())
}

// Versioning says which version an add-on gets where the program names none.
type Versioning int

const (
	// LeftToEKS sends no version.
	LeftToEKS Versioning = iota
	// MostRecent follows the most recent version, as a cluster's add-ons do in pulumi-eks.
	MostRecent
	// Pinned keeps the default version until the Kubernetes version changes.
	Pinned
)

// VersioningFor returns how a cluster's own add-ons are versioned.
func VersioningFor(c core.Cluster) Versioning {
	if c.Defaults.Pinned {
		return Pinned
	}
	return MostRecent
}

// A Spec is an add-on to install.
type Spec struct {
	AddonOptions
	Name       prop.Value[string]
	Versioning Versioning
	// GetsRole is the default for CreateRole.
	GetsRole bool
	// Extra holds properties for the AWS add-on that Slipway does not declare.
	Extra prop.Value[map[string]any]
}

// Overwriting returns the spec with the defaults that take over software which EKS
// installed with the cluster.
func (a Spec) Overwriting() Spec {
	a.OnCreate, a.OnUpdate = a.OnCreate.Or("OVERWRITE"), a.OnUpdate.Or("OVERWRITE")
	return a
}

// Check records the conflicts between an add-on's inputs.
func (a Spec) Check(s *scope.Scope, c core.Cluster) {
	name, named := a.Name.Known()
	s.Problems.Conflict(a.CreateRole.IfSet(), a.RoleARN.IfSet(), a.Associations)
	a.CheckARNs(s)
	if a.GetsRole {
		core.Incomplete(s, a.Name)
	}
	if !named {
		return
	}
	if a.DefaultStorageClass.IsSet() && name != EBSCSI {
		s.Problems.Add(a.DefaultStorageClass, "is for the add-on %s; remove it", EBSCSI)
	}
	a.checkIdentity(s, c)
}

// Install makes the add-on, with its role and its StorageClass. The scope must have a
// Kubernetes provider if that is asked for.
func Install(s *scope.Scope, name string, c core.Cluster, a Spec, options ...scope.Option) aws.Addon {
	a = a.withRole(s, name, c)
	addon := s.Register(aws.AddonToken, name, prop.Merge(a.Extra, prop.Of(prop.Object{
		"clusterName":              c.Cluster.Name(),
		"addonName":                a.Name,
		"addonVersion":             a.version(s, name, c),
		"configurationValues":      prop.Map(a.Configuration, func(values map[string]any) string { return jsfmt.JSON(values) }),
		"preserve":                 a.Preserve,
		"resolveConflictsOnCreate": a.OnCreate,
		"resolveConflictsOnUpdate": a.OnUpdate,
		"namespaceConfig":          a.Namespace,
		"serviceAccountRoleArn":    a.RoleARN,
		"podIdentityAssociations":  a.Associations,
		"tags":                     c.Tagged(flatten(a.Tags)),
	})), options...)
	if a.DefaultStorageClass.IsSet() {
		defaultStorageClass(s, name, prop.At[string](a.KMSKeyARNs, "0"), addon)
	}
	return aws.Addon{Resource: addon}
}

func (a Spec) version(s *scope.Scope, name string, c core.Cluster) prop.Value[string] {
	lookUp := func(mostRecent bool) prop.Value[string] {
		return aws.Needed(aws.AddonVersion(s, a.Name, c.Cluster.Version(), mostRecent),
			"%s: EKS gave no version of the add-on %s; check its name, or give a version", a.Version.Path(), a.Name)
	}
	if given := a.Version.IfSet(); given.Given() {
		return prop.Then(given, func(version string) prop.Value[string] {
			if followsLatest(version) {
				return lookUp(true)
			}
			return given
		})
	}
	switch a.Versioning {
	case MostRecent:
		return lookUp(true)
	case Pinned:
		pin := custom.Pin{
			Key:   prop.Derive(func(r *prop.Reader) string { return a.Name.Get(r) + " on " + c.Cluster.Version().Get(r) }),
			Value: lookUp(false),
			// The id is unknown until the cluster exists, so a new one is asked nothing.
			AtLeast: aws.Optional(aws.InstalledAddonVersion(s, c.Cluster.ID(), a.Name)),
		}
		scope.Prefetch(pin.Value, pin.AtLeast)
		return pin.Keep(s, name+"-version")
	}
	return a.Version
}

func defaultStorageClass(s *scope.Scope, name string, keyARN prop.Value[string], driver prop.Resource) {
	kube.Register(s, kube.StorageClassToken, name+"-gp3", prop.Object{
		"metadata":             prop.Object{"name": "gp3", "annotations": prop.Object{kube.DefaultClassAnnotation: "true"}},
		"provisioner":          "ebs.csi.aws.com",
		"parameters":           prop.Object{"type": "gp3", "encrypted": "true", "kmsKeyId": keyARN},
		"volumeBindingMode":    "WaitForFirstConsumer",
		"allowVolumeExpansion": true,
	}, scope.After(driver))
}

func followsLatest(version string) bool { return strings.EqualFold(version, "latest") }
