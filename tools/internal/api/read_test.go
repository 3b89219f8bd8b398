package api

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Sound makes nothing.
type Sound struct {
	// Size is the size.
	Size prop.Value[int] `pulumi:"size,required,plain" default:"2"`
	// Zones is a zone, several, or all.
	Zones prop.Value[prop.Union[string, prop.Union[[]string, bool]]] `pulumi:"zones"`

	Secret prop.Value[string] `pulumi:"secret,hidden"`
}

// Faulty has each mistake.
type Faulty struct {
	Bare prop.Value[string] `pulumi:"bare"`
	// Twin has a name that is taken.
	Twin prop.Value[string] `pulumi:"bare"`
	// Count has a default of another type.
	Count prop.Value[int] `pulumi:"count" default:"many"`
	// Pipe has no form in a schema.
	Pipe prop.Value[chan int] `pulumi:"pipe"`
	// Cluster is not in the package.
	Cluster core.ClusterRef `pulumi:"cluster"`
}

// Empty has no property.
type Empty struct{}

func read[Args any](t *testing.T, methods ...scope.Definition) (Package, error) {
	t.Helper()
	empty := reflect.TypeFor[Empty]()
	component := scope.Definition{Token: "eks:index:Thing", Args: reflect.TypeFor[Args](), Outputs: empty}
	return Read("../../..", Declarations{Components: []scope.Definition{component}, Methods: methods, Settings: empty})
}

func TestAComponentIsReadFromItsTypesAndComments(t *testing.T) {
	pkg, err := read[Sound](t, scope.Define("eks:index:Thing/getProvider", core.GetProvider[core.ClusterRef]))
	if err != nil {
		t.Fatal(err)
	}
	text := Type{Kind: String}
	want := []Property{
		{Name: "size", Description: "The size.", Type: Type{Kind: Integer, Plain: true}, Required: true, Default: 2},
		{Name: "zones", Description: "A zone, several, or all.", Type: Type{
			Kind: Union, Parts: []Type{text, {Kind: List, Parts: []Type{text}}, {Kind: Boolean}},
		}},
	}
	if diff := cmp.Diff(want, pkg.Resources[0].Inputs); diff != "" {
		t.Errorf("inputs (-want +got):\n%s", diff)
	}
	method := pkg.Resources[0].Methods[0]
	if result, plain := method.PlainResult(); !plain || !result.Type.Token.IsProvider() || len(method.Inputs) > 0 {
		t.Errorf("getProvider is %+v, want no arguments and a plain provider", method)
	}
	if !strings.HasPrefix(method.Description, "Returns a Kubernetes provider") {
		t.Errorf("the generic method's description is %q", method.Description)
	}
}

func TestEveryFaultyDeclarationIsReported(t *testing.T) {
	_, err := read[Faulty](t, scope.Definition{Token: "eks:index:Other/get"})
	for _, want := range []string{
		"Faulty.Bare needs a doc comment",
		"two properties named bare",
		`Faulty.Count: "many" cannot be the default`,
		"Faulty.Pipe: a schema has no type",
		"eks:index:Cluster is referred to",
		"eks:index:Other/get belongs to no component",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error does not say %q:\n%v", want, err)
		}
	}
}
