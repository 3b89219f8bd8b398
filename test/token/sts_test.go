package token_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
)

// The session token has the characters that a URL must escape.
var keys = struct{ AccessKeyID, SecretAccessKey, SessionToken string }{"ASIAEXAMPLE", "not/a+secret", "session/token+with=="}

const caller = "user/alice"

// The verifier has no other way to be given a transport. So no request leaves this process.
func init() { http.DefaultTransport = sts{} }

// sts answers GetCallerIdentity if a request is signed with keys. It follows AWS's description
// of Signature Version 4, so that it cannot share a mistake with the SDK's signer or its use.
type sts struct{}

func (sts) RoundTrip(request *http.Request) (*http.Response, error) {
	answer := httptest.NewRecorder()
	if request.URL.Query().Get("X-Amz-Signature") != signature(request) || request.URL.Query().Get("X-Amz-Security-Token") != keys.SessionToken {
		http.Error(answer, "SignatureDoesNotMatch", http.StatusForbidden)
		return answer.Result(), nil
	}
	fmt.Fprintf(answer, `{"GetCallerIdentityResponse": {"GetCallerIdentityResult":
		{"Account": "111122223333", "Arn": "arn:aws:iam::111122223333:%s", "UserId": "AIDAEXAMPLE"}}}`, caller)
	return answer.Result(), nil
}

func signature(request *http.Request) string {
	query := request.URL.Query()
	query.Del("X-Amz-Signature")
	date, region := query.Get("X-Amz-Date"), strings.Split(request.URL.Host, ".")[1]
	scope := []string{date[:len("20060102")], region, "sts", "aws4_request"}
	canonical := strings.Join([]string{
		request.Method, request.URL.Path, strings.ReplaceAll(query.Encode(), "+", "%20"),
		"host:" + request.URL.Host, "x-k8s-aws-id:" + request.Header.Get("x-k8s-aws-id"), "",
		"host;x-k8s-aws-id", fmt.Sprintf("%x", sha256.Sum256(nil)),
	}, "\n")
	text := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", date, strings.Join(scope, "/"), sha256.Sum256([]byte(canonical)))

	sum := []byte("AWS4" + keys.SecretAccessKey)
	for _, part := range append(scope, text) {
		mac := hmac.New(sha256.New, sum)
		mac.Write([]byte(part))
		sum = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", sum)
}
