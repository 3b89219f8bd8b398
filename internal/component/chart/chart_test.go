package chart_test

import (
	"os"
	"path/filepath"
	"testing"

	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	"github.com/slipway-eks/slipway/internal/component/loadbalancer"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/kube"
)

const name = "aws-load-balancer-controller"

func install(inputs ...any) et.Step { return ct.On("LoadBalancerController", "it", inputs...) }

func release(e *et.Engine, inputs ...any) et.Value {
	return e.Up(ct.Existing(), install(inputs...)).OK().Get("Release", "it").Inputs
}

func directoryWithChart(t *testing.T) string {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, name, "Chart.yaml"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEachKindOfMirror(t *testing.T) {
	release(ct.New(t), `{chartRepository: "oci://mirror.example/charts/", chartVersion: v3.1.0}`).
		Has(`{chart: "oci://mirror.example/charts/` + name + `", version: 3.1.0, repositoryOpts: null}`)
	release(ct.New(t), `{chartRepository: "https://mirror.example", chartUsername: me, chartPassword: hunter2}`).
		Has(`{chart: ` + name + `, repositoryOpts: {repo: "https://mirror.example", username: me, password: !secret hunter2}}`)
	dir := directoryWithChart(t)
	release(ct.New(t), map[string]any{"chartRepository": dir}).Has(map[string]any{"chart": dir + "/" + name, "version": nil, "repositoryOpts": nil})
}

func TestTheVersionMovesOnlyWhenAsked(t *testing.T) {
	e, recommended := ct.New(t), loadbalancer.Chart.Version
	release(e).At("version").Is(recommended)

	loadbalancer.Chart.Version = "9.0.0" // A later release of Slipway.
	t.Cleanup(func() { loadbalancer.Chart.Version = recommended })
	e.Preview(ct.Existing(), install()).OK().Changed()
	release(e, `chartVersion: 4.0.0`).At("version").Is("4.0.0")
	release(e).At("version").Is("4.0.0")
}

func TestTheProgramsValuesWinAtEveryDepth(t *testing.T) {
	release(ct.New(t), `values: {replicaCount: 3, vpcId: null, keepTLSSecret: false, serviceAccount: {create: !secret false}}`).At("values").
		Has(`{replicaCount: 3, vpcId: null, keepTLSSecret: false, clusterName: blue, serviceAccount: {name: ` + name + `, create: !secret false}}`)
}

func TestAnotherNamespaceIsMadeAndHoldsTheIdentity(t *testing.T) {
	run := ct.New(t).Up(ct.Existing(), install(`namespace: ingress`)).OK()
	run.Get("Release", "it").Inputs.Has(`{namespace: ingress, createNamespace: true}`)
	run.Get("PodIdentityAssociation", "it").Inputs.Has(`namespace: ingress`)
}

func TestTheProgramsProviderNeedsNoTokenCommand(t *testing.T) {
	e := ct.New(t)
	t.Setenv("PATH", "")
	e.Preview(ct.Existing(), install()).Fails("tokenCommand: ", "slipway is not on PATH")
	run := e.Up(ct.Existing(), et.Custom(kube.ProviderToken, "own"), install().Providers("own")).OK()
	if got := run.Get("Release", "it").Provider; got != "own" || len(run.All(kube.ProviderToken)) != 1 {
		t.Errorf("the release has the provider %q, among %q", got, run.All(kube.ProviderToken))
	}
}

func TestRefusals(t *testing.T) {
	e := ct.New(t)
	ct.Refuses(t, e, []et.Step{ct.Existing()}, func(inputs string) et.Step { return install(inputs) }, []ct.Refusal{
		{Inputs: `chartVersion: "^3.0.0"`, Says: "chartVersion: \"^3.0.0\" is not one version"},
		{Inputs: `chartVersion: 3.5`, Says: "give all three numbers"},
		{Inputs: `namespace: Ingress`, Says: "namespace: "},
		{Inputs: `chartUsername: me`, Says: "chartUsername: and chartPassword go together"},
		{Inputs: `{chartRepository: "oci://mirror.example", chartUsername: me, chartPassword: p}`, Says: "helm registry login"},
		{Inputs: `chartRepository: mirror.example/charts`, Says: "an address that begins with oci:// or https://"},
		{Inputs: `values: {serviceAccount: {name: other}}`, Says: "values.serviceAccount.name: would part the controller from its role"},
	})
	e.Preview(ct.Existing(), install(map[string]any{"chartRepository": directoryWithChart(t), "chartVersion": "3.5.0"})).Fails("chartVersion: has no effect")
	e.Preview(ct.Existing(), ct.On("LoadBalancerController", "first"), install()).Fails("cluster: also gets " + name + ` from "first"`)
}
