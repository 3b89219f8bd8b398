package eks

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

const (
	iam    = "arn:aws:iam::123456789012:"
	keys   = "arn:aws:kms:us-west-2:123456789012:key/"
	region = "us-west-2"

	accepted     = ""
	badParameter = "InvalidParameterException"
	badRequest   = "InvalidRequestException"
	tooMany      = "ResourceLimitExceededException"
	taken        = "ResourceInUseException"
	absent       = "ResourceNotFoundException"
)

// A fakeAccount has a few of everything. A subnet's id says what it is like, a role's name says
// which service it trusts, and a launch template's version says what it holds.
type fakeAccount struct {
	groups, logGroups map[string]bool
	selfManagedNodes  bool
}

func lookUp[T any](all map[string]T, key string) (T, error) {
	found, ok := all[key]
	if !ok {
		return found, awsapi.Errorf(http.StatusBadRequest, "NotFound", "no %s", key)
	}
	return found, nil
}

func (*fakeAccount) Subnet(_ awsapi.Scope, id string) (account.Subnet, error) {
	zone, trait, _ := strings.Cut(id, "-")
	subnet := account.Subnet{
		ID: id, VPCID: "vpc", Zone: region + zone, FreeAddresses: 6, VPCRanges: prefixes("10.0.0.0/16"),
		IPv6Ranges: []string{"2001:db8::/64"}, AssignsIPv6: true,
	}
	change, err := lookUp(map[string]func(){
		"": func() {}, "second": func() {},
		"foreign":  func() { subnet.VPCID = "other" },
		"full":     func() { subnet.FreeAddresses = 5 },
		"refused":  func() { subnet.ZoneID = "use1-az3" },
		"ipv4":     func() { subnet.IPv6Ranges = nil },
		"manualv6": func() { subnet.AssignsIPv6 = false },
		"public":   func() { subnet.Public, subnet.AssignsPublicIP = true, true },
		"manual":   func() { subnet.Public = true },
	}, trait)
	if err == nil {
		change()
	}
	return subnet, err
}

func (*fakeAccount) SecurityGroupVPC(_ awsapi.Scope, id string) (string, error) {
	return lookUp(map[string]string{"sg": "vpc", "sg-foreign": "other"}, id)
}

func (*fakeAccount) Caller(awsapi.Scope) (awsapi.ARN, error) {
	return awsapi.ParseARN(iam + "user/creator"), nil
}

func (*fakeAccount) Role(_ awsapi.Scope, name string) (account.Role, error) {
	if name == "missing" {
		return lookUp[account.Role](nil, name)
	}
	return account.Role{ARN: iam + "role/" + name, TrustPolicy: fmt.Sprintf(`{"Service": "%s.amazonaws.com"}`, name)}, nil
}

func (*fakeAccount) KeySpec(_ awsapi.Scope, arn string) (string, error) {
	return lookUp(map[string]string{keys + "aes": "SYMMETRIC_DEFAULT", keys + "rsa": "RSA_2048"}, arn)
}

func (*fakeAccount) LaunchTemplate(_ awsapi.Scope, id, name, version string) (account.LaunchTemplate, error) {
	template, err := lookUp(templates, version)
	template.ID, template.Version = id+name, version
	return template, err
}

func (*fakeAccount) InstanceType(_ awsapi.Scope, name string) (account.InstanceType, error) {
	x86 := []string{"x86_64"}
	return lookUp(map[string]account.InstanceType{
		"t3.medium": {Architectures: x86}, "m4.large": {Architectures: x86, Hypervisor: "xen"},
		"g5.8xlarge": {Architectures: x86, EFA: true}, "m7g.large": {Architectures: []string{"arm64"}},
	}, name)
}

func (a *fakeAccount) HasSelfManagedNodes(awsapi.Scope, string) (bool, error) {
	return a.selfManagedNodes, nil
}

func (a *fakeAccount) CreateSecurityGroup(_ awsapi.Scope, _, name string, _ map[string]string) (string, error) {
	a.groups[name] = true
	return name, nil
}

func (a *fakeAccount) DeleteSecurityGroup(_ awsapi.Scope, id string) error {
	delete(a.groups, id)
	return nil
}

func (a *fakeAccount) EnsureLogGroup(_ awsapi.Scope, name string) error {
	a.logGroups[name] = true
	return nil
}

// A fixture is a service whose clusters nobody connects to, so that no process starts.
type fixture struct {
	*Service
	t       *testing.T
	account *fakeAccount
	clock   time.Time
}

