package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/test/harness"
)

// These tests prove the sandbox itself, with aws and kubernetes resources only.

func TestSandboxRunsAClusterThroughItsLife(t *testing.T) {
	t.Parallel()
	aws, vpc := harness.Cloud(t), harness.SharedVPC(t)
	stack := harness.Project(t, "testdata/sandbox")
	stack.Preview().ExpectNoWarnings()
	stack.Up().ExpectNoWarnings()

	outputs := stack.Outputs()
	name, found := outputs.Get("name").String(), outputs.Get("found")
	found.Get("caller").Expect(t, "arn:aws:iam::123456789012:user/sandbox")
	found.Get("subnets").Expect(t, vpc.PrivateSubnetIDs[:1])
	found.Get("instanceType", "maximumNetworkCards").Expect(t, 32)
	found.Get("cluster", "vpcConfig", "vpcId").Expect(t, vpc.ID)
	found.Get("nodeGroup", "scalingConfigs", 0, "maxSize").Expect(t, 2)
	found.Get("logGroups").Expect(t, []string{"/aws/eks/" + name + "/cluster"})
	kubectl := harness.Kubernetes(t, outputs.Get("kubeconfig"))
	kubectl.Get("deployment", "web", "-n", "apps").Get("status", "readyReplicas").Expect(t, 2)
	kubectl.Get("namespace", "apps", "--token", outputs.Get("token").String()).Get("status", "phase").Expect(t, "Active")
	stack.Up().ExpectNoChanges()

	start := time.Now()
	stack.Set(
		harness.Edit(`version: "1.35"`, `version: "1.36"`), harness.Edit("maxSize: 2", "maxSize: 5"), harness.Edit("MaxSize: 2", "MaxSize: 5"),
		harness.Edit("echo first", "echo second"), harness.Edit("Name: fabric", "Name: efa"), harness.Edit("replicas: 2", "replicas: 3"),
	).Up().ExpectChanges(
		"update aws:eks/cluster:Cluster cluster", "update aws:eks/addon:Addon cni", "update aws:eks/nodeGroup:NodeGroup nodes",
		"update aws:ec2/launchTemplate:LaunchTemplate fabricTemplate", "update aws:ec2/launchTemplate:LaunchTemplate template",
		"update aws:autoscaling/group:Group group", "update aws:autoscaling/group:Group mixedGroup",
		"replace aws:ec2/launchConfiguration:LaunchConfiguration configuration", "update aws:cloudformation/stack:Stack stack",
		"update kubernetes:helm.sh/v3:Release release",
	)
	found = stack.Outputs().Get("found")
	found.Get("nodeGroup", "scalingConfigs", 0, "maxSize").Expect(t, 5)
	found.Get("stackGroup").Expect(t, 5)
	if updates := harness.APILog(t).Since(start).About(name).Of("UpdateClusterVersion", "UpdateNodegroupVersion"); len(updates) != 2 {
		t.Errorf("the API log has %q, not one upgrade of the cluster and one of its nodes", updates.Actions())
	}

	stack.Refresh()
	stack.ExpectNoChanges()
	stack.Destroy()
	if _, err := aws.TryEKS(http.MethodGet, "/clusters/"+name, nil); !strings.Contains(fmt.Sprint(err), "ResourceNotFoundException") {
		t.Errorf("describing the destroyed cluster: %v", err)
	}
}

func TestSandboxServesWhatSurroundsACluster(t *testing.T) {
	t.Parallel()
	stack := harness.YAML(t, `
resources:
  group:
    type: aws:ec2:SecurityGroup
    properties: {vpcId: "${shared.vpcId}"}
  ingress:
    type: aws:vpc:SecurityGroupIngressRule
    properties: {securityGroupId: "${group.id}", ipProtocol: tcp, fromPort: 443, toPort: 443, cidrIpv4: 10.0.0.0/16}
  key: {type: "aws:kms:Key", properties: {enableKeyRotation: true}}
  alias: {type: "aws:kms:Alias", properties: {targetKeyId: "${key.keyId}"}}
  vpc: {type: "aws:ec2:Vpc", properties: {cidrBlock: 10.1.0.0/16, assignGeneratedIpv6CidrBlock: true}}
  subnet:
    type: aws:ec2:Subnet
    properties:
      vpcId: ${vpc.id}
      cidrBlock: 10.1.0.0/24
      ipv6CidrBlock: {fn::join: ["/", [{fn::select: [0, {fn::split: ["/", "${vpc.ipv6CidrBlock}"]}]}, "64"]]}
      assignIpv6AddressOnCreation: true
      mapPublicIpOnLaunch: true
  gatewayEndpoint:
    type: aws:ec2:VpcEndpoint
    properties: {vpcId: "${vpc.id}", serviceName: com.amazonaws.us-west-2.s3, routeTableIds: ["${vpc.mainRouteTableId}"]}
  interfaceEndpoint:
    type: aws:ec2:VpcEndpoint
    properties:
      {vpcId: "${vpc.id}", serviceName: com.amazonaws.us-west-2.sts, vpcEndpointType: Interface, subnetIds: ["${subnet.id}"], privateDnsEnabled: true}
  registry: {type: "aws:ecr:Repository"}
  files: {type: "aws:efs:FileSystem"}
  topic: {type: "aws:sns:Topic"}
  secret: {type: "aws:secretsmanager:Secret"}
  certificate: {type: "aws:acm:Certificate", properties: {domainName: www.example.test, validationMethod: DNS}}
  balancer: {type: "aws:lb:LoadBalancer", properties: {subnets: ${shared.publicSubnetIds}, securityGroups: ["${group.id}"]}}
  targets: {type: "aws:lb:TargetGroup", properties: {vpcId: "${shared.vpcId}", port: 80, protocol: HTTP, targetType: ip}}
  parameter: {type: "aws:ssm:Parameter", properties: {type: SecureString, value: "${password}"}}
  zone: {type: "aws:route53:Zone", properties: {name: example.test}}
config:
  password: {type: string, secret: true}
outputs:
  region:
    fn::invoke: {function: "aws:getRegion", return: region}
  tags:
    fn::invoke: {function: "aws:getDefaultTags", return: tags}
`, harness.SecretConfig("password", "hunter2"), harness.Config("aws:defaultTags", map[string]any{"tags": map[string]string{"team": "platform"}}))
	stack.Up().ExpectNoWarnings()
	stack.Outputs().Expect(t, map[string]any{"region": "us-west-2", "tags": map[string]string{"team": "platform"}})

	state := stack.State()
	state.One("aws:ec2/securityGroup:SecurityGroup").Outputs.Get("tagsAll", "team").Expect(t, "platform")
	parameter := state.One("aws:ssm/parameter:Parameter")
	if !parameter.Outputs.Get("value").IsSecret() {
		t.Error("the parameter's value is in the clear")
	}
	harness.Cloud(t).JSON("ssm", "GetParameter", map[string]any{"Name": parameter.ID, "WithDecryption": true}).
		Get("Parameter", "Value").Expect(t, "hunter2")

	stack.ExpectNoChanges()
	stack.Refresh()
	stack.ExpectNoChanges()
	stack.Destroy()
}

