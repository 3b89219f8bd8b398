package enginetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/prop"
)

func (m *monitor) RegisterResource(ctx context.Context, request *rpc.RegisterResourceRequest, _ ...grpc.CallOption) (*rpc.RegisterResourceResponse, error) {
	if err := m.admit(ctx, request.GetType(), request.GetName()); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	r, err := m.add(request)
	if err != nil {
		return nil, err
	}
	old := m.claim(r)
	if request.GetCustom() {
		m.deploy(r, old)
	} else if old != nil {
		r.Outputs.Node = old.Outputs.Node
	}
	if old == nil {
		verb := "create "
		if request.GetImportId() != "" {
			verb = "import "
		}
		m.result.Changes = append(m.result.Changes, verb+r.String())
	}
	return &rpc.RegisterResourceResponse{Urn: string(r.URN), Id: r.ID, Object: prop.Marshal(r.Outputs.Node)}, nil
}

// add refuses what the engine refuses, and otherwise enters the resource in the run.
func (m *monitor) add(request *rpc.RegisterResourceRequest) (*Resource, error) {
	parent := prop.URN(request.GetParent())
	r := &Resource{
		URN: urnOf(parent, request.GetType(), request.GetName()), Type: request.GetType(), Name: request.GetName(),
		Parent: parent.Name(), Options: request, order: len(m.resources), peers: m.resources,
	}
	r.Inputs = m.value(r.String()+": inputs", unmarshal(request.GetObject()))
	r.Outputs = m.value(r.String()+": outputs", prop.Encode(prop.Object{}))
	for _, urn := range append([]string{string(parent)}, request.GetDependencies()...) {
		if urn != "" && urn != source && m.resources[prop.URN(urn)] == nil {
			return nil, fmt.Errorf("the engine knows no resource %s", urn)
		}
	}
	switch {
	case m.over:
		return nil, errors.New("resource monitor shut down")
	case m.resources[r.URN] != m.earlier[r.URN]:
		return nil, fmt.Errorf("Duplicate resource URN '%s'; try giving it a unique name", r.URN) //nolint:staticcheck // The engine's wording.
	case !m.preview && r.Inputs.AllMarks().Unknown:
		return nil, fmt.Errorf("the engine takes no unknown in an update: %s", r.Inputs)
	}
	if pkg := packageOf(r.Type); request.GetCustom() && pkg != "pulumi" {
		r.provider = request.GetProvider()
		for up := m.resources[parent]; up != nil && r.provider == ""; up = m.resources[prop.URN(up.Options.GetParent())] {
			r.provider = up.Options.GetProviders()[pkg]
		}
		r.provider, r.Provider = cmp.Or(r.provider, defaultProvider(pkg)), providerName(r.provider)
	}
	m.resources[r.URN] = r
	return r, nil
}

func urnOf(parent prop.URN, token, name string) prop.URN {
	if parent != "" {
		parentTypes, _, _ := strings.Cut(strings.TrimPrefix(string(parent), urnPrefix), "::")
		token = parentTypes + "$" + token
	}
	return prop.URN(urnPrefix + token + "::" + name)
}

// claim returns the resource as the last update left it, under this type or a former one.
func (m *monitor) claim(r *Resource) *Resource {
	urns := []prop.URN{r.URN}
	for _, alias := range r.Options.GetAliases() {
		spec := alias.GetSpec()
		urns = append(urns, urnOf(prop.URN(r.Options.GetParent()), cmp.Or(spec.GetType(), r.Type), cmp.Or(spec.GetName(), r.Name)))
	}
	for _, urn := range urns {
		if old := m.state[urn]; old != nil {
			m.kept[urn] = true
			return old
		}
	}
	return nil
}

// deploy takes a custom resource through Check, Diff, and Create or Update.
func (m *monitor) deploy(r, old *Resource) {
	var olds prop.Node
	r.stored = r.Inputs.Node
	if old != nil {
		olds = old.stored
		for _, path := range r.Options.GetIgnoreChanges() {
			r.stored = replaceAt(r.stored, splitPath(path), Value{Node: olds}.At(path).Node)
		}
	}
	own, isOwn := custom.ByToken[r.Type]
	var changed []string
	if isOwn {
		r.stored = unmarshal(prop.Marshal(own.Check(olds, r.stored)))
		changed = own.Changed(olds, r.stored)
	} else if old != nil {
		changed = differing(olds, r.stored)
	}
	switch {
	case old != nil && len(changed) == 0:
		r.ID, r.Outputs.Node = old.ID, old.Outputs.Node
	case isOwn:
		r.ID, r.Outputs.Node = r.Name, own.Outputs(r.stored, m.preview)
	default:
		r.ID, r.Outputs.Node = m.AWS.as(m.providerSettings(r.provider)).deploy(r, old, m.preview)
	}
	if old != nil && len(changed) > 0 {
		m.result.Changes = append(m.result.Changes, "update "+r.String()+": "+strings.Join(changed, ", "))
	}
	if old == nil && m.preview && r.Options.GetImportId() == "" {
		r.ID = ""
	}
	for _, name := range r.Options.GetAdditionalSecretOutputs() {
		r.Outputs.Node = replaceAt(r.Outputs.Node, []string{name}, r.Outputs.Field(name).With(prop.Marks{Secret: true}))
	}
}

func differing(olds, news prop.Node) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(entriesOf(overlay(olds, news)))) {
		if (Value{Node: olds.Field(name)}).String() != (Value{Node: news.Field(name)}).String() {
			names = append(names, name)
		}
	}
	return names
}

func (m *monitor) ReadResource(ctx context.Context, request *rpc.ReadResourceRequest, _ ...grpc.CallOption) (*rpc.ReadResourceResponse, error) {
	if err := m.admit(ctx, request.GetType(), request.GetName()); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	r, err := m.add(&rpc.RegisterResourceRequest{
		Type: request.GetType(), Name: request.GetName(), Custom: true,
		Parent: request.GetParent(), Provider: request.GetProvider(), Dependencies: request.GetDependencies(),
	})
	if err != nil {
		return nil, err
	}
	m.claim(r)
	r.IsRead = true
	if request.GetId() != prop.UnknownText {
		r.ID = request.GetId()
		if r.Outputs.Node, err = m.AWS.as(m.providerSettings(r.provider)).read(r.Type, r.ID); err != nil {
			delete(m.resources, r.URN)
			return nil, err
		}
	}
	return &rpc.ReadResourceResponse{Urn: string(r.URN), Properties: prop.Marshal(r.Outputs.Node)}, nil
}

func (m *monitor) RegisterResourceOutputs(_ context.Context, request *rpc.RegisterResourceOutputsRequest, _ ...grpc.CallOption) (*emptypb.Empty, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r, outputs := m.resources[prop.URN(request.GetUrn())], unmarshal(request.GetOutputs())
	switch {
	case r == nil || r.finished:
		return nil, fmt.Errorf("the engine cannot complete a resource '%s' whose registration isn't still pending", request.GetUrn())
	case !m.preview && outputs.AllMarks().Unknown:
		return nil, fmt.Errorf("the engine takes no unknown in an update: %s", Value{Node: outputs})
	}
	r.Outputs.Node, r.finished = outputs, true
	return &emptypb.Empty{}, nil
}
