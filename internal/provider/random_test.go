package provider_test

import (
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/enginetest/survey"
	"github.com/slipway-eks/slipway/internal/prop"
)

const canary = "hunter2"

// oddities are what may stand in any position, in place of a proper value.
var oddities = []any{
	nil, et.Unknown(nil), et.Output(nil), et.Secret(nil), et.Ref("role1"), et.Ref("c"), et.Ref("c.core"),
	true, false, 0, -1, 1.5, math.MaxInt32, 1e300, math.NaN(),
	"", " ", "\r\n", "-", "%s", "a/b:c.d=e", "'\"$(x)`y`\\\n# é\x00",
	[]any{}, []any{nil}, []any{""}, []any{[]any{}}, []any{et.Unknown(nil)}, []any{map[string]any{}},
	map[string]any{}, map[string]any{"": ""}, map[string]any{"a": nil}, map[string]any{"a": map[string]any{}}, map[string]any{"a": et.Unknown(nil)},
	et.Secret(canary), et.Secret([]any{canary}), et.Secret(map[string]any{"a": canary}), []any{et.Secret(canary)}, map[string]any{"a": et.Secret(canary)},
}

// A spoiler makes inputs odd.
type spoiler struct{ *rand.Rand }

// spoil returns an oddity, or the value as an unknown or a secret.
func (r spoiler) spoil(value any) any {
	switch r.IntN(8) {
	case 0:
		return et.Unknown(value)
	case 1:
		return et.Secret(value)
	case 2:
		return et.Secret(survey.MapTexts(value, func(text string) string { return text + canary }))
	}
	return oddities[r.IntN(len(oddities))]
}

// sprinkle spoils a few positions at any depth.
func (r spoiler) sprinkle(value any) any {
	switch v := value.(type) {
	case map[string]any:
		value = r.sprinkleObject(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = r.sprinkle(item)
		}
		value = items
	}
	if r.IntN(20) == 0 {
		return r.spoil(value)
	}
	return value
}

func (r spoiler) sprinkleObject(object map[string]any) map[string]any {
	spoiled := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		spoiled[key] = r.sprinkle(object[key])
	}
	return spoiled
}

// ourFault matches what no input should lead to: a panic, a bad format, or the engine's refusal.
var ourFault = regexp.MustCompile(`fault in Slipway|%!\w?\(|the engine |Duplicate resource`)

// rounds is how often each input takes its turn to be odd. Raise it to search further.
var rounds = flag.Int("rounds", 1, "random programs for each input")

func TestRandomInputs(t *testing.T) {
	survey.Each(t, func(t *testing.T, s survey.Subject) {
		inputs := s.Inputs()
		r := spoiler{rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(t.Name()))), 1))}
		for _, in := range slices.Repeat(inputs, *rounds) {
			given, public := map[string]any{}, in.Note("public") != ""
			for range r.IntN(4) {
				other := inputs[r.IntN(len(inputs))]
				given, public = survey.Overlay(given, other.Accompanied(other.Values()[r.IntN(2)])), public || other.Note("public") != ""
			}
			given = r.sprinkleObject(survey.Overlay(given, in.Accompanied(r.spoil(in.Values()[0]))))
			deploy := s.Up
			if r.IntN(3) == 0 {
				deploy = s.Preview
			}

			run, again := deploy(t, given), deploy(t, given)
			complain := func(what string) { t.Errorf("%s\ninputs: %#q", what, fmt.Sprint(given)) }
			if said := fmt.Sprint(run.Err, run.Warnings); ourFault.MatchString(said) {
				complain(said)
			}
			if diff := difference(run, again); diff != "" || run.Err == nil && !slices.Equal(run.Warnings, again.Warnings) {
				complain(fmt.Sprint("two runs differ: ", diff, run.Warnings, again.Warnings))
			}
			if where := inTheClear(run, canary); where != "" && (!public || strings.HasPrefix(where, "a message")) {
				complain("a secret shows in " + where)
			}
			if run.Err != nil && strings.Contains(run.Err.Error(), "must be ") && slices.ContainsFunc(run.Resources, func(r *et.Resource) bool { return r.Options.GetCustom() }) {
				complain(fmt.Sprint("made ", run.Resources, " before it refused: ", run.Err))
			}
		}
	})
}

func TestEveryResourceNamesASlip(t *testing.T) {
	survey.Each(t, func(t *testing.T, s survey.Subject) {
		in := slices.MaxFunc(s.Inputs(), func(a, b survey.Input) int { return len(a.Root()) - len(b.Root()) })
		slip := in.Root()[:2] + in.Root()[3:]
		run := s.Up(t, survey.Overlay(s.Least(), map[string]any{slip: "x"}))
		if said := fmt.Sprint(run.Err, run.Warnings); !strings.Contains(said, slip+": is not an input; did you mean "+in.Root()+"?") {
			t.Errorf("for %s it says: %s", slip, said)
		}
		if s.Edition == "2026" && run.Err == nil {
			t.Errorf("%s is not refused", slip)
		}
	})
}

func TestEveryResourceRefusesInputsPastTheLimitsAtOnce(t *testing.T) {
	var deep any
	for range prop.MaxDepth {
		deep = []any{deep}
	}
	survey.Each(t, func(t *testing.T, s survey.Subject) {
		name := s.Inputs()[0].Root()
		for limit, value := range map[int]any{prop.MaxDepth: deep, prop.MaxItems: make([]any, prop.MaxItems+1), prop.MaxText: strings.Repeat("x", prop.MaxText+1)} {
			run := s.Up(t, survey.Overlay(s.Least(), map[string]any{name: value})).Fails(name+": ", fmt.Sprint(limit))
			if len(run.Resources)+len(run.Lookups) > 0 {
				t.Errorf("made %q and looked up %q first", run.Resources, run.Lookups)
			}
		}
	})
}

func TestAnUnquotedVersionKeepsItsZero(t *testing.T) {
	survey.Each(t, func(t *testing.T, s survey.Subject) {
		for _, in := range s.Inputs() {
			if in.Has(prop.Version) {
				if diff := difference(s.Up(t, in.Accompanied("1.40")), s.Up(t, in.Accompanied(1.40))); diff != "" {
					t.Errorf("%s: %s", in, diff)
				}
			}
		}
	})
}
