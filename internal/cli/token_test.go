//go:build unix

package cli

import (
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/token"
)

const awsConfig = `
[profile static]
aws_access_key_id = STATIC
aws_secret_access_key = hunter2
region = cn-north-1
[profile assumed]
role_arn = ` + rolePrefix + `ops
role_session_name = me
source_profile = static
[profile mfa]
role_arn = ` + rolePrefix + `ops
role_session_name = me
source_profile = static
mfa_serial = arn:aws:iam::123456789012:mfa/me
[profile process]
credential_process = vault
[profile garbled]
credential_process = garbled
[profile failing]
credential_process = exit 3
[profile sso]
sso_session = work
sso_account_id = 123456789012
sso_role_name = dev
[profile signed-out]
sso_session = other
sso_account_id = 123456789012
sso_role_name = dev
[sso-session work]
sso_region = us-west-2
sso_start_url = https://work.example/start
[sso-session other]
sso_region = us-west-2
sso_start_url = https://other.example/start
`

func withProfiles(t *testing.T) *machine {
	path := os.Getenv("PATH") // credential_process runs through sh
	m := newMachine(t)
	m.setenv("PATH=" + m.path("bin") + ":" + path)
	m.write(".aws/config", awsConfig)
	m.write("bin/vault", "#!/bin/sh\n"+`echo '{"Version":1,"AccessKeyId":"PROCESS","SecretAccessKey":"hunter2"}'`)
	m.write("bin/garbled", "#!/bin/sh\necho export AWS_SECRET_ACCESS_KEY=hunter2")
	m.write("jwt", "JWT")
	m.write(fmt.Sprintf(".aws/sso/cache/%x.json", sha1.Sum([]byte("work"))), `{"accessToken":"SSO","expiresAt":"2999-01-01T00:00:00Z"}`)
	return m
}

func TestTokenUsesTheWholeCredentialChain(t *testing.T) {
	const noKeys, west = "AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY= ", "sts.us-west-2.amazonaws.com"
	for _, c := range []struct{ name, env, flags, key, host string }{
		{"keys in the environment", "", "", "ENV", west},
		{"--region wins, in any case", "", "--region US-GOV-WEST-1", "ENV", "sts.us-gov-west-1.amazonaws.com"},
		{"--profile beats keys in the environment", "AWS_REGION=", "--profile static", "STATIC", "sts.cn-north-1.amazonaws.com.cn"},
		{"AWS_PROFILE", noKeys + "AWS_PROFILE=static", "", "STATIC", west},
		{"--role-arn, under the AWS CLI's session name", "", "--role-arn " + rolePrefix + "admin", "ENV-admin-EKSGetTokenAuth", west},
		{"a profile's role", "", "--profile assumed", "STATIC-ops-me", west},
		{"a profile's role with MFA", "", "--profile mfa", "STATIC-123456-ops-me", west},
		{"credential_process", "", "--profile process", "PROCESS", west},
		{"IAM Identity Center", "", "--profile sso", "SSO-dev", west},
		{"IAM Identity Center, then a role", "", "--profile sso --role-arn " + rolePrefix + "admin", "SSO-dev-admin-EKSGetTokenAuth", west},
		{"web identity", noKeys + "AWS_WEB_IDENTITY_TOKEN_FILE=jwt AWS_ROLE_SESSION_NAME=ci AWS_ROLE_ARN=" + rolePrefix + "deploy", "", "JWT-deploy-ci", west},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := withProfiles(t)
			m.stdin = "123456\r\n"
			m.setenv(strings.Fields(c.env)...)
			var got token.ExecCredential
			m.decode("token --cluster-name prod "+c.flags, &got)
			text, _ := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(got.Status.Token, "k8s-aws-v1."))
			request, err := url.Parse(string(text))
			if err != nil {
				t.Fatal(err)
			}
			if key, _, _ := strings.Cut(request.Query().Get("X-Amz-Credential"), "/"); key != c.key || request.Host != c.host {
				t.Errorf("signed by %s for %s; want %s and %s", key, request.Host, c.key, c.host)
			}
		})
	}
}

func TestTokenAnswersInTheVersionAskedFor(t *testing.T) {
	m := newMachine(t)
	m.setenv(`KUBERNETES_EXEC_INFO={"apiVersion":"client.authentication.k8s.io/v1"}`)
	m.contains(m.succeed("token --cluster-name prod").stdout, `"kind": "ExecCredential"`, `"client.authentication.k8s.io/v1"`)
}

func TestTokenFailuresNameTheRemedy(t *testing.T) {
	for _, c := range []struct{ env, flags, want string }{
		{"AWS_ACCESS_KEY_ID= AWS_SECRET_ACCESS_KEY=", "", "no AWS credentials were found; pass --profile"},
		{"AWS_REGION=", "", "pass --region"},
		{"", "--region us-west-2a", `"us-west-2a" is not an AWS region`},
		{"AWS_REGION=x.example/", "", "is not an AWS region"},
		{"", "--profile nobody", `profile "nobody" does not exist`},
		{"AWS_PROFILE=nobody", "", `profile "nobody" does not exist`},
		{"", "--profile signed-out", "aws sso login --profile signed-out"},
		{"", "--profile garbled", "did not print credentials in JSON"},
		{"", "--profile failing", "exit status 3"},
		{"", "--role-arn " + rolePrefix + "denied", "trust policy"},
		{"KUBERNETES_EXEC_INFO=v1", "", "KUBERNETES_EXEC_INFO"},
	} {
		t.Run(c.want, func(t *testing.T) {
			m := withProfiles(t)
			m.setenv(strings.Fields(c.env)...)
			m.fail("token --cluster-name prod "+c.flags, 1, c.want)
		})
	}
}
