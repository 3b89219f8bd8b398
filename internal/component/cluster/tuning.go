package cluster

import (
	"fmt"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// tuning is among both the inputs and the outputs, and reaches the AWS cluster as it is.
type tuning struct {
	// Scheduler configures kube-scheduler. EKS keeps a setting that is removed, so reset one
	// by giving its default. It needs pulumi-aws 7.42.
	Scheduler prop.Value[KubeSchedulerConfig] `pulumi:"kubeSchedulerConfig"`
	// APIServer configures kube-apiserver, in the same way.
	APIServer prop.Value[KubeApiServerConfig] `pulumi:"kubeApiServerConfig"`
	// ControllerManager configures kube-controller-manager, in the same way. It needs a
	// provisioned tier in `controlPlaneScalingConfig`.
	ControllerManager prop.Value[KubeControllerManagerConfig] `pulumi:"kubeControllerManagerConfig"`
	// Scaling reserves capacity for the control plane, at a charge.
	Scaling prop.Value[ControlPlaneScalingConfig] `pulumi:"controlPlaneScalingConfig"`
}

// KubeSchedulerConfig configures kube-scheduler.
type KubeSchedulerConfig struct {
	// NodeResourcesFit configures the plugin that scores nodes by their free resources.
	NodeResourcesFit prop.Value[NodeResourcesFit] `pulumi:"nodeResourcesFit"`
}

// NodeResourcesFit configures the scheduler's plugin of that name.
type NodeResourcesFit struct {
	// ScoringStrategy says which nodes are preferred.
	ScoringStrategy prop.Value[ScoringStrategy] `pulumi:"scoringStrategy"`
}

// ScoringStrategy says which nodes the scheduler prefers.
type ScoringStrategy struct {
	// Type is `LeastAllocated`, the default, which spreads pods, or `MostAllocated`, which packs them.
	Type prop.Value[string] `pulumi:"type" oneof:"LeastAllocated MostAllocated"`
	// Resources are those that count. The default is cpu and memory, equally.
	Resources prop.Value[[]ScoredResource] `pulumi:"resources"`
}

// ScoredResource says how much a resource counts in a node's score.
type ScoredResource struct {
	// Name is `cpu`, `memory`, `nvidia.com/gpu`, `aws.amazon.com/neuron` or `aws.amazon.com/neuroncore`.
	Name prop.Value[string] `pulumi:"name,trim"`
	// Weight is from 1 to 100.
	Weight prop.Value[int] `pulumi:"weight"`
}

// KubeApiServerConfig configures kube-apiserver.
//
//nolint:revive // The name is that of the type in the schema.
type KubeApiServerConfig struct {
	// EventTTL is how long events are kept, from `10m` to `60m`, the default.
	EventTTL prop.Value[string] `pulumi:"eventTtl,trim"`
	// NodePorts are the ports that NodePort services may use.
	NodePorts prop.Value[ServiceNodePortRange] `pulumi:"serviceNodePortRange"`
}

// ServiceNodePortRange is a range of ports between 10260 and 32767.
type ServiceNodePortRange struct {
	// Min is the first port. The default is 30000.
	Min prop.Value[int] `pulumi:"minPort"`
	// Max is the last port. The default is 32767.
	Max prop.Value[int] `pulumi:"maxPort"`
}

// KubeControllerManagerConfig configures kube-controller-manager.
type KubeControllerManagerConfig struct {
	// Autoscaler configures the controller of HorizontalPodAutoscalers.
	Autoscaler prop.Value[HorizontalPodAutoscalerControllerConfig] `pulumi:"horizontalPodAutoscalerControllerConfig"`
	// PodGC configures the controller that deletes terminated pods.
	PodGC prop.Value[PodGcControllerConfig] `pulumi:"podGcControllerConfig"`
}

// HorizontalPodAutoscalerControllerConfig configures the controller of HorizontalPodAutoscalers.
type HorizontalPodAutoscalerControllerConfig struct {
	// SyncPeriod is how often each is evaluated, from `10s` to `15s`, the default.
	SyncPeriod prop.Value[string] `pulumi:"horizontalPodAutoscalerSyncPeriod,trim"`
}

// PodGcControllerConfig configures the controller that deletes terminated pods.
type PodGcControllerConfig struct {
	// Threshold is how many terminated pods are kept. The default is 12500.
	Threshold prop.Value[int] `pulumi:"terminatedPodGcThreshold"`
}

// ControlPlaneScalingConfig reserves capacity for a control plane.
type ControlPlaneScalingConfig struct {
	// Tier is `standard`, or one that is provisioned: `tier-xl`, `tier-2xl`, `tier-4xl` or `tier-8xl`.
	Tier prop.Value[string] `pulumi:"tier" oneof:"standard tier-xl tier-2xl tier-4xl tier-8xl"`
}

// givenTuning returns the paths of the settings that the program gives.
func (t tuning) givenTuning() []string {
	paths := []string{}
	var walk func(prop.Value[any])
	walk = func(v prop.Value[any]) {
		if _, isObject := v.Node().V.(map[string]prop.Node); !isObject {
			paths = append(paths, v.Path())
		}
		for _, entry := range prop.Entries(prop.Cast[map[string]any](v)) {
			walk(entry)
		}
	}
	walk(prop.Build[any](t))
	return paths
}

// reportedTuning returns the settings as the cluster has them.
func (t tuning) reportedTuning(cluster aws.Cluster) tuning {
	reported := prop.Outputs[tuning](cluster.Resource).Fields()
	return tuning{
		reported.Scheduler.Else(t.Scheduler), reported.APIServer.Else(t.APIServer),
		reported.ControllerManager.Else(t.ControllerManager), reported.Scaling.Else(t.Scaling),
	}
}

// requireTuning fails if an AWS provider is too old for the settings, which it would drop.
func (p *plan) requireTuning(s *scope.Scope, provider prop.Resource) prop.Any {
	const first = "7.42.0"
	var newer []string
	for _, input := range []prop.Any{p.args.Scheduler, p.args.APIServer, p.args.ControllerManager} {
		if !input.Node().Absent() {
			newer = append(newer, input.Path())
		}
	}
	supported := prop.Compute(func(*prop.Reader) (bool, error) {
		if version := "v" + strings.TrimPrefix(provider.Text("version").Peek(), "v"); semver.IsValid(version) && semver.Compare(version, "v"+first) < 0 {
			return false, fmt.Errorf("%s: needs pulumi-aws %s or later, and the program has %s, which would drop it; upgrade the AWS package",
				strings.Join(newer, ", "), first, version[1:])
		}
		return true, nil
	}).If(newer != nil)
	s.Require(supported)
	return supported
}

// confirmTuning warns of each setting that was dropped all the same, as it may be by a
// provider whose version the program does not name.
func (p *plan) confirmTuning(s *scope.Scope, cluster aws.Cluster) {
	for _, path := range p.args.givenTuning() {
		s.Require(prop.Map(prop.Outputs[any](cluster.Resource).If(!s.Preview()), func(any) bool {
			kept := prop.Output[any](cluster.Resource, path).Given()
			if !kept {
				s.Problems.Warn(prop.Value[any]{}.At(path), "was not applied, as the AWS provider does not know it; upgrade the AWS package")
			}
			return kept
		}))
	}
}
