package enginetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/slipway-eks/slipway/internal/prop"
)

// A Run is what one preview or update did. Its lists are sorted, unless they say otherwise.
type Run struct {
	// Err is that of the step that failed.
	Err error
	// Warnings and Notes are the messages of each severity.
	Warnings, Notes []string
	// Resources are all that were registered or read, by the program and by components.
	Resources []*Resource
	// Results are those of the [Call] steps, in order.
	Results []Value
	Lookups []Lookup
	// Connections lists what the plugin itself would have opened, such as
	// "healthz https://HOST via http://PROXY" or "thumbprint HOST".
	Connections []string
	// Changes compares the run with the last update: "create Role NAME", "delete …",
	// "import …" or "update Cluster NAME: tags, version".
	Changes []string

	t       testing.TB
	monitor *monitor
}

// A Lookup is one call of a provider's function.
type Lookup struct {
	Token string
	Args  Value
	// Provider is the name of an explicit provider, or empty.
	Provider string
}

func (l Lookup) String() string { return fmt.Sprint(shortType(l.Token), " ", l.Args, " ", l.Provider) }

// A Resource is a component or a custom resource.
type Resource struct {
	URN        prop.URN
	Type, Name string
	// ID is empty for a component, and in a preview for what does not exist yet.
	ID string
	// Parent and Provider are names. They are empty for the stack and a default provider.
	Parent, Provider string
	// Inputs are as they were sent. Outputs are a component's registered ones.
	Inputs, Outputs Value
	// Options is the request, for IgnoreChanges, RetainOnDelete, Aliases and the like.
	Options *rpc.RegisterResourceRequest
	// IsRead is true for a resource that is read, not managed.
	IsRead bool

	// stored are the inputs after ignoreChanges and the provider's Check.
	stored             prop.Node
	provider           string
	outputDependencies map[string][]string
	finished           bool
	order              int
	peers              map[prop.URN]*Resource
}

func (r *Resource) String() string { return shortType(r.Type) + " " + r.Name }

// OK stops the test if the run failed.
func (r *Run) OK() *Run {
	r.t.Helper()
	if r.Err != nil {
		r.t.Fatalf("the run failed: %v", r.Err)
	}
	return r
}

// Fails fails the test unless the run ended with an error that holds all the texts.
func (r *Run) Fails(texts ...string) *Run {
	r.t.Helper()
	if r.Err == nil || !holdsAll(r.Err.Error(), texts) {
		r.t.Errorf("want an error with %q, got: %v", texts, r.Err)
	}
	return r
}

// Warns fails the test unless exactly one warning holds all the texts.
func (r *Run) Warns(texts ...string) *Run {
	r.t.Helper()
	if len(slices.DeleteFunc(slices.Clone(r.Warnings), func(w string) bool { return !holdsAll(w, texts) })) != 1 {
		r.t.Errorf("want one warning with %q, got: %q", texts, r.Warnings)
	}
	return r
}

// Quiet fails the test if there is a warning.
func (r *Run) Quiet() *Run {
	r.t.Helper()
	if len(r.Warnings) > 0 {
		r.t.Errorf("want no warning, got: %q", r.Warnings)
	}
	return r
}

// Changed fails the test unless [Run.Changes] are exactly these, in any order.
func (r *Run) Changed(changes ...string) *Run {
	r.t.Helper()
	if !slices.Equal(r.Changes, slices.Sorted(slices.Values(changes))) {
		r.t.Errorf("changes:\n got %q\nwant %q", r.Changes, changes)
	}
	return r
}

func holdsAll(message string, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(message, text) })
}

// All returns the resources of a type, which is a token or a token's last part, such as Role.
func (r *Run) All(kind string) []*Resource {
	return slices.DeleteFunc(slices.Clone(r.Resources), func(res *Resource) bool { return res.Type != kind && shortType(res.Type) != kind })
}

// Names returns the names of the resources of a type.
func (r *Run) Names(kind string) []string {
	var names []string
	for _, resource := range r.All(kind) {
		names = append(names, resource.Name)
	}
	slices.Sort(names)
	return names
}

// Find returns a resource, or nil. Where a component and a custom resource both fit, as
// for "Addon", it is the custom one.
func (r *Run) Find(kind, name string) *Resource {
	var found *Resource
	for _, resource := range r.All(kind) {
		if resource.Name == name && (found == nil || resource.Options.GetCustom()) {
			found = resource
		}
	}
	return found
}

// Get is like Find, but stops the test if there is no such resource.
func (r *Run) Get(kind, name string) *Resource {
	r.t.Helper()
	found := r.Find(kind, name)
	if found == nil {
		r.t.Fatalf("there is no %s %s among %q (error: %v)", kind, name, r.Resources, r.Err)
	}
	return found
}

// DependsOn reports whether the engine makes the resource after another, and deletes it
// before: through dependencies, parents and providers, at any distance. To depend on a
// component is to depend on the children that it had by then.
func (r *Resource) DependsOn(other *Resource) bool {
	seen := map[*Resource]bool{}
	var reaches func(from *Resource) bool
	reaches = func(from *Resource) bool {
		for _, next := range from.needs() {
			if !seen[next] {
				if seen[next] = true; next == other || reaches(next) {
					return true
				}
			}
		}
		return false
	}
	return reaches(r)
}

func (r *Resource) needs() []*Resource {
	var needed []*Resource
	for _, peer := range r.peers {
		need := string(peer.URN) == r.Options.GetParent() || peer.URN == providerURN(r.provider)
		for up := peer; up != nil && !need; up = r.peers[prop.URN(up.Options.GetParent())] {
			need = (up == peer || !up.Options.GetCustom()) && slices.Contains(r.Options.GetDependencies(), string(up.URN))
		}
		if need && peer.order < r.order {
			needed = append(needed, peer)
		}
	}
	return needed
}

func (r *Resource) reference() prop.Node {
	return prop.Encode(prop.Ref{URN: r.URN, Custom: r.Options.GetCustom(), ID: r.ID})
}

func (r *Resource) providerReference() string {
	return string(r.URN) + "::" + cmp.Or(r.ID, prop.UnknownText)
}

const urnPrefix = "urn:pulumi:test::project::"

func defaultProvider(pkg string) string {
	return urnPrefix + "pulumi:providers:" + pkg + "::default::0"
}

func providerURN(reference string) prop.URN {
	return prop.URN(reference[:max(0, strings.LastIndex(reference, "::"))])
}

func providerName(reference string) string {
	if name := providerURN(reference).Name(); name != "default" {
		return name
	}
	return ""
}

func shortType(token string) string { return token[strings.LastIndexByte(token, ':')+1:] }

func packageOf(token string) string {
	pkg, _, _ := strings.Cut(token, ":")
	return pkg
}
