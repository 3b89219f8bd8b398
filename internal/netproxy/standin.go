package netproxy

import (
	"context"
	"net/url"
)

// A StandIn answers in place of the network, so that a test of a component reaches no
// host whose name a fake cluster gives it.
type StandIn interface {
	WaitHealthy(ctx context.Context, endpoint string, proxy *url.URL) error
	Thumbprint(ctx context.Context, host string, proxy *url.URL) (string, error)
}

type standInKey struct{}

// WithStandIn returns a context under which [WaitHealthy] and [Thumbprint] open no connection.
func WithStandIn(ctx context.Context, standIn StandIn) context.Context {
	return context.WithValue(ctx, standInKey{}, standIn)
}
