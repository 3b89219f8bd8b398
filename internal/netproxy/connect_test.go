package netproxy

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha1"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// privateHost is only ever given to a proxy, which leads it to a loopback server.
const privateHost = "cluster.invalid"

type certificate struct {
	*x509.Certificate
	key ed25519.PrivateKey
}

// issue makes a certificate, self-signed if issuer is nil. A name always gets the
// same key, so issuing it twice cross-signs it.
func issue(t *testing.T, name string, issuer *certificate) *certificate {
	t.Helper()
	c := &certificate{key: ed25519.NewKeyFromSeed([]byte((name + strings.Repeat(".", 32))[:32])), Certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour),
		IsCA: name != "leaf", BasicConstraintsValid: true,
	}}
	if !c.IsCA {
		c.DNSNames, c.IPAddresses = []string{privateHost}, []net.IP{net.IPv4(127, 0, 0, 1)}
	}
	if issuer == nil {
		issuer = c
	}
	der, err := x509.CreateCertificate(rand.Reader, c.Certificate, issuer.Certificate, c.key.Public(), issuer.key)
	if err == nil {
		c.Certificate, err = x509.ParseCertificate(der)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func serveTLS(t *testing.T, handler http.HandlerFunc, chain ...*certificate) string {
	sent := tls.Certificate{PrivateKey: chain[0].key}
	for _, c := range chain {
		sent.Certificate = append(sent.Certificate, c.Raw)
	}
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{sent}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// serveCluster starts an API server whose first checks fail.
func serveCluster(t *testing.T, failures int32) (address, ca string) {
	root := issue(t, "root", nil)
	var checks atomic.Int32
	address = serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" || checks.Add(1) <= failures {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}, issue(t, "leaf", root))
	return address, base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Raw}))
}

// serveProxy starts a proxy that tunnels to address whenever verdict says 200.
func serveProxy(t *testing.T, address string, verdict func(*http.Request) int) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != privateHost+":443" {
			t.Errorf("the proxy was asked to %s %s", r.Method, r.Host)
		}
		if status := verdict(r); status != http.StatusOK {
			w.WriteHeader(status)
			return
		}
		client, _, _ := http.NewResponseController(w).Hijack()
		splice(client, address, "HTTP/1.1 200 OK\r\n\r\n")
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func splice(client net.Conn, address, greeting string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	_, _ = io.WriteString(client, greeting)
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

func serveRaw(t *testing.T, handle func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	if handle == nil {
		listener.Close()
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { defer conn.Close(); handle(conn) }()
		}
	}()
	return listener.Addr().String()
}

func silence(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }

func always(status int) func(*http.Request) int { return func(*http.Request) int { return status } }

func within(t *testing.T, limit time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return ctx
}

func TestThumbprintIsOfTheCertificateBelowTheRoot(t *testing.T) {
	old := issue(t, "old root", nil)
	root, crossSigned := issue(t, "root", nil), issue(t, "root", old)
	middle := issue(t, "middle", root)
	leaf := issue(t, "leaf", middle)
	for _, c := range []struct {
		name          string
		sent          []*certificate
		trusted, want *certificate
	}{
		{"the root is not sent", []*certificate{leaf, middle}, root, middle},
		{"the root is sent, out of order", []*certificate{leaf, root, middle}, root, middle},
		{"a stray certificate is ignored", []*certificate{leaf, middle, issue(t, "stray", old)}, root, middle},
		{"cross-signed, on a machine with the old root", []*certificate{leaf, middle, crossSigned}, old, crossSigned},
		{"cross-signed, on a machine with the new root", []*certificate{leaf, middle, crossSigned}, root, crossSigned},
	} {
		t.Run(c.name, func(t *testing.T) {
			roots := x509.NewCertPool()
			roots.AddCert(c.trusted.Certificate)
			proxy := serveProxy(t, serveTLS(t, nil, c.sent...), always(http.StatusOK))
			got, err := thumbprint(t.Context(), privateHost, roots, mustParse(t, proxy))
			if want := sha1.Sum(c.want.Raw); err != nil || got != hex.EncodeToString(want[:]) {
				t.Errorf("got %s, %v; want %x", got, err, want)
			}
		})
	}
	if _, err := Thumbprint(t.Context(), serveTLS(t, nil, leaf, middle), nil); !errors.As(err, new(*tls.CertificateVerificationError)) {
		t.Errorf("an untrusted issuer gave %v", err)
	}
}

