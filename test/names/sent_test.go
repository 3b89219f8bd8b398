package names

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/enginetest/survey"
	"github.com/slipway-eks/slipway/internal/prop"
)

// A request is what one resource or look-up was sent.
type request struct {
	token      string
	properties prop.Node
	// program spells the inputs of the component that sent it.
	program string
}

// requests gives every input of every resource each of its samples, in every edition.
func requests(t *testing.T) (all []request) {
	var mu sync.Mutex
	t.Run("survey", func(t *testing.T) {
		survey.Each(t, func(t *testing.T, s survey.Subject) {
			programs := []map[string]any{s.Least()}
			for _, in := range s.Inputs() {
				programs = append(programs, in.Accompanied(in.Values()[0]), in.Accompanied(in.Values()[1]))
			}
			for _, inputs := range append(programs, s.Others()...) {
				run, program := s.Up(t, inputs), fmt.Sprint(s.Edition, " ", s.Kind, " ", inputs)
				mu.Lock()
				for _, r := range slices.DeleteFunc(run.Resources, func(r *et.Resource) bool { return r.IsRead }) {
					all = append(all, request{r.Type, r.Inputs.Node, program})
				}
				for _, lookup := range run.Lookups {
					all = append(all, request{lookup.Token, lookup.Args.Node, program})
				}
				mu.Unlock()
			}
		})
	})
	return slices.DeleteFunc(all, func(r request) bool { return strings.HasPrefix(r.token, "eks:") || isCustomResource(r.token) })
}

// isCustomResource recognises the kinds that a chart defines, which no SDK has.
func isCustomResource(token string) bool {
	return strings.HasPrefix(token, "kubernetes:karpenter.") || strings.HasPrefix(token, "kubernetes:eks.amazonaws.com/")
}

// conform visits the path of each property in a value, and reports what does not fit its shape.
func conform(n prop.Node, s shape, path []string, visit func(path []string), report func(path []string, problem string)) {
	kind := kindOf(n)
	if s.kind == "any" || kind == "" {
		return
	}
	if kind != s.kind && (kind != "object" || s.kind != "map") {
		report(path, "is a "+s.kind+", not a "+kind)
		return
	}
	items, _ := n.V.([]prop.Node)
	for _, item := range items {
		conform(item, *s.element, path, visit, report)
	}
	entries, _ := n.V.(map[string]prop.Node)
	for name, entry := range entries {
		if s.kind == "map" {
			conform(entry, *s.element, path, visit, report)
		} else if field, ok := s.fields()[name]; ok {
			visit(append(path, name))
			conform(entry, field, append(path, name), visit, report)
		} else {
			report(append(path, name), "does not exist")
		}
	}
}

func kindOf(n prop.Node) string {
	switch n.V.(type) {
	case string:
		return "string"
	case bool:
		return "bool"
	case float64:
		return "number"
	case []prop.Node:
		return "list"
	case map[string]prop.Node:
		return "object"
	}
	return ""
}

// findings gathers complaints, each with the first program that shows it.
type findings map[string]string

func (f findings) add(r request, format string, args ...any) {
	if complaint := r.token + ": " + fmt.Sprintf(format, args...); f[complaint] == "" || len(r.program) < len(f[complaint]) {
		f[complaint] = r.program
	}
}

func (f findings) report(t *testing.T) {
	for _, complaint := range slices.Sorted(maps.Keys(f)) {
		t.Errorf("%s (from %s)", complaint, f[complaint])
	}
}

