package e2e

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/test/harness"
)

var previewEach = flag.Bool("preflight.each", false, "also preview each of preflight's mistakes as a program of its own")

func TestPreflightReportIsTheOneThatTheDocsShow(t *testing.T) {
	t.Parallel()
	result := harness.Example(t, "preflight").TryPreview().ExpectFailure().ExpectNoWarnings()
	want, err := os.ReadFile(filepath.Join(harness.Root(), "examples", "preflight", "report.txt"))
	if err != nil {
		t.Fatal(err)
	}
	if got := "error: " + strings.Join(result.Errors, "\nerror: ") + "\n"; got != string(want) {
		t.Errorf("examples/preflight/report.txt is stale; the preview says:\n%s", got)
	}
}

// A mistake is a resource that EKS refuses, and the rule that says so first.
type mistake struct{ kind, inputs, rule, refusal string }

// In the inputs, a word in capitals after $ stands for something that mistakenAccount makes.
var mistakes = []mistake{
	{"Cluster", `version: "1.30", subnetIds: [$A, $B]`, "version-supported", "1.30"},
	{"Cluster", `subnetIds: [$A, $PUBLIC_A]`, "subnets-span-two-zones", "two different AZs"},
	{"Cluster", `subnetIds: [$B, $FOREIGN]`, "subnets-span-two-zones", "the same VPC"},
	{"Cluster", `subnetIds: [$B, $FULL]`, "subnets-have-free-addresses", "free IP addresses"},
	{"Cluster", `subnetIds: [$A, $B, subnet-0123456789abcdef0]`, "subnets-exist", "subnet-0123456789abcdef0"},
	{"Cluster", `subnetIds: [$B, $IPV4], ipFamily: ipv6`, "ipv6-subnets-dual-stack", "no IPv6 CIDR block"},
	{"Cluster", `subnetIds: [$A, $B], endpointPublicAccess: false, endpointPrivateAccess: false`, "endpoint-enabled", "cannot both be false"},
	{"Cluster", `subnetIds: [$A, $B], publicAccessCidrs: [10.0.0.0/8]`, "public-cidrs-valid", "not allowed in publicAccessCidrs"},
	{"Cluster", `subnetIds: [$A, $B], kubernetesServiceIpAddressRange: 10.0.240.0/20`, "service-cidr-valid", "overlaps the VPC's ranges"},
	{"Cluster", `subnetIds: [$A, $B], encryptionConfigKeyArn: "$RSA_KEY"`, "encryption-key-usable", "must be symmetric"},
	{"Cluster", `subnetIds: [$A, $B], autoMode: {enabled: true, createNodeRole: false}`, "auto-mode-pools-have-role", "must be given together"},
	{"Cluster", `subnetIds: [$A, $B], authenticationMode: CONFIG_MAP, bootstrapClusterCreatorAdminPermissions: false`, "cluster-has-administrator", "must be true"},
	{"Cluster", `subnetIds: [$A, $B], remoteNetworkConfig: {remoteNodeNetworks: {cidrs: [10.0.0.0/8]}}`, "remote-networks-valid", "The remote network"},
	{"ManagedNodeGroup", `scalingConfig: {minSize: 3, desiredSize: 3, maxSize: 2}`, "sizes-in-order", "Size"},
	{"ManagedNodeGroup", `version: "1.36"`, "node-version-within-skew", "1.36"},
	{"ManagedNodeGroup", `amiType: AL2023_x86_64_STANDARD, instanceTypes: [m7g.large]`, "instances-match-image", "not a valid instance type"},
	{"ManagedNodeGroup", `amiType: AL2_x86_64`, "amazon-linux-2-retired", "AL2_x86_64"},
	{"ManagedNodeGroup", `labels: {kubernetes.io/role: worker}`, "labels-and-taints-valid", "reserved prefix"},
	{"ManagedNodeGroup", `subnetIds: [$FOREIGN]`, "subnets-exist", "must belong to the cluster's VPC"},
	{"ManagedNodeGroup", `launchTemplate: {name: $PLAIN, version: "1"}, diskSize: 50`, "template-settings-in-one-place", "Disk size must be specified"},
	{"ManagedNodeGroup", `launchTemplate: {name: $STOPPING, version: "1"}`, "template-leaves-eks-its-settings", "must not specify"},
	{"ClusterAccess", `principalArn: "$ROLE", kubernetesGroups: ["system:masters"]`, "kubernetes-names-not-reserved", "system:"},
	{"ClusterAccess", `principalArn: "arn:aws:sts::123456789012:assumed-role/ops/me"`, "principal-is-role-or-user", "principalArn"},
}

