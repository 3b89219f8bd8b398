package token

import (
	"encoding/base64"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/google/go-cmp/cmp"
)

var (
	keys = aws.Credentials{AccessKeyID: "AKIDEXAMPLE", SecretAccessKey: "secret", SessionToken: "a+b/c="}
	noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
)

// The signature is the one that botocore, the AWS CLI's library, gives this request.
func TestATokenIsASignedRequestForTheCallersIdentity(t *testing.T) {
	token, err := Sign(t.Context(), keys, "cn-north-1", "prod", noon.In(time.FixedZone("", 13*3600)))
	if err != nil {
		t.Fatal(err)
	}
	encoded, ok := strings.CutPrefix(token.Value, "k8s-aws-v1.")
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	address, query, _ := strings.Cut(string(text), "?")
	if !ok || err != nil || address != "https://sts.cn-north-1.amazonaws.com.cn/" {
		t.Fatalf("%s decodes to %s, %v", token.Value, text, err)
	}
	got, _ := url.ParseQuery(query)
	want := url.Values{
		"Action":               {"GetCallerIdentity"},
		"Version":              {"2011-06-15"},
		"X-Amz-Algorithm":      {"AWS4-HMAC-SHA256"},
		"X-Amz-Credential":     {"AKIDEXAMPLE/20260102/cn-north-1/sts/aws4_request"},
		"X-Amz-Date":           {"20260102T120000Z"},
		"X-Amz-Expires":        {"60"},
		"X-Amz-Security-Token": {"a+b/c="},
		"X-Amz-SignedHeaders":  {"host;x-k8s-aws-id"},
		"X-Amz-Signature":      {"39a2e19fb5c00be23222246ce7de3e14744e62d9782cc295af5658a307e59514"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestATokenExpiresAfter14MinutesOrWithItsCredentials(t *testing.T) {
	for left, want := range map[time.Duration]string{0: "12:14:00Z", time.Hour: "12:14:00Z", 3 * time.Minute: "12:03:00Z"} {
		credentials := keys
		credentials.CanExpire, credentials.Expires = left != 0, noon.Add(left)
		token, err := Sign(t.Context(), credentials, "us-west-2", "prod", noon.In(time.FixedZone("", 3600)))
		if got := token.ExecCredential("").Status.ExpirationTimestamp; err != nil || got != "2026-01-02T"+want {
			t.Errorf("with %s left: got %s, %v; want %s", left, got, err, want)
		}
	}
}

func TestAPIVersionIsTheOneAskedFor(t *testing.T) {
	for info, want := range map[string]string{
		"": "v1beta1", " ": "v1beta1", "{}": "v1beta1",
		`{"apiVersion":"client.authentication.k8s.io/v1","spec":{"interactive":true}}`: "v1",
		`{"apiVersion": "client.authentication.k8s.io/v1alpha1"}`:                      "v1alpha1",
	} {
		if got, err := APIVersion(info); err != nil || got != apiGroup+want {
			t.Errorf("%q gave %s, %v; want %s", info, got, err, want)
		}
	}
	for _, info := range []string{"v1", "[]", `{"apiVersion":"client.authentication.k8s.io/v9"}`} {
		if _, err := APIVersion(info); err == nil || !strings.Contains(err.Error(), ExecInfoVariable) {
			t.Errorf("%q gave %v", info, err)
		}
	}
}
