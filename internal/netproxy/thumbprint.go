package netproxy

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
)

// Thumbprint returns what IAM records for the OIDC issuer at host: the SHA-1, in
// lower-case hex, of the certificate just below the root. The host, which may have a
// port, must be trusted by this machine. A nil proxy means a direct connection.
func Thumbprint(ctx context.Context, host string, proxy *url.URL) (string, error) {
	if standIn, ok := ctx.Value(standInKey{}).(StandIn); ok {
		return standIn.Thumbprint(ctx, host, proxy)
	}
	return thumbprint(ctx, host, nil, proxy)
}

func thumbprint(ctx context.Context, host string, roots *x509.CertPool, proxy *url.URL) (string, error) {
	conn, err := dialTLS(ctx, host, &tls.Config{RootCAs: roots}, proxy)
	if err != nil {
		return "", fmt.Errorf("reading the certificate of %s: %w", host, err)
	}
	defer conn.Close()
	sum := sha1.Sum(belowRoot(conn.ConnectionState().PeerCertificates).Raw)
	return hex.EncodeToString(sum[:]), nil
}

// belowRoot climbs from the leaf through the certificates that the server sent, and
// returns the last that is not a root.
//
// It does not use the verifier's chains. Where a root is cross-signed, as Amazon's
// are, those end at whichever root a machine's trust store has, and two people's
// previews of one stack would disagree.
func belowRoot(sent []*x509.Certificate) *x509.Certificate {
	top, rest := sent[0], slices.Clone(sent[1:])
	for {
		i := slices.IndexFunc(rest, func(issuer *x509.Certificate) bool {
			isRoot := bytes.Equal(issuer.RawSubject, issuer.RawIssuer)
			return !isRoot && top.CheckSignatureFrom(issuer) == nil
		})
		if i < 0 {
			return top
		}
		top = rest[i]
		rest = slices.Delete(rest, i, i+1)
	}
}
