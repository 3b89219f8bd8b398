package nodegroup_test

import (
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

func TestEveryKindIsHardenedIn2026(t *testing.T) {
	for _, g := range []enginetest.Step{group(managedKind, "g"), group(v2Kind, "g", `cluster: !ref c.core`)} {
		inputs := template(up(t, y2026, g).OK().Quiet())
		inputs.At("blockDeviceMappings.0.ebs").Is(`{encrypted: "true", volumeType: gp3}`)
		inputs.At("metadataOptions.httpTokens").Is(`required`)
		inputs.At("networkInterfaces.0.associatePublicIpAddress").Is(`null`)
	}
	up(t, y2026, group(v1Kind, "g")).OK().Quiet().Get(aws.LaunchConfigurationToken, "g-nodeLaunchConfiguration").Inputs.
		Has(`{rootBlockDevice: {encrypted: true, volumeType: gp3}, metadataOptions: {httpTokens: required}, associatePublicIpAddress: null}`)
}

func TestNodesStayPrivate(t *testing.T) {
	const role = `nodeRole: !ref c.instanceRoles.0`
	nodeGroup(up(t, y2026, group(managedKind, "g", role)).OK().Quiet()).Has(`subnetIds: [subnet-1111111a, subnet-1111111b]`)
	up(t, legacy, group(managedKind, "g", role)).OK().Warns("subnetIds", "public")
	template(up(t, legacy, group(v2Kind, "g")).OK().Warns("nodeAssociatePublicIpAddress", "private")).At("networkInterfaces.0.associatePublicIpAddress").Is(`"true"`)
	for _, edition := range editions {
		template(up(t, edition, v2(`nodeAssociatePublicIpAddress: !output false`)).OK()).At("networkInterfaces.0.associatePublicIpAddress").Is(`"false"`)
	}
}

func TestEncryptRootBlockDeviceEncrypts(t *testing.T) {
	template(up(t, y2026, v2(`encryptRootBlockDevice: false`)).OK().Quiet()).At("blockDeviceMappings.0.ebs.encrypted").Is(`"false"`)
	template(up(t, y2026, v2(`encryptRootBlockDevice: true`)).OK().Quiet()).At("blockDeviceMappings.0.ebs.encrypted").Is(`"true"`)
	template(up(t, legacy, v2(`encryptRootBlockDevice: true`)).OK().Warns("encryptRootBlockDevice", "ignored")).Has(`blockDeviceMappings: []`)
}

func TestGP3TakesIOPS(t *testing.T) {
	for _, edition := range editions {
		template(up(t, edition, v2(`{nodeRootVolumeType: gp3, nodeRootVolumeIops: 4000}`)).OK()).At("blockDeviceMappings.0.ebs").Has(`iops: 4000`)
		up(t, edition, v2(`{nodeRootVolumeType: gp2, nodeRootVolumeIops: 4000}`)).Fails("nodeRootVolumeIops", "gp2")
	}
}

func TestAManagedGroupNeedsNoTemplateOfItsOwn(t *testing.T) {
	for _, edition := range editions {
		run := up(t, edition, managed(`{diskSize: 80, nodeRootVolumeType: io2, nodeRootVolumeIops: 5000, nodeRootVolumeKmsKeyId: key,
			extraNodeSecurityGroupIds: [sg-extra], metadataOptions: {httpPutResponseHopLimit: 1}, kubeletConfig: {maxPods: 58}}`)).OK().Quiet()
		template(run).At("blockDeviceMappings.0.ebs").Is(`{volumeSize: 80, volumeType: io2, iops: 5000, kmsKeyId: key, encrypted: "true"}`)
		template(run).At("metadataOptions.httpPutResponseHopLimit").Is(1)
		template(run).At("vpcSecurityGroupIds").Is([]any{run.Get(aws.ClusterToken, "c-eksCluster").Outputs.At("vpcConfig.clusterSecurityGroupId").Text(), "sg-extra"})
		wantText(t, userData(run), "maxPods: 58")
		nodeGroup(run).Has(`diskSize: null`)
	}
}

func TestAnSSHKeyMovesIntoTheTemplate(t *testing.T) {
	for _, edition := range editions {
		run := up(t, edition, managed(`{enableIMDSv2: true, remoteAccess: {ec2SshKey: ops, sourceSecurityGroupIds: [sg-bastion]}}`)).OK()
		nodeGroup(run).Has(`remoteAccess: null`)
		template(run).Has(`keyName: ops`)
		run.Get(aws.SecurityGroupToken, "g-remoteAccess").Inputs.At("ingress.0").Has(`{toPort: 22, securityGroups: [sg-bastion]}`)
	}
}

func TestACapacityBlockGoesIntoTheTemplate(t *testing.T) {
	run := up(t, y2026, managed(`{capacityType: CAPACITY_BLOCK, capacityReservationId: cr-1, instanceTypes: [p5.48xlarge]}`)).OK()
	nodeGroup(run).Has(`{capacityType: CAPACITY_BLOCK, instanceTypes: null}`)
	template(run).Has(`{instanceType: p5.48xlarge, instanceMarketOptions: {marketType: capacity-block},
		capacityReservationSpecification: {capacityReservationTarget: {capacityReservationId: cr-1}}}`)
}

func TestMixedInstancesDrawOnSpot(t *testing.T) {
	run := up(t, y2026, v2(`mixedInstances: {instanceTypes: [m7g.large, m6g.large], onDemandPercentageAboveBaseCapacity: 0}`)).OK().Quiet()
	scalingGroup(run).Has(`{launchTemplate: null, mixedInstancesPolicy: {launchTemplate: {overrides: [{instanceType: m7g.large}, {instanceType: m6g.large}]},
		instancesDistribution: {onDemandPercentageAboveBaseCapacity: 0, spotAllocationStrategy: price-capacity-optimized}}}`)
	wantImage(t, run, "arm64")
}

func TestTheProgramsNameTagWins(t *testing.T) {
	names := func(run *enginetest.Run) (values []string) {
		for _, tag := range scalingGroup(run).At("tags").Items() {
			if tag.At("key").Text() == "Name" {
				values = append(values, tag.At("value").Text())
			}
		}
		return values
	}
	program := v2(`autoScalingGroupTags: {Name: batch}`)
	if got := names(up(t, y2026, program).OK().Quiet()); len(got) != 1 || got[0] != "batch" {
		t.Errorf("the Name tags are %v", got)
	}
	if got := names(up(t, legacy, program).OK().Warns("autoScalingGroupTags.Name")); len(got) != 2 {
		t.Errorf("legacy no longer has the two Name tags of a running stack: %v", got)
	}
}

func TestUndeclaredInputsReachTheNodeGroup(t *testing.T) {
	for _, edition := range editions {
		nodeGroup(up(t, edition, managed(`{updateConfig: {maxUnavailable: 2}, somethingNewer: {a: 1}}`)).OK()).Has(`{updateConfig: {maxUnavailable: 2}, somethingNewer: {a: 1}}`)
	}
}

func TestTwoTaintsWithOneKeyBothReachKubelet(t *testing.T) {
	program := managed(map[string]any{"amiId": enginetest.AL2023Image}, `taints: [{key: k, value: v, effect: NO_SCHEDULE}, {key: k, value: v, effect: NO_EXECUTE}]`)
	wantText(t, userData(up(t, y2026, program).OK().Quiet()), "k=v:NoSchedule,k=v:NoExecute")
	if text := userData(up(t, legacy, program).OK().Warns("taints")).Text(); strings.Contains(text, "NoSchedule") {
		t.Errorf("legacy changed the user data of a running stack:\n%s", text)
	}
}

func TestAL2FindsDNSInAnyServiceRange(t *testing.T) {
	const cluster = `{kubernetesServiceIpAddressRange: 192.168.128.0/20, version: "1.32", createInstanceRole: true}`
	wantText(t, userData(newEngine(t).Up(theCluster(y2026, cluster), v2(`operatingSystem: AL2`)).OK().Quiet()), "192.168.128.10")
	newEngine(t).Up(theCluster(legacy, cluster), v2(`operatingSystem: AL2`)).OK().Warns("DNS")
}

// The package userdata runs these scripts; here it is enough that each edition gets its own.
func TestTextStaysText(t *testing.T) {
	for inputs, blamed := range map[string]string{
		"{operatingSystem: AL2, version: '1.32', nodeUserData: 'echo $HOME `date`'}": "nodeUserData",
		`{operatingSystem: AL2, version: '1.32', labels: {a: "$(reboot)"}}`:          "labels",
		`kubeletExtraArgs: --eviction-hard="a b"`:                                    "kubeletExtraArgs",
	} {
		old := userData(up(t, legacy, v2(inputs)).OK().Warns(blamed + ":")).Text()
		if run := up(t, y2026, v2(inputs)); run.Err == nil && userData(run.Quiet()).Text() == old {
			t.Errorf("%s gives the faulty user data in 2026", inputs)
		}
	}
}
