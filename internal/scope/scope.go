package scope

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-eks/slipway/internal/prop"
)

// A Scope is a component under construction. Whatever it registers is its child.
type Scope struct {
	*job
	// Name is the component's name, which begins the names of its children.
	Name string

	self      prop.Resource
	providers map[string]prop.Value[string]
	children  *sync.WaitGroup
}

// A job is the state of one call from the engine, which nested scopes share.
type job struct {
	// Problems gathers what [Scope.Check] reports.
	Problems prop.Problems

	session       *Session
	project       string
	preview       bool
	config        map[string]string
	secretConfig  []string
	inputs        prop.Node
	dependencies  []string
	urn           prop.URN
	refuseStrays  bool
	mu            sync.Mutex
	failures      []error
	shownWarnings map[string]bool
	secrets       map[string]bool
}

// Preview reports whether this is a preview, in which nothing may be changed.
func (s *Scope) Preview() bool { return s.preview }

// Context ends when the user cancels the run.
func (s *Scope) Context() context.Context { return s.session.Context }

// Self returns the component.
func (s *Scope) Self() prop.Resource { return s.self }

// Dependencies returns the URNs of all that the component waits for: its dependsOn, and
// what its inputs came from.
func (s *Scope) Dependencies() []string { return s.dependencies }

// Config returns a value of the stack's configuration, such as aws:profile.
func (s *Scope) Config(key string) prop.Value[string] {
	text, ok := s.config[key]
	if !ok {
		return prop.Value[string]{}
	}
	return prop.FromNode[string](s.hide(prop.Node{V: text, Marks: prop.Marks{Secret: slices.Contains(s.secretConfig, key)}})).At(key)
}

// settingPrefix begins the package's keys in the stack's configuration.
const settingPrefix = "eks:"

// Settings decodes the package's settings into the struct of values T. Those of an
// explicit provider win over the stack's, which such a provider is not sent.
func Settings[T any](s *Scope) T {
	entries := map[string]prop.Node{}
	for key := range s.config {
		if name, ok := strings.CutPrefix(key, settingPrefix); ok {
			entries[name] = s.Config(key).Node()
		}
	}
	own, _ := s.session.Settings.V.(map[string]prop.Node)
	for name, value := range own {
		entries[name] = value.With(prop.Marks{Secret: entries[name].Secret})
	}
	for name, value := range entries {
		// The keys of a project that is itself named eks have the same prefix.
		if s.project+":" == settingPrefix && !slices.ContainsFunc(prop.FieldsOf(reflect.TypeFor[T]()), func(f prop.Field) bool { return f.Name == name }) {
			delete(entries, name)
		} else {
			entries[name] = s.hide(parseSetting(value))
		}
	}
	return prop.DecodeUnder[T](settingPrefix, prop.Node{V: entries}, &s.Problems)
}

// parseSetting reads a list or an object, which configuration carries as JSON text.
func parseSetting(n prop.Node) prop.Node {
	text, _ := n.V.(string)
	text = prop.TrimSpace(text)
	var parsed any
	if (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Unmarshal([]byte(text), &parsed) == nil {
		return prop.Encode(parsed).With(n.Marks)
	}
	return n
}

// Previous returns the outputs that the component registered in its last update that
// succeeded, or nothing if it is new. References in them cannot be followed.
//
// The engine carries a component's old outputs along until new ones are registered.
// It does so only while the component's inputs are unchanged, which they always are,
// except in the first update after a build of pulumi-eks that registered inputs.
func Previous[T any](s *Scope) prop.Value[T] {
	return prop.Cast[T](prop.Then(s.self.Value, func(ref prop.Ref) prop.Value[any] {
		old := Once(s, previousKey(ref.URN), func() prop.Node { return s.session.readState(ref.URN).Field("state") })
		return prop.NonEmpty(prop.FromNode[any](old))
	})).WithoutDependencies()
}

type previousKey prop.URN

// Under returns the scope with another parent for what it registers.
func (s *Scope) Under(parent prop.Resource) *Scope {
	under := *s
	under.self = parent.Else(s.self)
	return &under
}

// Named returns the scope with another name for its children to begin with.
func (s *Scope) Named(name string) *Scope {
	named := *s
	named.Name = name
	return &named
}

// WithProvider returns the scope with a provider, if given, for one package.
func (s *Scope) WithProvider(pkg string, provider prop.Resource) *Scope {
	with := *s
	with.providers = map[string]prop.Value[string]{pkg: providerReference(provider).Else(s.providers[pkg])}
	for name, reference := range s.providers {
		if name != pkg {
			with.providers[name] = reference
		}
	}
	return &with
}

// WithProviderOf returns the scope with the provider of a resource, unless that is a default one.
func (s *Scope) WithProviderOf(pkg string, model prop.Resource) *Scope {
	provider := s.ProviderOf(model)
	explicit := prop.Then(provider.Value, func(ref prop.Ref) prop.Value[prop.Ref] { return provider.If(!ref.IsDefaultProvider()) })
	return s.WithProvider(pkg, prop.Resource{Value: explicit})
}

// HasProvider reports whether the component was given a provider for a package.
func (s *Scope) HasProvider(pkg string) bool { return s.providers[pkg].Given() }

// providerReference returns how the protocol names a provider.
func providerReference(provider prop.Resource) prop.Value[string] {
	return prop.Map(provider.Value, func(ref prop.Ref) string {
		if ref.ID == "" {
			ref.ID = prop.UnknownText
		}
		return string(ref.URN) + "::" + ref.ID
	})
}

// Require makes the component wait for a value, and fail if it cannot be computed.
func (s *Scope) Require(v prop.Any) {
	s.children.Go(func() {
		if err := v.Node().AllMarks().Err; err != nil {
			s.fail(err)
		}
	})
}
