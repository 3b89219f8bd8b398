package netproxy

import (
	"net/url"
	"strings"
	"testing"
)

func TestParseTakesProxiesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"http://proxy:3128":            "http://proxy:3128",
		" proxy:3128\r\n":              "http://proxy:3128", //nolint:gocritic // The spaces are what is tested.
		"10.0.0.1":                     "http://10.0.0.1",
		"[fd00::1]:8080":               "http://[fd00::1]:8080",
		"HTTPS://proxy/":               "https://proxy/",
		"me:p%2Fw@proxy:3128":          "http://me:p%2Fw@proxy:3128",
		"http://me:p@w@proxy:3128":     "http://me:p%40w@proxy:3128",
		"socks5h://127.0.0.1:1080":     "socks5://127.0.0.1:1080",
		"socks5://me:pw@127.0.0.1:108": "socks5://me:pw@127.0.0.1:108",
	} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
}

var badProxies = []string{
	"", "http://", "http:/proxy", "ftp://me:hunter2@proxy", "http://me:hunter2@proxy:99999", "http://me:hunter2@proxy:0",
	"http://me:hunter2", "http://me:hunter2 x@proxy", "http://me:hunter2%@proxy", "http://me:hunter2/x@proxy",
	"http://me:1234/hunter2@proxy", "http://me:1234#hunter2@proxy", "http://me:1234?hunter2@proxy", "hunter2://x@proxy",
}

func TestParseRefusesWithoutShowingThePassword(t *testing.T) {
	for _, text := range badProxies {
		if got, err := Parse(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Parse(%q) = %v, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(badProxies, "me:pw@proxy:1", "[::1]") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		proxy, err := Parse(text)
		if err != nil {
			return
		}
		if strings.Contains(Redact(proxy), "@") {
			t.Errorf("Redact kept credentials: %s", Redact(proxy))
		}
		if again, err := Parse(proxy.String()); err != nil || again.Host != proxy.Host || again.User.String() != proxy.User.String() {
			t.Errorf("%q reads back as %v, %v", proxy, again, err)
		}
	})
}

func TestCredentialsAreFoundAndRedacted(t *testing.T) {
	for text, secret := range map[string]bool{"me:pw@proxy:1": true, "token@proxy:1": true, ":pw@proxy:1": true, "proxy:1": false} {
		if proxy := mustParse(t, text); HasCredentials(proxy) != secret || Redact(proxy) != "http://proxy:1" {
			t.Errorf("%s: HasCredentials = %t, Redact = %s", text, HasCredentials(proxy), Redact(proxy))
		}
	}
	if HasCredentials(nil) || Redact(nil) != "" {
		t.Error("no proxy has no credentials and no name")
	}
}

func TestForHost(t *testing.T) {
	type env = map[string]string
	for _, c := range []struct {
		name, explicit string
		env            env
		want           string
	}{
		{"nothing set means direct", "", nil, ""},
		{"an explicit proxy beats the environment and NO_PROXY", "x:1", env{"HTTPS_PROXY": "a:1", "NO_PROXY": "*"}, "http://x:1"},
		{"HTTPS_PROXY is first", "", env{"HTTPS_PROXY": "a:1", "https_proxy": "b:1"}, "http://a:1"},
		{"https_proxy is second", "", env{"HTTPS_PROXY": " ", "https_proxy": "b:1", "HTTP_PROXY": "c:1"}, "http://b:1"},
		{"HTTP_PROXY is third", "", env{"HTTP_PROXY": "c:1", "http_proxy": "d:1"}, "http://c:1"},
		{"http_proxy is last", "", env{"http_proxy": "d:1"}, "http://d:1"},
		{"NO_PROXY exempts a domain", "", env{"HTTP_PROXY": "c:1", "NO_PROXY": "x.test, .EKS.example"}, ""},
		{"no_proxy does too", "", env{"HTTP_PROXY": "c:1", "no_proxy": "eks.example"}, ""},
		{"NO_PROXY matches whole labels", "", env{"HTTP_PROXY": "c:1", "NO_PROXY": "ks.example"}, "http://c:1"},
		{"an exempt host ignores a broken proxy", "", env{"HTTP_PROXY": "ftp://c", "NO_PROXY": "*"}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := ForHost(c.explicit, "api.eks.example", func(name string) string { return c.env[name] })
			if err != nil || Redact(got) != c.want {
				t.Errorf("got %v, %v; want %q", got, err, c.want)
			}
		})
	}
	_, err := ForHost("", "api.eks.example", func(name string) string { return env{"http_proxy": "ftp://c"}[name] })
	if err == nil || !strings.HasPrefix(err.Error(), "http_proxy: ") {
		t.Errorf("a broken variable must be named, got %v", err)
	}
}

func mustParse(t *testing.T, text string) *url.URL {
	t.Helper()
	proxy, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return proxy
}
