package karpenter_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	"github.com/slipway-eks/slipway/internal/component/karpenter"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/partition"
)

func controller(inputs ...any) et.Step { return ct.On("Karpenter", "k", inputs...) }

func TestItWiresTheControllerToItsQueueAndNodes(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := ct.Settle(t, e, cluster, controller(`tags: {cost: "1"}`))
		eks, queue, nodeRole := run.Get(aws.ClusterToken, "c-eksCluster").Outputs, run.Get("Queue", "k").Outputs, run.Get("Role", "k-node-role").Outputs

		run.Get("Release", "k-crds").Inputs.Has(map[string]any{"chart": "oci://public.ecr.aws/karpenter/karpenter-crd", "version": karpenter.Chart.Version})
		release := run.Get("Release", "k").Inputs
		release.Has(map[string]any{"chart": "oci://public.ecr.aws/karpenter/karpenter", "version": karpenter.Chart.Version, "skipCrds": true})
		release.At("values.settings").Has(map[string]any{
			"clusterName": "blue", "clusterEndpoint": eks.At("endpoint").Text(), "interruptionQueue": queue.At("name").Text(),
		})
		run.Get("PodIdentityAssociation", "k-controller").Inputs.Has(`{namespace: kube-system, serviceAccount: karpenter}`)
		run.Get("AccessEntry", "k-node").Inputs.Has(map[string]any{"type": "EC2_LINUX", "principalArn": nodeRole.At("arn").Text()})
		run.Get("Tag", "k-discovery-security-group").Inputs.Is(map[string]any{
			"resourceId": eks.At("vpcConfig.clusterSecurityGroupId").Text(), "key": "karpenter.sh/discovery", "value": "blue",
		})
		if targets := run.All("EventTarget"); len(targets) != 5 || targets[0].Inputs.At("arn").Text() != queue.At("arn").Text() {
			t.Errorf("the queue has the targets %q", targets)
		}
		for _, tagged := range append(run.All("EventRule"), run.Get("Queue", "k"), run.Get("InstanceProfile", "k-node"), run.Get("Role", "k-controller-role")) {
			tagged.Inputs.At("tags").Is(`{team: platform, cost: "1"}`)
		}

		policy := run.Get("RolePolicy", "k-controller-nodes").Inputs.At("policy").Text()
		if !strings.Contains(policy, queue.At("arn").Text()) || !strings.Contains(policy, nodeRole.At("arn").Text()) ||
			strings.Count(policy, `"arn:`) != strings.Count(policy, `"arn:`+partition.Of(e.AWS.Region).ID+":") {
			t.Errorf("the policy lacks the queue or the node role, or leaves the partition: %s", policy)
		}
	})
}

func TestADestroyRemovesPoolsWhileTheirControllerStillWorks(t *testing.T) {
	ct.EachCluster(t, func(t *testing.T, e *et.Engine, cluster et.Step) {
		run := e.Up(cluster, controller(), pool(`nodeClassSpec: {instanceProfile: mine}`)).OK()
		class, release := run.Get("EC2NodeClass", "p"), run.Get("Release", "k")
		pairs := [][2]*et.Resource{
			{run.Get("NodePool", "p"), class}, {class, release}, {class, run.Get("AccessEntry", "k-node")},
			{release, run.Get("Release", "k-crds")}, {release, run.Get("PodIdentityAssociation", "k-controller")}, {release, run.Get("RolePolicy", "k-controller-nodes")},
		}
		for _, hosts := range slices.Concat(run.All(aws.NodeGroupToken), run.All(aws.AutoScalingGroupToken), run.All(aws.AddonToken)) {
			pairs = append(pairs, [2]*et.Resource{release, hosts})
		}
		for _, pair := range pairs {
			if !pair[0].DependsOn(pair[1]) {
				t.Errorf("%s may outlive %s", pair[0], pair[1])
			}
		}
	})
}

func TestWithoutAQueueAndInAnIsolatedVPC(t *testing.T) {
	run := ct.Settle(t, ct.New(t), ct.Existing(), controller(`{interruptionQueue: false, isolatedVpc: true, namespace: karpenter}`))
	run.Get("Release", "k").Inputs.Has(`{namespace: karpenter, values: {settings: {interruptionQueue: null, isolatedVPC: true}}}`)
	run.Get("Release", "k-crds").Inputs.Has(`namespace: kube-system`)
	policy := run.Get("RolePolicy", "k-controller-nodes").Inputs.At("policy").Text()
	if len(run.All("Queue"))+len(run.All("EventRule")) > 0 || strings.Contains(policy, "sqs:") {
		t.Errorf("something of the queue is left: %q, %s", run.Resources, policy)
	}
}

