package prop_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
)

type colour string

func (colour) Values() []prop.EnumValue {
	return []prop.EnumValue{{Value: "Red"}, {Value: "Green"}, {Name: "Favourite", Value: "Red"}}
}

func (colour) Closed() {}

type role struct{ prop.Resource }

func (role) Token() string { return "aws:iam/role:Role" }

type part struct {
	Size prop.Value[int]    `pulumi:"size,required"`
	Kind prop.Value[string] `pulumi:"kind" oneof:"gp2 gp3"`
}

type foreign struct {
	prop.Open
	Part prop.Value[part] `pulumi:"part"`
}

type passing struct {
	Known prop.Value[string]         `pulumi:"updateConfig"`
	Rest  prop.Value[map[string]any] `pulumi:",rest"`
}

type shared struct {
	Flag prop.Value[bool] `pulumi:"enabled"`
}

type args struct {
	shared
	Name    prop.Value[string]                 `pulumi:"name"`
	Count   prop.Value[int]                    `pulumi:"count"`
	Version prop.Value[string]                 `pulumi:"version,version"`
	IDs     prop.Value[[]string]               `pulumi:"subnetIds,trim"`
	Colour  prop.Value[colour]                 `pulumi:"colour"`
	Tags    prop.Value[map[string]string]      `pulumi:"tags"`
	Parts   prop.Value[map[string][]part]      `pulumi:"parts"`
	Either  prop.Value[prop.Union[bool, part]] `pulumi:"either"`
	Free    prop.Value[map[string]any]         `pulumi:"free"`
	Foreign prop.Value[foreign]                `pulumi:"foreign"`
	Passing prop.Value[passing]                `pulumi:"passing"`
	Role    role                               `pulumi:"role"`
}

func decode(inputs prop.Node) (args, []string) {
	var problems prop.Problems
	decoded := prop.Decode[args](inputs, &problems)
	var messages []string
	for _, problem := range problems.Take() {
		messages = append(messages, problem.String())
	}
	return decoded, messages
}

func TestDecodeTidiesWhatPeopleType(t *testing.T) {
	for typed, want := range map[string]string{
		`version: 1.30`:                            `version: "1.30"`,
		`version: 1.35`:                            `version: "1.35"`,
		`version: " V1.35\r\n"`:                    `version: "1.35"`,
		`subnetIds: ["\uFEFFa ", " b\n"]`:          `subnetIds: [a, b]`,
		`name: " as It is "`:                       `name: " as It is "`,
		`colour: " rED"`:                           `colour: Red`,
		`{enabled: "True", count: " 3"}`:           `{enabled: true, count: 3}`,
		`tags: {a: 1, b: false, c: null}`:          `tags: {a: "1", b: "false"}`,
		`either: "false"`:                          `either: false`,
		`either: {size: 0, kind: GP3}`:             `either: {size: 0, kind: gp3}`,
		`either: {size: 1, kind: gp9}`:             `either: {size: 1, kind: gp9}`,
		`free: {a: [1, null, {b: "2"}]}`:           `free: {a: [1, null, {b: "2"}]}`,
		`foreign: {x: 1, part: {size: 1, y: 2}}`:   `foreign: {x: 1, part: {size: 1, y: 2}}`,
		`passing: {somethingNew: 1}`:               `passing: {somethingNew: 1}`,
		`subnetIds: !secret [" a", !unknown b]`:    `subnetIds: [!secret a, !unknown b]`,
		`{count: !unknown x, parts: !unknown [] }`: `{count: !unknown x, parts: !unknown x}`,
		`{misspelt: null, name: !output null}`:     `{}`,
	} {
		decoded, problems := decode(et.ValueOf(t, typed).Node)
		if len(problems) > 0 {
			t.Errorf("%s: %q", typed, problems)
		}
		et.ValueOf(t, decoded).Is(want)
	}
}

func TestDecodeNamesEachProblemOnce(t *testing.T) {
	for typed, want := range map[string][]string{
		`{name: [a], enabled: maybe, tags: x}`: {
			`enabled: must be true or false, but is "maybe"`, `name: must be a string, but is a list`, `tags: must be a map, but is "x"`,
		},
		`count: 1.5`:           {`count: must be a whole number below 2³¹, but is 1.5`},
		`count: "99999999999"`: {`count: must be a whole number below 2³¹, but is 99999999999`},
		`count: .nan`:          {`count: must be a whole number below 2³¹, but is NaN`},
		`version: "1.3"`:       {`version: "1.3" is not a version of EKS. If you wrote 1.30, YAML read it as a number: put it in quotes`},
		`version: "1.x"`:       nil,
		`colour: blue`:         {`colour: "blue" is not known; use one of Red, Green`},
		`subnetIds: [a, null]`: {`subnetIds[1]: is null; give it a value, or remove it from the list`},
		`either: 3`:            {`either: must be true or false or an object, but is 3`},
		`role: admin`:          {`role: must be a resource of the type aws:iam/role:Role, but is "admin"`},
		`parts: {a.b: [{}]}`:   {`parts["a.b"][0].size: is required; give it a whole number`},
		`{subnet_ids: [], subnetId: a, zzz: 1}`: {
			`subnetId: is not an input; did you mean subnetIds?`, `subnet_ids: is not an input; did you mean subnetIds?`,
			`zzz: is not an input, and has no effect; remove it`,
		},
		`passing: {updateConfg: a}`:       {`passing.updateConfg: is not an input; did you mean updateConfig?`},
		`passing: {"": a}`:                nil,
		`{count: !secret hunter2}`:        {`count: must be a whole number, but is [secret]`},
		`either: !secret {size: 0.5}`:     {`either.size: must be a whole number below 2³¹, but is [secret]`},
		`tags: !secret {hunter2: [a]}`:    {`tags[secret]: must be a string, but is a list`},
		`either: !secret {size: 1, k: 1}`: {`either[secret]: is not an input, and has no effect; remove it`},
	} {
		_, problems := decode(et.ValueOf(t, typed).Node)
		if diff := cmp.Diff(want, problems); diff != "" {
			t.Errorf("%s: %s", typed, diff)
		}
	}
}

