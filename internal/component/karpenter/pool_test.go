package karpenter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
)

const autoMode = `autoMode: {enabled: true}`

func pool(inputs ...any) et.Step {
	return ct.On("NodePool", "p", append([]any{`karpenter: !ref k`}, inputs...)...)
}

// specs deploys a pool for Karpenter, and returns its spec and its class's.
func specs(e *et.Engine, inputs ...any) (ofPool, ofClass et.Value) {
	run := e.Up(ct.Existing(), controller(), pool(inputs...)).OK()
	return run.Get("NodePool", "p").Inputs.At("spec"), run.Get("EC2NodeClass", "p").Inputs.At("spec")
}

// requirements spells a pool's on one line, without the labels' domains.
func requirements(spec et.Value) string {
	var all []string
	for _, r := range spec.At("template.spec.requirements").Items() {
		_, key, _ := strings.Cut(r.At("key").Text(), "/")
		all = append(all, strings.TrimSpace(key+" "+r.At("operator").Text()+" "+strings.Join(r.At("values").Texts(), ",")))
	}
	return strings.Join(all, "; ")
}

func TestAPoolNeedsNoMoreThanItsController(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := ct.Settle(t, e, cluster, controller(`tags: {cost: "1"}`), pool())
		run.Get("NodePool", "p").Inputs.Has(`
			apiVersion: karpenter.sh/v1
			metadata: {name: p}
			spec:
				limits: {cpu: "1000"}
				disruption: {consolidationPolicy: WhenEmptyOrUnderutilized, consolidateAfter: 1m}
				template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: p}}}
		`)
		// Nodes must be in the group through which CoreDNS, on the default nodes, can be reached.
		group := run.Get(aws.ClusterToken, "c-eksCluster").Outputs.At("vpcConfig.clusterSecurityGroupId").Text()
		if selfManaged := run.Find("SecurityGroup", "c-nodeSecurityGroup"); selfManaged != nil {
			group = selfManaged.ID
		}
		run.Get("EC2NodeClass", "p").Inputs.At("spec").Is(fmt.Sprintf(`
			instanceProfile: %s
			securityGroupSelectorTerms: [{id: %s}]
			subnetSelectorTerms: [{id: subnet-1111111a}, {id: subnet-1111111b}]
			amiSelectorTerms: [{alias: al2023@v20260101}]
			blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi, volumeType: gp3, encrypted: true}}]
			metadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 1, httpProtocolIPv6: disabled}
			tags: {team: platform, cost: "1"}
		`, run.Get("InstanceProfile", "k-node").ID, group))
	})
}

func TestARequirementReplacesTheDefaultsThatItOverlaps(t *testing.T) {
	const base, general = "capacity-type In on-demand; os In linux", "arch In amd64; instance-category In c,m,r; instance-generation Gt 4"
	for inputs, want := range map[string]string{
		`{}`: base + "; " + general,
		`{capacityTypes: [Spot, on-demand], architectures: [ARM64]}`: "capacity-type In spot,on-demand; arch In arm64; os In linux; " +
			"instance-category In c,m,r; instance-generation Gt 4",
		`instanceTypes: [t4g.large]`: "instance-type In t4g.large; " + base,
		`requirements: [{key: karpenter.k8s.aws/instance-gpu-count, operator: exists}]`:           base + "; arch In amd64; instance-gpu-count Exists",
		`requirements: [{key: karpenter.k8s.aws/instance-family, operator: NotIn, values: [m5]}]`: base + "; " + general + "; instance-family NotIn m5",
		`requirements: [{key: topology.kubernetes.io/zone, values: [us-west-2a]}]`:                base + "; " + general + "; zone In us-west-2a",
		`requirements: [{key: karpenter.k8s.aws/instance-generation, operator: Gt, values: [6]}]`: base + "; arch In amd64; instance-category In c,m,r; instance-generation Gt 6",
	} {
		if spec, _ := specs(ct.New(t), inputs); requirements(spec) != want {
			t.Errorf("%s:\n got %s\nwant %s", inputs, requirements(spec), want)
		}
	}
}

func TestInputsReachThePool(t *testing.T) {
	for inputs, want := range map[string]string{
		`name: batch`:                  `template: {spec: {nodeClassRef: {name: batch}}}`,
		`labels: {tier: !secret gold}`: `template: {metadata: {labels: {tier: !secret gold}}}`,
		`taints: [{key: a}, {key: b, value: c, effect: no_execute}]`: `template: {spec: {taints: [{key: a, effect: NoSchedule}, {key: b, value: c, effect: NoExecute}]}}`,
		`{limits: {memory: 1Ti}, weight: 10}`:                        `{limits: {memory: 1Ti, cpu: null}, weight: 10}`,
		`limits: {}`:                                                 `limits: null`,
		`expireAfter: never`:                                         `template: {spec: {expireAfter: Never}}`,
		`{consolidationPolicy: whenempty, consolidateAfter: 1h30m}`:  `disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 1h30m}`,
		`nodePoolSpec: {disruption: {budgets: [{nodes: "1"}]}}`:      `disruption: {consolidateAfter: 1m, budgets: [{nodes: "1"}]}`,
	} {
		spec, _ := specs(ct.New(t), inputs)
		spec.Has(want)
	}
}

