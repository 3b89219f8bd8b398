package proxy

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/apilog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/pki"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheProxyReachesItsRoutesAndNothingElse(t *testing.T) {
	root := must(pki.NewAuthority("root", nil))
	issuer := httptest.NewUnstartedServer(http.HandlerFunc(ServeIssuer))
	issuer.TLS = must(IssuerTLS(root))
	issuer.StartTLS()
	defer issuer.Close()
	log := must(apilog.Create(filepath.Join(t.TempDir(), "log")))
	defer log.Close()
	server := httptest.NewServer(&Proxy{NeedPassword: true, Log: log, Route: func(target string) (string, bool) {
		return issuer.Listener.Addr().String(), IsIssuer(target)
	}})
	defer server.Close()

	const cluster = "https://oidc.eks.us-west-2.amazonaws.com/id/A"
	first, second := url.UserPassword(User, Passwords[0]), url.UserPassword(User, Passwords[1])
	for _, c := range []struct {
		user         *url.Userinfo
		target, says string
	}{
		{first, cluster + "/.well-known/openid-configuration", `"issuer":"` + cluster + `"`},
		{second, "https://oidc.eks.cn-north-1.amazonaws.com.cn/id/A/keys", `"keys":[]`},
		{nil, cluster, "Proxy Authentication Required"},
		{url.UserPassword(User, "wrong"), cluster, "Proxy Authentication Required"},
		{first, "https://outside.invalid", "sandbox does not serve outside.invalid:443"},
		{first, "https://oidc.eks.us-west-2.invalid", "sandbox does not serve"},
		{first, "http://outside.invalid", "sandbox does not serve"},
	} {
		client := http.Client{Transport: &http.Transport{
			Proxy:           http.ProxyURL(&url.URL{Scheme: "http", User: c.user, Host: server.Listener.Addr().String()}),
			TLSClientConfig: &tls.Config{RootCAs: root.Pool()}, DisableKeepAlives: true,
		}}
		response, err := client.Get(c.target)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(must(io.ReadAll(response.Body)))
			response.Body.Close()
		}
		if !strings.Contains(got, c.says) {
			t.Errorf("%s as %s gives %q, not %q", c.target, c.user, got, c.says)
		}
	}
}
