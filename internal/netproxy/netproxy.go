// Package netproxy owns the two connections that the plugin opens itself, to a
// cluster's health check and to its OIDC issuer, and the choice of a proxy for them.
// No error from this package holds a proxy's user name or password.
package netproxy

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// defaultPorts lists the schemes that a kubeconfig's proxy-url takes.
var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

// A URL that does not parse cannot be redacted, so these quote none of it.
var (
	errMalformed = errors.New("not a valid proxy URL; write http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, " +
		"and percent-encode characters such as / # ? % and spaces in the password")
	errScheme = errors.New("a proxy URL must start with http://, https:// or socks5://")
	errPort   = errors.New("a proxy's port must be between 1 and 65535")
)

// Parse reads a proxy URL as people type it: spaces around it are dropped, and no
// scheme means http.
func Parse(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	proxy, err := url.Parse(text)
	// An @ after the host means that a / ? or # in the password cut the URL short,
	// and that part of the password now stands where the host belongs.
	if err != nil || proxy.Hostname() == "" || strings.Contains(proxy.Path+proxy.RawQuery+proxy.Fragment, "@") {
		return nil, errMalformed
	}
	// "http:/host" would otherwise name a proxy called http.
	if strings.HasSuffix(proxy.Host, ":") {
		return nil, errMalformed
	}
	if proxy.Scheme == "socks5h" { // Go always lets a SOCKS proxy resolve names.
		proxy.Scheme = "socks5"
	}
	if defaultPorts[proxy.Scheme] == "" {
		return nil, errScheme
	}
	if n, err := strconv.ParseUint(port(proxy), 10, 16); err != nil || n == 0 {
		return nil, errPort
	}
	return proxy, nil
}

func port(proxy *url.URL) string {
	return cmp.Or(proxy.Port(), defaultPorts[proxy.Scheme])
}

// Redact names a proxy for a message. The user name goes with the password,
// because some proxies take a token in its place. A nil proxy gives "".
func Redact(proxy *url.URL) string {
	if proxy == nil {
		return ""
	}
	return proxy.Scheme + "://" + proxy.Host
}

// HasCredentials reports whether proxy, which may be nil, must be kept secret.
func HasCredentials(proxy *url.URL) bool {
	return proxy != nil && proxy.User.String() != ""
}

// ForHost returns the proxy for an HTTPS connection to host, or nil for a direct
// one. An explicit proxy always applies. Otherwise the first of HTTPS_PROXY,
// https_proxy, HTTP_PROXY and http_proxy does, unless NO_PROXY lists the host or it
// is a loopback address. The host may have a port.
func ForHost(explicit, host string, getenv func(string) string) (*url.URL, error) {
	if strings.TrimSpace(explicit) != "" {
		return Parse(explicit)
	}
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"} {
		value := strings.TrimSpace(getenv(name))
		if value == "" {
			continue
		}
		if exempt(host, cmp.Or(getenv("NO_PROXY"), getenv("no_proxy"))) {
			break
		}
		proxy, err := Parse(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return proxy, nil
	}
	return nil, nil
}

// exempt applies NO_PROXY by the rules of every Go client, kubectl included. The
// library only answers with a proxy or none, so it is given a placeholder.
func exempt(host, noProxy string) bool {
	config := httpproxy.Config{HTTPSProxy: "http://proxy.invalid", NoProxy: noProxy}
	proxy, err := config.ProxyFunc()(&url.URL{Scheme: "https", Host: host})
	return err == nil && proxy == nil
}
