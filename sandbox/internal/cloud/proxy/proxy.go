// Package proxy plays a company's HTTP proxy, which stands inside the VPC. It reaches the sandbox's
// cluster endpoints and OIDC issuer, all on loopback, and no other host.
package proxy

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/apilog"
)

// User is the name that goes with a password.
const User = "sandbox"

// Passwords are both valid, so that a change from one to the other can be tried.
var Passwords = []string{"first-secret", "second-secret"}

// A Proxy serves CONNECT requests.
type Proxy struct {
	// Route returns the address that stands for a host and port, if there is one.
	Route        func(target string) (address string, ok bool)
	NeedPassword bool
	Log          *apilog.Log
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	entry := apilog.Entry{Service: "proxy", Action: r.Method, Resources: []string{r.Host}, Status: http.StatusOK}
	refuse := func(status int, code, reason string) {
		entry.Status, entry.Error = status, code
		p.Log.Add(entry)
		refuse(w, status, reason)
	}
	if p.NeedPassword && !hasPassword(r) {
		refuse(http.StatusProxyAuthRequired, "ProxyAuthenticationRequired", "Proxy Authentication Required")
		return
	}
	address, ok := p.Route(r.Host)
	if !ok || r.Method != http.MethodConnect {
		refuse(http.StatusForbidden, "SandboxUnsupported", "Forbidden: the Slipway sandbox does not serve "+r.Host)
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		refuse(http.StatusBadGateway, "BadGateway", "Bad Gateway: "+r.Host+" is gone")
		return
	}
	defer server.Close()
	p.Log.Add(entry)
	tunnel(w, server)
}

func hasPassword(r *http.Request) bool {
	asOrigin := http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
	user, password, _ := asOrigin.BasicAuth()
	return user == User && slices.Contains(Passwords, password)
}

// refuse writes its own status line, because that is all that clients show of a failed CONNECT.
func refuse(w http.ResponseWriter, status int, reason string) {
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	fmt.Fprintf(client, "HTTP/1.1 %d %s\r\n", status, reason)
	if status == http.StatusProxyAuthRequired {
		fmt.Fprint(client, "Proxy-Authenticate: Basic realm=\"Slipway sandbox\"\r\n")
	}
	fmt.Fprintf(client, "Connection: close\r\nContent-Length: %d\r\n\r\n%s\n", len(reason)+1, reason)
}

// tunnel joins the client to the server until either leaves. Neither is there to hear of an error.
func tunnel(w http.ResponseWriter, server net.Conn) {
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	fmt.Fprint(client, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, buffered)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}
