package enginetest

import (
	"errors"
	"maps"
	"slices"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A Step is one statement of a program. Later steps refer to it by its name.
type Step struct {
	run                  func(*monitor, Step) error
	parent               string
	dependsOn, providers []string
	edit                 func(*rpc.ConstructRequest)
}

// DependsOn returns the step with the option dependsOn.
func (s Step) DependsOn(steps ...string) Step {
	s.dependsOn = steps
	return s
}

// Providers returns the step with explicit providers, which earlier steps have made.
func (s Step) Providers(steps ...string) Step {
	s.providers = steps
	return s
}

// Parent returns the step with the option parent.
func (s Step) Parent(step string) Step {
	s.parent = step
	return s
}

// With returns a component's step with any other change to its request.
func (s Step) With(edit func(*rpc.ConstructRequest)) Step {
	s.edit = edit
	return s
}

// Component makes one of Slipway's resources. Each of the inputs is YAML text or a map,
// and a later one replaces an earlier one's properties.
func Component(d scope.Definition, name string, inputs ...any) Step {
	return Step{run: func(m *monitor, s Step) error {
		object := m.object(inputs)
		request := &rpc.ConstructRequest{
			Project: "project", Stack: "test", Type: d.Token, Name: name, DryRun: m.preview,
			Config: m.Config, ConfigSecretKeys: m.SecretConfig, Inputs: wire(object).GetStructValue(),
			InputDependencies: map[string]*rpc.ConstructRequest_PropertyDependencies{},
		}
		request.Parent, request.Dependencies, request.Providers = s.options(m, object)
		for key, input := range entriesOf(object) {
			request.InputDependencies[key] = &rpc.ConstructRequest_PropertyDependencies{Urns: input.AllMarks().Deps}
		}
		if s.edit != nil {
			s.edit(request)
		}
		response, err := m.session.Construct(d, request)
		if err != nil {
			return err
		}
		dependencies := map[string][]string{}
		for key, output := range response.GetStateDependencies() {
			dependencies[key] = output.GetUrns()
		}
		m.name(name, prop.URN(response.GetUrn()), dependencies)
		return nil
	}}
}

// Custom makes a resource of another package, such as a role or a provider.
func Custom(token, name string, inputs ...any) Step {
	return Step{run: func(m *monitor, s Step) error {
		object := m.object(inputs)
		parent, dependencies, providers := s.options(m, object)
		response, err := m.RegisterResource(m.session.Context, &rpc.RegisterResourceRequest{
			Type: token, Name: name, Custom: true, Object: prop.Marshal(object),
			Parent: parent, Dependencies: dependencies, Provider: providers[packageOf(token)],
		})
		if err == nil {
			m.name(name, prop.URN(response.GetUrn()), nil)
		}
		return err
	}}
}

// Call calls a method on the component of an earlier step. Its result goes to [Run.Results].
func Call(d scope.Definition, on string, args ...any) Step {
	return Step{run: func(m *monitor, _ Step) error {
		object := m.object(append(slices.Clip(args), map[string]any{"__self__": Ref(on)}))
		response, err := m.session.Call(d, &rpc.CallRequest{
			Project: "project", Stack: "test", Tok: d.Token, DryRun: m.preview,
			Config: m.Config, ConfigSecretKeys: m.SecretConfig, Args: wire(object).GetStructValue(),
		})
		if err == nil {
			m.record(func(run *Run) { run.Results = append(run.Results, m.value(d.Token, unmarshal(response.GetReturn()))) })
		}
		return err
	}}
}

// Together runs steps at the same time, as a program does those that are independent.
func Together(steps ...Step) Step {
	return Step{run: func(m *monitor, _ Step) error {
		var all sync.WaitGroup
		failures := make([]error, len(steps))
		for i, step := range steps {
			all.Go(func() { failures[i] = step.run(m, step) })
		}
		all.Wait()
		return errors.Join(failures...)
	}}
}

func (s Step) options(m *monitor, inputs prop.Node) (parent string, dependencies []string, providers map[string]string) {
	providers, waits := map[string]string{}, inputs.AllMarks()
	if s.parent != "" {
		if r := m.step(s.parent); r != nil {
			parent = string(r.URN)
			maps.Copy(providers, r.Options.GetProviders())
		}
	}
	for _, name := range s.dependsOn {
		waits = waits.Join(m.follow(name).Marks)
	}
	for _, name := range s.providers {
		if r := m.step(name); r != nil {
			providers[shortType(r.Type)] = r.providerReference()
		}
	}
	return parent, waits.Deps, providers
}
