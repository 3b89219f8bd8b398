package custom_test

import (
	"regexp"
	"testing"

	"github.com/slipway-eks/slipway/internal/custom"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type outputs struct {
	Value prop.Value[string] `pulumi:"value"`
}

var (
	pinned = scope.Define("eks:index:Thing", func(s *scope.Scope, pin custom.Pin) (outputs, error) {
		return outputs{pin.Keep(s, "pin")}, nil
	})
	suffixed = scope.Define("eks:index:Thing", func(s *scope.Scope, in outputs) (outputs, error) {
		return outputs{custom.Suffixed(s, "name", in.Value.Peek())}, nil
	})
)

func value(run *et.Run) et.Value { return run.OK().Get("Thing", "t").Outputs.At("value") }

func TestAPinMovesOnlyWhenAsked(t *testing.T) {
	const kept = "v1.2.0-eksbuild.9"
	for _, c := range []struct{ name, inputs, preview, want, changed string }{
		{name: "a newer value is ignored", inputs: `value: v2.0.0`, want: kept},
		{name: "so is one that is unknown", inputs: `value: !unknown v2.0.0`, want: kept},
		{name: "a new key takes it", inputs: `{key: b, value: v2.0.0}`, want: "v2.0.0", changed: "key, value"},
		{name: "so does renew", inputs: `{value: v2.0.0, renew: true}`, want: "v2.0.0", changed: "value"},
		{name: "renewing to the same is no change", inputs: `renew: true`, want: kept},
		{name: "a floor lifts a kept value", inputs: `atLeast: v1.2.0-eksbuild.10`, want: "v1.2.0-eksbuild.10", changed: "value"},
		{name: "and a new one", inputs: `{key: b, value: v1.0.0, atLeast: v1.2.0-eksbuild.9}`, want: kept, changed: "key"},
		{name: "a lower floor does nothing", inputs: `atLeast: v1.1.0`, want: kept},
		{name: "an unknown key may be the same", inputs: `{key: !unknown a, value: v2.0.0}`, preview: "!unknown", want: kept},
	} {
		t.Run(c.name, func(t *testing.T) {
			e, first := et.New(t), `{key: a, value: `+kept+`}`
			value(e.Up(et.Component(pinned, "t", first))).Is(kept)

			step := et.Component(pinned, "t", first, c.inputs)
			if c.preview == "" {
				c.preview = c.want
			}
			value(e.Preview(step)).Is(c.preview)
			run := e.Up(step)
			value(run).Is(c.want)
			if c.changed == "" {
				run.Changed()
			} else {
				run.Changed("update Pin pin: " + c.changed)
			}
			e.Up(step).Changed()
		})
	}
}

func TestAPinKeepsSecrecy(t *testing.T) {
	e := et.New(t)
	value(e.Up(et.Component(pinned, "t", `{key: a, value: !secret x}`))).Is(`!secret x`)
	value(e.Up(et.Component(pinned, "t", `{key: a, value: z}`))).Is(`!secret x`)
}

func TestASuffixStaysUntilItsTextChanges(t *testing.T) {
	e, step := et.New(t), et.Component(suffixed, "t", `value: a`)
	value(e.Preview(step)).Is(`!unknown`)
	first := value(e.Up(step)).Text()
	if !regexp.MustCompile(`^a-[0-9a-f]{8}$`).MatchString(first) {
		t.Errorf("got %q", first)
	}
	value(e.Preview(step).Changed()).Is(first)
	value(e.Up(step).Changed()).Is(first)

	if second := value(e.Up(et.Component(suffixed, "t", `value: b`))).Text(); second[:2] != "b-" || second[2:] == first[2:] {
		t.Errorf("%q follows %q", second, first)
	}
}

func TestASuffixFromADynamicResourceIsUnchanged(t *testing.T) {
	suffix, olds := custom.ByToken["eks:index:RandomSuffix"], et.ValueOf(t, `{input: a, __provider: !secret code}`).Node
	news := suffix.Check(olds, et.ValueOf(t, `input: a`).Node)
	et.ValueOf(t, news).Is(olds)
	if changed := suffix.Changed(olds, news); changed != nil {
		t.Errorf("changed: %q", changed)
	}
}

// A transform or an edited state can hand a resource anything.
func TestAnyInputsAreUnchangedAgainstThemselves(t *testing.T) {
	for token, resource := range custom.ByToken {
		for _, odd := range []string{`null`, `1`, `[a]`, `{a: b}`, `!secret {a: [b]}`} {
			inputs := et.ValueOf(t, `{input: &odd `+odd+`, key: *odd, value: *odd, atLeast: *odd, renew: *odd}`).Node
			stored := resource.Check(prop.Node{}, inputs)
			changed, err := resource.Changed(stored, resource.Check(stored, inputs)), resource.Outputs(stored, false).AllMarks().Err
			if changed != nil || err != nil {
				t.Errorf("%s with %s: %q, %v", token, odd, changed, err)
			}
		}
	}
}
