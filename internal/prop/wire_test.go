package prop_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

// signatures lets the tests abbreviate those of Pulumi's protocol.
var signatures = strings.NewReplacer(
	"SECRET", `"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270"`,
	"OUTPUT", `"4dabf18193072939515e22adb298388d":"d0e6a833031e9bbcd3f4e8bde6ca49a4"`,
	"REFERENCE", `"4dabf18193072939515e22adb298388d":"5cf8f73096256a8f31e491e813e4eb8e"`,
	"UNKNOWN", `"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`,
)

func fromJSON(text string) (*structpb.Struct, error) {
	properties := new(structpb.Struct)
	return properties, protojson.Unmarshal([]byte(signatures.Replace(text)), properties)
}

func wire(t *testing.T, text string) *structpb.Struct {
	properties, err := fromJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return properties
}

func TestTheWireKeepsMarksWhereTheyAre(t *testing.T) {
	for _, c := range []struct{ received, means, sent string }{
		{`[1,null,{"a":null,"b":false}]`, `[1, null, {b: false}]`, `[1,null,{"b":false}]`},
		{`["a",UNKNOWN]`, `[a, !unknown ]`, `["a",UNKNOWN]`},
		{`"3eeb2bf0-c639-47a8-9e75-3b44932eb421"`, `!unknown`, `UNKNOWN`},
		{`{OUTPUT}`, `!unknown`, `UNKNOWN`},
		{`{OUTPUT,"secret":true}`, `!unknown`, `{SECRET,"value":UNKNOWN}`},
		{`[{OUTPUT,"value":null}]`, `[null]`, `[null]`},
		{`{OUTPUT,"value":["a",{OUTPUT}],"dependencies":["u"]}`, `[a, !unknown ]`, `["a",UNKNOWN]`},
		{`{SECRET,"value":{"a":{SECRET,"value":"x"}}}`, `{a: !secret x}`, `{SECRET,"value":{"a":"x"}}`},
		{`{REFERENCE,"urn":"u::p::t::n","id":"i","packageVersion":"1.0.0"}`, `<n>`, `{REFERENCE,"urn":"u::p::t::n","id":"i","packageVersion":"1.0.0"}`},
		{`{REFERENCE,"urn":"u::p::t::n","id":UNKNOWN}`, `<n>`, `{REFERENCE,"urn":"u::p::t::n","id":""}`},
		{`{REFERENCE,"urn":"u::p::t::n"}`, `<n>`, `{REFERENCE,"urn":"u::p::t::n"}`},
	} {
		n := prop.Unmarshal(wire(t, `{"v":`+c.received+`}`), nil)
		et.ValueOf(t, n).At("v").Is(c.means)
		if diff := cmp.Diff(wire(t, `{"v":`+c.sent+`}`).AsMap(), prop.Marshal(n).AsMap()); diff != "" {
			t.Errorf("%s: %s", c.received, diff)
		}
	}
}

func TestDependenciesAreSortedAndReferencesAreLazy(t *testing.T) {
	var fetched []prop.URN
	n := prop.Unmarshal(wire(t, `{"a":{OUTPUT,"value":{REFERENCE,"urn":"r","id":"i"},"dependencies":["z","b","z"]}}`), func(urn prop.URN) prop.Node {
		fetched = append(fetched, urn)
		return prop.Encode(prop.Object{"arn": "x"})
	})
	arn := prop.Resource{Value: prop.FromNode[prop.Ref](n.Field("a"))}.Text("arn")
	if len(fetched) > 0 || arn.Peek() != "x" || !slices.Equal(fetched, []prop.URN{"r"}) {
		t.Errorf("got %s after fetching %q", arn, fetched)
	}
	wantDeps(t, arn, "b", "r", "z")
}

func TestAnEmptyIDMakesOnlyACustomResourcesMissingOutputsUnknown(t *testing.T) {
	for token, want := range map[string]bool{"eks:index:Cluster": false, "aws:eks/cluster:Cluster": true} {
		inputs := prop.Unmarshal(wire(t, `{"r":{REFERENCE,"id":"","urn":"urn:pulumi:s::p::`+token+`::c"}}`), func(prop.URN) prop.Node { return prop.Encode(prop.Object{}) })
		if got := (prop.Resource{Value: prop.FromNode[prop.Ref](inputs.Field("r"))}).Text("missing").IsUnknown(); got != want {
			t.Errorf("that a missing output of %s is unknown is %t", token, got)
		}
	}
}

func TestASecretObjectIsSentAsSecretEntries(t *testing.T) {
	sent := prop.Marshal(et.ValueOf(t, `!secret {a: x, b: null}`).Node)
	if diff := cmp.Diff(wire(t, `{"a":{SECRET,"value":"x"}}`).AsMap(), sent.AsMap()); diff != "" {
		t.Error(diff)
	}
}

func TestLimitsAreExact(t *testing.T) {
	nested := func(depth int) (v any) {
		for range depth - 1 {
			v = []any{v}
		}
		return v
	}
	values := func(count int) any {
		lists := []any{}
		for count--; count > 0; count -= 1000 {
			lists = append(lists, make([]any, min(count, 1000)-1))
		}
		return lists
	}
	for _, c := range []struct {
		limit int
		make  func(int) any
	}{
		{prop.MaxDepth, nested},
		{prop.MaxValues, values},
		{prop.MaxItems, func(n int) any { return make([]any, n) }},
		{prop.MaxText, func(n int) any { return strings.Repeat("x", n) }},
		{prop.MaxText, func(n int) any { return map[string]any{strings.Repeat("x", n): 1} }},
	} {
		for _, size := range []int{c.limit, c.limit + 1} {
			inputs, err := structpb.NewStruct(map[string]any{"tags": c.make(size)})
			if err != nil {
				t.Fatal(err)
			}
			message := fmt.Sprint(prop.CheckLimits(inputs))
			if named := strings.HasPrefix(message, "tags: ") && strings.Contains(message, fmt.Sprint(c.limit)); named != (size > c.limit) {
				t.Errorf("%d against a limit of %d: %s", size, c.limit, message)
			}
		}
	}
}

