package inspect

import (
	"slices"
	"strings"
	"time"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Releases returns what EKS says of its Kubernetes versions.
func (i *Inspection) Releases() (releases []preflight.Release) {
	versions := ask(i, askReleases, nil, func() prop.Value[[]aws.KubernetesVersion] { return aws.KubernetesVersions(i.s) })()
	for _, v := range versions.value {
		ends, _ := time.Parse(time.RFC3339, v.StandardEnds) // No date gives no notice.
		releases = append(releases, preflight.Release{Version: v.Version, Status: v.Status, StandardEnds: ends})
	}
	return releases
}

const keyToken = "aws:kms/key:Key"

// KeySpec returns the kind of a KMS key, or nothing.
func (i *Inspection) KeySpec(arn prop.Value[string]) string {
	if spec, ok := i.source(arn, keyToken).Field("customerMasterKeySpec").V.(string); ok {
		return spec
	}
	// The provider asks in its own region, whatever the ARN says.
	here := aws.ParseARN(arn.Peek()).Region == aws.Region(i.s).Peek()
	return askOf(i, askKey, arn.If(here), aws.KeySpec)().value
}

// KeyPolicy returns the policy of a key that the program makes, unless the component also
// waits for something that may add to it.
func (i *Inspection) KeyPolicy(arn prop.Value[string]) string {
	policy, _ := i.source(arn, keyToken).Field("policy").V.(string)
	if policy == "" || i.waitsFor("aws:kms/keyPolicy:", "aws:kms/grant:") {
		return ""
	}
	return policy
}

// RolePolicies returns the names of a role's policies if they are all AWS's, and else nil.
func (i *Inspection) RolePolicies(arn prop.Value[string]) []string {
	if !i.settled(Origin(arn)) {
		return nil
	}
	policies := askOf(i, askPolicies, prop.Map(arn, func(arn string) string { return aws.ParseARN(arn).Name() }), aws.LookUpRolePolicies)()
	if !policies.known || len(policies.value.Inline) > 0 {
		return nil
	}
	names := []string{}
	for _, attached := range policies.value.Attached {
		policy := aws.ParseARN(attached.ARN)
		if policy.AccountID != "aws" {
			return nil
		}
		names = append(names, policy.Name())
	}
	return names
}

// ProfileRole returns the ARN of the role in an instance profile, or nothing.
func (i *Inspection) ProfileRole(name prop.Value[string]) prop.Value[string] {
	role := askOf(i, askProfile, name, aws.ProfileRoleARN)()
	return prop.FromNode[string](prop.Node{V: role.value, Marks: name.Node().Marks}).If(role.known).At(name.Path())
}

// Caller returns who the AWS provider acts as. It is zero if that is not known.
func (i *Inspection) Caller() aws.Caller {
	return ask(i, askCaller, nil, func() prop.Value[aws.Caller] { return aws.LookUpCaller(i.s) })().value
}

// entry looks up the type of a principal's access entry. A cluster yet to be made is not asked.
func (i *Inspection) entry(principal prop.Value[string]) fact[string] {
	cluster := i.c.Cluster.ID()
	if cluster.Peek() == "" || principal.Peek() == "" {
		return fact[string]{}
	}
	return ask(i, askEntry, [2]string{cluster.Peek(), principal.Peek()}, func() prop.Value[string] { return aws.AccessEntryType(i.s, cluster, principal) })()
}

// HasEntry reports whether the cluster is known to have an access entry for a principal.
func (i *Inspection) HasEntry(principal prop.Value[string]) bool { return i.entry(principal).known }

// Unadmitted reports whether the cluster is known to let no node with a role in.
func (i *Inspection) Unadmitted(roleARN prop.Value[string]) bool {
	c := i.c
	var r prop.Reader
	name, mode := "/"+aws.ParseARN(roleARN.Get(&r)).Name(), c.AuthenticationMode().Get(&r)
	admitted := strings.Contains(c.NodeAccess.Text("data.mapRoles").Get(&r), name)
	for _, entry := range c.AccessEntries.Get(&r) {
		admitted = admitted || strings.HasSuffix(entry.PrincipalARN.Get(&r), name)
	}
	switch {
	case admitted || r.Unknown() || !roleARN.Given() || i.waitsFor(aws.AccessEntryToken, "kubernetes:"):
		return false
	case mode != "API" && !c.NodeAccess.Given():
		return false // Something else writes aws-auth.
	}
	return mode == "CONFIG_MAP" || !i.Exists() && i.entry(roleARN).missing
}

// Catalog fills in what EKS offers of an add-on for the cluster's version.
func (i *Inspection) Catalog(a *preflight.Addon, name prop.Value[string]) {
	version := i.c.Cluster.Version()
	a.Kubernetes = version.Peek()
	if a.Kubernetes == "" || name.Peek() == "" {
		return
	}
	newest := ask(i, askCatalog, [2]string{name.Peek(), a.Kubernetes}, func() prop.Value[string] { return aws.AddonVersion(i.s, name, version, true) })()
	a.Newest, a.NotOffered = newest.value, newest.missing
}

// installed looks up the version of an add-on that the cluster has.
func (i *Inspection) installed(addon prop.Value[string]) fact[string] {
	cluster := i.c.Cluster.ID()
	if cluster.Peek() == "" || addon.Peek() == "" {
		return fact[string]{missing: cluster.IsUnknown()}
	}
	return ask(i, askAddon, [2]string{cluster.Peek(), addon.Peek()}, func() prop.Value[string] { return aws.InstalledAddonVersion(i.s, cluster, addon) })()
}

// LacksAddon reports whether the cluster is known not to have an add-on yet.
func (i *Inspection) LacksAddon(name prop.Value[string]) bool { return i.installed(name).missing }

const podIdentityAgent = "eks-pod-identity-agent"

// PodIdentity returns the subject for pods in a namespace that get a role by Pod Identity.
func (i *Inspection) PodIdentity(choice prop.Any, namespace prop.Value[string]) *preflight.Identity {
	return &preflight.Identity{
		Origin: Origin(choice), Namespace: Input(namespace), Capacity: i.Capacity(),
		NoAgent: i.lacksAgent(), ForeignCluster: i.c.IsExisting() || i.c.Component.Ref() == nil && !i.InCluster(),
	}
}

func (i *Inspection) lacksAgent() bool {
	autoMode, known := i.c.IsAutoMode()
	awaited := slices.ContainsFunc(i.s.Dependencies(), func(urn string) bool { return addonName(i.s, prop.URN(urn)) == podIdentityAgent })
	return known && !autoMode && !awaited && !i.c.HasAddon(podIdentityAgent) && i.LacksAddon(prop.Of(podIdentityAgent))
}

// addonName returns the add-on that a resource installs, if any.
func addonName(s *scope.Scope, urn prop.URN) string {
	switch urn.Type() {
	case aws.AddonToken:
		return s.Component(urn).Text("addonName").Peek()
	case addonToken:
		return prop.Resource{Value: prop.Output[prop.Ref](s.Component(urn), "addon")}.Text("addonName").Peek()
	}
	return ""
}

// IRSA returns the subject for a role that pods are to assume by IRSA. A role that the
// program makes, or one of another account, may trust a provider that cannot be seen.
func (i *Inspection) IRSA(roleARN prop.Value[string]) *preflight.Identity {
	origin, cluster := Origin(roleARN), i.c.Cluster
	if !origin.Known() || origin.Managed || i.c.OIDCProviderARN().Given() || i.Exists() || aws.ParseARN(roleARN.Peek()).AccountID != i.Caller().AccountID {
		return nil
	}
	trusted := askOf(i, askIssuer, cluster.IssuerURL(), aws.IssuerIsTrusted)()
	return &preflight.Identity{Origin: origin, IRSA: true, NoOIDCProvider: trusted.known && !trusted.value}
}
