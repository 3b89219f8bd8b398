package karpenter

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// Scheduling holds the inputs that go into the NodePool object.
type Scheduling struct {
	// CapacityTypes are any of `on-demand`, `spot` and `reserved`. The default is `on-demand`.
	// With both, Spot comes first.
	CapacityTypes prop.Value[[]string] `pulumi:"capacityTypes" oneof:"on-demand spot reserved"`
	// Architectures are `amd64`, `arm64` or both. The default is `amd64`, unless the
	// instance types are named.
	Architectures prop.Value[[]string] `pulumi:"architectures" oneof:"amd64 arm64"`
	// InstanceTypes are the only types to launch. The default is any of the categories c, m
	// and r, from the fifth generation on.
	InstanceTypes prop.Value[[]string] `pulumi:"instanceTypes,trim"`
	// Requirements narrow the choice by any label. One replaces the defaults that it overlaps.
	Requirements prop.Value[[]NodePoolRequirement] `pulumi:"requirements"`

	// Labels are put on each node.
	Labels prop.Value[map[string]string] `pulumi:"labels"`
	// Taints are put on each node.
	Taints prop.Value[[]NodePoolTaint] `pulumi:"taints"`
	// Limits cap the pool's total of each resource, such as `cpu` and `memory`. The default
	// is 1000 CPUs; an empty map sets none.
	Limits prop.Value[map[string]string] `pulumi:"limits,trim"`
	// Weight, from 1 to 100, makes this pool preferred over lighter ones.
	Weight prop.Value[int] `pulumi:"weight"`

	// ConsolidationPolicy is `WhenEmptyOrUnderutilized`, the default, or `WhenEmpty`.
	ConsolidationPolicy prop.Value[string] `pulumi:"consolidationPolicy" oneof:"WhenEmptyOrUnderutilized WhenEmpty Balanced"`
	// ConsolidateAfter is how long a node's pods must be unchanged before it may be removed,
	// or `Never`. The default is `1m`.
	ConsolidateAfter prop.Value[string] `pulumi:"consolidateAfter" oneof:"Never"`
	// ExpireAfter is the age at which a node is replaced, such as `168h`, or `Never`. The
	// default is the controller's. Auto Mode takes up to `480h`.
	ExpireAfter prop.Value[string] `pulumi:"expireAfter" oneof:"Never"`

	// PoolSpec is merged into the NodePool's `spec` at every depth, and wins. Use it for what
	// has no input, such as `disruption.budgets`.
	PoolSpec prop.Value[map[string]any] `pulumi:"nodePoolSpec"`
}

// NodePoolRequirement limits a pool to instances with some label.
type NodePoolRequirement struct {
	// Key is the label, such as `topology.kubernetes.io/zone`.
	Key prop.Value[string] `pulumi:"key,required,trim"`
	// Operator is `In`, the default, `NotIn`, `Exists`, `DoesNotExist`, `Gt`, `Gte`, `Lt` or `Lte`.
	Operator prop.Value[string] `pulumi:"operator" oneof:"In NotIn Exists DoesNotExist Gt Gte Lt Lte"`
	// Values are what the label is compared with.
	Values prop.Value[[]string] `pulumi:"values,trim"`
	// MinValues is the fewest distinct values that a launch must be free to choose from.
	MinValues prop.Value[int] `pulumi:"minValues"`
}

// NodePoolTaint keeps pods that do not tolerate it off a pool's nodes.
type NodePoolTaint struct {
	// Key is the taint's key.
	Key prop.Value[string] `pulumi:"key,required,trim"`
	// Value is the taint's value, if it has one.
	Value prop.Value[string] `pulumi:"value"`
	// Effect is `NoSchedule`, the default, `PreferNoSchedule` or `NoExecute`.
	Effect prop.Value[string] `pulumi:"effect" oneof:"NoSchedule PreferNoSchedule NoExecute NO_SCHEDULE PREFER_NO_SCHEDULE NO_EXECUTE"`
}

// The labels that both controllers know.
const (
	capacityTypeLabel = "karpenter.sh/capacity-type"
	architectureLabel = "kubernetes.io/arch"
	osLabel           = "kubernetes.io/os"
	instanceTypeLabel = "node.kubernetes.io/instance-type"
)

const maxWeight = 100

