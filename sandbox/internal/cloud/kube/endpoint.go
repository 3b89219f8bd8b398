package kube

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/pki"
	"github.com/slipway-eks/slipway/sandbox/internal/proc"
)

// privateZone resolves nowhere (RFC 6761). A loopback name would not do: Go never sends one to a proxy.
const privateZone = ".eks.sandbox.invalid"

// A Spec describes a cluster.
type Spec struct {
	// ID is unique, and fit for a host name.
	ID, Name, Region string
	// Public is whether the endpoint can be reached without the proxy.
	Public bool
	Owner  Owner
}

// A ControlPlane is one cluster's Kubernetes. Its methods never wait for Kubernetes or call the Owner.
type ControlPlane struct {
	fleet     *Fleet
	spec      Spec
	authority *pki.Certificate
	endpoint  string
	public    atomic.Bool
	ctx       context.Context
	stop      context.CancelFunc

	wanted  chan struct{} // Closed to let the processes start.
	awake   atomic.Bool   // Whether wanted is closed.
	started chan struct{} // Closed once api or failure is set.
	api     *client
	failure error

	mu       sync.Mutex
	changes  []change
	applying sync.Mutex // Held while changes are made, which mu must not be.
}

// Create opens a new cluster's endpoint. As in EKS, its address never changes.
func (f *Fleet) Create(spec Spec) (*ControlPlane, error) {
	p := &ControlPlane{fleet: f, spec: spec, wanted: make(chan struct{}), started: make(chan struct{})}
	p.ctx, p.stop = context.WithCancel(f.ctx)
	p.public.Store(spec.Public)
	if err := p.open(); err != nil {
		p.stop()
		return nil, fmt.Errorf("opening the endpoint of %s: %w", spec.Name, err)
	}
	f.work.Go(func() {
		select {
		case <-p.wanted:
			p.run()
		case <-p.ctx.Done():
		}
	})
	return p, nil
}

// Endpoint returns the URL of the Kubernetes API.
func (p *ControlPlane) Endpoint() string { return p.endpoint }

// Authority returns the cluster's certificate authority in PEM.
func (p *ControlPlane) Authority() []byte { return p.authority.PEM() }

// SetPublic says whether new connections may come by another way than the proxy.
func (p *ControlPlane) SetPublic(public bool) { p.public.Store(public) }

// Delete closes the endpoint and ends the processes, in the background.
func (p *ControlPlane) Delete() { p.stop() }

// open serves TLS itself, because a client gives up on a handshake sooner than kube-apiserver starts.
func (p *ControlPlane) open() error {
	inner, err := p.listen()
	if err != nil {
		return err
	}
	listeners := []net.Listener{inner}
	host := p.spec.ID + "." + p.spec.Region + privateZone
	address := host + ":443"
	p.endpoint = "https://" + host
	if p.spec.Public {
		outer, err := p.listen()
		if err != nil {
			return err
		}
		listeners = append(listeners, gate{outer, &p.public})
		host, address = "127.0.0.1", outer.Addr().String()
		p.endpoint = "https://" + address
	}
	if p.authority, err = pki.NewAuthority("kubernetes", nil); err != nil {
		return err
	}
	certificate, err := p.authority.Server(host)
	if err != nil {
		return err
	}
	for _, listener := range listeners {
		config := &tls.Config{Certificates: []tls.Certificate{*certificate.TLS()}, NextProtos: []string{"h2", "http/1.1"}}
		p.serve(tls.NewListener(listener, config), http.HandlerFunc(p.forward))
	}
	p.fleet.routes.Store(address, inner.Addr().String())
	context.AfterFunc(p.ctx, func() { p.fleet.routes.CompareAndDelete(address, inner.Addr().String()) })
	return nil
}

// listen opens a port for as long as the cluster lasts.
func (p *ControlPlane) listen() (net.Listener, error) {
	listener, err := proc.Listen()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(p.ctx, func() { listener.Close() })
	return listener, nil
}

// quiet keeps a client's broken connection off the user's terminal.
var quiet = log.New(io.Discard, "", 0)

func (p *ControlPlane) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{Handler: handler, ErrorLog: quiet, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(p.ctx, func() { server.Close() })
	p.fleet.work.Go(func() { _ = server.Serve(listener) }) // It ends with the cluster.
}

// awaitStart lets the processes start, and reports whether they did, or failed, before ctx ended.
func (p *ControlPlane) awaitStart(ctx context.Context) bool {
	if p.awake.CompareAndSwap(false, true) {
		close(p.wanted)
	}
	select {
	case <-p.started:
		return true
	case <-ctx.Done():
		return false
	}
}

func (p *ControlPlane) forward(w http.ResponseWriter, r *http.Request) {
	if p.greet(w, r) || !p.awaitStart(r.Context()) {
		return
	}
	if p.failure != nil {
		unavailable(w, r, p.failure)
		return
	}
	_ = p.applyChanges()              // What fails stays queued.
	target, _ := url.Parse(p.api.url) // We wrote it.
	proxy := httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: p.api.http.Transport, FlushInterval: -1, ErrorLog: quiet, ErrorHandler: unavailable,
	}
	proxy.ServeHTTP(w, r)
}

func unavailable(w http.ResponseWriter, _ *http.Request, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusServiceUnavailable)
	_ = json.NewEncoder(w).Encode(object{ // The client may have left.
		"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": http.StatusServiceUnavailable,
		"message": "the Slipway sandbox's Kubernetes failed: " + err.Error(),
	})
}

// A gate drops connections while it is shut.
type gate struct {
	net.Listener
	open *atomic.Bool
}

func (g gate) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil || g.open.Load() {
			return conn, err
		}
		conn.Close()
	}
}
