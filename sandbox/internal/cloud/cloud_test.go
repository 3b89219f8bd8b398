package cloud

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/sandbox/internal/parts"
)

// The tests share one cloud, with the real moto and Kubernetes.
var (
	shared *Cloud
	cache  *parts.Cache
)

func TestMain(m *testing.M) {
	if err := withCloud(func() { m.Run() }); err != nil {
		log.Fatal(err)
	}
}

func withCloud(run func()) error {
	dir, err := os.MkdirTemp("", "slipway-cloud-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if cache, err = parts.Open(os.Stderr); err != nil {
		return err
	}
	if err := cache.Ensure(context.Background(), parts.Tools); err != nil {
		return err
	}
	if shared, err = Start(context.Background(), Config{Dir: dir, BinDir: cache.Path(parts.Tools)}); err != nil {
		return err
	}
	run()
	return shared.Close()
}

// An answer is a response's status line and body, or else the client's error.
type answer string

func send(t *testing.T, client *http.Client, method, address string, header http.Header, body string) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		return answer(err.Error())
	}
	content, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		t.Fatal(err)
	}
	return answer(response.Status + " " + string(content))
}

// expect ends the test unless the answer matches a pattern, and returns the pattern's last group.
func (a answer) expect(t *testing.T, pattern string) string {
	t.Helper()
	groups := regexp.MustCompile("(?s)" + pattern).FindStringSubmatch(string(a))
	if groups == nil {
		t.Fatalf("want %s in:\n%s", pattern, a)
	}
	return groups[len(groups)-1]
}

func (a answer) element(t *testing.T, name string) string {
	t.Helper()
	return a.expect(t, "^200.*?<"+name+">(.*?)<")
}

func aws(t *testing.T, service, method, path string, header http.Header, body string) answer {
	t.Helper()
	header.Set("Authorization", fmt.Sprintf(
		"AWS4-HMAC-SHA256 Credential=%s/20260101/us-west-2/%s/aws4_request, SignedHeaders=host, Signature=0", shared.AccessKeyID, service))
	return send(t, http.DefaultClient, method, shared.Endpoint+path, header, body)
}

// query takes the parameters in pairs.
func query(t *testing.T, service, action string, params ...string) answer {
	t.Helper()
	form := url.Values{"Action": {action}}
	for i := 0; i < len(params); i += 2 {
		form.Set(params[i], params[i+1])
	}
	return aws(t, service, http.MethodPost, "/", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, form.Encode())
}

func ssm(t *testing.T, action, body string) answer {
	t.Helper()
	header := http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {"AmazonSSM." + action}}
	return aws(t, "ssm", http.MethodPost, "/", header, body)
}

// steer makes a call of the control API that must succeed.
func steer(t *testing.T, method, path, body string) answer {
	t.Helper()
	return answer(send(t, http.DefaultClient, method, shared.ControlURL+path, http.Header{}, body).expect(t, "^200.*"))
}

func logged(t *testing.T) answer {
	t.Helper()
	content, err := os.ReadFile(shared.APILog)
	if err != nil {
		t.Fatal(err)
	}
	return answer(content)
}

func TestACallThatIsNotServedFailsAtOnceAndSaysSo(t *testing.T) {
	const refusal = "^400 .*SandboxUnsupported.*does not serve "
	query(t, "rds", "DescribeDBInstances").expect(t, refusal+"the AWS service rds; nothing was sent to AWS")
	query(t, "ec2", "DescribeHostReservations").expect(t, refusal+"this ec2:DescribeHostReservations call")
	aws(t, "eks", http.MethodGet, "/eks-anywhere-subscriptions", http.Header{}, "").expect(t, refusal+"the EKS call GET /eks-anywhere")
	send(t, http.DefaultClient, http.MethodGet, shared.Endpoint, http.Header{}, "").expect(t, refusal+"requests without Signature")
}

func TestTheLogNamesResourcesAndHoldsNoSecret(t *testing.T) {
	ssm(t, "PutParameter", `{"Name": "/password", "Type": "SecureString", "Value": "hunter2"}`).expect(t, "^200")
	ssm(t, "GetParameter", `{"Name": "/absent"}`).expect(t, "^400")
	calls := logged(t)
	calls.expect(t, `"service":"ssm","action":"PutParameter","region":"us-west-2","resources":\["/password"\],"status":200}`)
	calls.expect(t, `"resources":\["/absent"\],"status":400,"error":"ParameterNotFound"}`)
	if strings.Contains(string(calls), "hunter2") {
		t.Error("the log holds the parameter's value")
	}
}

func TestALateFaultSpoilsOnlyTheAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		late bool
		then string
	}{"early": {false, "^404"}, "late": {true, "^200"}} {
		fault := fmt.Sprintf(`{"kind": "deny", "service": "iam", "action": "CreateUser", "resource": %q, "late": %t}`, name, c.late)
		id := steer(t, http.MethodPost, "/faults", fault).expect(t, `"id":"(\d+)"`)
		query(t, "iam", "CreateUser", "UserName", name).expect(t, "^403.*<Code>AccessDenied<")
		query(t, "iam", "GetUser", "UserName", name).expect(t, c.then)
		steer(t, http.MethodDelete, "/faults/"+id, "").expect(t, `"hits":1`)
	}
}

func TestTheControlAPINamesAMistake(t *testing.T) {
	for _, c := range []struct{ method, path, body, want string }{
		{http.MethodPost, "/faults", `{"kind": "deny", "service": "eks", "resorce": "mine"}`, `^400.*unknown field "resorce"`},
		{http.MethodDelete, "/faults/0", "", "^404.*no fault"},
		{http.MethodPost, "/regions/us-west-2/clusters/absent", `{"version": "1.35"}`, "^404.*No cluster found"},
		{http.MethodPost, "/regions/us-west-2/clusters/c/node-groups/g", `{}`, "^400.*desiredSize is missing"},
	} {
		send(t, http.DefaultClient, c.method, shared.ControlURL+c.path, http.Header{}, c.body).expect(t, c.want)
	}
}

func TestImagesArePublishedAndAReleaseKeepsTheOldOnes(t *testing.T) {
	parameter := func(path string) answer { return ssm(t, "GetParameter", `{"Name": "/aws/service/`+path+`/image_id"}`) }
	const bottlerocket, id = "bottlerocket/aws-k8s-1.35-nvidia/arm64/latest", `"Value":"(ami-\w+)"`
	parameter("eks/optimized-ami/1.32/amazon-linux-2/recommended").expect(t, id)
	parameter("eks/optimized-ami/1.33/amazon-linux-2/recommended").expect(t, "ParameterNotFound")
	parameter("eks/optimized-ami/1.35/amazon-linux-2023/arm64/neuron/recommended").expect(t, "ParameterNotFound")

	old := parameter(bottlerocket).expect(t, id)
	steer(t, http.MethodPost, "/regions/us-west-2/release", "")
	if parameter(bottlerocket).expect(t, id) == old {
		t.Error("a release brings no new image")
	}
	described := query(t, "ec2", "DescribeImages", "ImageId.1", old)
	described.expect(t, "<architecture>arm64<")
	described.expect(t, "/dev/xvdb")
}
