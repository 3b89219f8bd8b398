package loadbalancer_test

import (
	"fmt"
	"strings"
	"testing"

	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	"github.com/slipway-eks/slipway/internal/component/loadbalancer"
	et "github.com/slipway-eks/slipway/internal/enginetest"
)

func controller(inputs ...any) et.Step { return ct.On("LoadBalancerController", "lb", inputs...) }

func TestItInstallsTheChartAfterItsRole(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := ct.Settle(t, e, cluster, controller(), et.Custom("kubernetes:networking.k8s.io/v1:Ingress", "site", `class: !ref lb.ingressClassName`))
		release, policy := run.Get("Release", "lb"), run.Get("RolePolicy", "lb-load-balancer-controller")
		release.Inputs.Has(fmt.Sprintf(`
			name: aws-load-balancer-controller
			namespace: kube-system
			version: %s
			repositoryOpts: {repo: "https://aws.github.io/eks-charts"}
			values:
				clusterName: blue
				region: %s
				vpcId: vpc-11111111
				defaultTags: {team: platform}
				serviceAccount: {name: aws-load-balancer-controller}
				enableWafv2: true
				enableShield: %t
		`, loadbalancer.Chart.Version, e.AWS.Region, e.AWS.Region == "us-west-2"))
		association := run.Get("PodIdentityAssociation", "lb")
		association.Inputs.Has(`{namespace: kube-system, serviceAccount: aws-load-balancer-controller}`)
		if !strings.Contains(policy.Inputs.At("policy").Text(), `elbv2.k8s.aws/cluster":["blue"]`) {
			t.Errorf("the policy is not for this cluster: %s", policy.Inputs)
		}
		site := run.Get("Ingress", "site")
		site.Inputs.Is(`class: alb`)
		if !release.DependsOn(association) || !release.DependsOn(policy) || !site.DependsOn(release) || release.Provider != "c-kubernetes" {
			t.Errorf("wrong order, or the wrong provider %q", release.Provider)
		}
	})
}

func TestInputsReachTheValues(t *testing.T) {
	for inputs, want := range map[string]string{
		`defaultIngressClass: true`:  `ingressClassConfig: {default: true}`,
		`isolatedVpc: true`:          `{enableShield: false, enableWaf: false, enableWafv2: false}`,
		`isolatedVpc: !unknown true`: `{enableShield: !unknown , clusterName: blue}`,
		`tags: {cost: !secret "42"}`: `defaultTags: {cost: !secret "42"}`,
		`{identityType: irsa, oidcProviderArn: "arn:aws:iam::1:oidc-provider/x"}`: `serviceAccount: {annotations: {eks.amazonaws.com/role-arn: !unknown }}`,
	} {
		ct.New(t).Preview(ct.Existing(), controller(inputs)).OK().Quiet().Get("Release", "lb").Inputs.At("values").Has(want)
	}
	run := ct.New(t).Up(ct.Existing(), controller(`values: {ingressClass: public}`)).OK()
	run.Get("LoadBalancerController", "lb").Outputs.Has(map[string]any{"ingressClassName": "public", "chartVersion": loadbalancer.Chart.Version})
}

func TestATagThatWouldBreakTheChartIsLeftOffIt(t *testing.T) {
	run := ct.New(t).Up(ct.Existing(), controller(`tags: {owners: "ann,bo", note: "a: b", fine: "a:b c/d=e"}`)).OK()
	run.Warns("tags.owners: is left off load balancers").Warns("tags.note: is left off")
	run.Get("Release", "lb").Inputs.At("values.defaultTags").Is(`fine: "a:b c/d=e"`)
	run.Get("Role", "lb-role").Inputs.At("tags.owners").Is(`"ann,bo"`)
}
