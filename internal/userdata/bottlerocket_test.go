package userdata

import (
	"math/rand/v2"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/slipway-eks/slipway/internal/ami"
)

func kubernetesTable(key string, value any) map[string]any {
	return map[string]any{"settings": map[string]any{"kubernetes": map[string]any{key: value}}}
}

func readKubernetes(t *testing.T, s Spec) map[string]any {
	t.Helper()
	var document map[string]map[string]map[string]any
	if err := toml.Unmarshal([]byte(render(t, s)), &document); err != nil {
		t.Fatal(err)
	}
	return document["settings"]["kubernetes"]
}

func TestBottlerocketSettingsAddUp(t *testing.T) {
	for _, c := range []struct {
		name string
		edit func(*Spec)
		key  string
		want any
	}{
		{"both taints of a key are kept", func(s *Spec) { s.Taints = []Taint{{"k", "v", "NoSchedule"}, {"k", "", "NoExecute"}} },
			"node-taints", map[string]any{"k": []any{"v:NoSchedule", ":NoExecute"}}},
		{"labels join those in the settings, which win", func(s *Spec) {
			s.Labels, s.BottlerocketSettings = map[string]string{"a": "1", "b": "1"}, kubernetesTable("node-labels", map[string]any{"b": "2", "c": "2"})
		}, "node-labels", map[string]any{"a": "1", "b": "2", "c": "2"}},
		{"a null does not remove the cluster", func(s *Spec) { s.BottlerocketSettings = kubernetesTable("cluster-name", nil) }, "cluster-name", "prod"},
		{"a kubelet field becomes its setting", func(s *Spec) { s.KubeletConfig = map[string]any{"registryPullQPS": 20.0} }, "registry-qps", int64(20)},
		{"a kubelet field replaces our DNS address", func(s *Spec) { s.KubeletConfig = map[string]any{"clusterDNS": []any{"169.254.20.10"}} },
			"cluster-dns-ip", []any{"169.254.20.10"}},
	} {
		t.Run(c.name, func(t *testing.T) { same(t, c.key, c.want, readKubernetes(t, spec(ami.Bottlerocket, c.edit))[c.key]) })
	}
}

func TestBottlerocketLeavesItsInputAlone(t *testing.T) {
	settings := func() map[string]any { return kubernetesTable("node-labels", map[string]any{"b": "2"}) }
	s := spec(ami.Bottlerocket, func(s *Spec) { s.Labels, s.BottlerocketSettings = map[string]string{"a": "1"}, settings() })
	render(t, s)
	same(t, "settings", settings(), s.BottlerocketSettings)
}

func TestBottlerocketKeepsAwkwardTextAsText(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for i := range 300 {
		key, value := awkward(r, lineSyntax), awkward(r, lineSyntax)
		got := readKubernetes(t, spec(ami.Bottlerocket, func(s *Spec) {
			s.Corrected, s.Cluster.Name, s.Labels = i%2 == 0, value, map[string]string{key: value}
		}))
		same(t, "settings", []any{value, map[string]any{key: value}}, []any{got["cluster-name"], got["node-labels"]})
	}
}
