package userdata

import (
	"fmt"
	"maps"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/tomltext"
)

// renderBottlerocket writes the user's settings, with ours where theirs are silent.
func renderBottlerocket(s Spec) (string, error) {
	kubernetes, err := kubernetesSettings(s)
	if err != nil {
		return "", err
	}
	settings := map[string]any{}
	if len(kubernetes) > 0 {
		settings["kubernetes"] = kubernetes
	}
	if s.Kind == CloudFormation {
		settings["cloudformation"] = map[string]any{"should-signal": true, "stack-name": s.StackName, "logical-resource-id": stackResource}
	}
	if len(settings) == 0 && len(s.BottlerocketSettings) == 0 {
		return "", nil
	}

	depth := 3 // the document, settings and kubernetes
	if s.corrected() {
		depth++ // node-labels and node-taints too
	}
	text, err := tomltext.Marshal(overlay(map[string]any{"settings": settings}, s.BottlerocketSettings, depth))
	if err != nil {
		return "", fmt.Errorf("writing Bottlerocket's settings: %w", err)
	}
	return text, nil
}

// overlay returns base with the entries of top, merging tables down to a depth.
func overlay(base, top map[string]any, depth int) map[string]any {
	merged := maps.Clone(base)
	for key, value := range top {
		under, isTable := base[key].(map[string]any)
		switch over, alsoTable := value.(map[string]any); {
		case isTable && alsoTable && depth > 1:
			merged[key] = overlay(under, over, depth-1)
		case value != nil:
			merged[key] = value
		}
	}
	return merged
}

func kubernetesSettings(s Spec) (map[string]any, error) {
	settings := map[string]any{}
	if !s.Partial {
		services, err := s.Cluster.services()
		if err != nil {
			return nil, err
		}
		settings["cluster-name"] = s.Cluster.Name
		settings["api-server"] = s.Cluster.Endpoint
		settings["cluster-certificate"] = s.Cluster.CertificateAuthority
		settings["cluster-dns-ip"] = ClusterDNS(services).String()
		if s.Labels != nil {
			settings["node-labels"] = labelTable(s)
		}
		if s.Taints != nil {
			settings["node-taints"] = taintTable(s)
		}
	}
	for field, value := range s.KubeletConfig {
		if value != nil {
			settings[bottlerocketSetting(field)] = value
		}
	}
	return settings, nil
}

func labelTable(s Spec) map[string]any {
	table := map[string]any{}
	for key, value := range s.Labels {
		table[key] = value
	}
	return table
}

func taintTable(s Spec) map[string]any {
	table := map[string]any{}
	for _, taint := range s.taints() {
		text := taint.Value + ":" + taint.Effect
		if s.corrected() {
			others, _ := table[taint.Key].([]string)
			table[taint.Key] = append(others, text)
		} else {
			table[taint.Key] = text
		}
	}
	return table
}

// ownKubernetesSettings returns the user's settings.kubernetes, and whether that and
// the table around it are tables or absent.
func ownKubernetesSettings(s Spec) (map[string]any, bool) {
	table := s.BottlerocketSettings
	for _, key := range []string{"settings", "kubernetes"} {
		value := table[key]
		if table, _ = value.(map[string]any); table == nil && value != nil {
			_, isNilTable := value.(map[string]any)
			return nil, isNilTable
		}
	}
	return table, true
}

func bottlerocketProblems(s Spec) []Fault {
	r, _ := misplaced(s)
	r.unsupported(s, s.BootstrapExtraArgs != "", "bootstrapExtraArgs", "use bottlerocketSettings")
	r.unsupported(s, s.KubeletExtraArgs != "", "kubeletExtraArgs", "use kubeletConfig or bottlerocketSettings")
	r.unsupported(s, s.Script != "", "nodeUserData", "it runs no scripts, so use a bootstrap container in bottlerocketSettings")
	own, ok := ownKubernetesSettings(s)
	r.addIf(!ok, "bottlerocketSettings", "must have maps as settings and settings.kubernetes")
	for _, field := range jsfmt.Keys(s.KubeletConfig) {
		setting := bottlerocketSetting(field)
		r.addIf(setting == "", "kubeletConfig", fmt.Sprintf(
			"has the field %q, for which no Bottlerocket setting is known; check its spelling, or use bottlerocketSettings", field))
		r.addIf(own[setting] != nil, "kubeletConfig", fmt.Sprintf(
			"has the field %q, and bottlerocketSettings has %s; remove one of them", field, setting))
	}
	return r
}

