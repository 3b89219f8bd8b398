// Package chart installs the Helm chart of a controller: from its publisher or a mirror,
// at a version that stays put, with the program's values over Slipway's.
package chart

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/identity"
	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// ReleaseToken is the type of a Helm release.
const ReleaseToken = "kubernetes:helm.sh/v3:Release"

// SystemNamespace is where controllers run by default.
const SystemNamespace = "kube-system"

// maxHistory bounds the revisions that Helm keeps, each in a Secret.
const maxHistory = 10

// Options holds the inputs of every component that installs a chart.
type Options struct {
	// Namespace is where the controller runs, and is made if need be. The default is `kube-system`.
	Namespace prop.Value[string] `pulumi:"namespace,trim"`
	// Version is the chart's version. By default it is the one that Slipway recommended when
	// the component was first deployed, or the last that was given, so it never moves unasked.
	Version prop.Value[string] `pulumi:"chartVersion,trim"`
	// Repository holds the charts under their usual names, in place of their publisher's: an
	// `oci://` registry path, the `https://` URL of a Helm repository, or a local directory.
	Repository prop.Value[string] `pulumi:"chartRepository,trim"`
	// Username is for a Helm repository. For a registry, use `helm registry login`.
	Username prop.Value[string] `pulumi:"chartUsername"`
	// Password goes with `chartUsername`, and is kept secret.
	Password prop.Value[string] `pulumi:"chartPassword"`
	// Values are the chart's values. They are merged into Slipway's at every depth, and win.
	Values prop.Value[map[string]any] `pulumi:"values"`
}

// A Chart is a controller's chart, as its publisher offers it.
type Chart struct {
	// Name is also that of the release and of the controller's service account.
	Name, Repository, Version string
}

type sourceKind int

const (
	directory sourceKind = iota
	registry
	helmRepository
)

func kindOf(repository string) sourceKind {
	switch scheme, _, found := strings.Cut(repository, "://"); {
	case found && scheme == "oci":
		return registry
	case found && (scheme == "https" || scheme == "http"):
		return helmRepository
	}
	return directory
}

// An Installer installs the charts of one controller.
type Installer struct {
	Options
	chart Chart
}

// For returns the installer of a chart, with the defaults filled in.
func (o Options) For(chart Chart) Installer {
	o.Namespace, o.Repository = o.Namespace.IfSet().Or(SystemNamespace), o.Repository.IfSet().Or(chart.Repository)
	o.Version, o.Username, o.Password = o.Version.IfSet(), o.Username.IfSet(), o.Password.IfSet()
	return Installer{o, chart}
}

// Check records the problems in the inputs. Companions are further charts that the
// repository must hold.
func (in Installer) Check(s *scope.Scope, c core.Cluster, companions ...string) {
	if rival, taken := c.Claim(s, "chart "+in.chart.Name); taken {
		s.Problems.AddAt("cluster", "also gets %s from %q, and can have only one; remove one of the two", in.chart.Name, rival)
	}
	kube.CheckLabel(&s.Problems, in.Namespace)
	if version, known := in.Version.Known(); known && !isExact(version) {
		s.Problems.Add(in.Version, "%s is not one version; give all three numbers, as in %s", in.Version, in.chart.Version)
	}
	if name := prop.At[string](in.Values, "serviceAccount.name"); name.Node().V != nil && name.Peek() != in.chart.Name {
		s.Problems.AddAt(in.Values.Path()+".serviceAccount.name", "would part the controller from its role, which is for %s; remove it", in.chart.Name)
	}
	if in.Username.Given() != in.Password.Given() {
		s.Problems.Add(in.Username, "and %s go together; give both or neither", in.Password.Path())
	}
	repository, known := in.Repository.Known()
	if !known {
		return
	}
	if kindOf(repository) != helmRepository && in.Username.Node().V != nil {
		s.Problems.Add(in.Username, "is for an https:// chartRepository; remove it, and for a registry run `helm registry login`")
	}
	if kindOf(repository) != directory {
		return
	}
	for _, name := range append([]string{in.chart.Name}, companions...) {
		if _, err := os.Stat(filepath.Join(repository, name, "Chart.yaml")); err != nil {
			s.Problems.Add(in.Repository, "%s is no directory with the chart %s in it; give one, or an address that begins with oci:// or https://", in.Repository, name)
			return
		}
	}
	if in.Version.Node().V != nil {
		s.Problems.Add(in.Version, "has no effect on a chart in a directory; remove it")
	}
}

// isExact refuses ranges, which Helm would resolve anew at every update.
func isExact(version string) bool {
	release, _, _ := strings.Cut("v"+strings.TrimPrefix(version, "v"), "+")
	return semver.Canonical(release) == release
}

// Pinned returns the installer with a version that a newer Slipway will not change.
func (in Installer) Pinned(s *scope.Scope) Installer {
	in.Version = custom.Pin{
		Key:   prop.Of(in.chart.Name),
		Value: prop.Map(in.Version, func(version string) string { return strings.TrimPrefix(version, "v") }).Or(in.chart.Version),
		Renew: prop.Of(true).If(in.Version.Given()),
	}.Keep(s, s.Name+"-version")
	return in
}

// Release returns the inputs of a release of one of the repository's charts.
func (in Installer) Release(name string, namespace prop.Value[string]) prop.Object {
	from := func(v any, kinds ...sourceKind) prop.Value[any] {
		return prop.Then(in.Repository, func(repository string) prop.Value[any] {
			return prop.When(slices.Contains(kinds, kindOf(repository)), v)
		})
	}
	return prop.Object{
		"name":      name,
		"namespace": namespace,
		"chart": prop.Map(in.Repository, func(repository string) string {
			if kindOf(repository) == helmRepository {
				return name
			}
			return strings.TrimRight(repository, "/") + "/" + name
		}),
		"version":        from(in.Version, registry, helmRepository),
		"repositoryOpts": from(prop.Object{"repo": in.Repository, "username": in.Username, "password": in.Password.Secret()}, helmRepository),
		"maxHistory":     maxHistory,
	}
}

// Controller returns the inputs of the controller's own release. It waits for the
// identity, because a pod gets its role only as it starts.
func (in Installer) Controller(id identity.Identity, values prop.Object) prop.Object {
	values["serviceAccount"] = prop.Object{"name": prop.Of(in.chart.Name).After(id.Role), "annotations": id.Annotations}
	release := in.Release(in.chart.Name, in.Namespace)
	release["createNamespace"] = prop.Map(in.Namespace, func(namespace string) bool { return namespace != SystemNamespace })
	release["values"] = prop.Overlay(values, in.Values)
	return release
}

// Install makes a release. Its cluster-wide objects cannot exist twice, so one that moves
// to another namespace is removed first.
func Install(s *scope.Scope, name string, release prop.Object, options ...scope.Option) prop.Resource {
	return s.Register(ReleaseToken, name, release, append(options, scope.DeleteBeforeReplace())...)
}
