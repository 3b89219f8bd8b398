package cluster_test

import (
	"testing"

	"github.com/slipway-eks/slipway/internal/enginetest"
)

const everyTuning = `
	kubeSchedulerConfig:
		nodeResourcesFit: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 2}, {name: nvidia.com/gpu, weight: 100}]}}
	kubeApiServerConfig: {eventTtl: 30m, serviceNodePortRange: {minPort: 20000, maxPort: 32767}}
	kubeControllerManagerConfig:
		horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: 10s}
		podGcControllerConfig: {terminatedPodGcThreshold: 10000}
	controlPlaneScalingConfig: {tier: tier-xl}
`

func TestControlPlaneSettingsAreSentAndReturned(t *testing.T) {
	e := enginetest.New(t)
	for _, run := range []*enginetest.Run{e.Preview(theCluster(y2026, everyTuning)), e.Up(theCluster(y2026, everyTuning))} {
		controlPlane(run.OK()).Inputs.Has(everyTuning)
		outputsOf(run).Has(everyTuning)
	}
}

func TestUnsetControlPlaneSettingsSendNothing(t *testing.T) {
	e := newEngine(t)
	for _, edition := range []string{legacy, y2026} {
		controlPlane(e.Preview(theCluster(edition)).OK()).Inputs.Has(
			`{kubeSchedulerConfig: null, kubeApiServerConfig: null, kubeControllerManagerConfig: null, controlPlaneScalingConfig: null}`)
	}
	run := e.Preview(theCluster(`kubeApiServerConfig: {eventTtl: !unknown 20m, serviceNodePortRange: {minPort: 20000}}`)).OK()
	controlPlane(run).Inputs.At("kubeApiServerConfig").Is(`{eventTtl: !unknown , serviceNodePortRange: {minPort: 20000}}`)
}

func TestAnOldAWSPackageIsRefusedBeforeItDropsASetting(t *testing.T) {
	e := newEngine(t)
	preview := func(version string, inputs ...any) *enginetest.Run {
		return e.Preview(enginetest.Custom("pulumi:providers:aws", "aws", map[string]any{"version": version}), theCluster(inputs...).Providers("aws"))
	}
	preview("7.41.9", everyTuning).Fails("kubeSchedulerConfig, kubeApiServerConfig, kubeControllerManagerConfig", "7.42.0", "has 7.41.9", "upgrade")
	preview("7.9.0", `kubeApiServerConfig: !unknown {eventTtl: 30m}`).Fails("kubeApiServerConfig", "7.42.0")
	preview("7.42.0", everyTuning).OK()
	preview("7.100.0", everyTuning).OK()
	preview("7.25.0").OK()
}
