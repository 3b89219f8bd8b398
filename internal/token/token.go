// Package token makes the bearer tokens that EKS takes, and finds the AWS
// credentials that sign them.
//
// A token is a signed request for sts:GetCallerIdentity that is never sent from
// here: the cluster sends it, to learn who the caller is.
package token

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/slipway-eks/slipway/internal/partition"
)

const (
	prefix = "k8s-aws-v1."
	// clusterHeader is signed, so that one cluster cannot replay a token to another.
	clusterHeader = "x-k8s-aws-id"
	// STS honours the request for 15 minutes, whatever X-Amz-Expires says. The
	// spare minute covers clocks that disagree.
	lifetime = 14 * time.Minute
)

// Token is a bearer token for one cluster.
type Token struct {
	Value string
	// Expires is when a client should ask for another.
	Expires time.Time
}

// Sign returns a token for the named cluster. It uses no network.
//
// The request names the region's standard STS host. Endpoint overrides say how this
// machine reaches AWS, and the cluster would refuse a token that followed them.
func Sign(ctx context.Context, credentials aws.Credentials, region, cluster string, now time.Time) (Token, error) {
	request := &http.Request{
		Method: http.MethodGet,
		URL: &url.URL{
			Scheme:   "https",
			Host:     "sts." + region + "." + partition.Of(region).DNSSuffix,
			Path:     "/",
			RawQuery: "Action=GetCallerIdentity&Version=2011-06-15&X-Amz-Expires=60",
		},
		Header: http.Header{},
	}
	request.Header.Set(clusterHeader, cluster)
	noBody := sha256.Sum256(nil)
	signed, _, err := v4.NewSigner().PresignHTTP(ctx, credentials, request, hex.EncodeToString(noBody[:]), "sts", region, now)
	if err != nil {
		return Token{}, fmt.Errorf("signing the token: %w", err)
	}
	expires := now.Add(lifetime)
	// A token dies with the credentials that signed it.
	if credentials.CanExpire && credentials.Expires.Before(expires) {
		expires = credentials.Expires
	}
	return Token{Value: prefix + base64.RawURLEncoding.EncodeToString([]byte(signed)), Expires: expires}, nil
}
