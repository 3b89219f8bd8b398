package netproxy

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	socks "golang.org/x/net/proxy"
)

// patience bounds each step of a connection: opening a tunnel, or a handshake and
// its answer. Tests shorten it.
var patience = 8 * time.Second

// maxAnswer bounds what is read of an answer from a proxy or a health check.
const maxAnswer = 64 << 10

// ProxyError says that a proxy gave no tunnel.
type ProxyError struct {
	// Proxy is the proxy's URL without credentials.
	Proxy string
	// Target is the host and port that was asked for.
	Target string
	// Status is the proxy's HTTP status, or 0 if it sent none.
	Status int
	// Err is the cause when there is no Status.
	Err error
}

func (e *ProxyError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, http.StatusText(e.Status)))
	switch {
	case e.Status == http.StatusProxyAuthRequired:
		return fmt.Sprintf("proxy %s wants a valid user name and password (%s); check those in its URL", e.Proxy, status)
	case e.Status >= http.StatusInternalServerError:
		return fmt.Sprintf("proxy %s cannot reach %s (%s); check its DNS, routes and security groups", e.Proxy, e.Target, status)
	case e.Status != 0:
		return fmt.Sprintf("proxy %s refused a connection to %s (%s); allow that host on the proxy", e.Proxy, e.Target, status)
	}
	return fmt.Sprintf("proxy %s gave no connection to %s: %v; check its address, and that it is running", e.Proxy, e.Target, e.Err)
}

func (e *ProxyError) Unwrap() error { return e.Err }

// dial connects to target, a host and port, through proxy unless that is nil.
func dial(ctx context.Context, target string, proxy *url.URL) (net.Conn, error) {
	step, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if proxy == nil {
		return new(net.Dialer).DialContext(step, "tcp", target)
	}
	conn, err := tunnel(step, target, proxy)
	if err == nil {
		return conn, nil
	}
	if ctx.Err() != nil { // The caller gave up; the proxy is not to blame.
		return nil, ctx.Err()
	}
	failure := &ProxyError{Proxy: Redact(proxy), Target: target}
	var status refusal
	var timeout net.Error
	switch {
	case errors.As(err, &status):
		failure.Status = int(status)
	case step.Err() != nil, errors.As(err, &timeout) && timeout.Timeout():
		failure.Err = fmt.Errorf("no answer within %s", patience)
	default:
		failure.Err = err
	}
	return nil, failure
}

// Probe returns a [*ProxyError] unless something listens at a proxy's address.
func Probe(ctx context.Context, proxy *url.URL) error {
	if _, ok := ctx.Value(standInKey{}).(StandIn); ok {
		return nil
	}
	conn, err := dial(ctx, net.JoinHostPort(proxy.Hostname(), port(proxy)), nil)
	if err != nil {
		return &ProxyError{Proxy: Redact(proxy), Target: "the cluster", Err: err}
	}
	return conn.Close()
}

// refusal is a proxy's status when that is not success.
type refusal int

func (r refusal) Error() string { return http.StatusText(int(r)) }

func tunnel(ctx context.Context, target string, proxy *url.URL) (net.Conn, error) {
	address := net.JoinHostPort(proxy.Hostname(), port(proxy))
	var dialer socks.ContextDialer = new(net.Dialer)
	switch proxy.Scheme {
	case "socks5":
		client, err := socks.FromURL(proxy, new(net.Dialer))
		if err != nil {
			return nil, err
		}
		return client.(socks.ContextDialer).DialContext(ctx, "tcp", target)
	case "https":
		dialer = new(tls.Dialer)
	}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	err = connect(conn, target, proxy)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks an HTTP proxy for a tunnel. http.Transport can do that too, but it
// waits a minute for a silent proxy and cannot tell it from a silent server.
func connect(conn net.Conn, target string, proxy *url.URL) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if HasCredentials(proxy) {
		password, _ := proxy.User.Password()
		pair := proxy.User.Username() + ":" + password
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// The buffer cannot swallow tunnelled bytes: in TLS the client speaks first.
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxAnswer)), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		// The parser's error would quote the answer, which may echo the password.
		return errors.New("it did not answer as an HTTP proxy does")
	}
	if answer.StatusCode/100 != 2 {
		return refusal(answer.StatusCode)
	}
	return nil
}

// dialTLS returns a connection to host, on port 443 unless it names another, whose
// certificate has been verified.
func dialTLS(ctx context.Context, host string, config *tls.Config, proxy *url.URL) (*tls.Conn, error) {
	target := url.URL{Scheme: "https", Host: host}
	raw, err := dial(ctx, net.JoinHostPort(target.Hostname(), port(&target)), proxy)
	if err != nil {
		return nil, err
	}
	config = config.Clone()
	config.ServerName = target.Hostname()
	conn := tls.Client(raw, config)
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := conn.HandshakeContext(ctx); err != nil {
		raw.Close()
		return nil, fmt.Errorf("TLS handshake: %w", err)
	}
	return conn, nil
}
