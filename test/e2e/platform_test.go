package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/charts"
	"github.com/slipway-eks/slipway/test/harness"
)

const (
	helmRelease  = "kubernetes:helm.sh/v3:Release"
	nodePool     = "kubernetes:karpenter.sh/v1:NodePool"
	ec2NodeClass = "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass"
)

// everyPoolInput has a pool with each input, for Karpenter's own CRDs to judge.
const everyPoolInput = `
  tuned:
    type: eks:NodePool
    properties:
      cluster: ${cluster}
      karpenter: ${karpenter}
      name: batch
      capacityTypes: [reserved, spot]
      architectures: [arm64]
      instanceTypes: [m7g.large, c7g.large]
      requirements:
        - {key: topology.kubernetes.io/zone, values: [us-west-2a, us-west-2b], minValues: 2}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["2"]}
        - {key: example.com/tier, operator: Exists}
      labels: {example.com/team: data}
      taints: [{key: example.com/batch, value: "true", effect: NO_EXECUTE}]
      limits: {memory: 1Ti}
      weight: 10
      consolidationPolicy: Balanced
      consolidateAfter: Never
      expireAfter: 168h
      nodePoolSpec: {disruption: {budgets: [{nodes: 20%}]}}
      subnetIds: ${shared.privateSubnetIds}
      securityGroupIds: [sg-0123456789abcdef0]
      operatingSystem: Bottlerocket
      nodeRootVolumeSize: 200
      tags: {cost: data}
      nodeClassSpec: {kubelet: {maxPods: 50}}
  own:
    type: eks:NodePool
    properties:
      cluster: ${cluster}
      nodeRoleName: ${karpenter.nodeRoleName}
      limits: {}
      nodeClassSpec: {amiSelectorTerms: [{id: ami-0123456789abcdef0}]}
outputs:`

func TestPlatformExampleThroughItsLife(t *testing.T) {
	t.Parallel()
	aws, vpc := harness.Cloud(t), harness.SharedVPC(t)
	stack := harness.Example(t, "platform",
		harness.Config("vpcId", vpc.ID), harness.Config("privateSubnetIds", vpc.PrivateSubnetIDs),
		harness.Config("teamRoleArn", platformRole(t, "platform-team")), harness.Config("chartRepository", charts.Repository(t)))
	preview := stack.Preview().ExpectNoWarnings()
	stack.Up().ExpectNoWarnings().ExpectChanges(preview.Changes()...)
	stack.Up().ExpectNoChanges()

	state := stack.State()
	cluster := state.One("aws:eks/cluster:Cluster")
	cluster.Outputs.Get("vpcConfig", "endpointPublicAccess").Expect(t, false)
	kubectl := harness.Kubernetes(t, stack.Outputs().Get("kubeconfig"))
	kubectl.Get("storageclass", "gp3").Get("parameters").Expect(t, map[string]string{"type": "gp3", "encrypted": "true"})
	associations := aws.EKS(http.MethodGet, "/clusters/"+cluster.ID+"/pod-identity-associations", nil).Get("associations").Strings("serviceAccount")
	expectAmong(t, associations, "web", "karpenter", "aws-load-balancer-controller", "ebs-csi-controller-sa")
	checkKarpenterChart(t, kubectl, state)
	checkLoadBalancerChart(t, kubectl, state, vpc)

	stack.Set(harness.Edit("\noutputs:", everyPoolInput)).Up()
	expectAmong(t, kubectl.Get("nodepools").Get("items").Strings("metadata", "name"), "batch", "general", "own")
	stack.Refresh()
	stack.ExpectNoChanges()
	kubectl.Get("ec2nodeclass", "batch").Get("spec", "kubelet", "maxPods").Expect(t, 50)
	if _, err := kubectl.TryRun("patch", "nodepool", "general", "--type=merge", `--patch={"spec":{"weight":101}}`); !strings.Contains(fmt.Sprint(err), "spec.weight") {
		t.Errorf("the CRDs take anything, and so prove nothing: %v", err)
	}

	var deleted []string
	for _, step := range stack.Destroy().Steps {
		deleted = append(deleted, step.URN.Type()+" "+step.URN.Name())
	}
	order := []string{
		nodePool + " general", ec2NodeClass + " general", helmRelease + " karpenter", helmRelease + " karpenter-crds",
		"aws:eks/nodeGroup:NodeGroup " + state.One("aws:eks/nodeGroup:NodeGroup").URN.Name(),
	}
	if got := slices.DeleteFunc(deleted, func(step string) bool { return !slices.Contains(order, step) }); !slices.Equal(got, order) {
		t.Errorf("the destroy went in the order %q", got)
	}
	for _, role := range state.OfType("aws:iam/role:Role") {
		if _, err := aws.TryQuery("iam", "GetRole", "RoleName", role.ID); !strings.Contains(fmt.Sprint(err), "NoSuchEntity") {
			t.Errorf("the role %s is left: %v", role.ID, err)
		}
	}
}