// risks are resources whose warnings need the look-ups that no mistake does.
const risks = `
  isolated: {type: "eks:ManagedNodeGroup", properties: {cluster: "${host}", nodeRoleArn: "$NODE_ROLE", subnetIds: [$IPV4]}}
  closed: {type: "eks:NodeGroupV2", properties: {cluster: "${host}", nodeSecurityGroupId: $GROUP, clusterIngressRuleId: sgr-1}}
  spot: {type: "aws:ec2:LaunchTemplate", properties: {instanceMarketOptions: {marketType: spot}}}
  planned: {type: "eks:ManagedNodeGroup", properties: {cluster: "${host}", nodeRoleArn: "$NODE_ROLE", launchTemplate: {id: "${spot.id}", version: $$Latest}}}
  denied: {type: "eks:ManagedNodeGroup", properties: {cluster: "${host}", nodeRoleArn: "$NODE_ROLE", subnetIds: [subnet-0dddddddddddddddd]}}
`

// mistakePrefix begins the name of each cluster and role of the test.
const mistakePrefix = "mistaken-"

func (m mistake) resource(n int) string {
	others := map[string]string{
		// The clusters are bare, so that EKS is the first to object.
		"Cluster": fmt.Sprintf(`name: %s%02d, edition: "2026", serviceRole: "${role}", skipDefaultNodeGroup: true, createLogGroup: false, `, mistakePrefix, n) +
			`useDefaultVpcCni: true, kubeProxyAddonOptions: {enabled: false}, installPodIdentityAgent: false`,
		"ManagedNodeGroup": `cluster: "${host}", nodeRoleArn: "$NODE_ROLE"`,
		"ClusterAccess":    `cluster: "${host}", level: view`,
	}
	return fmt.Sprintf("  m%02d: {type: \"eks:%s\", properties: {%s, %s}}\n", n, m.kind, others[m.kind], m.inputs)
}

// mistakenAccount makes what the mistakes refer to, and returns the function that makes a
// program of some resources.
func mistakenAccount(t *testing.T) (program func(resources string) string) {
	cloud := harness.Cloud(t)
	vpc := cloud.NewVPC()
	subnet := func(cidr string) string {
		return cloud.Query("ec2", "CreateSubnet", "VpcId", vpc.ID, "AvailabilityZone", vpc.Zones[0], "CidrBlock", cidr).Get("subnet", "subnetId").String()
	}
	role := func(name, service string) string {
		trust := `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":["sts:AssumeRole","sts:TagSession"],"Principal":{"Service":"` + service + `.amazonaws.com"}}]}`
		return cloud.Query("iam", "CreateRole", "RoleName", mistakePrefix+name, "AssumeRolePolicyDocument", trust).Get("Role", "Arn").String()
	}
	template := func(name, setting, value string) string {
		cloud.Query("ec2", "CreateLaunchTemplate", "LaunchTemplateName", mistakePrefix+name, "LaunchTemplateData."+setting, value)
		return mistakePrefix + name
	}
	full := subnet("10.0.200.0/28")
	for range 6 {
		cloud.Query("ec2", "CreateNetworkInterface", "SubnetId", full)
	}
	const host = mistakePrefix + "host"
	cloud.EKS(http.MethodPost, "/clusters", map[string]any{
		"name": host, "version": "1.35", "roleArn": role("cluster", "eks"),
		"resourcesVpcConfig": map[string]any{"subnetIds": vpc.PrivateSubnetIDs}, "accessConfig": map[string]any{"authenticationMode": "API"},
	})
	t.Cleanup(func() { cloud.EKS(http.MethodDelete, "/clusters/"+host, nil) })

	names := strings.NewReplacer(
		"$A", vpc.PrivateSubnetIDs[0], "$B", vpc.PrivateSubnetIDs[1], "$PUBLIC_A", vpc.PublicSubnetIDs[0],
		"$FULL", full, "$IPV4", subnet("10.0.201.0/24"), "$FOREIGN", harness.SharedVPC(t).PrivateSubnetIDs[0],
		"$GROUP", cloud.Query("ec2", "CreateSecurityGroup", "VpcId", vpc.ID, "GroupName", "closed", "GroupDescription", "No ingress").Get("groupId").String(),
		"$ROLE", role("team", "ec2"), "$NODE_ROLE", role("nodes", "ec2"),
		"$PLAIN", template("plain", "EbsOptimized", "true"), "$STOPPING", template("stopping", "InstanceInitiatedShutdownBehavior", "stop"),
		"$RSA_KEY", cloud.JSON("kms", "CreateKey", map[string]string{"KeySpec": "RSA_2048", "KeyUsage": "ENCRYPT_DECRYPT"}).Get("KeyMetadata", "Arn").String(),
	)
	return func(resources string) string {
		return names.Replace(`resources:
  role: {type: "aws:iam:Role", get: {id: ` + mistakePrefix + `cluster}}
  host: {type: "eks:ExistingCluster", properties: {name: ` + host + `}}
` + resources)
	}
}

