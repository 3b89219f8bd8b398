package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/slipway-eks/slipway/bench/recording"
	"github.com/slipway-eks/slipway/internal/prop"
)

const construct = "/pulumirpc.ResourceProvider/Construct"

// A transcript is what the engine's gRPC log says of one run.
type transcript struct {
	recording recording.Recording
	// parents has every resource of the run, by URN.
	parents map[string]string
	// calls are in the order in which they ended.
	calls []loggedCall
}

type loggedCall struct {
	method  string
	request proto.Message
	urn     string
	// needs are the resources that the request depends on, its provider included.
	needs []string
}

func readTranscript(path string) (*transcript, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t := &transcript{recording: recording.Recording{}, parents: map[string]string{}}
	for log := json.NewDecoder(file); log.More() && err == nil; {
		var entry struct {
			Method, Progress  string
			Request, Response json.RawMessage
		}
		if err = log.Decode(&entry); err == nil && entry.Progress == "response_completed" {
			err = t.add(entry.Method, entry.Request, entry.Response)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reading the engine's gRPC log: %w", err)
	}
	return t, nil
}

func (t *transcript) add(method string, request, response []byte) (err error) {
	decode := func(in, out proto.Message) {
		err = errors.Join(protojson.Unmarshal(request, in), protojson.Unmarshal(response, out))
	}
	switch method {
	case recording.Register:
		in, out := new(rpc.RegisterResourceRequest), new(rpc.RegisterResourceResponse)
		if decode(in, out); !in.GetRemote() {
			t.addResource(method, in, out.GetUrn())
		}
	case recording.Read:
		in, out := new(rpc.ReadResourceRequest), new(rpc.ReadResourceResponse)
		decode(in, out)
		t.addResource(method, in, out.GetUrn())
	case recording.Outputs:
		in := new(rpc.RegisterResourceOutputsRequest)
		err = protojson.Unmarshal(request, in)
		t.calls = append(t.calls, loggedCall{method: method, request: in, urn: in.GetUrn()})
	case construct:
		out := new(rpc.ConstructResponse)
		if err = protojson.Unmarshal(response, out); err == nil {
			err = t.addComponent(out)
		}
	}
	return err
}

type resourceRequest interface {
	proto.Message
	GetParent() string
	GetProvider() string
	GetDependencies() []string
}

func (t *transcript) addResource(method string, request resourceRequest, urn string) {
	t.parents[urn] = request.GetParent()
	needs := append([]string{recording.ProviderURN(request.GetProvider())}, request.GetDependencies()...)
	t.calls = append(t.calls, loggedCall{method, request, urn, needs})
}

// addComponent takes from the calls so far those that a Construct has made: the ones about
// its component, and about what is inside that.
func (t *transcript) addComponent(response *rpc.ConstructResponse) (err error) {
	component := new(recording.Component)
	if component.Response, err = proto.Marshal(response); err != nil {
		return err
	}
	var own, others []loggedCall
	for _, call := range t.calls {
		if !t.within(call.urn, response.GetUrn()) {
			others = append(others, call)
			continue
		}
		recorded := recording.Call{Method: call.method}
		if recorded.Request, err = proto.Marshal(call.request); err != nil {
			return err
		}
		for i, earlier := range own {
			if t.waitsFor(call, earlier) {
				recorded.After = append(recorded.After, i)
			}
		}
		own, component.Calls = append(own, call), append(component.Calls, recorded)
	}
	urn := prop.URN(response.GetUrn())
	t.calls, t.recording[recording.Key(urn.Type(), urn.Name())] = others, component
	return nil
}

// waitsFor is the least order that a plugin must keep: a child follows its parent and
// its dependencies, and a component's outputs follow its children.
func (t *transcript) waitsFor(call, earlier loggedCall) bool {
	if call.method == recording.Outputs {
		return t.within(earlier.urn, call.urn)
	}
	return slices.Contains(call.needs, earlier.urn) || earlier.urn == t.parents[call.urn] && earlier.method != recording.Outputs
}

func (t *transcript) within(urn, ancestor string) bool {
	for urn != "" && urn != ancestor {
		urn = t.parents[urn]
	}
	return urn != ""
}
