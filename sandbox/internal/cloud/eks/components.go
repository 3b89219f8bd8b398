package eks

import (
	"cmp"
	"regexp"
	"time"
)

const standardTier = "standard"

type controlPlaneScaling struct {
	Tier string `json:"tier,omitempty"`
}

type apiServerConfig struct {
	EventTTL  string `json:"eventTtl,omitempty"`
	NodePorts struct {
		Min *int `json:"minPort,omitempty"`
		Max *int `json:"maxPort,omitempty"`
	} `json:"serviceNodePortRange,omitzero"`
}

type schedulerConfig struct {
	Fit struct {
		Strategy struct {
			Type      string `json:"type,omitempty"`
			Resources []struct {
				Name   string `json:"name"`
				Weight *int   `json:"weight"`
			} `json:"resources,omitempty"`
		} `json:"scoringStrategy,omitzero"`
	} `json:"nodeResourcesFit,omitzero"`
}

type controllerManagerConfig struct {
	PodGC struct {
		Threshold *int `json:"terminatedPodGcThreshold,omitempty"`
	} `json:"podGcControllerConfig,omitzero"`
	Autoscaler struct {
		SyncPeriod string `json:"horizontalPodAutoscalerSyncPeriod,omitempty"`
	} `json:"horizontalPodAutoscalerControllerConfig,omitzero"`
}

func (s settings) hasComponentConfig() bool {
	return s.APIServer != nil || s.Scheduler != nil || s.ControllerManager != nil
}

func checkComponents(s settings) error {
	return first(
		oneOf("controlPlaneScalingConfig.tier", s.Scaling.Tier, standardTier, "tier-xl", "tier-2xl", "tier-4xl", "tier-8xl"),
		cmp.Or(s.APIServer, &apiServerConfig{}).check(),
		cmp.Or(s.Scheduler, &schedulerConfig{}).check(),
		cmp.Or(s.ControllerManager, &controllerManagerConfig{}).check(s.Scaling.Tier),
	)
}

func (c *apiServerConfig) check() error {
	low, high := cmp.Or(c.NodePorts.Min, new(30000)), cmp.Or(c.NodePorts.Max, new(32767))
	return first(
		checkDuration("eventTtl", c.EventTTL, 10*time.Minute, time.Hour),
		between("serviceNodePortRange.minPort", low, 10260, 32767),
		between("serviceNodePortRange.maxPort", high, *low, 32767),
	)
}

func (c *schedulerConfig) check() error {
	err := oneOf("scoringStrategy.type", cmp.Or(c.Fit.Strategy.Type, "LeastAllocated"), "LeastAllocated", "MostAllocated")
	for _, resource := range c.Fit.Strategy.Resources {
		err = first(err,
			oneOf("scoringStrategy.resources.name", resource.Name,
				"cpu", "memory", "nvidia.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neuroncore"),
			between("scoringStrategy.resources.weight", resource.Weight, 1, 100))
	}
	return err
}

func (c *controllerManagerConfig) check(tier string) error {
	isDefault := cmp.Or(c.Autoscaler.SyncPeriod, "15s") == "15s" && *cmp.Or(c.PodGC.Threshold, new(12500)) == 12500
	if !isDefault && tier == standardTier {
		return invalid("kubeControllerManagerConfig can differ from its defaults only on a provisioned control plane tier")
	}
	return first(
		checkDuration("horizontalPodAutoscalerSyncPeriod", c.Autoscaler.SyncPeriod, 10*time.Second, 15*time.Second),
		// AWS's sources disagree on this range. These are the widest bounds among them.
		between("terminatedPodGcThreshold", c.PodGC.Threshold, 0, 1_000_000),
	)
}

var singleUnit = regexp.MustCompile(`^\d+[smh]$`)

func checkDuration(field, text string, low, high time.Duration) error {
	if d, _ := time.ParseDuration(text); text != "" && (!singleUnit.MatchString(text) || d < low || d > high) {
		return invalid("%s must be a number and one unit, between %s and %s, not %q", field, low, high, text)
	}
	return nil
}
