package scope_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

func checked(refuseStrays bool) scope.Definition {
	return scope.Define(thingToken, func(s *scope.Scope, _ inputs) (outputs, error) {
		if refuseStrays {
			s.RefuseStrays()
		}
		if err := s.Check(); err != nil {
			return outputs{}, err
		}
		s.Register(aws.RoleToken, "r", nil)
		return outputs{}, nil
	})
}

func TestProblemsComeAllAtOnceBeforeAnyChild(t *testing.T) {
	run := et.New(t).Up(et.Component(checked(true), "t", `{text: [], list: a, texts: b}`)).Changed("create Thing t")
	want := `3 problems:
  - list: must be a list, but is "a"
  - text: must be a string, but is a list
  - texts: is not an input; did you mean text?`
	if fmt.Sprint(run.Err) != want {
		t.Errorf("got %v", run.Err)
	}
}

func TestAStrayOnlyWarnsUnlessItIsRefused(t *testing.T) {
	et.New(t).Up(et.Component(checked(false), "t", `texts: b`)).OK().Warns("texts: is not an input")
}

func TestAFloodOfProblemsIsCutShort(t *testing.T) {
	strays := map[string]any{}
	for i := range 1000 {
		strays[fmt.Sprint("stray", i)] = i
	}
	et.New(t).Up(et.Component(checked(true), "t", strays)).Fails("1000 problems", "and 950 more")
	if run := et.New(t).Up(et.Component(checked(false), "t", strays)).OK().Warns("950 more"); len(run.Warnings) != 51 {
		t.Errorf("%d warnings", len(run.Warnings))
	}
}

func TestProblemsFoundLateAreNotLost(t *testing.T) {
	d := thing(func(s *scope.Scope, in inputs) any {
		s.Inform("%d notes", 1)
		return prop.Map(s.Register(aws.RoleToken, "r", nil).ID(), func(string) bool {
			for range 2 {
				s.Problems.Warn(in.List, "is odd")
				_ = s.Check()
			}
			s.Problems.Add(in.Text, "is late")
			return true
		})
	})
	run := et.New(t).Up(et.Component(d, "t")).Fails("text: is late").Warns("list: is odd")
	result(run, "t").Is(nil)
	if fmt.Sprint(run.Notes) != "[1 notes]" {
		t.Errorf("notes: %q", run.Notes)
	}
}

type misparented struct{}

func (misparented) Parent() prop.Resource { panic("oops") }

func TestAPanicBecomesAnError(t *testing.T) {
	explode := prop.Lazy[string](func() prop.Node { panic("oops") })
	for _, d := range []scope.Definition{
		thing(func(*scope.Scope, inputs) any { panic("oops") }),
		thing(func(*scope.Scope, inputs) any { return explode }),
		thing(func(s *scope.Scope, _ inputs) any {
			s.Register(aws.RoleToken, "r", prop.Object{"name": explode})
			return nil
		}),
		scope.Define(thingToken, func(*scope.Scope, misparented) (outputs, error) { return outputs{}, nil }),
	} {
		et.New(t).Up(et.Component(d, "t")).Fails(prop.Bug("oops").Error())
	}
}

func TestInputsPastALimitAreRefusedBeforeAnythingIsRegistered(t *testing.T) {
	et.New(t).Up(et.Component(checked(false), "t", map[string]any{"list": make([]any, prop.MaxItems+1)})).Fails("list: ", "5000").Changed()
}

// quoting fails and warns in the words of a library that quotes what it was given.
var quoting = scope.Define(thingToken, func(s *scope.Scope, in inputs) (outputs, error) {
	text := in.Text.Else(s.Config("aws:profile")).Peek()
	message := fmt.Sprintf("%s|%q|%s", text, text, strings.TrimSpace(text))
	s.Problems.Warn(in.List, "%s", message)
	return outputs{}, errors.New(message)
})

func TestSecretConfigurationIsKeptOutOfMessages(t *testing.T) {
	e := et.New(t)
	e.Config["aws:profile"], e.SecretConfig = "hunter2", []string{"aws:profile"}
	e.Up(et.Component(quoting, "t")).Fails(`[secret]|"[secret]"|[secret]`)
}

func TestAMessageThatQuotesAHugeInputIsCut(t *testing.T) {
	run := et.New(t).Up(et.Component(quoting, "t", map[string]any{"text": strings.Repeat("é", prop.MaxText/2)})).Fails("…")
	if said := fmt.Sprint(run.Err, run.Warnings); len(said) > 70<<10 || !utf8.ValidString(said) {
		t.Errorf("%d bytes, valid: %t", len(said), utf8.ValidString(said))
	}
}

func FuzzSecretsAreKeptOutOfMessages(f *testing.F) {
	for _, seed := range []string{"", " ", "\"\\", "\x7f\u00a0<", "\r\n", "[secret]"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		secret := before + "hunter2" + after
		if !utf8.ValidString(secret) {
			t.Skip("the protocol carries only UTF-8")
		}
		run := et.New(t).Up(et.Component(quoting, "t", map[string]any{"text": et.Secret(secret)})).Fails(prop.Redacted)
		if said := fmt.Sprint(run.Err, run.Warnings); strings.Contains(said, "hunter2") {
			t.Error(said)
		}
	})
}

type settings struct {
	Mode  prop.Value[string]          `pulumi:"mode"`
	Guard prop.Value[bool]            `pulumi:"guard"`
	Rules prop.Value[[]string]        `pulumi:"rules"`
	Each  prop.Value[map[string]bool] `pulumi:"each"`
}

var configured = thing(func(s *scope.Scope, _ inputs) any {
	s.RefuseStrays()
	return scope.Settings[settings](s)
})

func TestSettings(t *testing.T) {
	e := et.New(t)
	e.Config = map[string]string{"eks:mode": "stack", "eks:guard": "true", "eks:rules": " [\"a\"]\r\n", "eks:each": `{"c":true}`, "aws:region": "x"}
	e.SecretConfig = []string{"eks:each", "eks:mode"}
	result(e.Up(et.Component(configured, "t")).OK(), "t").Is(`{mode: !secret stack, guard: true, rules: [a], each: !secret {c: true}}`)

	e.Settings = `{mode: provider, guard: "false"}`
	result(e.Up(et.Component(configured, "t")).OK(), "t").Has(`{mode: !secret provider, guard: false, rules: [a]}`)

	e.Config["eks:rules"], e.Config["eks:guarf"], e.Config["eks:mods"] = "[a", "true", "x"
	e.Up(et.Component(configured, "t")).Fails(`eks:rules: must be a list, but is "[a"`, "eks:guarf: is not an input", "did you mean mode?")
}

// A project's own configuration is under its name, and eks is a likely one.
func TestAProjectNamedEKSMayHaveKeysOfItsOwn(t *testing.T) {
	e := et.New(t)
	e.Config = map[string]string{"eks:vpcId": "vpc-1", "eks:guard": "true"}
	run := e.Up(et.Component(configured, "t").With(func(r *rpc.ConstructRequest) { r.Project = "eks" })).OK().Quiet()
	result(run, "t").Is(`guard: true`)
}
