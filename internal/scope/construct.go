package scope

import (
	"reflect"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/slipway-eks/slipway/internal/prop"
)

// A Definition is a component or a method: its types, from which the schema is
// generated, and its code.
type Definition struct {
	Token string
	// Args and Outputs are structs of values. The doc comment of Args describes the whole.
	Args, Outputs reflect.Type
	// If Deprecated is not empty, it says what to use instead.
	Deprecated string
	// FormerTokens are types that the component had before.
	FormerTokens []string

	// prepare decodes the inputs, and returns the parent they call for and the rest of the work.
	prepare func(*job) (parent prop.Resource, build func(*Scope) (any, error))
}

// A Parented struct of arguments chooses the component's parent, whatever the program says.
type Parented interface{ Parent() prop.Resource }

// Define describes a component or a method by the function that builds it.
func Define[A, O any](token string, build func(*Scope, A) (O, error)) Definition {
	return Definition{
		Token: token, Args: reflect.TypeFor[A](), Outputs: reflect.TypeFor[O](),
		prepare: func(j *job) (parent prop.Resource, rest func(*Scope) (any, error)) {
			args := prop.Decode[A](j.inputs, &j.Problems)
			if p, ok := any(args).(Parented); ok {
				parent = p.Parent()
			}
			return parent, func(s *Scope) (any, error) { return build(s, args) }
		},
	}
}

// A call is what Construct and Call requests have in common.
type call interface {
	GetProject() string
	GetDryRun() bool
	GetConfig() map[string]string
	GetConfigSecretKeys() []string
}

func (session *Session) newScope(request call, inputs *structpb.Struct, dependencies func(string) []string) (*Scope, error) {
	if err := prop.CheckLimits(inputs); err != nil {
		return nil, err
	}
	object := prop.Unmarshal(inputs, session.outputs)
	for name, input := range object.V.(map[string]prop.Node) {
		// SDKs that send no output values list each input's dependencies apart.
		if len(input.AllMarks().Deps) == 0 {
			object.V.(map[string]prop.Node)[name] = input.With(prop.DependsOn(dependencies(name)))
		}
	}
	j := &job{
		session: session, project: request.GetProject(), preview: request.GetDryRun(),
		config: request.GetConfig(), secretConfig: request.GetConfigSecretKeys(), shownWarnings: map[string]bool{}, secrets: map[string]bool{},
	}
	j.inputs = j.hide(object)
	return &Scope{children: new(sync.WaitGroup), job: j}, nil
}

// survive turns a panic into an error, so that one resource cannot end the plugin for all.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = prop.Bug(cause)
	}
}

// Construct makes a component and all its children.
func (session *Session) Construct(d Definition, request *rpc.ConstructRequest) (_ *rpc.ConstructResponse, err error) {
	defer survive(&err)
	s, err := session.newScope(request, request.GetInputs(), func(name string) []string {
		return request.GetInputDependencies()[name].GetUrns()
	})
	if err != nil {
		return nil, err
	}
	s.Name, s.providers = request.GetName(), map[string]prop.Value[string]{}
	s.dependencies = request.GetDependencies()
	for pkg, reference := range request.GetProviders() {
		s.providers[pkg] = prop.Of(reference)
	}

	parent, build := d.prepare(s.job)
	self := session.register(componentRequest(d, request, parent))
	if self.Err != nil {
		return nil, self.Err
	}
	s.self = prop.Resource{Value: prop.FromNode[prop.Ref](self)}
	s.urn = s.self.Ref().URN

	state := s.run(build, s.finish)
	if err := s.failure(); err != nil {
		return nil, err
	}
	response := &rpc.ConstructResponse{
		Urn: string(s.urn), State: prop.Marshal(state),
		StateDependencies: map[string]*rpc.ConstructResponse_PropertyDependencies{},
	}
	for name, output := range state.V.(map[string]prop.Node) {
		response.StateDependencies[name] = &rpc.ConstructResponse_PropertyDependencies{Urns: output.AllMarks().Deps}
	}
	for _, output := range prop.FieldsOf(d.Outputs) {
		if output.Has(prop.Nullable) && response.State.Fields[output.Name] == nil {
			response.State.Fields[output.Name] = structpb.NewNullValue()
		}
	}
	return response, nil
}