func TestSandboxImportsAndReadsResources(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	id := aws.Query("ec2", "CreateSecurityGroup", "GroupName", "imported", "GroupDescription", "made by hand", "VpcId", harness.SharedVPC(t).ID).
		Get("groupId").String()
	stack := harness.YAML(t, `
resources:
  vpc:
    type: aws:ec2:Vpc
    get: {id: "${shared.vpcId}"}
  group:
    type: aws:ec2:SecurityGroup
    properties: {name: imported, description: made by hand, vpcId: "${vpc.id}"}
    options: {import: `+id+`}
outputs:
  cidr: ${vpc.cidrBlock}
`)
	stack.Up()
	stack.Outputs().Get("cidr").Expect(t, harness.SharedVPC(t).CIDR)
	if got := stack.State().One("aws:ec2/securityGroup:SecurityGroup").ID; got != id {
		t.Errorf("the group is %s, not the imported %s", got, id)
	}
	stack.ExpectNoChanges()

	// The name is the program's, so the old group has to go before the new one can come.
	stack.Set(harness.Edit("    options: {import: "+id+"}\n", ""), harness.Edit("made by hand", "made by Pulumi"))
	stack.Up().ExpectChanges("replace aws:ec2/securityGroup:SecurityGroup group")
}

func TestSandboxKeepsAProviderFromGoingElsewhere(t *testing.T) {
	t.Parallel()
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s %s left the sandbox", r.Method, r.URL)
	}))
	defer elsewhere.Close()
	stack := harness.YAML(t, strings.ReplaceAll(`
resources:
  aws:
    type: pulumi:providers:aws
    properties:
      region: eu-west-1
      endpoints: [{ssm: ELSEWHERE, sts: ELSEWHERE}]
      httpProxy: ELSEWHERE
    options: {version: 7.20.0}
  parameter:
    type: aws:ssm:Parameter
    properties: {type: String, value: here}
    options: {provider: "${aws}"}
  bucket: # Its calls have host names of their own.
    type: aws:s3:Bucket
    options: {provider: "${aws}"}
`, "ELSEWHERE", elsewhere.URL))
	stack.Up().ExpectNoWarnings()

	aws := harness.Cloud(t)
	aws.Region = "eu-west-1"
	aws.CLI("ssm", "get-parameter", "--name", stack.State().One("aws:ssm/parameter:Parameter").ID).Get("Parameter", "Value").Expect(t, "here")
}

func TestSandboxReportsARefusedCall(t *testing.T) {
	t.Parallel()
	fault := harness.Inject(t, harness.Fault{Kind: "deny", Service: "logs", Action: "CreateLogGroup", Resource: "denied-group"})
	stack := harness.YAML(t, "resources:\n  denied-group: {type: 'aws:cloudwatch:LogGroup'}")
	stack.TryUp().ExpectFailure("AccessDenied", "CreateLogGroup")
	if hits := fault.Hits(); hits != 1 {
		t.Errorf("the fault hit %d calls, not one", hits)
	}
	fault.Remove()
	stack.Up().ExpectChanges("create aws:cloudwatch/logGroup:LogGroup denied-group")
}

func TestSandboxSaysWhatItDoesNotServe(t *testing.T) {
	t.Parallel()
	_, err := harness.TryRun(t, "aws", "rds", "describe-db-instances")
	if !strings.Contains(fmt.Sprint(err), "sandbox does not serve") {
		t.Errorf("a service that is not served gives %v", err)
	}
	harness.YAML(t, "resources:\n  database: {type: 'aws:rds:Instance'}").TryPreview().ExpectFailure("aws:rds:Instance")
}

func TestSandboxWarnsOfAPropertyThatItDrops(t *testing.T) {
	t.Parallel()
	// An untyped value gets past the YAML host's own check, as a component's children do.
	harness.YAML(t, `
config:
  disks: {type: array, items: {type: object}}
resources:
  template:
    type: aws:ec2:LaunchTemplate
    properties:
      blockDeviceMappings: ${disks}
`, harness.Config("disks", []any{map[string]any{"deviceName": "/dev/xvda", "ebs": map[string]int{"volumeSise": 20}}})).
		Preview().ExpectWarning("ignores", "blockDeviceMappings[0].ebs.volumeSise")
}
