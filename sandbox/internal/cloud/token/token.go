// Package token verifies the bearer tokens of EKS. A token is a presigned call of STS's
// GetCallerIdentity. EKS makes that call; the sandbox never does, and signs the call again instead.
package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

const (
	prefix        = "k8s-aws-v1."
	maxLength     = 4096
	lifetime      = 15 * time.Minute
	clusterHeader = "x-k8s-aws-id"
)

var allowedParams = []string{
	"Action", "Version", "X-Amz-Algorithm", "X-Amz-Credential", "X-Amz-Date", "X-Amz-Expires",
	"X-Amz-Security-Token", "X-Amz-Signature", "X-Amz-SignedHeaders",
}

// A Verifier knows the secret of every access key that the sandbox has issued. It is safe for concurrent use.
type Verifier struct {
	// Endpoint is the host and port of the sandbox's own STS, for which SDKs sign when they are pointed at it.
	Endpoint string
	secrets  sync.Map
}

// Add makes an access key known.
func (v *Verifier) Add(accessKeyID, secret string) { v.secrets.Store(accessKeyID, secret) }

var issuedKey = struct{ id, secret *regexp.Regexp }{
	id:     regexp.MustCompile(`<AccessKeyId>([^<]+)<`),
	secret: regexp.MustCompile(`<SecretAccessKey>([^<]+)<`),
}

// Learn adds the access key, if any, that a response of STS or IAM hands out.
func (v *Verifier) Learn(body []byte) {
	if id, secret := issuedKey.id.FindSubmatch(body), issuedKey.secret.FindSubmatch(body); id != nil && secret != nil {
		v.Add(string(id[1]), string(secret[1]))
	}
}

// Verify returns who signed a token for the named cluster in a region. Its errors hold no part of the token.
func (v *Verifier) Verify(token, cluster, region string, now time.Time) (awsapi.Scope, error) {
	call, err := decode(token)
	if err != nil {
		return awsapi.Scope{}, err
	}
	query := call.Query()
	if err := checkQuery(query, now); err != nil {
		return awsapi.Scope{}, err
	}
	credential := strings.Split(query.Get("X-Amz-Credential"), "/")
	if len(credential) != 5 || credential[3] != "sts" {
		return awsapi.Scope{}, errors.New("the token is not signed for STS")
	}
	signer := awsapi.Scope{AccessKeyID: credential[0], Region: credential[2]}
	secret, known := v.secrets.Load(signer.AccessKeyID)
	switch {
	case awsapi.PartitionOf(signer.Region) != awsapi.PartitionOf(region) || !v.isSTS(call, signer.Region):
		return awsapi.Scope{}, errors.New("the token is not for an STS endpoint of the cluster's partition")
	case !known:
		return awsapi.Scope{}, errors.New("the token's access key is not one of this sandbox")
	case !hmac.Equal([]byte(sign(call, cluster, secret.(string), credential[1:])), []byte(query.Get("X-Amz-Signature"))):
		return awsapi.Scope{}, errors.New("the token's signature is wrong, or is for another cluster")
	}
	return signer, nil
}

func decode(token string) (*url.URL, error) {
	encoded, ok := strings.CutPrefix(token, prefix)
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	if !ok || err != nil || len(token) > maxLength {
		return nil, fmt.Errorf("the token is not %s and unpadded base64url, in at most %d bytes", prefix, maxLength)
	}
	call, err := url.Parse(string(text))
	if err != nil || call.Path != "/" {
		return nil, errors.New("the token does not hold a URL with the path /")
	}
	return call, nil
}

func checkQuery(query url.Values, now time.Time) error {
	for name, values := range query {
		if !slices.Contains(allowedParams, name) || len(values) != 1 {
			return errors.New("the token has a parameter that is unknown or repeated")
		}
	}
	expires, expiresErr := strconv.Atoi(query.Get("X-Amz-Expires"))
	signed, dateErr := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	switch {
	case query.Get("Action") != "GetCallerIdentity":
		return errors.New("the token is not a call of GetCallerIdentity")
	case query.Get("X-Amz-SignedHeaders") != "host;"+clusterHeader:
		return errors.New("the token must sign the headers host and " + clusterHeader)
	case expiresErr != nil || expires < 0 || expires > 900:
		return errors.New("the token needs an X-Amz-Expires from 0 to 900")
	case dateErr != nil || now.Sub(signed).Abs() > lifetime:
		return errors.New("the token has expired")
	}
	return nil
}

func (v *Verifier) isSTS(call *url.URL, region string) bool {
	partition := awsapi.PartitionOf(region)
	hosts := []string{"sts." + region + "." + partition.DNSSuffix, "sts-fips." + region + "." + partition.DNSSuffix}
	if partition.ID == "aws" {
		hosts = append(hosts, "sts.amazonaws.com", "sts."+region+".api.aws")
	}
	return call.Host == v.Endpoint || call.Scheme == "https" && slices.Contains(hosts, call.Host)
}

// sign computes Signature Version 4. The cluster's name is in no other part of a token.
func sign(call *url.URL, cluster, secret string, scope []string) string {
	query := call.Query()
	query.Del("X-Amz-Signature")
	request := strings.Join([]string{
		"GET", "/", strings.ReplaceAll(query.Encode(), "+", "%20"),
		"host:" + call.Host, clusterHeader + ":" + cluster, "",
		"host;" + clusterHeader, fmt.Sprintf("%x", sha256.Sum256(nil)),
	}, "\n")
	text := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", query.Get("X-Amz-Date"), strings.Join(scope, "/"), sha256.Sum256([]byte(request)))
	key := []byte("AWS4" + secret)
	for _, part := range slices.Concat(scope, []string{text}) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", key)
}
