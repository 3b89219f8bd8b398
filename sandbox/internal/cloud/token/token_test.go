package token

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

// signed is in the token that the AWS CLI 2.36.47 made for the cluster demo, with the secret key "secret".
const signed = "https://sts.us-west-2.amazonaws.com/?Action=GetCallerIdentity&Version=2011-06-15&X-Amz-Algorithm=AWS4-HMAC-SHA256" +
	"&X-Amz-Credential=AKIAEXAMPLE%2F20261226%2Fus-west-2%2Fsts%2Faws4_request&X-Amz-Date=20261226T051514Z&X-Amz-Expires=60" +
	"&X-Amz-SignedHeaders=host%3Bx-k8s-aws-id&X-Amz-Security-Token=a%2Bb%2Fc%3D" +
	"&X-Amz-Signature=dba637ac6362ec2c453f221343ca221a18087fba582c466602abb71cfb5b1d1a"

var signedAt = time.Date(2026, 12, 26, 5, 15, 14, 0, time.UTC)

func edited(replacements ...string) string {
	return prefix + base64.RawURLEncoding.EncodeToString([]byte(strings.NewReplacer(replacements...).Replace(signed)))
}

func newVerifier() *Verifier {
	v := &Verifier{}
	v.Learn([]byte("<Credentials><AccessKeyId>AKIAEXAMPLE</AccessKeyId><SecretAccessKey>secret</SecretAccessKey></Credentials>"))
	return v
}

func TestATokenNamesItsSignerForFifteenMinutes(t *testing.T) {
	signer, err := newVerifier().Verify(edited(), "demo", "eu-west-1", signedAt.Add(15*time.Minute))
	if want := (awsapi.Scope{Region: "us-west-2", AccessKeyID: "AKIAEXAMPLE"}); signer != want || err != nil {
		t.Errorf("got %v and %v, not %v", signer, err, want)
	}
}

func TestATokenIsGoodOnlyWhereAndWhenItWasMeantFor(t *testing.T) {
	for _, c := range []struct {
		cluster, region string
		age             time.Duration
		says            string
	}{
		{"other", "us-west-2", 0, "another cluster"},
		{"demo", "cn-north-1", 0, "partition"},
		{"demo", "us-west-2", 15*time.Minute + time.Second, "expired"},
	} {
		if _, err := newVerifier().Verify(edited(), c.cluster, c.region, signedAt.Add(c.age)); !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAFaultyTokenIsRefusedWithItsFault(t *testing.T) {
	for _, c := range []struct{ token, says string }{
		{"", "k8s-aws-v1."},
		{edited() + "=", "unpadded"},
		{edited("a%2Bb", strings.Repeat("a", 4096)), "4096"},
		{edited(".com/", ".com/path"), "path /"},
		{edited("https", "http"), "STS endpoint"},
		{edited("amazonaws.com", "example.test"), "STS endpoint"},
		{edited("GetCallerIdentity", "AssumeRole"), "GetCallerIdentity"},
		{edited("&Version", "&Extra=1&Version"), "unknown or repeated"},
		{edited("&Version", "&Version=1&Version"), "unknown or repeated"},
		{edited("&X-Amz-Expires=60", ""), "X-Amz-Expires"},
		{edited("Expires=60", "Expires=901"), "X-Amz-Expires"},
		{edited("%3Bx-k8s-aws-id", ""), "must sign"},
		{edited("%2Fsts%2F", "%2Feks%2F"), "not signed for STS"},
		{edited("AKIAEXAMPLE", "AKIAOTHER"), "access key"},
		{edited("Expires=60", "Expires=61"), "signature"},
	} {
		if _, err := newVerifier().Verify(c.token, "demo", "us-west-2", signedAt); !strings.Contains(fmt.Sprint(err), c.says) {
			t.Errorf("got %v, not an error with %q", err, c.says)
		}
	}
}
