package main

import (
	"context"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/prop"
)

// A cloud is the aws and kubernetes providers of one stack. It serves the fake account
// of the component tests, and counts look-ups.
type cloud struct {
	rpc.UnimplementedResourceProviderServer
	account *enginetest.AWS
	delay   time.Duration
	// endpoint is the API server of every cluster. It is always healthy.
	endpoint *httptest.Server

	mu      sync.Mutex
	lookups lookups
	// timeline gets a line for each call, with the time since started.
	timeline io.Writer
	started  time.Time
}

// lookups are those of one run.
type lookups struct {
	total    int
	distinct map[string]bool
	// waited is how long at least one of them was under way, the last until busyUntil.
	waited    time.Duration
	busyUntil time.Time
}

func newCloud(delay time.Duration) *cloud {
	healthy := http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	c := &cloud{account: enginetest.NewAWS(), delay: delay, timeline: io.Discard, endpoint: httptest.NewTLSServer(healthy)}
	c.takeLookups()
	return c
}

// takeLookups returns the look-ups since its last call.
func (c *cloud) takeLookups() lookups {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken := c.lookups
	c.lookups = lookups{distinct: map[string]bool{}}
	return taken
}

// trace starts a timeline.
func (c *cloud) trace(w io.Writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.timeline, c.started = w, time.Now()
}

// work stands for the time that AWS takes over a call.
func (c *cloud) work(verb, subject string) {
	c.mu.Lock()
	fmt.Fprintf(c.timeline, "%6.2f s  %s %.150s\n", time.Since(c.started).Seconds(), verb, subject)
	c.mu.Unlock()
	time.Sleep(c.delay)
}

func (c *cloud) count(lookup string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l, end := &c.lookups, time.Now().Add(c.delay)
	l.total++
	l.distinct[lookup] = true
	l.waited, l.busyUntil = l.waited+min(c.delay, end.Sub(l.busyUntil)), end
}

func (c *cloud) Invoke(_ context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	args := prop.Unmarshal(request.GetArgs(), nil)
	lookup := request.GetTok() + " " + jsfmt.JSON(args.Plain())
	c.count(lookup)
	c.work("look up", lookup)
	answer, err := c.account.Invoke(request.GetTok(), args)
	return &rpc.InvokeResponse{Return: prop.Marshal(answer)}, err
}

func (c *cloud) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	urn, inputs := prop.URN(request.GetUrn()), prop.Unmarshal(request.GetProperties(), nil)
	if request.GetPreview() {
		_, outputs := c.account.Create(urn, inputs, true)
		return &rpc.CreateResponse{Properties: prop.Marshal(outputs)}, nil
	}
	c.work("create", urn.Type()+" "+urn.Name())
	if urn.Type() == aws.ClusterToken {
		maps.Copy(inputs.V.(map[string]prop.Node), c.connection())
	}
	id, outputs := c.account.Create(urn, inputs, false)
	return &rpc.CreateResponse{Id: id, Properties: prop.Marshal(outputs)}, nil
}

// connection returns the outputs that lead a plugin to a cluster.
func (c *cloud) connection() map[string]prop.Node {
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.endpoint.Certificate().Raw})
	return map[string]prop.Node{
		"endpoint":             prop.Encode(c.endpoint.URL),
		"certificateAuthority": prop.Encode(prop.Object{"data": base64.StdEncoding.EncodeToString(authority)}),
	}
}

func (c *cloud) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	c.work("read", request.GetId())
	outputs, err := c.account.Read(prop.URN(request.GetUrn()).Type(), request.GetId())
	return &rpc.ReadResponse{Id: request.GetId(), Properties: prop.Marshal(outputs)}, err
}

func (*cloud) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.GetNews()}, nil
}

// Diff leaves the comparison to the engine.
func (*cloud) Diff(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{}, nil
}

func (*cloud) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

func (*cloud) Attach(context.Context, *rpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*cloud) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "7.51.1"}, nil
}