var (
	duration = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(([0-9]+[smh])+|Never)$`) })
	quantity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d*\.?\d+([KMGTPE]i|[numkMGTPE]|[eE]\+?\d+)?$`) })
)

// check records what the API server would refuse only once it exists, and what it would
// accept and never launch.
func (p Scheduling) check(s *scope.Scope, f flavour) {
	for _, item := range prop.Items(p.CapacityTypes) {
		checkOneOf(s, item, "on-demand", "spot", "reserved")
	}
	for _, item := range prop.Items(p.Architectures) {
		checkOneOf(s, item, "amd64", "arm64")
	}
	for _, list := range []prop.Value[[]string]{p.CapacityTypes, p.Architectures, p.InstanceTypes} {
		checkNotEmpty(s, list)
	}
	for _, item := range prop.Items(p.Requirements) {
		item.Fields().check(s, f)
	}
	for _, item := range prop.Items(p.Taints) {
		checkOneOf(s, item.Fields().effect(), "NoSchedule", "PreferNoSchedule", "NoExecute")
	}
	checkOneOf(s, p.ConsolidationPolicy, "WhenEmptyOrUnderutilized", "WhenEmpty", "Balanced")
	for _, value := range []prop.Value[string]{p.ConsolidateAfter, p.ExpireAfter} {
		if text, known := value.Known(); known && !duration().MatchString(text) {
			s.Problems.Add(value, "%s is not a duration; use hours, minutes and seconds, as in 720h or 1m30s, or Never", value)
		}
	}
	if f == autoMode {
		p.checkLifetime(s)
	}
	for _, limit := range prop.Entries(p.Limits) {
		if text, known := limit.Known(); known && !quantity().MatchString(text) {
			s.Problems.Add(limit, "%s is not a quantity; give one such as 200 or 512Gi", limit)
		}
	}
	if weight, known := p.Weight.Known(); known && (weight < 1 || weight > maxWeight) {
		s.Problems.Add(p.Weight, "is %s; give a number from 1 to %d", p.Weight, maxWeight)
	}
}

// checkLifetime records an age that Auto Mode would refuse. A node lives for 21 days at
// most, the time to drain it included.
func (p Scheduling) checkLifetime(s *scope.Scope) {
	const longest = 21 * 24 * time.Hour
	age, err := time.ParseDuration(p.ExpireAfter.Peek())
	draining, _ := time.ParseDuration(prop.At[string](p.PoolSpec, "template.spec.terminationGracePeriod").Or("24h").Peek())
	if p.ExpireAfter.Peek() == "Never" || err == nil && age > longest-draining {
		s.Problems.Add(p.ExpireAfter, "is %s, but in Auto Mode a node must be drained and gone within 21 days; give at most %dh", p.ExpireAfter, (longest-draining)/time.Hour)
	}
}

