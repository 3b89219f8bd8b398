package netproxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

// ErrNotHealthy is wrapped by the error of a wait that ran out of time.
var ErrNotHealthy = errors.New("the cluster's endpoint did not become healthy")

const (
	firstInterval = 100 * time.Millisecond
	lastInterval  = 3 * time.Second
)

// WaitHealthy polls /healthz at a cluster's endpoint until it answers 200. When ctx
// ends first, the error wraps [ErrNotHealthy] and gives the last cause.
//
// A proxy that is at fault ends the wait at once with a [*ProxyError]. One that
// answers 5xx does not: a new endpoint's name takes a while to resolve.
func WaitHealthy(ctx context.Context, endpoint, caBase64 string, proxy *url.URL) error {
	if standIn, ok := ctx.Value(standInKey{}).(StandIn); ok {
		return standIn.WaitHealthy(ctx, endpoint, proxy)
	}
	server, err := url.Parse(endpoint)
	if err != nil || server.Scheme != "https" || server.Hostname() == "" {
		return fmt.Errorf("the cluster's endpoint %q is not an https URL", endpoint)
	}
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	if pem, err := base64.StdEncoding.DecodeString(caBase64); err != nil || !config.RootCAs.AppendCertsFromPEM(pem) {
		return errors.New("the cluster's certificate authority is not a PEM certificate in base64")
	}
	var last error
	for interval := firstInterval; ; interval = min(2*interval, lastInterval) {
		err := checkHealth(ctx, server, config, proxy)
		var failure *ProxyError
		switch {
		case err == nil:
			return nil
		case errors.As(err, &failure) && failure.Status < http.StatusInternalServerError:
			return failure
		case last == nil || ctx.Err() == nil: // An attempt that was cut short explains nothing.
			last = err
		}
		select {
		case <-ctx.Done():
			//nolint:errorlint // callers tell the two outcomes apart, so this must not unwrap to a ProxyError
			return fmt.Errorf("%w: %s: %v", ErrNotHealthy, server.Host, last)
		case <-time.After(interval):
		}
	}
}

func checkHealth(ctx context.Context, server *url.URL, config *tls.Config, proxy *url.URL) error {
	conn, err := dialTLS(ctx, server.Host, config, proxy)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.JoinPath("healthz").String(), nil)
	if err != nil {
		return err
	}
	request.Close = true
	if err := request.Write(conn); err != nil {
		return err
	}
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxAnswer)), request)
	if err != nil && ctx.Err() != nil {
		return errors.New("/healthz did not answer")
	} else if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("/healthz answered %d", answer.StatusCode)
	}
	return nil
}