func TestWhatIsSent(t *testing.T) {
	current, old := currentSDK(t), oldestSDK(t)
	members, misfits, unasked := map[string]member{}, findings{}, findings{}
	// sent holds each token, and each token with each path, and what the oldest SDK lacks of it.
	sent := map[string]string{}
	for _, r := range requests(t) {
		m, exists := members[r.token]
		if !exists {
			if m, exists = current.member(r.token); !exists {
				misfits.add(r, "does not exist")
				continue
			}
			members[r.token] = m
		}
		visit := func(path []string) {
			key := r.token + " " + strings.Join(path, ".")
			if _, seen := sent[key]; !seen && strings.HasPrefix(r.token, "aws:") {
				sent[key] = old.lacks(r.token, path)
			}
			if newer := sent[key]; newer != "" && !strings.Contains(r.program, newer+":") {
				unasked.add(r, "%s is newer than %s", newer, oldest)
			}
		}
		visit(nil)
		conform(r.properties, m.inputs, nil, visit, func(path []string, problem string) {
			// A provider's settings travel as text, whatever their type.
			if !strings.HasPrefix(r.token, "pulumi:providers:") || !strings.HasSuffix(problem, "not a string") {
				misfits.add(r, "%s %s", strings.Join(path, "."), problem)
			}
		})
		for name, field := range m.inputs.fields() {
			if field.required && r.properties.Field(name).Absent() {
				misfits.add(r, "%s is required", name)
			}
		}
	}

	t.Run("has the SDKs' names and types", misfits.report)
	t.Run("is no newer than the oldest SDK unless asked for", unasked.report)
	t.Run("needs no look-up that the oldest SDK lacks", func(t *testing.T) {
		for _, token := range source(t).functions() {
			if old.lacks(token, nil) != "" {
				t.Errorf("%s is newer than %s", token, oldest)
			}
		}
	})
	t.Run("is judged by a sound reading of the oldest SDK", func(t *testing.T) {
		for path, want := range map[string]string{"vpcConfig.subnetIds": "", "vpcConfig.name": "name", "kubeSchedulerConfig": "kubeSchedulerConfig"} {
			if got := old.lacks(aws.ClusterToken, strings.Split(path, ".")); got != want {
				t.Errorf("%s: it lacks %q, want %q", path, got, want)
			}
		}
	})
	t.Run("includes every kind of child", func(t *testing.T) {
		for _, token := range source(t).resources(true) {
			if _, ok := members[token]; !ok && !isCustomResource(token) {
				t.Errorf("no sample makes a %s", token)
			}
		}
	})
	t.Run("reaches all of EKS", func(t *testing.T) {
		var lacking []string
		for _, token := range eksResources {
			lacking = append(lacking, unreached(token+" ", members[token].inputs, sent)...)
		}
		slices.Sort(lacking)
		if diff := cmp.Diff(slices.Sorted(maps.Keys(leftOut)), lacking); diff != "" {
			t.Errorf("inputs that no input of ours reaches (-with a reason +found):\n%s", diff)
		}
	})
}

func unreached(prefix string, s shape, sent map[string]string) (paths []string) {
	for s.element != nil {
		s = *s.element
	}
	if s.kind != "object" {
		return nil
	}
	for name, field := range s.fields() {
		if _, ok := sent[prefix+name]; ok {
			paths = append(paths, unreached(prefix+name+".", field, sent)...)
		} else {
			paths = append(paths, prefix[strings.LastIndexByte(prefix, ':')+1:]+name)
		}
	}
	return paths
}

var eksResources = []string{
	aws.ClusterToken, aws.NodeGroupToken, aws.AddonToken, aws.AccessEntryToken, aws.AccessPolicyAssociationToken,
	aws.FargateProfileToken, aws.IdentityProviderConfigToken, aws.CapabilityToken,
}

const (
	byProvider = "a component works in the region of its AWS provider, so that its look-ups and all its children agree"
	byEKS      = "EKS sets it; the SDK lists it as an input only because it lies inside one"
)

// leftOut says why an input of pulumi-aws's EKS resources has no input of ours.
var leftOut = map[string]string{
	"AccessEntry region":             byProvider,
	"AccessPolicyAssociation region": byProvider,
	"Addon region":                   byProvider,
	"Capability region":              byProvider,
	"Cluster region":                 byProvider,
	"FargateProfile region":          byProvider,
	"IdentityProviderConfig region":  byProvider,
	"NodeGroup region":               byProvider,

	"Capability configuration.argoCd.awsIdc.idcManagedApplicationArn": byEKS,
	"Capability configuration.argoCd.serverUrl":                       byEKS,
	"Cluster kubernetesNetworkConfig.serviceIpv6Cidr":                 byEKS,
	"Cluster vpcConfig.clusterSecurityGroupId":                        byEKS,
	"Cluster vpcConfig.vpcId":                                         byEKS,

	"Cluster defaultAddonsToRemoves": "pulumi-aws has deprecated it for bootstrapSelfManagedAddons",
}
