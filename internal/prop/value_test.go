package prop_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

func spelled[T any](t *testing.T, text string) prop.Value[T] {
	return prop.FromNode[T](et.ValueOf(t, text).Node)
}

func from[T any](v T, urns ...string) prop.Value[T] {
	return prop.FromNode[T](prop.Encode(v).With(prop.DependsOn(urns)))
}

func wantDeps(t *testing.T, v prop.Any, want ...string) {
	t.Helper()
	if got := v.Node().AllMarks().Deps; !slices.Equal(got, want) {
		t.Errorf("depends on %q, want %q", got, want)
	}
}

func TestAbsentUnknownAndEmptyAreThreeThings(t *testing.T) {
	type facts struct{ given, set, known, computed bool }
	for text, want := range map[string]facts{
		`null`: {}, `!output null`: {computed: true}, `!unknown`: {given: true, set: true, computed: true},
		`false`: {given: true, known: true}, `0`: {given: true, known: true}, `""`: {given: true, known: true},
		`[]`: {given: true, set: true, known: true}, `{}`: {given: true, set: true, known: true},
		`!secret false`: {given: true, known: true, computed: true}, `[!unknown ]`: {given: true, set: true},
	} {
		v := spelled[any](t, text)
		_, known := v.Known()
		if got := (facts{v.Given(), v.IsSet(), known, v.IsComputed()}); got != want {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

func TestOperations(t *testing.T) {
	text := func(s string) prop.Value[string] { return spelled[string](t, s) }
	list := func(s string) prop.Value[[]string] { return spelled[[]string](t, s) }
	table := func(s string) prop.Value[map[string]string] { return spelled[map[string]string](t, s) }
	upper := func(v prop.Value[string]) prop.Value[string] { return prop.Map(v.IfSet(), strings.ToUpper) }
	for _, c := range []struct {
		name string
		got  prop.Any
		want string
	}{
		{"a default fills in for nothing", text(`null`).Or("d"), `d`},
		{"and for an output that is nothing", text(`!output null`).Or("d"), `d`},
		{"but not for what is empty", text(`""`).Or("d"), `""`},
		{"or unknown", text(`!unknown`).Or("d"), `!unknown`},
		{"IfSet drops what is empty", text(`!secret ""`).IfSet(), `null`},
		{"Map keeps absence", upper(text(`null`)), `null`},
		{"Map keeps secrecy", upper(text(`!secret a`)), `!secret A`},
		{"Each keeps one unknown one", prop.Each(list(`[a, !unknown , "", !secret b]`), upper), `[A, !unknown , !secret B]`},
		{"Each of nothing is nothing", prop.Each(list(`null`), upper), `null`},
		{"Each of an empty list is one", prop.Each(list(`[]`), upper), `[]`},
		{"List leaves out what is absent", prop.List(text(`null`), text(`a`)), `[a]`},
		{"Concat keeps secrecy to its part", prop.Concat(list(`!secret [a]`), list(`null`), list(`[b, !unknown ]`)), `[!secret a, b, !unknown ]`},
		{"Concat of an unknown list is unknown", prop.Concat(list(`!unknown`), list(`[a]`)), `!unknown`},
		{"Concat of nothing is nothing", prop.Concat(list(`null`)), `null`},
		{"Concat of an empty list is one", prop.Concat(list(`[]`)), `[]`},
		{"Merge lets the last win", prop.Merge(table(`{a: x, b: x}`), table(`{a: !unknown , b: null}`)), `{a: !unknown , b: x}`},
		{"Merge hides the keys of a secret map", prop.Merge(table(`{a: x}`), table(`!secret {b: x}`)), `!secret {a: x, b: x}`},
		{"Merge with an unknown map is unknown", prop.Merge(table(`!unknown`), table(`{a: x}`)), `!unknown`},
		{"Merge of nothing is nothing", prop.Merge(table(`null`)), `null`},
		{"NonEmpty drops an object of nulls", prop.NonEmpty(table(`{a: null}`)), `null`},
		{"NonEmpty keeps an unknown", prop.NonEmpty(list(`!unknown`)), `!unknown`},
		{"Optional keeps an unknown entry", prop.Optional(prop.Object{"a": text(`!unknown`)}), `{a: !unknown }`},
		{"At inherits marks", prop.At[string](spelled[any](t, `a: !secret [{b: x}]`), "a.0.b"), `!secret x`},
		{"At past the end is nothing", prop.At[string](spelled[any](t, `[a]`), "1.b"), `null`},
		{"At before the start is nothing", prop.At[string](spelled[any](t, `[a]`), "-1"), `null`},
		{"After keeps the content known", text(`a`).After(text(`!unknown`), text(`!secret b`)), `a`},
	} {
		t.Run(c.name, func(t *testing.T) { et.ValueOf(t, c.got).Is(c.want) })
	}
}

func TestComputeCarriesTheMarksOfAllThatItReads(t *testing.T) {
	nothing := prop.Cast[string](from[any](nil, "a"))
	unread := from("z", "unread").Secret()
	joined := prop.Compute(func(r *prop.Reader) (string, error) {
		_ = unread.Peek()
		return prop.Unknown[string]().Get(r) + from("a", "b", "a").Secret().Get(r) + from([]string{"c"}, "c").Get(r)[0], errors.New("dropped")
	})
	if marks := joined.Node().Marks; !marks.Unknown || !marks.Secret || marks.Err != nil {
		t.Errorf("got %+v", marks)
	}
	wantDeps(t, joined, "a", "b", "c")
	wantDeps(t, joined.WithoutDependencies())
	wantDeps(t, nothing.Or("x").After(from(1, "b")), "a", "b")
	wantDeps(t, prop.List(nothing), "a")
	wantDeps(t, prop.Optional(prop.Object{"x": nothing}), "a")
}

func TestAFailureReachesAllThatIsDerived(t *testing.T) {
	cause := errors.New("no")
	failed := prop.Fail[string](cause)
	for i, v := range []prop.Any{
		failed.Or("d"), failed.IfSet(), prop.Map(failed, strings.ToUpper), prop.List(failed), prop.Of("a").After(failed),
		prop.Concat(prop.Cast[[]string](failed)), prop.Merge(prop.Cast[any](failed)), prop.NonEmpty(failed), prop.Try("", cause),
		prop.Resource{Value: prop.Cast[prop.Ref](failed)}.Text("arn"),
	} {
		if marks := v.Node().AllMarks(); !errors.Is(marks.Err, cause) || !marks.Unknown {
			t.Errorf("value %d has %+v", i, marks)
		}
	}
	et.ValueOf(t, prop.List(failed).Recover(func(err error) prop.Value[[]string] { return prop.Of([]string{err.Error()}) })).Is(`["no"]`)
}

func TestALazyValueIsComputedOnceAndCannotPanic(t *testing.T) {
	var runs atomic.Int32
	v := prop.Lazy[string](func() prop.Node { panic(runs.Add(1)) })
	derived := v.Or("d").Secret().IfSet()
	if runs.Load() != 0 {
		t.Error("deriving computed the value")
	}
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if err := derived.Node().Err; err == nil || err.Error() != prop.Bug(1).Error() {
				t.Errorf("got %v", err)
			}
		})
	}
	readers.Wait()
}

func TestStringShowsNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		`a`: `"a"`, `{b: [1.5], a: true}`: `{"a":true,"b":[1.5]}`, `null`: "nothing", `!unknown`: "[unknown]",
		`[a, {b: !secret c}]`: "[secret]", strings.Repeat("é", 300): `"` + strings.Repeat("é", 199) + "…",
	} {
		if got := spelled[any](t, text).String(); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestOutputsOfAResource(t *testing.T) {
	const urn = "urn:pulumi:s::p::eks:index:Cluster$aws:eks/cluster:Cluster::a::b"
	resource := func(id string) prop.Resource {
		return prop.Resource{Value: prop.Of(prop.Ref{URN: urn, Custom: true, ID: id, Outputs: spelled[any](t, `name: x`).Node})}
	}
	outputs := func(r prop.Resource) et.Value {
		return et.ValueOf(t, prop.Object{"id": r.ID(), "name": r.Text("name"), "arn": r.Text("arn")})
	}
	outputs(resource("i")).Is(`{id: i, name: x}`)
	outputs(resource("")).Is(`{id: !unknown , name: x, arn: !unknown }`)
	outputs(prop.Resource{}).Is(`{}`)
	wantDeps(t, resource("i").After(from(1, "policy")).Text("name"), "policy", urn)

	parent, ok := prop.URN(urn).Parent("eks:index:Cluster", "a")
	if _, other := prop.URN(urn).Parent("eks:index:Addon", "a"); !ok || other || parent != "urn:pulumi:s::p::eks:index:Cluster::a" {
		t.Errorf("the parent is %q", parent)
	}
	if u := prop.URN(urn); u.Name() != "a::b" || u.Type() != "aws:eks/cluster:Cluster" || prop.URN("x").Type() != "" {
		t.Errorf("%q of the type %q", u.Name(), u.Type())
	}
}

func TestEntriesComeInJavaScriptsOrder(t *testing.T) {
	var keys []string
	for key := range prop.Entries(spelled[map[string]string](t, `{b: x, "10": x, B: x, "9": !unknown , gone: null}`)) {
		keys = append(keys, key)
	}
	if !slices.Equal(keys, []string{"9", "10", "B", "b"}) {
		t.Errorf("got %q", keys)
	}
}
