package scope_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

func TestEachPropertyHasItsOwnMarksAndDependencies(t *testing.T) {
	d := thing(func(s *scope.Scope, in inputs) any {
		other := s.Register(aws.KeyPairToken, "other", nil)
		return s.Register(aws.InstanceProfileToken, "p", prop.Object{
			"role": in.Role.ID(), "path": in.Text, "list": in.List, "absent": prop.Value[string]{},
		}, scope.After(other)).Text("arn")
	})
	run := et.New(t).Preview(et.Custom(aws.RoleToken, "r"), et.Component(d, "t", `{role: !ref r, text: !secret /a/, list: [a, !unknown b]}`)).OK()

	profile, role := run.Get("InstanceProfile", "p"), run.Get("Role", "r")
	profile.Inputs.Is(`{role: !unknown , path: !secret /a/, list: [a, !unknown ]}`)
	result(run, "t").Is(`!unknown`)
	by := profile.Options.GetPropertyDependencies()
	if !slices.Equal(by["role"].GetUrns(), []string{string(role.URN)}) || len(by["path"].GetUrns()) > 0 {
		t.Errorf("dependencies by property: %v", by)
	}
	if !profile.DependsOn(run.Get("KeyPair", "other")) || profile.Parent != "t" {
		t.Errorf("options: %v", profile.Options)
	}
}

func TestIndependentChildrenAreMadeAtTheSameTime(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(2)
	e := et.New(t)
	e.Before = func(_ context.Context, token, _ string) error {
		if token == aws.RoleToken {
			arrived.Done()
			arrived.Wait()
		}
		return nil
	}
	e.Up(et.Component(thing(func(s *scope.Scope, _ inputs) any {
		return []any{s.Register(aws.RoleToken, "a", nil), s.Register(aws.RoleToken, "b", nil)}
	}), "t")).OK().Changed("create Thing t", "create Role a", "create Role b")
}

func TestChildOptions(t *testing.T) {
	d := thing(func(s *scope.Scope, _ inputs) any {
		return s.Register(aws.RoleToken, "r", nil,
			scope.IgnoreChanges("a"), scope.IgnoreChanges("b"), scope.If(false, scope.IgnoreChanges("c")), scope.RetainOnDelete(),
			scope.DeleteBeforeReplace(), scope.FormerTypes("x:y:Z"), scope.SecretOutputs("arn"), scope.Adopt(prop.Of("id")),
			scope.MapEnvironment(map[string]string{"A": "B"}))
	})
	got := et.New(t).Up(et.Component(d, "t")).OK().Get("Role", "r").Options
	want := &rpc.RegisterResourceRequest{
		Type: aws.RoleToken, Name: "r", Custom: true, Parent: got.GetParent(), Object: &structpb.Struct{},
		IgnoreChanges: []string{"a", "b"}, RetainOnDelete: new(true), DeleteBeforeReplace: true, DeleteBeforeReplaceDefined: true,
		Aliases:                 []*rpc.Alias{{Alias: &rpc.Alias_Spec_{Spec: &rpc.Alias_Spec{Type: "x:y:Z"}}}},
		AdditionalSecretOutputs: []string{"arn"}, ImportId: "id", EnvVarMappings: map[string]string{"A": "B"},
		AcceptSecrets: true, AcceptResources: true, SupportsPartialValues: true, AliasSpecs: true,
	}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Error(diff)
	}
}

