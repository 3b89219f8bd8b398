package cloud

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/parts"
)

func callEKS(t *testing.T, path, body string, args ...any) answer {
	t.Helper()
	return answer(aws(t, "eks", http.MethodPost, "/clusters"+path, http.Header{}, fmt.Sprintf(body, args...)).expect(t, "^200.*"))
}

// tokenOf has the AWS CLI make a token.
func tokenOf(t *testing.T, cluster string, args ...string) string {
	t.Helper()
	cmd := exec.Command(cache.Path(parts.AWSCLI), append([]string{"eks", "get-token", "--cluster-name", cluster}, args...)...)
	cmd.Env = []string{
		"HOME=" + t.TempDir(), "AWS_EC2_METADATA_DISABLED=true", "AWS_REGION=us-west-2", "AWS_ENDPOINT_URL=" + shared.Endpoint,
		"AWS_ACCESS_KEY_ID=" + shared.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + shared.SecretAccessKey,
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return answer(out).expect(t, `"token": "(.*?)"`)
}

func newRole(t *testing.T, name, service string) string {
	t.Helper()
	const trust = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "%s.amazonaws.com"}}]}`
	return query(t, "iam", "CreateRole", "RoleName", name, "AssumeRolePolicyDocument", fmt.Sprintf(trust, service)).element(t, "Arn")
}

// A privateCluster has its endpoint behind the proxy.
type privateCluster struct {
	endpoint, subnet string
	client           *http.Client
}

func newPrivateCluster(t *testing.T, name string) privateCluster {
	t.Helper()
	vpc := query(t, "ec2", "CreateVpc", "CidrBlock", "10.0.0.0/16").element(t, "vpcId")
	subnet := func(zone, cidr string) string {
		return query(t, "ec2", "CreateSubnet", "VpcId", vpc, "AvailabilityZone", zone, "CidrBlock", cidr).element(t, "subnetId")
	}
	a, b := subnet("us-west-2a", "10.0.0.0/24"), subnet("us-west-2b", "10.0.1.0/24")
	created := callEKS(t, "", `{"name": %q, "roleArn": %q, "resourcesVpcConfig":
		{"subnetIds": [%q, %q], "endpointPublicAccess": false, "endpointPrivateAccess": true}}`, name, newRole(t, name, "eks"), a, b)

	authority, _ := base64.StdEncoding.DecodeString(created.expect(t, `"data":"(.*?)"`))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	proxy, _ := url.Parse(shared.AuthProxyURL)
	return privateCluster{
		endpoint: created.expect(t, `"endpoint":"(https://[^"]*\.invalid)"`), subnet: a,
		client: &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: roots}}},
	}
}

func (c privateCluster) call(t *testing.T, token, method, path, body string) answer {
	t.Helper()
	return send(t, c.client, method, c.endpoint+path, http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}, body)
}

// await repeats a GET until the answer holds a text, which a controller brings about.
func (c privateCluster) await(t *testing.T, token, path, text string) {
	t.Helper()
	got := c.call(t, token, http.MethodGet, path, "")
	for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(string(got), text) && time.Now().Before(deadline); {
		time.Sleep(200 * time.Millisecond)
		got = c.call(t, token, http.MethodGet, path, "")
	}
	got.expect(t, text)
}

// One API server is all that the test can afford, so its steps build on each other.
func TestAPrivateClusterFromItsCreationToItsDeletion(t *testing.T) {
	c := newPrivateCluster(t, "demo")
	role := newRole(t, "team", "ec2")
	admin, team := tokenOf(t, "demo"), tokenOf(t, "demo", "--role-arn", role)
	get := func(token, path string) answer { return c.call(t, token, http.MethodGet, path, "") }
	whoIs := func(token string) answer {
		return c.call(t, token, http.MethodPost, "/apis/authentication.k8s.io/v1/selfsubjectreviews", "{}")
	}
	if strings.Contains(string(logged(t)), "StartControlPlane") {
		t.Error("Kubernetes started before anyone called it")
	}

	t.Log("At first only the creator gets in.")
	whoIs(admin).expect(t, `"username":"kubernetes-admin"`)
	whoIs(team).expect(t, "^401")
	whoIs(tokenOf(t, "another")).expect(t, "^401")
	logged(t).expect(t, `"action":"TokenReview".*"status":401,"error":"[^"]*another cluster"`)

	t.Log("Another cluster greets those whom it admits without a server of its own.")
	idle := newPrivateCluster(t, "idle")
	header := http.Header{"Authorization": {"Bearer " + tokenOf(t, "idle")}, "Accept": {"application/json, */*"}}
	send(t, idle.client, http.MethodGet, idle.endpoint+"/version", header, "").expect(t, `(?s)^200.*"gitVersion"`)
	if starts := strings.Count(string(logged(t)), "StartControlPlane"); starts != 1 {
		t.Errorf("%d servers have started, not one", starts)
	}

	t.Log("EKS maps a node group's role in aws-auth, and pods then become ready.")
	const deployments = "/apis/apps/v1/namespaces/default/deployments"
	c.call(t, admin, http.MethodPost, deployments, `{"metadata": {"name": "web"}, "spec": {"selector": {"matchLabels": {"app": "web"}},
		"template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "web", "image": "web"}]}}}}`).expect(t, "^201")
	callEKS(t, "/demo/node-groups", `{"nodegroupName": "nodes", "nodeRole": %q, "subnets": [%q]}`, role, c.subnet)
	c.await(t, admin, deployments+"/web", `"availableReplicas":1`)
	whoIs(team).expect(t, `"username":"system:node:.*"system:nodes"`)

	t.Log("An access entry wins over aws-auth, and its policy holds within its scope.")
	callEKS(t, "/demo/update-config", `{"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}}`)
	entry := "/demo/access-entries/" + url.PathEscape(role)
	aws(t, "eks", http.MethodDelete, "/clusters"+entry, http.Header{}, "").expect(t, "^200")
	callEKS(t, "/demo/access-entries", `{"principalArn": %q}`, role)
	get(team, deployments).expect(t, "^403")
	callEKS(t, entry+"/access-policies", `{"policyArn": "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
		"accessScope": {"type": "namespace", "namespaces": ["def*"]}}`)
	c.await(t, team, deployments, "DeploymentList")
	c.call(t, team, http.MethodDelete, deployments+"/web", "").expect(t, "^403")
	get(team, "/apis/apps/v1/namespaces/kube-system/daemonsets").expect(t, "^403")
	get(admin, "/apis/apps/v1/namespaces/kube-system/daemonsets").expect(t, "aws-node")

	t.Log("The endpoint goes with the cluster.")
	aws(t, "eks", http.MethodDelete, "/clusters/demo/node-groups/nodes", http.Header{}, "").expect(t, "^200")
	aws(t, "eks", http.MethodDelete, "/clusters/demo", http.Header{}, "").expect(t, "^200")
	c.await(t, admin, "/version", "sandbox does not serve")
}
