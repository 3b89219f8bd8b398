package scope

import (
	"fmt"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/slipway-eks/slipway/internal/prop"
)

// An Option changes how a child is registered. It runs just before the request is
// sent, so it may wait for values.
type Option func(*registration)

type registration struct {
	*rpc.RegisterResourceRequest
	marks prop.Marks
}

// After makes a child wait for values, and depend on the resources they came from.
func After(values ...prop.Any) Option {
	return func(r *registration) {
		for _, v := range values {
			r.marks = r.marks.Join(prop.Await(v))
		}
	}
}

// IgnoreChanges keeps properties at the values that the state has.
func IgnoreChanges(paths ...string) Option {
	return func(r *registration) { r.IgnoreChanges = append(r.IgnoreChanges, paths...) }
}

// RetainOnDelete leaves the real resource in place when the child is deleted.
func RetainOnDelete() Option {
	return func(r *registration) { r.RetainOnDelete = new(true) }
}

// DeleteBeforeReplace is for a child that cannot exist twice.
func DeleteBeforeReplace() Option {
	return func(r *registration) { r.DeleteBeforeReplace, r.DeleteBeforeReplaceDefined = true, true }
}

// CreateBeforeReplace is for a child whose name changes. The AWS provider would delete
// any resource first whose name it did not choose.
func CreateBeforeReplace() Option {
	return func(r *registration) { r.DeleteBeforeReplace, r.DeleteBeforeReplaceDefined = false, true }
}

// FormerTypes names types that the child may have in older states.
func FormerTypes(tokens ...string) Option {
	return func(r *registration) {
		for _, token := range tokens {
			r.Aliases = append(r.Aliases, &rpc.Alias{Alias: &rpc.Alias_Spec_{Spec: &rpc.Alias_Spec{Type: token}}})
		}
	}
}

// SecretOutputs makes outputs secret.
func SecretOutputs(names ...string) Option {
	return func(r *registration) { r.AdditionalSecretOutputs = names }
}

// Adopt imports an existing resource in place of making one, if an id is given.
func Adopt(id prop.Value[string]) Option {
	return func(r *registration) { r.ImportId = id.Peek() }
}

// MapEnvironment shows a provider each variable under a second name.
func MapEnvironment(names map[string]string) Option {
	return func(r *registration) { r.EnvVarMappings = names }
}

// If applies an option only under a condition.
func If(condition bool, option Option) Option {
	if !condition {
		return func(*registration) {}
	}
	return option
}

// Register makes a child from inputs that are spelled as for [prop.Encode]. It returns
// at once: the child is sent when its inputs are ready.
func (s *Scope) Register(token, name string, inputs any, options ...Option) prop.Resource {
	return s.start(func() prop.Node {
		return s.send(&rpc.RegisterResourceRequest{Type: token, Name: name, Custom: true}, prop.Encode(inputs), options)
	})
}

func (s *Scope) start(register func() prop.Node) prop.Resource {
	resource := prop.Resource{Value: prop.Lazy[prop.Ref](register)}
	s.Require(resource)
	return resource
}

func (s *Scope) send(request *rpc.RegisterResourceRequest, inputs prop.Node, options []Option) prop.Node {
	r := registration{RegisterResourceRequest: request, marks: inputs.AllMarks()}
	for _, option := range options {
		option(&r)
	}
	if err := s.place(&r); err != nil {
		return prop.Failed(err)
	}
	request.Object, request.Dependencies = prop.Marshal(inputs), r.marks.Deps
	request.PropertyDependencies = map[string]*rpc.RegisterResourceRequest_PropertyDependencies{}
	properties, _ := inputs.V.(map[string]prop.Node)
	for name, property := range properties {
		request.PropertyDependencies[name] = &rpc.RegisterResourceRequest_PropertyDependencies{Urns: property.AllMarks().Deps}
	}
	return s.session.register(request)
}

// place waits for the child's parent and provider.
func (s *Scope) place(r *registration) error {
	parent, provider := s.self.Node(), s.providerFor(r.Type).If(r.Custom).Node()
	if ref := s.self.Ref(); ref != nil {
		r.Parent = string(ref.URN)
	}
	r.Provider, _ = provider.V.(string)
	return r.marks.Join(parent.Marks).Join(provider.Marks).Err
}

