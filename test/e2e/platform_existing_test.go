package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/charts"
	"github.com/slipway-eks/slipway/test/harness"
)

// onExistingCluster adds one of everything to the example, with what the platform example leaves at its default.
const onExistingCluster = `
  agent:
    type: eks:Addon
    properties: {cluster: "${cluster}", addonName: eks-pod-identity-agent}
  storage:
    type: eks:Addon
    properties: {cluster: "${cluster}", addonName: aws-ebs-csi-driver, defaultStorageClass: true}
    options: {dependsOn: ["${agent}", "${workers}"]}
  issuer:
    type: aws:iam:OpenIdConnectProvider
    properties: {url: "${cluster.oidcProviderUrl}", clientIdLists: [sts.amazonaws.com]}
  dns:
    type: eks:WorkloadIdentity
    properties:
      cluster: ${cluster}
      preset: external-dns
      namespace: default
      createServiceAccount: true
      identityType: irsa
      oidcProviderArn: ${issuer.arn}
  balancers:
    type: eks:LoadBalancerController
    properties:
      cluster: ${cluster}
      chartRepository: MIRROR
      chartUsername: platform
      chartPassword: mirror-password
      identityType: irsa
      oidcProviderArn: ${issuer.arn}
      defaultIngressClass: true
      isolatedVpc: true
    options: {dependsOn: ["${workers}"]}
  karpenter:
    type: eks:Karpenter
    properties:
      cluster: ${cluster}
      chartRepository: CHARTS
      namespace: karpenter
      interruptionQueue: false
      isolatedVpc: true
      values: {replicas: 1}
    options: {dependsOn: ["${agent}", "${workers}"]}
  general:
    type: eks:NodePool
    properties: {cluster: "${cluster}", karpenter: "${karpenter}"}
outputs:
  dnsRoleArn: ${dns.roleArn}
  balancersRoleArn: ${balancers.roleArn}`

func TestPlatformOnAClusterThatSomethingElseMade(t *testing.T) {
	t.Parallel()
	const name = "made-elsewhere"
	aws, vpc := harness.Cloud(t), harness.SharedVPC(t)
	aws.EKS(http.MethodPost, "/clusters", map[string]any{
		"name": name, "roleArn": platformRole(t, name), "accessConfig": map[string]any{"authenticationMode": "API"},
		"resourcesVpcConfig": map[string]any{"subnetIds": append(vpc.PublicSubnetIDs[:2:2], vpc.PrivateSubnetIDs...)},
	})
	t.Cleanup(func() { _, _ = aws.TryEKS(http.MethodDelete, "/clusters/"+name, nil) })
	before := aws.EKS(http.MethodGet, "/clusters/"+name, nil)

	stack := harness.Example(t, "existing-cluster", harness.Config("clusterName", "misspelt"))
	stack.TryPreview().ExpectFailure(`name: EKS has no cluster "misspelt" in the region "us-west-2"`)
	sources := strings.NewReplacer("CHARTS", charts.Repository(t), "MIRROR", charts.Mirror(t, "platform", "mirror-password"))
	stack.Set(harness.Config("clusterName", name), harness.Edit("\noutputs:", sources.Replace(onExistingCluster)))
	preview := stack.Preview()
	stack.Up().ExpectChanges(preview.Changes()...)
	stack.Refresh()
	stack.ExpectNoChanges()
	if strings.Contains(preview.Output+stack.Pulumi("stack", "export"), "mirror-password") {
		t.Error("the mirror's password is in the clear")
	}

	outputs := stack.Outputs()
	expectAmong(t, vpc.PrivateSubnetIDs, stack.State().One("aws:eks/nodeGroup:NodeGroup").Outputs.Get("subnetIds").Strings()...)
	kubectl := harness.Kubernetes(t, outputs.Get("kubeconfig"))
	annotated := func(args ...string) harness.Value { return kubectl.Get(args...).Get("metadata", "annotations") }
	const role = "eks.amazonaws.com/role-arn"
	annotated("serviceaccount", "external-dns").Get(role).Expect(t, outputs.Get("dnsRoleArn").String())
	annotated("serviceaccount", "aws-load-balancer-controller", "--namespace=kube-system").Get(role).Expect(t, outputs.Get("balancersRoleArn").String())
	annotated("ingressclass", "alb").Get("ingressclass.kubernetes.io/is-default-class").Expect(t, "true")
	expectAmong(t, systemPod(kubectl, "aws-load-balancer-controller").Get("containers", 0, "args").Strings(),
		"--enable-shield=false", "--enable-waf=false", "--enable-wafv2=false")
	karpenter := kubectl.Get("deployment", "karpenter", "--namespace=karpenter").Get("spec")
	karpenter.Get("replicas").Expect(t, 1)
	expectAmong(t, variablesOf(karpenter.Get("template", "spec")), "ISOLATED_VPC=true")

	checkAccessFromAnotherStack(t, name)
	stack.Destroy()
	aws.EKS(http.MethodGet, "/clusters/"+name, nil).Expect(t, before)
	if left := kubectl.Run("get", "deployments,storageclasses", "--all-namespaces", "--output=name"); left != "" {
		t.Errorf("the destroy left %s", left)
	}
}

func checkAccessFromAnotherStack(t *testing.T, cluster string) {
	stack := harness.Example(t, "cluster-access", harness.Config("clusterName", cluster), harness.Config("teamRoleArn", platformRole(t, "shop-team")),
		harness.Edit("      name: ${clusterName}\n", "      name: ${clusterName}\n      providerCredentialOpts: {roleArn: \"${teamRoleArn}\"}\n"),
		harness.Edit("[shop]\n", "[default]\noutputs:\n  kubeconfig: ${cluster.kubeconfigJson}\n"))
	stack.Up().ExpectNoWarnings()
	team := harness.Kubernetes(t, stack.Outputs().Get("kubeconfig"))
	harness.Eventually(t, func() error {
		_, err := team.TryRun("create", "configmap", "mine", "--namespace=default")
		return err
	})
	if _, err := team.TryRun("get", "configmaps", "--namespace=kube-system"); err == nil || !strings.Contains(err.Error(), "forbidden") {
		t.Errorf("outside its namespace, the team gets: %v", err)
	}
	stack.Destroy()
}
