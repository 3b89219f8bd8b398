// Package scope is where components meet the engine: it registers children, looks
// things up, and reports problems. It speaks the engine's gRPC protocol directly,
// because Pulumi's Go SDK blanks a whole output for one unknown inside it.
package scope

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/slipway-eks/slipway/internal/prop"
)

// A Session is one preview or update. All its components share what it has looked up.
type Session struct {
	// Context ends when the engine cancels the run. Shared work runs under it, so that
	// it outlives the component that began it.
	Context context.Context
	Monitor rpc.ResourceMonitorClient
	Engine  rpc.EngineClient
	// Provider refers to this plugin's provider, which serves its custom resources.
	Provider string
	// Settings holds what the provider was configured with.
	Settings prop.Node

	memo sync.Map
}

// Once returns the result of the first call in the session with the same key.
func Once[T any](s *Scope, key any, compute func() T) T { return once(s.session, key, compute) }

// OncePer is [Once] for what depends on the component's provider for a package.
func OncePer[T any](s *Scope, pkg string, key any, compute func() T) T {
	type keyPerProvider struct{ provider, key any }
	return Once(s, keyPerProvider{s.providers[pkg].Node().V, key}, compute)
}

func once[T any](session *Session, key any, compute func() T) T {
	entry, ok := session.memo.Load(key)
	if !ok {
		entry, _ = session.memo.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() T)()
}

// ErrStopped says that the engine has ended the run, because of a cancellation or of
// an error that it has already shown.
var ErrStopped = errors.New("the deployment has stopped")

// engineError strips gRPC's wrapping from an error of the monitor.
func engineError(err error) error {
	s := status.Convert(err)
	if s.Code() == codes.Canceled || s.Code() == codes.Unavailable || strings.Contains(s.Message(), "resource monitor shut down") {
		return ErrStopped
	}
	return errors.New(s.Message())
}

type stateKey prop.URN

// state returns a resource's id, provider and outputs. Those of a component are read
// once, so they must have been registered, as they are when a program can refer to it.
func (session *Session) state(urn prop.URN) prop.Node {
	return once(session, stateKey(urn), func() prop.Node { return session.readState(urn) })
}

func (session *Session) readState(urn prop.URN) prop.Node {
	response, err := session.Monitor.Invoke(session.Context, &rpc.ResourceInvokeRequest{
		Tok:             "pulumi:pulumi:getResource",
		Args:            prop.Marshal(prop.Encode(prop.Object{"urn": urn})),
		AcceptResources: true,
	})
	if err != nil {
		return prop.Failed(fmt.Errorf("reading the resource %q: %w", urn.Name(), engineError(err)))
	}
	return prop.Unmarshal(response.GetReturn(), session.outputs)
}

func (session *Session) outputs(urn prop.URN) prop.Node { return session.state(urn).Field("state") }

// Component returns a reference to a component that the program has made.
func (s *Scope) Component(urn prop.URN) prop.Resource {
	return resourceOf(&prop.Ref{URN: urn, Outputs: func() prop.Node { return s.session.outputs(urn) }})
}

// ProviderOf returns the provider that manages a custom resource.
func (s *Scope) ProviderOf(resource prop.Resource) prop.Resource {
	return prop.Resource{Value: prop.Then(resource.Value, func(ref prop.Ref) prop.Value[prop.Ref] {
		reference, _ := s.session.state(ref.URN).Field("provider").V.(string)
		cut := strings.LastIndex(reference, "::")
		if cut < 0 {
			return prop.Value[prop.Ref]{}
		}
		urn := prop.URN(reference[:cut])
		return prop.Of(prop.Ref{URN: urn, Custom: true, ID: reference[cut+2:], Outputs: func() prop.Node { return s.session.outputs(urn) }})
	})}
}

func resourceOf(ref *prop.Ref) prop.Resource {
	return prop.Resource{Value: prop.FromNode[prop.Ref](prop.Node{V: ref, Marks: prop.Marks{Deps: []string{string(ref.URN)}}})}
}