// Helm ignores a value that its chart does not know, so each is sought in what was rendered.
func checkKarpenterChart(t *testing.T, kubectl harness.Kubectl, state harness.State) {
	cluster := state.One("aws:eks/cluster:Cluster")
	state.Named("eks:index:Pin", "karpenter-version").Outputs.Get("value").Expect(t, charts.Karpenter.Version)
	pod := systemPod(kubectl, "karpenter")
	pod.Get("serviceAccountName").Expect(t, "karpenter")
	pod.Get("dnsPolicy").Expect(t, "Default")
	pod.Get("containers", 0, "resources", "limits", "memory").Expect(t, "1Gi")
	expectAmong(t, variablesOf(pod), "CLUSTER_NAME="+cluster.ID, "CLUSTER_ENDPOINT="+cluster.Outputs.Get("endpoint").String(), "EKS_CONTROL_PLANE=true",
		"INTERRUPTION_QUEUE="+state.Named("aws:sqs/queue:Queue", "karpenter").Outputs.Get("name").String())
}

func checkLoadBalancerChart(t *testing.T, kubectl harness.Kubectl, state harness.State, vpc harness.VPC) {
	state.Named("eks:index:Pin", "balancers-version").Outputs.Get("value").Expect(t, charts.LoadBalancerController.Version)
	pod := systemPod(kubectl, "aws-load-balancer-controller")
	pod.Get("serviceAccountName").Expect(t, "aws-load-balancer-controller")
	expectAmong(t, pod.Get("containers", 0, "args").Strings(), "--cluster-name="+state.One("aws:eks/cluster:Cluster").ID,
		"--aws-region=us-west-2", "--aws-vpc-id="+vpc.ID, "--default-tags=team=platform", "--enable-shield=true")
	exempt := kubectl.Run("get", "mutatingwebhookconfiguration", "aws-load-balancer-webhook",
		`--output=jsonpath={.webhooks[?(@.name=="mservice.elbv2.k8s.aws")].namespaceSelector.matchExpressions[0].values}`)
	harness.ParseJSON(t, exempt).Expect(t, []string{"kube-system"})

	published, err := os.ReadFile(filepath.Join(charts.LoadBalancerController.Dir(t), "docs", "install", "iam_policy.json"))
	if err != nil {
		t.Fatal(err)
	}
	granted := state.Named("aws:iam/rolePolicy:RolePolicy", "balancers-load-balancer-controller").Inputs.Get("policy").String()
	actionsOf(t, granted).Expect(t, actionsOf(t, string(published)))
}

// actionsOf returns the set of a policy's actions.
func actionsOf(t *testing.T, policy string) harness.Value {
	var all []string
	for _, statement := range harness.ParseJSON(t, policy).Get("Statement").List() {
		all = append(all, statement.Get("Action").Strings()...)
	}
	slices.Sort(all)
	return harness.ParseJSON(t, `["`+strings.Join(slices.Compact(all), `","`)+`"]`)
}

func systemPod(kubectl harness.Kubectl, deployment string) harness.Value {
	return kubectl.Get("deployment", deployment, "--namespace=kube-system").Get("spec", "template", "spec")
}

func variablesOf(pod harness.Value) (variables []string) {
	for _, variable := range pod.Get("containers", 0, "env").List() {
		variables = append(variables, variable.Get("name").String()+"="+variable.Get("value").String())
	}
	return variables
}

func expectAmong(t *testing.T, got []string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !slices.Contains(got, want) {
			t.Errorf("there is no %q among %q", want, got)
		}
	}
}

// platformRole makes a role outside any stack, which EKS and the account's users may assume.
func platformRole(t *testing.T, name string) string {
	const trust = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
		"Principal": {"Service": "eks.amazonaws.com", "AWS": "arn:aws:iam::123456789012:root"}}]}`
	aws := harness.Cloud(t)
	t.Cleanup(func() { aws.Query("iam", "DeleteRole", "RoleName", name) })
	return aws.Query("iam", "CreateRole", "RoleName", name, "AssumeRolePolicyDocument", trust).Get("Role", "Arn").String()
}

// The sandbox has no copy of Auto Mode's CRDs, which AWS does not publish, and takes any spec.
func TestPlatformPoolInAutoMode(t *testing.T) {
	t.Parallel()
	stack := harness.Example(t, "auto-mode-pool")
	stack.Up()
	stack.ExpectNoChanges()

	state := stack.State()
	role := state.Named("aws:iam/role:Role", "batch-node-role")
	kubectl := harness.Kubernetes(t, stack.Outputs().Get("kubeconfig"))
	kubectl.Get("nodeclass", "batch").Get("spec", "role").Expect(t, role.ID)
	kubectl.Get("nodepool", "batch").Get("spec", "template", "spec", "nodeClassRef", "kind").Expect(t, "NodeClass")
	state.Named("aws:eks/accessEntry:AccessEntry", "batch-node").Outputs.Get("type").Expect(t, "EC2")
	stack.Destroy()
}

// What these programs make is deployed by the tests above.
func TestPlatformGuidesBeginWithProgramsThatPreview(t *testing.T) {
	t.Parallel()
	for example, makes := range map[string]string{
		"workload-identity":        "kubernetes:core/v1:ServiceAccount",
		"addons":                   "kubernetes:storage.k8s.io/v1:StorageClass",
		"load-balancer-controller": helmRelease,
		"karpenter":                nodePool,
	} {
		if steps := harness.Example(t, example).Preview().Steps; !slices.ContainsFunc(steps, func(s harness.Step) bool { return s.URN.Type() == makes }) {
			t.Errorf("%s makes no %s", example, makes)
		}
	}
}