func TestInputsReachTheClass(t *testing.T) {
	for inputs, want := range map[string]string{
		`{subnetIds: [subnet-1111111c], securityGroupIds: [sg-1]}`: `{subnetSelectorTerms: [{id: subnet-1111111c}], securityGroupSelectorTerms: [{id: sg-1}]}`,
		`imageVersion: 20250101`:                                   `amiSelectorTerms: [{alias: al2023@v20250101}]`,
		`imageVersion: Latest`:                                     `amiSelectorTerms: [{alias: al2023@latest}]`,
		`{operatingSystem: bottlerocket, nodeRootVolumeSize: 200}`: `
			amiSelectorTerms: [{alias: bottlerocket@v1.51.0}]
			blockDeviceMappings:
				- {deviceName: /dev/xvda, ebs: {volumeSize: 4Gi, volumeType: gp3, encrypted: true}}
				- {deviceName: /dev/xvdb, ebs: {volumeSize: 200Gi, volumeType: gp3, encrypted: true}}`,
		`nodeClassSpec: {amiSelectorTerms: [{id: ami-1}], kubelet: {maxPods: 50}}`: `{amiFamily: AL2023, amiSelectorTerms: [{id: ami-1}], kubelet: {maxPods: 50}}`,
		`nodeClassSpec: {amiSelectorTerms: [{alias: windows2022@latest}]}`:         `amiFamily: null`,
		`{karpenter: null, nodeRoleName: nodes}`:                                   `{role: nodes, instanceProfile: null}`,
	} {
		_, spec := specs(ct.New(t), inputs)
		spec.Has(want)
	}
	_, spec := specs(ct.New(t, `kubernetesNetworkConfig: {ipFamily: ipv6}`))
	spec.Has(`metadataOptions: {httpProtocolIPv6: enabled}`)
}

func TestOneUnknownLeavesTheRestOfAPreview(t *testing.T) {
	run := ct.New(t).Preview(ct.Existing(), controller(), pool(`{subnetIds: [subnet-1111111a, !unknown subnet-1111111b], tags: {a: b, c: !unknown d}}`)).OK().Quiet()
	run.Get("EC2NodeClass", "p").Inputs.At("spec").Has(`{subnetSelectorTerms: [{id: subnet-1111111a}, {id: !unknown }], tags: {a: b, c: !unknown }}`)
}

func TestTheImageMovesOnlyWithKubernetes(t *testing.T) {
	e := ct.New(t)
	specs(e)
	e.AWS.Release++
	e.Preview(ct.Existing(), controller(), pool()).OK().Changed()

	e.AWS.Edit(aws.ClusterToken, "blue", `version: "1.36"`)
	_, spec := specs(e)
	spec.At("amiSelectorTerms").Is(`[{alias: al2023@v20260201}]`)
}

func TestAPoolInAutoMode(t *testing.T) {
	auto := ct.On("NodePool", "p", `{nodeRootVolumeSize: 100, expireAfter: 480h}`)
	for _, c := range []struct {
		engine  *et.Engine
		cluster et.Step
	}{
		{ct.Empty(t), ct.Cluster("legacy", autoMode)},
		{ct.Empty(t), ct.Cluster("2026", autoMode)},
		{ct.New(t, `computeConfig: {enabled: true}`), ct.Existing()},
	} {
		run := ct.Settle(t, c.engine, c.cluster, auto)
		class := run.Get("NodeClass", "p")
		class.Inputs.Has(`{apiVersion: eks.amazonaws.com/v1, spec: {ephemeralStorage: {size: 100Gi}, role: ` + run.Get("Role", "p-node-role").ID + `}}`)
		spec := run.Get("NodePool", "p").Inputs.At("spec")
		spec.At("template.spec.nodeClassRef").Is(`{group: eks.amazonaws.com, kind: NodeClass, name: p}`)
		run.Get("AccessEntry", "p-node").Inputs.Has(`type: EC2`)
		if !class.DependsOn(run.Get("AccessPolicyAssociation", "p-node-node")) || strings.Contains(spec.String(), "karpenter.k8s.aws") {
			t.Errorf("the class does not wait for its nodes' access, or the pool has Karpenter's labels: %s", spec)
		}
		if class.Inputs.At("spec.tags").Absent() != (run.Find("RolePolicy", "p-tags") == nil) {
			t.Error("the cluster's role should get a policy only for tags")
		}
	}
}