func bottlerocketFaults(s Spec) []Fault {
	_, r := misplaced(s)
	own, _ := ownKubernetesSettings(s)
	r.addIf(hides(own["node-labels"], labelTable(s)), "labels",
		"is replaced in user data by node-labels in bottlerocketSettings; keep all labels in one of the two")
	r.addIf(hides(own["node-taints"], taintTable(s)), "taints",
		"is replaced in user data by node-taints in bottlerocketSettings; keep all taints in one of the two")
	r.taintFaults(s)
	return r
}

// hides reports whether the user's own table is there and lacks a generated key.
func hides(own any, generated map[string]any) bool {
	table, _ := own.(map[string]any)
	for key := range generated {
		if own != nil && table[key] == nil {
			return true
		}
	}
	return false
}

// bottlerocketSetting returns the key in settings.kubernetes that Bottlerocket copies
// into a field of kubelet's configuration, or nothing.
func bottlerocketSetting(field string) string {
	for _, row := range kubeletSettings {
		if row.field == field {
			return row.setting
		}
	}
	return ""
}

var kubeletSettings = []struct{ field, setting string }{
	{"allowedUnsafeSysctls", "allowed-unsafe-sysctls"},
	{"clusterDNS", "cluster-dns-ip"},
	{"clusterDomain", "cluster-domain"},
	{"containerLogMaxFiles", "container-log-max-files"},
	{"containerLogMaxSize", "container-log-max-size"},
	{"containerLogMaxWorkers", "container-log-max-workers"},
	{"containerLogMonitorInterval", "container-log-monitor-interval"},
	{"cpuCFSQuota", "cpu-cfs-quota-enforced"},
	{"cpuManagerPolicy", "cpu-manager-policy"},
	{"cpuManagerReconcilePeriod", "cpu-manager-reconcile-period"},
	{"eventBurst", "event-burst"},
	{"eventRecordQPS", "event-qps"},
	{"evictionHard", "eviction-hard"},
	{"evictionMaxPodGracePeriod", "eviction-max-pod-grace-period"},
	{"evictionSoft", "eviction-soft"},
	{"evictionSoftGracePeriod", "eviction-soft-grace-period"},
	{"imageGCHighThresholdPercent", "image-gc-high-threshold-percent"},
	{"imageGCLowThresholdPercent", "image-gc-low-threshold-percent"},
	{"kubeAPIBurst", "kube-api-burst"},
	{"kubeAPIQPS", "kube-api-qps"},
	{"kubeReserved", "kube-reserved"},
	{"maxPods", "max-pods"},
	{"memoryManagerPolicy", "memory-manager-policy"},
	{"podPidsLimit", "pod-pids-limit"},
	{"registryBurst", "registry-burst"},
	{"registryPullQPS", "registry-qps"},
	{"reservedSystemCPUs", "reserved-cpus"},
	{"seccompDefault", "seccomp-default"},
	{"serverTLSBootstrap", "server-tls-bootstrap"},
	{"shutdownGracePeriod", "shutdown-grace-period"},
	{"shutdownGracePeriodCriticalPods", "shutdown-grace-period-for-critical-pods"},
	{"singleProcessOOMKill", "single-process-oom-kill"},
	{"systemReserved", "system-reserved"},
	{"topologyManagerPolicy", "topology-manager-policy"},
	{"topologyManagerScope", "topology-manager-scope"},
}