// The engine ends a run at the first component that fails. So the mode warn shows that each
// mistake is found, and a barrier in the sandbox that EKS refuses each.
func TestPreflightCatchesWhatEKSWouldRefuse(t *testing.T) {
	t.Parallel()
	program, all := mistakenAccount(t), ""
	for n, m := range mistakes {
		all += m.resource(n)
	}
	stack := harness.YAML(t, program(all))

	if *previewEach {
		for n, m := range mistakes {
			result := stack.Set(harness.Program(program(m.resource(n)))).TryPreview().ExpectFailure()
			if len(result.Errors) != 1 || !strings.HasSuffix(result.Errors[0], "["+m.rule+"]") {
				t.Errorf("%s: got the errors %q", m.inputs, result.Errors)
			}
		}
		stack.Set(harness.Program(program(all)))
	}
	for _, change := range stack.TryUp("--continue-on-error").ExpectFailure("has a problem").Changes() {
		if strings.Contains(change, " aws:") {
			t.Errorf("with preflight on, the update began to %s", change)
		}
	}

	harness.Inject(t, harness.Fault{Kind: "deny", Service: "ec2", Action: "DescribeSubnets", Resource: "subnet-0dddddddddddddddd"})
	warned := stack.Set(harness.Program(program(all+risks)), harness.Config("eks:preflight", "warn")).Preview().
		ExpectWarning("no endpoint for ec2, ecr.api, ecr.dkr and s3").ExpectWarning("no rule lets in TCP 10250").
		ExpectWarning("the role lacks AmazonEKSClusterPolicy").ExpectWarning("the template sets a Spot request").
		ExpectWarning("preflight skipped", "ec2:DescribeSubnets", "UnauthorizedOperation")
	for n, m := range mistakes {
		if said := saidOfMistake(warned, n); !strings.Contains(said, "["+m.rule+"]") {
			t.Errorf("%s: want %s, got %s", m.inputs, m.rule, said)
		}
	}

	end := holdAnswers(t)
	failed := stack.Set(harness.Program(program(all)), harness.Config("eks:preflight", "off")).TryUp("--continue-on-error", "--parallel", "64").ExpectFailure()
	end()
	for n, m := range mistakes {
		if said := saidOfMistake(failed, n); !strings.Contains(said, "StatusCode: 400") || !strings.Contains(said, m.refusal) {
			t.Errorf("%s: want EKS to say %q, got %s", m.inputs, m.refusal, said)
		}
	}
}

// saidOfMistake returns what Pulumi said of a mistake's resource and of its children.
func saidOfMistake(result *harness.Result, n int) string {
	var said []string
	for urn, messages := range result.Diagnostics {
		if strings.HasPrefix(urn.Name(), fmt.Sprintf("m%02d", n)) {
			said = append(said, messages...)
		}
	}
	slices.Sort(said)
	return strings.Join(said, "\n")
}

// holdAnswers keeps EKS's answers back until every mistake has been sent to it. Call the
// function that it returns when the update has ended.
func holdAnswers(t *testing.T) (end func()) {
	var held []*harness.Injection
	for _, action := range []string{"CreateCluster", "CreateNodegroup", "CreateAccessEntry"} {
		held = append(held, harness.Inject(t, harness.Fault{Kind: "hang", Service: "eks", Action: action, Resource: mistakePrefix}))
	}
	waiting, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	var barrier sync.WaitGroup
	barrier.Go(func() {
		for waiting.Err() == nil && held[0].Hits()+held[1].Hits()+held[2].Hits() < len(mistakes) {
			time.Sleep(250 * time.Millisecond)
		}
		for _, fault := range held {
			fault.Remove()
		}
	})
	return func() { cancel(); barrier.Wait() }
}