func TestNodesHaveTheCNIsPolicyOnlyIfTheCNIHasNoRole(t *testing.T) {
	const ssm = "arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"
	for edition, want := range map[string]string{
		"legacy": "AmazonEC2ContainerRegistryPullOnly AmazonEKSWorkerNodePolicy AmazonEKS_CNI_Policy AmazonSSMManagedInstanceCore",
		"2026":   "AmazonEC2ContainerRegistryPullOnly AmazonEKSWorkerNodePolicy AmazonSSMManagedInstanceCore",
	} {
		run := ct.Empty(t).Up(ct.Cluster(edition), controller(`nodePolicyArns: ["`+ssm+`"]`)).OK()
		var got []string
		for _, attachment := range run.All("RolePolicyAttachment") {
			if attachment.Inputs.At("role").Text() == run.Get("Role", "k-node-role").ID {
				got = append(got, aws.ParseARN(attachment.Inputs.At("policyArn").Text()).Name())
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", edition, got)
		}
	}
}

func TestANodeRoleOfTheProgramsOwn(t *testing.T) {
	const arn = "arn:aws:iam::123456789012:role/eks/nodes"
	role := et.Custom(aws.RoleToken, "role", `{name: nodes, path: /eks/}`)
	for _, given := range []string{`nodeRole: !ref role`, `nodeRoleArn: ` + arn} {
		run := ct.Settle(t, ct.New(t), role, ct.Existing(), controller(given))
		run.Get("InstanceProfile", "k-node").Inputs.Has(`role: nodes`)
		run.Get("AccessEntry", "c-nodes-nodes").Inputs.Has(`{type: EC2_LINUX, principalArn: "` + arn + `"}`)
		run.Get("Karpenter", "k").Outputs.Has(`{nodeRoleName: nodes, nodeRoleArn: "` + arn + `"}`)
	}

	t.Run("keeps the entry that other nodes have", func(t *testing.T) {
		e := ct.New(t)
		e.AWS.Add(aws.AccessEntryToken, `{clusterName: blue, type: EC2_LINUX, principalArn: "`+arn+`"}`)
		entry := e.Up(ct.Existing(), controller(`nodeRoleArn: `+arn)).OK().Get("AccessEntry", "c-nodes-nodes").Options
		if entry.GetImportId() == "" || !entry.GetRetainOnDelete() {
			t.Errorf("removing Karpenter would lock them out: %v", entry)
		}
	})
	t.Run("is the only way in under aws-auth", func(t *testing.T) {
		e := ct.New(t, `accessConfig: {authenticationMode: CONFIG_MAP}`)
		e.Preview(ct.Existing(), controller()).Fails("cluster: takes no access entries", "give a nodeRole that aws-auth maps")
		if entries := e.Up(ct.Existing(), controller(`nodeRoleArn: `+arn)).OK().All("AccessEntry"); len(entries) > 0 {
			t.Errorf("got %q", entries)
		}
	})
}

func TestTaggingSubnetsLeavesANeighboursAlone(t *testing.T) {
	e := ct.New(t)
	e.AWS.Subnets[1].Tags = map[string]string{"karpenter.sh/discovery": "green"}
	run := ct.Settle(t, e, ct.Existing(), controller(`tagSubnets: true`)).Warns(`tagSubnets: leaves "subnet-1111111b" alone`, `"green"`)
	if got := run.Names("Tag"); !slices.Equal(got, []string{"k-discovery-security-group", "k-discovery-subnet-1111111a"}) {
		t.Errorf("got %q", got)
	}
}

func TestControllerRefusals(t *testing.T) {
	const arn = `"arn:aws:iam::123456789012:role/nodes"`
	before := []et.Step{et.Custom(aws.RoleToken, "role"), ct.Existing()}
	build := func(inputs string) et.Step { return ct.On("Karpenter", "it", inputs) }
	ct.Refuses(t, ct.New(t), before, build, []ct.Refusal{
		{Inputs: `nodeRoleArn: nodes`, Says: `nodeRoleArn: "nodes" is not the ARN of a role`},
		{Inputs: `{nodeRole: !ref role, nodeRoleArn: ` + arn + `}`, Says: "nodeRole: cannot be combined with nodeRoleArn"},
		{Inputs: `{nodeRoleArn: ` + arn + `, nodePolicyArns: ["arn:aws:iam::aws:policy/A"]}`, Says: "nodePolicyArns: cannot be combined"},
		{Inputs: `nodePolicyArns: [A]`, Says: "nodePolicyArns[0]: "},
	})
	ct.Empty(t).Preview(ct.Cluster("2026", autoMode), controller()).Fails("cluster: is in Auto Mode")
}