// Call runs a method. What it registers is a child of the component it is called on.
func (session *Session) Call(d Definition, request *rpc.CallRequest) (_ *rpc.CallResponse, err error) {
	defer survive(&err)
	s, err := session.newScope(request, request.GetArgs(), func(name string) []string {
		return request.GetArgDependencies()[name].GetUrns()
	})
	if err != nil {
		return nil, err
	}
	_, build := d.prepare(s.job)
	s.self = prop.Resource{Value: prop.FromNode[prop.Ref](s.inputs.Field("__self__"))}
	if ref := s.self.Ref(); ref != nil {
		s.Name, s.urn = ref.URN.Name(), ref.URN
	}

	result := s.run(build, func(outputs any) (prop.Node, error) {
		result := prop.Encode(outputs)
		s.children.Wait()
		return result, result.AllMarks().Err
	})
	if err := s.failure(); err != nil {
		return nil, err
	}
	response := &rpc.CallResponse{Return: prop.Marshal(result), ReturnDependencies: map[string]*rpc.CallResponse_ReturnDependencies{}}
	for name, output := range result.V.(map[string]prop.Node) {
		response.ReturnDependencies[name] = &rpc.CallResponse_ReturnDependencies{Urns: output.AllMarks().Deps}
	}
	return response, nil
}

// run builds and finishes, and records every way in which that can fail.
func (s *Scope) run(build func(*Scope) (any, error), finish func(any) (prop.Node, error)) (state prop.Node) {
	defer func() {
		if cause := recover(); cause != nil {
			s.fail(prop.Bug(cause))
		}
		s.children.Wait()
		if err := s.Check(); err != nil {
			s.fail(err)
		}
	}()
	outputs, err := build(s)
	if err == nil {
		state, err = finish(outputs)
	}
	if err != nil {
		s.fail(err)
	}
	return state
}

// componentRequest registers the component with the program's options and, as
// pulumi-eks does, with no inputs: any would show as an update on a running stack.
func componentRequest(d Definition, r *rpc.ConstructRequest, parent prop.Resource) *rpc.RegisterResourceRequest {
	request := &rpc.RegisterResourceRequest{
		Type: r.GetType(), Name: r.GetName(), Parent: r.GetParent(), Object: &structpb.Struct{},
		Dependencies: r.GetDependencies(), Providers: r.GetProviders(), Aliases: r.GetAliases(),
		Protect: r.Protect, RetainOnDelete: r.RetainOnDelete, DeletedWith: r.GetDeletedWith(),
		IgnoreChanges: r.GetIgnoreChanges(), ReplaceOnChanges: r.GetReplaceOnChanges(),
		ReplaceWith: r.GetReplaceWith(), ReplacementTrigger: r.GetReplacementTrigger(),
		AdditionalSecretOutputs: r.GetAdditionalSecretOutputs(), ParentStackTraceHandle: r.GetStackTraceHandle(),
		DeleteBeforeReplace: r.GetDeleteBeforeReplace(), DeleteBeforeReplaceDefined: r.DeleteBeforeReplace != nil,
	}
	if ref := parent.Ref(); ref != nil {
		request.Parent = string(ref.URN)
	}
	if t := r.GetCustomTimeouts(); t != nil {
		request.CustomTimeouts = &rpc.RegisterResourceRequest_CustomTimeouts{Create: t.Create, Update: t.Update, Delete: t.Delete}
	}
	if h := r.GetResourceHooks(); h != nil {
		request.Hooks = &rpc.RegisterResourceRequest_ResourceHooksBinding{
			BeforeCreate: h.BeforeCreate, AfterCreate: h.AfterCreate, BeforeUpdate: h.BeforeUpdate, AfterUpdate: h.AfterUpdate,
			BeforeDelete: h.BeforeDelete, AfterDelete: h.AfterDelete, OnError: h.OnError,
		}
	}
	FormerTypes(d.FormerTokens...)(&registration{RegisterResourceRequest: request})
	return request
}