func (q NodePoolRequirement) check(s *scope.Scope, f flavour) {
	operator := q.Operator.Or("In")
	checkOneOf(s, operator, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Gte", "Lt", "Lte")
	values := prop.NonEmpty(q.Values)
	switch takesNone := strings.Contains(operator.Peek(), "Exist"); {
	case operator.IsUnknown():
	case takesNone && values.Node().V != nil:
		s.Problems.Add(q.Values, "has no effect with the operator %s; remove it", operator)
	case !takesNone && !values.Given():
		s.Problems.Add(q.Values, "is required with the operator %s; list at least one", operator)
	}
	// Each controller takes the other's labels for the program's own, and so for no limit.
	for _, other := range []flavour{selfHosted, autoMode} {
		if name, found := strings.CutPrefix(q.Key.Peek(), other.group+"/instance-"); found && other != f {
			s.Problems.Add(q.Key, "is not a label that this pool's controller knows; use %s/instance-%s", f.group, name)
		}
	}
}

func checkOneOf(s *scope.Scope, value prop.Value[string], allowed ...string) {
	if text, known := value.Known(); known && !slices.Contains(allowed, text) {
		s.Problems.Add(value, "%s is not known; use one of %s", value, strings.Join(allowed, ", "))
	}
}

func checkNotEmpty(s *scope.Scope, list prop.Value[[]string]) {
	if list.Given() && !prop.NonEmpty(list).Given() {
		s.Problems.Add(list, "is empty, so no node could be launched; list at least one, or remove it")
	}
}

// effect also takes the spelling of managed node groups.
func (t NodePoolTaint) effect() prop.Value[string] {
	return prop.Map(t.Effect.Or("NoSchedule"), func(effect string) string {
		if translated, ok := userdata.KubeletEffect(effect); ok {
			return translated
		}
		return effect
	})
}

func (p Scheduling) spec(f flavour, className prop.Value[string]) prop.Value[map[string]any] {
	return prop.Overlay(prop.Object{
		"template": prop.Object{
			"metadata": prop.Optional(prop.Object{"labels": prop.NonEmpty(p.Labels)}),
			"spec": prop.Object{
				"nodeClassRef": prop.Object{"group": f.group, "kind": f.classKind, "name": className},
				"requirements": p.requirements(f),
				"expireAfter":  p.ExpireAfter,
				"taints": prop.Each(prop.NonEmpty(p.Taints), func(item prop.Value[NodePoolTaint]) prop.Value[NodePoolTaint] {
					taint := item.Fields()
					return prop.Of(NodePoolTaint{Key: taint.Key, Value: taint.Value.IfSet(), Effect: taint.effect()})
				}),
			},
		},
		"limits": prop.NonEmpty(p.Limits.Or(map[string]string{"cpu": "1000"})),
		"weight": p.Weight,
		"disruption": prop.Object{
			"consolidationPolicy": p.ConsolidationPolicy.Or("WhenEmptyOrUnderutilized"),
			"consolidateAfter":    p.ConsolidateAfter.Or("1m"),
		},
	}, p.PoolSpec)
}

// requirements lists those that the inputs stand for, then the defaults that nothing
// overlaps, then the program's own.
func (p Scheduling) requirements(f flavour) prop.Value[[]NodePoolRequirement] {
	type list = prop.Value[[]NodePoolRequirement]
	one := func(key, operator string, values prop.Value[[]string]) list {
		return prop.Of([]NodePoolRequirement{{Key: prop.Of(key), Operator: prop.Of(operator), Values: values}}).If(values.Given())
	}
	own := prop.Each(p.Requirements, func(item prop.Value[NodePoolRequirement]) prop.Value[NodePoolRequirement] {
		requirement := item.Fields()
		requirement.Operator, requirement.Values = requirement.Operator.Or("In"), prop.NonEmpty(requirement.Values)
		return prop.Of(requirement)
	})
	named := prop.Concat(one(capacityTypeLabel, "In", p.CapacityTypes), one(architectureLabel, "In", p.Architectures), one(instanceTypeLabel, "In", p.InstanceTypes))
	defaults := prop.Derive(func(r *prop.Reader) []NodePoolRequirement {
		var keys []string
		for _, requirement := range prop.Concat(named, own).Get(r) {
			// To exclude some instances is not to choose others.
			if key, operator := requirement.Key.Get(r), requirement.Operator.Get(r); !excludesInstances(f, key, operator) {
				keys = append(keys, key)
			}
		}
		return defaultRequirements(f, keys)
	})
	return prop.Concat(named, defaults, own)
}

func excludesInstances(f flavour, key, operator string) bool {
	return (operator == "NotIn" || operator == "DoesNotExist") && (key == instanceTypeLabel || strings.HasPrefix(key, f.group+"/instance-"))
}

// defaultRequirements returns the defaults that requirements on some keys leave standing.
func defaultRequirements(f flavour, keys []string) []NodePoolRequirement {
	instance := f.group + "/instance-"
	exact := []string{instanceTypeLabel, instance + "family"}
	special := slices.Concat(exact, []string{instance + "category", instance + "gpu-", instance + "accelerator-"})
	var kept []NodePoolRequirement
	for _, d := range []struct {
		key, operator string
		values        []string
		// yieldsTo are the beginnings of other keys that replace this default.
		yieldsTo []string
	}{
		{capacityTypeLabel, "In", []string{"on-demand"}, nil},
		{osLabel, "In", []string{"linux"}, nil},
		{architectureLabel, "In", []string{"amd64"}, exact},
		{instance + "category", "In", []string{"c", "m", "r"}, special},
		{instance + "generation", "Gt", []string{"4"}, special},
	} {
		if !slices.ContainsFunc(keys, func(key string) bool {
			return key == d.key || slices.ContainsFunc(d.yieldsTo, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		}) {
			kept = append(kept, NodePoolRequirement{Key: prop.Of(d.key), Operator: prop.Of(d.operator), Values: prop.Of(d.values)})
		}
	}
	return kept
}