func TestTheSameInputsAreRefusedInTheSameWords(t *testing.T) {
	tooMany, tooLong := make([]any, prop.MaxItems+1), strings.Repeat("x", prop.MaxText+1)
	inputs, err := structpb.NewStruct(map[string]any{"a": map[string]any{"x": tooMany, "y": tooLong}, "b": tooLong, "c": tooMany})
	if err != nil {
		t.Fatal(err)
	}
	for range 20 {
		if message := fmt.Sprint(prop.CheckLimits(inputs)); !strings.HasPrefix(message, "a: holds a list") {
			t.Fatal(message)
		}
	}
}

const canary = "hunter2"

// checkDecoding holds for whatever arrives: decoding is repeatable, leaves nothing for a
// second decoding to change, and shows no secret in a message or on the wire.
func checkDecoding(t *testing.T, properties *structpb.Struct) {
	if prop.CheckLimits(properties) != nil {
		return
	}
	inputs := prop.Unmarshal(properties, nil)
	before := et.ValueOf(t, inputs).String()
	decoded, problems := decode(inputs)
	again, problemsAgain := decode(inputs)
	if et.ValueOf(t, again).String() != et.ValueOf(t, decoded).String() || !slices.Equal(problems, problemsAgain) || et.ValueOf(t, inputs).String() != before {
		t.Fatalf("decoding %s twice differs", before)
	}

	sent := prop.Unmarshal(prop.Marshal(prop.Encode(decoded)), nil)
	et.ValueOf(t, sent).Is(decoded)
	twice, more := decode(sent)
	et.ValueOf(t, twice).Is(decoded)
	if more = slices.DeleteFunc(more, func(m string) bool { return strings.Contains(m, "is not an input") }); len(more) > 0 {
		t.Errorf("%s: a second decoding finds %q", before, more)
	}
	decoded.IDs.Peek()
	decoded.Parts.Peek()
	decoded.Free.Peek()

	if !inTheClear(inputs) && (inTheClear(sent) || strings.Contains(fmt.Sprint(problems), canary)) {
		t.Errorf("%s gives away its secret: %q, %s", before, problems, et.ValueOf(t, sent))
	}
}

func inTheClear(n prop.Node) (found bool) {
	n.Walk(func(part prop.Node) {
		texts := []any{part.V}
		switch v := part.V.(type) {
		case map[string]prop.Node:
			texts = nil
			for key := range v {
				texts = append(texts, key)
			}
		case []prop.Node:
			texts = nil
		}
		found = found || !part.Secret && strings.Contains(strings.ToLower(fmt.Sprint(texts...)), canary)
	})
	return found
}

func randomJSON(r *rand.Rand, depth int, secret bool) string {
	words := strings.Fields("name count version subnetIds colour tags parts either free foreign passing role enabled size kind part red true 1.3 7")
	if secret {
		words = append(words, canary, canary, canary)
	}
	word := func() string { return `"` + words[r.IntN(len(words))] + `"` }
	var parts []string
	switch choice := r.IntN(12); {
	case depth == 0 || choice < 3 && depth < 4:
		for range r.IntN(6) {
			parts = append(parts, word()+":"+randomJSON(r, depth+1, secret))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case choice < 5 && depth < 4:
		for range r.IntN(3) {
			parts = append(parts, randomJSON(r, depth+1, secret))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case choice < 7:
		return `{SECRET,"value":` + randomJSON(r, depth, true) + `}`
	case choice < 8:
		return `{OUTPUT,"dependencies":["u"],"value":` + randomJSON(r, depth, secret) + `}`
	}
	scalars := []string{word(), word(), word(), "null", "false", "1.3", "2", "1e300", "UNKNOWN", "{OUTPUT}", `{REFERENCE,"urn":"u::p::aws:iam/role:Role::r"}`}
	return scalars[r.IntN(len(scalars))]
}

func TestRandomInputsDecodeSoundly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		// A key may come twice, which only encoding/json lets pass.
		var plain map[string]any
		if err := json.Unmarshal([]byte(signatures.Replace(randomJSON(r, 0, false))), &plain); err != nil {
			t.Fatal(err)
		}
		properties, err := structpb.NewStruct(plain)
		if err != nil {
			t.Fatal(err)
		}
		if checkDecoding(t, properties); t.Failed() {
			return
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"version":1.3,"subnetIds":[" a",null,UNKNOWN],"colour":"RED","count":"7","nam":1}`)
	f.Add(`{"tags":{SECRET,"value":{"hunter2":[1]}},"either":{OUTPUT,"secret":true,"value":{"size":"hunter2"}}}`)
	f.Add(`{"role":{REFERENCE,"urn":1,"id":{SECRET}},"passing":{"":1},"parts":{"a":[{OUTPUT,"dependencies":[1]}]}}`)
	f.Add(`{"version":"vv1.35","subnetIds":[" \ufeff\ufeffa"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if properties, err := fromJSON(text); err == nil {
			checkDecoding(t, properties)
		}
	})
}
