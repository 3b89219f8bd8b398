package harness

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// A URN names a resource.
type URN string

// Type returns the resource's own type, without its parents'.
func (u URN) Type() string {
	types := u.field(2)
	return types[strings.LastIndex(types, "$")+1:]
}

// Name returns the resource's logical name.
func (u URN) Name() string { return u.field(3) }

func (u URN) field(i int) string {
	if fields := strings.SplitN(string(u), "::", 4); i < len(fields) {
		return fields[i]
	}
	return ""
}

// A Resource is one entry of a stack's state.
type Resource struct {
	URN, Parent             URN
	ID, Type, Provider      string
	Inputs, Outputs         Value
	CustomTimeouts          Value
	Dependencies            []URN
	Protect, RetainOnDelete bool
}

// A State is a stack's resources at one moment.
type State struct {
	Resources []Resource

	t testing.TB
}

// State reads the stack's state, with its secrets.
func (s *Stack) State() State {
	s.t.Helper()
	export := struct{ Deployment State }{State{t: s.t}}
	check(s.t, json.Unmarshal([]byte(s.Pulumi("stack", "export", "--show-secrets")), &export))
	return export.Deployment
}

// Outputs returns the stack's outputs.
func (s *Stack) Outputs() Value {
	s.t.Helper()
	return s.State().One("pulumi:pulumi:Stack").Outputs
}

// OfType returns the resources with a type, such as "aws:eks/nodeGroup:NodeGroup".
func (s State) OfType(token string) []Resource {
	return slices.DeleteFunc(slices.Clone(s.Resources), func(r Resource) bool { return r.Type != token })
}

// One returns the only resource with a type.
func (s State) One(token string) Resource {
	s.t.Helper()
	found := s.OfType(token)
	if len(found) != 1 {
		s.t.Fatalf("the state has %d resources of type %s, not one", len(found), token)
	}
	return found[0]
}

// Named returns the resource with a type and a logical name.
func (s State) Named(token, name string) Resource {
	s.t.Helper()
	var names []string
	for _, resource := range s.OfType(token) {
		if resource.URN.Name() == name {
			return resource
		}
		names = append(names, resource.URN.Name())
	}
	s.t.Fatalf("the state has no %s named %q, only %q", token, name, names)
	return Resource{}
}