func TestTheComponentHasTheProgramsOptionsAndNoInputs(t *testing.T) {
	d := thing(func(s *scope.Scope, _ inputs) any { return s.Register(aws.RoleToken, "child", nil) })
	run := et.New(t).Up(et.Custom(aws.RoleToken, "r"), et.Component(d, "t", `text: a`).Parent("r").DependsOn("r").With(func(r *rpc.ConstructRequest) {
		r.Protect, r.IgnoreChanges = new(true), []string{"text"}
		r.CustomTimeouts = &rpc.ConstructRequest_CustomTimeouts{Create: "1m"}
		r.ResourceHooks = &rpc.ConstructRequest_ResourceHooksBinding{AfterCreate: []string{"hook"}}
	})).OK()

	component := run.Get("Thing", "t")
	component.Inputs.Is(`{}`)
	o := component.Options
	got := []any{component.Parent, o.GetDependencies(), o.GetProtect(), o.GetIgnoreChanges(), o.GetCustomTimeouts().GetCreate(), o.GetHooks().GetAfterCreate()}
	if diff := cmp.Diff([]any{"r", []string{string(run.Get("Role", "r").URN)}, true, []string{"text"}, "1m", []string{"hook"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFormerTokenKeepsTheComponent(t *testing.T) {
	e, renamed := et.New(t), thing(func(*scope.Scope, inputs) any { return nil })
	former := renamed
	former.Token, renamed.FormerTokens = "eks:index:Former", []string{"eks:index:Former"}
	e.Up(et.Component(former, "t")).OK()
	e.Up(et.Component(renamed, "t")).OK().Changed()
}

func TestProvidersReachChildrenAndLookups(t *testing.T) {
	d := thing(func(s *scope.Scope, in inputs) any {
		s.Nest("eks:index:Inner", "inner", func(s *scope.Scope) any {
			s.Register(aws.RoleToken, "nested", nil)
			return nil
		})
		s.Read(aws.RoleToken, "read", prop.Of("existing"))
		s.WithProvider("aws", prop.Resource{}).Register(aws.RoleToken, "kept", nil)
		own := s.WithProvider("aws", s.Register(aws.ProviderToken, "own", prop.Object{"region": "eu-west-1"}))
		own.Register(aws.RoleToken, "other", nil)
		return []any{aws.Region(s), aws.Region(own), s.ProviderOf(in.Role.Resource).Text("region")}
	})
	program := []et.Step{
		et.Custom(aws.ProviderToken, "given", `region: cn-north-1`), et.Custom(aws.RoleToken, "r").Providers("given"),
		et.Component(d, "t", `role: !ref r`).Providers("given"),
	}
	e := et.New(t)
	for _, run := range []*et.Run{e.Preview(program...).OK(), e.Up(program...).OK()} {
		result(run, "t").Is(`[cn-north-1, eu-west-1, cn-north-1]`)
		for name, want := range map[string]string{"nested": "given", "read": "given", "kept": "given", "other": "own"} {
			if got := run.Get("Role", name).Provider; got != want {
				t.Errorf("%s has the provider %q", name, got)
			}
		}
	}
}

func TestReadWaitsForItsID(t *testing.T) {
	step := et.Component(thing(func(s *scope.Scope, in inputs) any { return s.Read(aws.RoleToken, "r", in.Text).Text("arn") }), "t", `text: !unknown admin`)
	e := et.New(t)
	result(e.Preview(step).OK(), "t").Is(`!unknown`)
	result(e.Up(step).OK(), "t").Is(`arn:aws:iam::123456789012:role/admin`)
}

func TestANestedComponentIsReadyWhenItsChildrenAre(t *testing.T) {
	run := et.New(t).Up(et.Component(thing(func(s *scope.Scope, _ inputs) any {
		inner := s.Nest("eks:index:Inner", "inner", func(s *scope.Scope) any {
			role := s.Register(aws.RoleToken, s.Name+"-role", prop.Object{"name": "n"})
			s.Under(role).Register(aws.RolePolicyToken, "policy", prop.Object{"role": role.ID()})
			return prop.Object{"name": role.ID()}
		})
		return s.Register(aws.InstanceProfileToken, "user", prop.Object{"role": inner.Text("name")})
	}), "t")).OK()

	run.Get("Inner", "inner").Outputs.Is(`name: "n"`)
	if policy := run.Get("RolePolicy", "policy"); policy.Parent != "inner-role" || !run.Get("InstanceProfile", "user").DependsOn(policy) {
		t.Errorf("the policy is under %q, or is not waited for", policy.Parent)
	}
}

func TestAFailedChildStopsWhatNeedsItAndKeepsTheOldOutputs(t *testing.T) {
	d := thing(func(s *scope.Scope, in inputs) any {
		role := s.Register(aws.RoleToken, "role", nil)
		s.Register(aws.RolePolicyToken, "policy", prop.Object{"role": role.ID()})
		s.Under(role).Register(aws.TagToken, "under", nil)
		return []any{scope.Previous[outputs](s).Fields().Result, in.Text}
	})
	e := et.New(t)
	result(e.Up(et.Component(d, "t", `text: first`)).OK(), "t").Is(`[first]`)

	e.Before = func(_ context.Context, token, _ string) error {
		if token == aws.RoleToken {
			return errors.New("no more roles")
		}
		return nil
	}
	run := e.Up(et.Component(d, "t", `text: second`))
	if want := `registering aws:iam/role:Role "role": no more roles`; run.Err == nil || run.Err.Error() != want || len(run.Resources) != 1 {
		t.Errorf("made %q, and ended with: %v", run.Resources, run.Err)
	}

	e.Before = nil
	result(e.Up(et.Component(d, "t", `text: third`)).OK(), "t").Is(`[[first], third]`)
}

func TestAComponentReadsAnotherThroughAReference(t *testing.T) {
	first := thing(func(s *scope.Scope, _ inputs) any {
		return prop.Object{"arn": s.Register(aws.RoleToken, "role", nil).Text("arn"), "known": "k"}
	})
	second := thing(func(_ *scope.Scope, in inputs) any { return prop.Output[any](in.Thing.Resource, "result") })
	run := et.New(t).Preview(et.Component(first, "a"), et.Component(second, "b", `thing: !ref a`)).OK()
	result(run, "b").Is(`{arn: !unknown , known: k}`)
}

func TestDependenciesSentApartFromTheirInputsAreKept(t *testing.T) {
	d := thing(func(s *scope.Scope, in inputs) any {
		return s.Register(aws.TagToken, "tag", prop.Object{"value": in.Text})
	})
	run := et.New(t).Up(et.Custom(aws.RoleToken, "r"), et.Component(d, "t", `text: a`).DependsOn("r").With(func(r *rpc.ConstructRequest) {
		r.InputDependencies["text"].Urns, r.Dependencies = r.Dependencies, nil
	})).OK()
	if !run.Get("Tag", "tag").DependsOn(run.Get("Role", "r")) {
		t.Error("the dependency is lost")
	}
}

func TestAMethodMakesChildrenOfItsComponent(t *testing.T) {
	method := thing(func(s *scope.Scope, in inputs) any {
		role := scope.Once(s, "role", func() prop.Resource { return s.Register(aws.RoleToken, s.Name+"-role", nil) })
		return []any{role, in.Text}
	})
	run := et.New(t).Up(
		et.Component(thing(func(*scope.Scope, inputs) any { return nil }), "t"),
		et.Call(method, "t", `text: !secret a`), et.Call(method, "t"),
	).OK().Quiet()
	run.Results[0].Is(`result: [<t-role>, !secret a]`)
	run.Results[1].Is(`result: [<t-role>]`)
	if parent := run.Get("Role", "t-role").Parent; parent != "t" {
		t.Errorf("the parent is %q", parent)
	}
}
