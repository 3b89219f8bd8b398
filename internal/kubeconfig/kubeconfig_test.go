package kubeconfig

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var prod = Spec{ClusterName: "prod", Endpoint: "https://prod.example", CertificateAuthority: "Q0E=", Region: "us-west-2"}

// recorded is what pulumi-eks 4.3 stores for prod.
const recorded = `{"apiVersion":"v1","clusters":[{"cluster":{"server":"https://prod.example","certificate-authority-data":"Q0E="},"name":"kubernetes"}],` +
	`"contexts":[{"context":{"cluster":"kubernetes","user":"aws"},"name":"aws"}],"current-context":"aws","kind":"Config",` +
	`"users":[{"name":"aws","user":{"exec":{"apiVersion":"client.authentication.k8s.io/v1beta1","command":"aws",` +
	`"args":["--region","us-west-2","eks","get-token","--cluster-name","prod","--output","json"],` +
	`"env":[{"name":"KUBERNETES_EXEC_INFO","value":"{\"apiVersion\": \"client.authentication.k8s.io/v1beta1\"}"}]}}}]}`

func TestJSON(t *testing.T) {
	beforeUser, _, _ := strings.Cut(recorded, `"command"`)
	for _, c := range []struct {
		name   string
		change func(*Spec)
		want   string
	}{
		{"the default is the recorded text", func(*Spec) {}, recorded},
		{
			"the role precedes the profile", func(s *Spec) { s.Command, s.RoleARN, s.Profile = AWS, "arn:r", "R&D" },
			strings.Replace(recorded, `"json"]`, `"json","--role","arn:r","--profile","R&D"]`, 1),
		},
		{
			"a proxy joins the cluster entry", func(s *Spec) { s.ProxyURL = "http://p:1" },
			strings.Replace(recorded, `"Q0E="`, `"Q0E=","proxy-url":"http://p:1"`, 1),
		},
		{
			"slipway changes the user entry alone", func(s *Spec) { s.Command, s.RoleARN, s.Profile = Slipway, "arn:r", "dev" },
			beforeUser + `"command":"slipway","args":["token","--cluster-name","prod","--region","us-west-2","--role-arn","arn:r","--profile","dev"]}}}]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec := prod
			c.change(&spec)
			if diff := cmp.Diff(c.want, JSON(spec)); diff != "" {
				t.Error(diff)
			}
			var want map[string]any
			if err := json.Unmarshal([]byte(c.want), &want); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, Object(spec)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