func (s *Scope) providerFor(token string) prop.Value[string] {
	pkg, _, _ := strings.Cut(token, ":")
	if pkg == "eks" {
		return prop.Of(s.session.Provider)
	}
	return s.providers[pkg]
}

func (session *Session) register(request *rpc.RegisterResourceRequest) prop.Node {
	request.AcceptSecrets, request.AcceptResources, request.SupportsPartialValues, request.AliasSpecs = true, true, true, true
	response, err := session.Monitor.RegisterResource(session.Context, request)
	if err != nil {
		return prop.Failed(fmt.Errorf("registering %s %q: %w", request.Type, request.Name, engineError(err)))
	}
	urn := prop.URN(response.GetUrn())
	outputs := func() prop.Node { return session.outputs(urn) }
	if request.Custom {
		outputs = sync.OnceValue(func() prop.Node {
			return prop.Unmarshal(response.GetObject(), session.outputs).With(prop.Marks{Unknown: response.GetUnknown()})
		})
	}
	id := response.GetId()
	if id == prop.UnknownText {
		id = ""
	}
	return resourceOf(&prop.Ref{URN: urn, Custom: request.Custom, ID: id, Outputs: outputs}).Node()
}

// Read makes a child of a resource that exists already, and that the stack leaves alone.
func (s *Scope) Read(token, name string, id prop.Value[string]) prop.Resource {
	return s.start(func() prop.Node {
		r := registration{RegisterResourceRequest: &rpc.RegisterResourceRequest{Type: token, Custom: true}, marks: id.Node().Marks}
		if err := s.place(&r); err != nil {
			return prop.Failed(err)
		}
		known, isKnown := id.Known()
		request := &rpc.ReadResourceRequest{
			Type: token, Name: name, Id: known, Parent: r.Parent, Provider: r.Provider, Dependencies: r.marks.Deps,
			AcceptSecrets: true, AcceptResources: true,
		}
		if !isKnown {
			request.Id = prop.UnknownText
		}
		response, err := s.session.Monitor.ReadResource(s.session.Context, request)
		if err != nil {
			return prop.Failed(fmt.Errorf("reading %s %s: %w", token, id, engineError(err)))
		}
		outputs := prop.Unmarshal(response.GetProperties(), s.session.outputs)
		return resourceOf(&prop.Ref{URN: prop.URN(response.GetUrn()), Custom: true, ID: known, Outputs: func() prop.Node { return outputs }}).Node()
	})
}

// Nest makes a child component, and has build make its children and outputs. Build runs
// at once. The component that is returned is ready when all its children are.
func (s *Scope) Nest(token, name string, build func(*Scope) any, options ...Option) prop.Resource {
	inner := s.Begin(token, name, options...)
	return s.End(inner, build(inner))
}

// Begin makes a child component, and returns its scope. Until [Scope.End], it keeps the
// outputs of its last update.
func (s *Scope) Begin(token, name string, options ...Option) *Scope {
	inner := &Scope{job: s.job, Name: name, providers: s.providers, children: new(sync.WaitGroup)}
	inner.self = s.start(func() prop.Node {
		return s.send(&rpc.RegisterResourceRequest{Type: token, Name: name}, prop.Node{}, options)
	})
	return inner
}

// End gives a child component its outputs, once they and its children are ready.
func (s *Scope) End(inner *Scope, outputs any) prop.Resource {
	return s.start(func() prop.Node {
		state, err := inner.finish(outputs)
		if err != nil {
			return prop.Failed(err)
		}
		return resourceOf(&prop.Ref{URN: inner.self.Ref().URN, Outputs: func() prop.Node { return state }}).Node()
	})
}

// finish waits for the children and registers the outputs. After a failure it leaves
// the old outputs in place, for the next run to compare with.
func (s *Scope) finish(outputs any) (prop.Node, error) {
	state := prop.Encode(outputs)
	s.children.Wait()
	if err := state.AllMarks().Join(s.self.Node().Marks).Err; err != nil {
		return state, err
	}
	if s.self.Ref().URN == s.urn {
		if err := s.Check(); err != nil {
			s.fail(err)
		}
		if s.failure() != nil {
			return state, ErrStopped
		}
	}
	_, err := s.session.Monitor.RegisterResourceOutputs(s.session.Context, &rpc.RegisterResourceOutputsRequest{
		Urn: string(s.self.Ref().URN), Outputs: prop.Marshal(state),
	})
	if err != nil {
		return state, engineError(err)
	}
	return state, nil
}