func TestWaitHealthyPollsUntilTheClusterAnswers(t *testing.T) {
	address, ca := serveCluster(t, 2)
	if err := WaitHealthy(within(t, time.Minute), "https://"+address, ca, nil); err != nil {
		t.Error(err)
	}
}

func TestWaitHealthyOutlastsAProxyThatCannotYetResolveTheCluster(t *testing.T) {
	address, ca := serveCluster(t, 0)
	var tries atomic.Int32
	proxy := serveProxy(t, address, func(r *http.Request) int {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("me:p/w")) {
			return http.StatusProxyAuthRequired
		}
		if tries.Add(1) < 3 {
			return http.StatusBadGateway
		}
		return http.StatusOK
	})
	if err := WaitHealthy(within(t, time.Minute), "https://"+privateHost, ca, mustParse(t, "me:p%2Fw@"+proxy)); err != nil {
		t.Error(err)
	}
}

func TestASOCKSProxyResolvesTheName(t *testing.T) {
	address, ca := serveCluster(t, 0)
	proxy := serveRaw(t, func(conn net.Conn) {
		request := make([]byte, 512)
		_, _ = conn.Read(request)
		_, _ = conn.Write([]byte{5, 0})
		if n, _ := conn.Read(request); strings.Contains(string(request[:n]), privateHost) {
			splice(conn, address, "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00")
		}
	})
	if err := WaitHealthy(within(t, time.Minute), "https://"+privateHost, ca, mustParse(t, "socks5://"+proxy)); err != nil {
		t.Error(err)
	}
}

func TestWaitHealthyEndsWithItsContext(t *testing.T) {
	sick, ca := serveCluster(t, 1000)
	for name, address := range map[string]string{"sick": sick, "silent": serveRaw(t, silence), "dead": serveRaw(t, nil)} {
		err := WaitHealthy(within(t, 200*time.Millisecond), "https://"+address, ca, nil)
		if !errors.Is(err, ErrNotHealthy) || !strings.Contains(err.Error(), address) {
			t.Errorf("a %s endpoint gave %v", name, err)
		}
	}
	err := WaitHealthy(within(t, 200*time.Millisecond), "https://"+privateHost, ca, mustParse(t, serveProxy(t, "", always(502))))
	if !errors.Is(err, ErrNotHealthy) || errors.As(err, new(*ProxyError)) {
		t.Errorf("an endpoint that the proxy cannot reach gave %v", err)
	}
}

func TestWaitHealthyRefusesBadArguments(t *testing.T) {
	address, ca := serveCluster(t, 0)
	for _, c := range [][3]string{{address, ca, "not an https URL"}, {"https://" + address, "bm8=", "not a PEM certificate"}} {
		if err := WaitHealthy(within(t, time.Minute), c[0], c[1], nil); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}

func TestAFaultyProxyIsNamedWithItsCauseAndWithoutItsPassword(t *testing.T) {
	_, ca := serveCluster(t, 0)
	echo := func(conn net.Conn) { _, _ = io.WriteString(conn, "hunter2\r\n"); silence(conn) }
	for _, c := range []struct{ name, scheme, address, want string }{
		{"dead", "http", serveRaw(t, nil), "refused"},
		{"silent", "http", serveRaw(t, silence), "no answer within"},
		{"silent over TLS", "https", serveRaw(t, silence), "no answer within"},
		{"silent SOCKS", "socks5", serveRaw(t, silence), "no answer within"},
		{"refusing", "http", serveProxy(t, "", always(403)), "403 Forbidden"},
		{"rejecting the password", "http", serveProxy(t, "", always(407)), "user name and password"},
		{"no proxy at all", "http", serveRaw(t, echo), "did not answer as an HTTP proxy"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if strings.HasPrefix(c.name, "silent") {
				defer func(usual time.Duration) { patience = usual }(patience)
				patience = 100 * time.Millisecond
			}
			proxy := mustParse(t, c.scheme+"://me:hunter2@"+c.address)
			_, thumbprintErr := Thumbprint(t.Context(), privateHost, proxy)
			for _, err := range []error{thumbprintErr, WaitHealthy(within(t, time.Minute), "https://"+privateHost, ca, proxy)} {
				if !errors.As(err, new(*ProxyError)) {
					t.Fatalf("got %v, want a ProxyError", err)
				}
				if text := err.Error(); !strings.Contains(text, c.address) || !strings.Contains(text, c.want) || strings.Contains(text, "hunter2") {
					t.Errorf("got %q, want %q", text, c.want)
				}
			}
		})
	}
}
