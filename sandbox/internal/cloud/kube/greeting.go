package kube

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// greetingTypes has the paths that Pulumi's Kubernetes provider asks for whenever it is configured,
// with the media type that it accepts. For most clusters they are the only calls.
var greetingTypes = map[string]string{
	"/version":    "application/json",
	"/openapi/v2": "application/com.github.proto-openapi.spec.v2@v1.0+protobuf",
}

// greetings holds a new API server's answers to those calls, so that they need start no other.
type greetings struct {
	// starting is held while a server starts in order to give them.
	starting sync.Mutex
	byPath   sync.Map
}

type greeting struct {
	contentType string
	body        []byte
}

// learn asks a server that holds nothing yet for the answers that are lacking.
func (g *greetings) learn(ctx context.Context, api *client) error {
	for path, mediaType := range greetingTypes {
		if _, known := g.byPath.Load(path); known {
			continue
		}
		answer, err := api.fetch(ctx, path, mediaType)
		if err != nil {
			return fmt.Errorf("asking kube-apiserver for %s: %w", path, err)
		}
		g.byPath.Store(path, answer)
	}
	return nil
}

func (c *client) fetch(ctx context.Context, path, mediaType string) (greeting, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.url+path, nil)
	if err != nil {
		return greeting{}, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Accept": {mediaType}}
	response, err := c.http.Do(request)
	if err != nil {
		return greeting{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return greeting{}, &statusError{response.StatusCode, string(body)}
	}
	return greeting{response.Header.Get("Content-Type"), body}, err
}

// greet answers a request from memory, if it can. Any refusal is left to the real server.
func (p *ControlPlane) greet(w http.ResponseWriter, r *http.Request) bool {
	mediaType, ok := greetingTypes[r.URL.Path]
	if !ok || p.awake.Load() || r.Method != http.MethodGet || !strings.Contains(r.Header.Get("Accept"), mediaType) {
		return false
	}
	identity, err := p.fleet.config.Identify(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), p.spec.Name, p.spec.Region)
	if err != nil || p.spec.Owner.Access(identity).User == nil {
		return false
	}
	answer, ok := p.greetingFor(r.URL.Path)
	if ok {
		p.log(tokenReview, nil, identity.String())
		w.Header().Set("Content-Type", answer.contentType)
		_, _ = w.Write(answer.body) // The client may have left.
	}
	return ok
}

// greetingFor starts this cluster's server if none has run yet. Other clusters wait for that one.
func (p *ControlPlane) greetingFor(path string) (greeting, bool) {
	greetings := &p.fleet.greetings
	greetings.starting.Lock()
	defer greetings.starting.Unlock()
	if answer, known := greetings.byPath.Load(path); known {
		return answer.(greeting), true
	}
	p.awaitStart(p.ctx)
	return greeting{}, false
}
