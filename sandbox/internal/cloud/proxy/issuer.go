package proxy

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/pki"
)

var issuerHost = regexp.MustCompile(`^oidc\.eks\.([a-z0-9-]+)\.(.+):443$`)

// IsIssuer reports whether a host and port are those of EKS's OIDC issuer in some region.
func IsIssuer(target string) bool {
	m := issuerHost.FindStringSubmatch(target)
	return m != nil && m[2] == awsapi.PartitionOf(m[1]).DNSSuffix
}

// IssuerTLS returns the issuer's side of TLS: for each region a leaf, under one intermediate, under root.
func IssuerTLS(root *pki.Certificate) (*tls.Config, error) {
	intermediate, err := pki.NewAuthority("Slipway sandbox intermediate", root)
	return &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if !IsIssuer(hello.ServerName + ":443") {
			return nil, fmt.Errorf("%q is not an OIDC issuer", hello.ServerName)
		}
		leaf, err := intermediate.Server(hello.ServerName)
		if err != nil {
			return nil, err
		}
		return leaf.TLS(), nil
	}}, err
}

// ServeIssuer gives any cluster's discovery document. Its key set is empty, as no pod ever gets a token.
func ServeIssuer(w http.ResponseWriter, r *http.Request) {
	var document map[string]any
	if path, ok := strings.CutSuffix(r.URL.Path, "/.well-known/openid-configuration"); ok {
		issuer := "https://" + r.Host + path
		document = map[string]any{"issuer": issuer, "jwks_uri": issuer + "/keys"}
	} else if strings.HasSuffix(r.URL.Path, "/keys") {
		document = map[string]any{"keys": []any{}}
	} else {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(document) // The client may have left.
}