func newFixture(t *testing.T) *fixture {
	fleet := kube.NewFleet(kube.Config{})
	t.Cleanup(fleet.Close)
	f := &fixture{t: t, account: &fakeAccount{groups: map[string]bool{}, logGroups: map[string]bool{}}, clock: time.Unix(1.8e9, 0)}
	f.Service = New(f.account, fleet, &catalog.Releases{})
	f.now = func() time.Time { return f.clock }
	return f
}

// A call is a method and path, and the members of a YAML object. These replace the valid request's own.
type call struct{ route, body string }

var validRequests = map[string]string{
	"POST /clusters":               "name: c, roleArn: " + iam + "role/eks, resourcesVpcConfig: {subnetIds: [a, b]}",
	"POST /clusters/c/node-groups": "nodegroupName: g, nodeRole: " + iam + "role/ec2, subnets: [a]",
	"POST /clusters/c/fargate-profiles": "fargateProfileName: p, podExecutionRoleArn: " + iam + "role/eks-fargate-pods, " +
		"selectors: [{namespace: default}]",
	"POST /clusters/c/access-entries":            "principalArn: " + iam + "role/team",
	"POST /clusters/c/pod-identity-associations": "namespace: apps, serviceAccount: web, roleArn: " + iam + "role/pods.eks",
	"POST /clusters/c/capabilities": "capabilityName: k, type: ACK, deletePropagationPolicy: RETAIN, " +
		"roleArn: " + iam + "role/capabilities.eks",
}

func newCluster(body string) call { return call{"POST /clusters", body} }

func post(path, body string) call { return call{"POST /clusters/c/" + path, body} }

func get(path string) call { return call{route: strings.TrimSuffix("GET /clusters/c/"+path, "/")} }

func remove(path string) call {
	return call{route: strings.TrimSuffix("DELETE /clusters/c/"+path, "/")}
}

func entryPath(role string) string { return "access-entries/" + url.PathEscape(iam+"role/"+role) }

// repeated joins n copies of a format, each with its number.
func repeated(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ", ")
}

func (f *fixture) parse(text string) (value any) {
	f.t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		f.t.Fatalf("%v in %s", err, text)
	}
	return value
}

func (f *fixture) try(c call) (answer any, err error) {
	f.t.Helper()
	fields := f.parse("{" + validRequests[c.route] + "}").(object)
	maps.Copy(fields, f.parse("{"+c.body+"}").(object))
	body, err := json.Marshal(fields)
	if err != nil {
		f.t.Fatal(err)
	}
	method, path, _ := strings.Cut(c.route, " ")
	response, err := f.Serve(f.t.Context(),
		&awsapi.Call{Scope: awsapi.Scope{Region: region}, Request: httptest.NewRequest(method, path, nil), Body: body})
	if err != nil {
		return nil, err
	}
	return f.parse(string(response.Body)), nil
}

// do makes calls that must succeed, and returns the last answer.
func (f *fixture) do(calls ...call) (answer any) {
	f.t.Helper()
	for _, c := range calls {
		var err error
		if answer, err = f.try(c); err != nil {
			f.t.Fatalf("%s {%s}: %v", c.route, c.body, err)
		}
	}
	return answer
}

// expect compares the part of a call's answer at a dotted path with a YAML value.
func (f *fixture) expect(c call, path, want string) {
	f.t.Helper()
	got := f.do(c)
	for key := range strings.SplitSeq(path, ".") {
		if list, ok := got.([]any); ok && len(list) > 0 {
			got = list[0]
		}
		parent, _ := got.(object)
		got = parent[key]
	}
	if diff := cmp.Diff(f.parse(want), got); diff != "" {
		f.t.Errorf("%s of %s (-want +got):\n%s", path, c.route, diff)
	}
}

// A verdict is what EKS says to a call: accepted, or a code and words of the message.
type verdict struct {
	call
	code, says string
}

func (f *fixture) check(v verdict) {
	f.t.Helper()
	_, err := f.try(v.call)
	refusal, refused := errors.AsType[*awsapi.Error](err)
	if err == nil && v.code == accepted || refused && refusal.Code == v.code && strings.Contains(refusal.Message, v.says) {
		return
	}
	f.t.Errorf("%s {%.200s}\n got %v\nwant %s %q", v.route, v.body, err, v.code, v.says)
}

// checkAfter checks each verdict in a service of its own, after the calls that set the scene.
func checkAfter(t *testing.T, scene []call, verdicts []verdict) {
	t.Helper()
	for _, v := range verdicts {
		f := newFixture(t)
		f.do(scene...)
		f.check(v)
	}
}
