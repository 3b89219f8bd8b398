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

const rawCluster = `
resources:
  role:
    type: aws:iam:Role
    properties:
      assumeRolePolicy:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: [eks.amazonaws.com, ec2.amazonaws.com]}}
  clusterPolicy:
    type: aws:iam:RolePolicyAttachment
    properties:
      role: ${role.name}
      policyArn: arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
  cluster:
    type: aws:eks:Cluster
    properties:
      roleArn: ${role.arn}
      accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: true}
      vpcConfig:
        subnetIds: ${shared.subnetIds}
    options:
      dependsOn: ["${clusterPolicy}"]
  nodes:
    type: aws:eks:NodeGroup
    properties:
      clusterName: ${cluster.name}
      nodeRoleArn: ${role.arn}
      subnetIds: ${shared.privateSubnetIds}
      scalingConfig: {minSize: 1, desiredSize: 1, maxSize: 2}
  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${kubeconfig}
  apps:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: apps}
    options:
      provider: ${kubernetes}
variables:
  found:
    fn::invoke:
      function: aws:eks:getCluster
      arguments: {name: "${cluster.id}"}
  kubeconfig:
    fn::toJSON:
      apiVersion: v1
      kind: Config
      current-context: eks
      contexts: [{name: eks, context: {cluster: eks, user: eks}}]
      clusters:
        - name: eks
          cluster:
            server: ${cluster.endpoint}
            certificate-authority-data: ${cluster.certificateAuthority.data}
      users:
        - name: eks
          user:
            exec:
              apiVersion: client.authentication.k8s.io/v1beta1
              command: aws
              args: [eks, get-token, --cluster-name, "${cluster.name}"]
outputs:
  name: ${cluster.name}
  kubeconfig: ${kubeconfig}
  vpcId: ${found.vpcConfig.vpcId}
  token:
    fn::invoke:
      function: aws:eks:getClusterAuth
      arguments: {name: "${cluster.name}"}
      return: token
`

func TestSandboxRunsAClusterThroughItsLife(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	stack := harness.YAML(t, rawCluster)
	stack.Preview().ExpectNoWarnings()
	stack.Up().ExpectNoWarnings()

	outputs := stack.Outputs()
	name := outputs.Get("name").String()
	outputs.Get("vpcId").Expect(t, harness.SharedVPC(t).ID)
	kubectl := harness.Kubernetes(t, outputs.Get("kubeconfig"))
	kubectl.Get("namespace", "apps").Get("status", "phase").Expect(t, "Active")
	kubectl.Get("namespace", "apps", "--token", outputs.Get("token").String()).Get("metadata", "name").Expect(t, "apps")
	stack.Up().ExpectNoChanges()

	start := time.Now()
	stack.Set(harness.Edit("maxSize: 2", "maxSize: 5")).Up().ExpectChanges("update aws:eks/nodeGroup:NodeGroup nodes")
	nodes := stack.State().One("aws:eks/nodeGroup:NodeGroup").Outputs.Get("nodeGroupName").String()
	aws.EKS(http.MethodGet, "/clusters/"+name+"/node-groups/"+nodes, nil).Get("nodegroup", "scalingConfig", "maxSize").Expect(t, 5)
	if updates := harness.APILog(t).Since(start).About(name).Of("UpdateNodegroupConfig"); len(updates) != 1 {
		t.Errorf("the API log has %d updates of the node group, not one", len(updates))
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
  template:
    type: aws:ec2:LaunchTemplate
    properties:
      metadataOptions: {httpTokens: required}
  logs: {type: "aws:cloudwatch:LogGroup", properties: {retentionInDays: 7}}
  key: {type: "aws:kms:Key", properties: {enableKeyRotation: true}}
  alias: {type: "aws:kms:Alias", properties: {targetKeyId: "${key.keyId}"}}
  queue: {type: "aws:sqs:Queue", properties: {messageRetentionSeconds: 300}}
  queuePolicy:
    type: aws:sqs:QueuePolicy
    properties:
      queueUrl: ${queue.url}
      policy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sqs:SendMessage", Resource: "${queue.arn}", Principal: {Service: events.amazonaws.com}}]
  rule: {type: "aws:cloudwatch:EventRule", properties: {eventPattern: '{"source":["aws.ec2"]}'}}
  target: {type: "aws:cloudwatch:EventTarget", properties: {rule: "${rule.name}", arn: "${queue.arn}"}}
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