func TestTagsInAutoModeComeWithThePolicyThatAllowsThem(t *testing.T) {
	cluster := ct.Existing(`tags: {team: platform, kubernetes.io/cluster/blue: owned}`)
	run := ct.Settle(t, ct.New(t, `computeConfig: {enabled: true}`), cluster, ct.On("NodePool", "p", `nodeRoleName: nodes`))
	class, policy := run.Get("NodeClass", "p"), run.Get("RolePolicy", "p-tags")
	class.Inputs.At("spec.tags").Is(`team: platform`)
	class.Inputs.At("spec.role").Is("nodes")
	policy.Inputs.Has(`role: control-plane`)
	if !class.DependsOn(policy) || len(run.All("Role")) > 0 {
		t.Errorf("the class does not wait for the policy, or a role was made: %q", run.Resources)
	}
}

func TestPoolRefusals(t *testing.T) {
	before := []et.Step{ct.Existing(), controller(), pool()}
	ct.Refuses(t, ct.New(t), before, func(inputs string) et.Step { return ct.On("NodePool", "it", `karpenter: !ref k`, inputs) }, []ct.Refusal{
		{Inputs: `karpenter: null`, Says: "karpenter: is needed, since the cluster is not in Auto Mode"},
		{Inputs: `nodeRoleName: nodes`, Says: "nodeRoleName: cannot be combined with karpenter"},
		{Inputs: `{karpenter: null, nodeRoleName: "arn:aws:iam::1:role/nodes"}`, Says: "nodeRoleName: is an ARN"},
		{Inputs: `name: my_pool`, Says: `name: "my_pool" is not a name`},
		{Inputs: `name: p`, Says: `name: "p" is also that of the NodePool "p"`},
		{Inputs: `capacityTypes: [ON_DEMAND]`, Says: "capacityTypes[0]: \"ON_DEMAND\" is not known; use one of on-demand"},
		{Inputs: `architectures: [x86_64]`, Says: "architectures[0]: "},
		{Inputs: `instanceTypes: []`, Says: "instanceTypes: is empty"},
		{Inputs: `subnetIds: []`, Says: "subnetIds: is empty"},
		{Inputs: `requirements: [{key: a}]`, Says: "requirements[0].values: is required"},
		{Inputs: `requirements: [{key: a, operator: Exists, values: [b]}]`, Says: "requirements[0].values: has no effect"},
		{Inputs: `requirements: [{key: eks.amazonaws.com/instance-cpu, values: ["4"]}]`, Says: "use karpenter.k8s.aws/instance-cpu"},
		{Inputs: `taints: [{key: a, effect: Evict}]`, Says: "taints[0].effect: "},
		{Inputs: `expireAfter: 30d`, Says: `expireAfter: "30d" is not a duration`},
		{Inputs: `weight: 0`, Says: "weight: is 0"},
		{Inputs: `limits: {memory: 100GB}`, Says: `limits.memory: "100GB" is not a quantity`},
		{Inputs: `nodeRootVolumeSize: 0`, Says: "nodeRootVolumeSize: is 0"},
		{Inputs: `operatingSystem: Windows`, Says: "use AL2023 or Bottlerocket"},
		{Inputs: `imageVersion: v1.46.0`, Says: "is not a release of AL2023"},
		{Inputs: `{imageVersion: latest, nodeClassSpec: {amiSelectorTerms: [{id: ami-1}]}}`, Says: "imageVersion: cannot be combined"},
		{Inputs: `tags: {karpenter.sh/nodepool: p}`, Says: "is a tag that the controller sets itself"},
	})
	auto := ct.New(t, `computeConfig: {enabled: true}`)
	ct.Refuses(t, auto, []et.Step{ct.Existing()}, func(inputs string) et.Step { return ct.On("NodePool", "it", inputs) }, []ct.Refusal{
		{Inputs: `expireAfter: 481h`, Says: "gone within 21 days; give at most 480h"},
		{Inputs: `{expireAfter: Never, nodePoolSpec: {template: {spec: {terminationGracePeriod: 1h}}}}`, Says: "give at most 503h"},
		{Inputs: `name: system`, Says: "belongs to Auto Mode's built-in pools"},
		{Inputs: `operatingSystem: Bottlerocket`, Says: "operatingSystem: has no effect in Auto Mode"},
		{Inputs: `imageVersion: latest`, Says: "imageVersion: has no effect in Auto Mode"},
		{Inputs: `requirements: [{key: karpenter.k8s.aws/instance-cpu, values: ["4"]}]`, Says: "use eks.amazonaws.com/instance-cpu"},
	})
}
