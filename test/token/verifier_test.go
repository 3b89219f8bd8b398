package token_test

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/aws-iam-authenticator/pkg/token"
)

func issue(t *testing.T, cluster, region string) string {
	t.Helper()
	out, err := command(t, slipway, "token", "--cluster-name", cluster, "--region", region).Output()
	var credential struct{ Status struct{ Token string } }
	if err != nil || json.Unmarshal(out, &credential) != nil {
		t.Fatalf("slipway token: %v\n%s", err, out)
	}
	return credential.Status.Token
}

func TestVerifierAcceptsATokenInEveryPartition(t *testing.T) {
	for partition, region := range map[string]string{
		"aws": "us-west-2", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1", "aws-eusc": "eusc-de-east-1",
		"aws-iso": "us-iso-east-1", "aws-iso-b": "us-isob-east-1", "aws-iso-e": "eu-isoe-west-1", "aws-iso-f": "us-isof-south-1",
	} {
		t.Run(partition, func(t *testing.T) {
			identity, err := token.NewVerifier("prod", partition, region).Verify(issue(t, "prod", region))
			if err != nil {
				t.Fatal(err)
			}
			if identity.AccessKeyID != keys.AccessKeyID || !strings.HasSuffix(identity.ARN, caller) || !strings.HasPrefix(identity.STSEndpoint, "sts."+region+".") {
				t.Errorf("the verifier found %+v", identity)
			}
		})
	}
}

func TestVerifierRefusesATokenForAnotherCluster(t *testing.T) {
	_, err := token.NewVerifier("prod", "aws", "us-west-2").Verify(issue(t, "staging", "us-west-2"))
	if err == nil || !strings.Contains(err.Error(), "SignatureDoesNotMatch") {
		t.Errorf("the verifier answered %v", err)
	}
}