func TestSpaceInAVerbatimIDIsKeptAndReported(t *testing.T) {
	type mapping struct {
		ARN prop.Value[string] `pulumi:"arn,verbatim"`
	}
	var problems prop.Problems
	decoded := prop.Decode[mapping](et.ValueOf(t, `arn: "a\n"`).Node, &problems)
	if found := problems.Take(); decoded.ARN.Peek() != "a\n" || len(found) != 1 || found[0].Severity != prop.Stray {
		t.Errorf("got %s, with %v", decoded.ARN, found)
	}
}

func TestDecodedValuesKnowTheirPaths(t *testing.T) {
	a, _ := decode(et.ValueOf(t, `{parts: {x: [{size: 1}]}, tags: {a/b: c}, either: {size: 2}}`).Node)
	got := []string{
		a.Name.Path(), prop.Items(prop.Entry(a.Parts, "x"))[0].Fields().Size.Path(), a.Parts.Peek()["x"][0].Kind.Path(),
		prop.Entry(a.Tags, "a/b").Path(), a.Either.Fields().B.Fields().Size.Path(),
	}
	if want := []string{"name", "parts.x[0].size", "parts.x[0].kind", `tags["a/b"]`, "either.size"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	for _, value := range prop.Entries(prop.FromNode[map[string]string](et.ValueOf(t, `!secret {hunter2: x}`).Node).At("tags")) {
		if value.Path() != "tags[secret]" {
			t.Errorf("the key of a secret map is shown in %s", value.Path())
		}
	}
}

func TestAUnionHasOneMemberOrIsUnknown(t *testing.T) {
	for typed, want := range map[string]string{`true`: `[true]`, `{size: 1}`: `[{size: 1}]`, `null`: `[]`, `!unknown`: `[!unknown , !unknown ]`} {
		a, _ := decode(et.ValueOf(t, "either: "+typed).Node)
		et.ValueOf(t, []prop.Any{a.Either.Fields().A, a.Either.Fields().B}).Is(want)
	}
}

func TestAReferenceMustHaveTheRightType(t *testing.T) {
	for token, want := range map[string]int{"aws:iam/role:Role": 0, "aws:iam/user:User": 1} {
		_, problems := decode(prop.Encode(prop.Object{"role": prop.Ref{URN: prop.URN("urn:pulumi:s::p::a:b:C$" + token + "::r")}}))
		if len(problems) != want {
			t.Errorf("%s: %q", token, problems)
		}
	}
}

// A path is copied into that of everything below it, so a long key must not stay whole.
func TestMessagesStayShort(t *testing.T) {
	long := strings.Repeat("é", prop.MaxText/2)
	_, problems := decode(prop.Encode(prop.Object{long: 1, "count": long, "parts": prop.Object{long: []any{1, 2}}}))
	if len(problems) != 4 || len(fmt.Sprint(problems)) > 2000 {
		t.Errorf("%d problems in %d bytes", len(problems), len(fmt.Sprint(problems)))
	}
}

func TestNearestSuggestsOnlyLikelySlips(t *testing.T) {
	names := []string{"gpu", "minSize", "maxSize", "nodeGroupOptions", ""}
	for word, want := range map[string]string{"GPU": "gpu", "cpu": "", "min_size": "minSize", "nodegroupOption": "nodeGroupOptions", "size": "", "": ""} {
		if got, _ := prop.Nearest(word, names); got != want {
			t.Errorf("%q: got %q", word, got)
		}
	}
}

func TestAConflictWaitsForUnknowns(t *testing.T) {
	a, _ := decode(et.ValueOf(t, `{name: "", count: 0, version: !unknown x}`).Node)
	var problems prop.Problems
	problems.Conflict(a.Name, a.Count, a.Version, a.Tags, a.Count)
	want := []prop.Problem{{Severity: prop.Error, Path: "name", Message: "cannot be combined with count; remove one of them"}}
	if diff := cmp.Diff(want, problems.Take()); diff != "" || len(problems.Take()) > 0 {
		t.Error(diff)
	}
}
