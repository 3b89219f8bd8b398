package nodegroup_test

import (
	"testing"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

func TestAVersionThatResolvesToNothingIsTheClusters(t *testing.T) {
	for _, edition := range editions {
		for _, nothing := range []string{`version: !unknown`, `version: !output ""`} {
			wantImage(t, up(t, edition, v2(nothing)).OK(), "/1.35/")
			nodeGroup(up(t, edition, managed(nothing)).OK()).Has(`version: "1.35"`)
		}
	}
}

func TestAReleaseStaysPinnedBesideKubeletArguments(t *testing.T) {
	program := managed(`{releaseVersion: 1.35.0-20260101, kubeletExtraArgs: --max-pods=50}`)
	run := up(t, y2026, program).OK().Quiet()
	nodeGroup(run).Has(`releaseVersion: 1.35.0-20260101`)
	wantText(t, userData(run), "--max-pods=50")
	nodeGroup(up(t, legacy, program).OK().Warns("releaseVersion", "ignored")).Has(`releaseVersion: null`)
}

func TestTheAMITypeFollowsFromTheMachine(t *testing.T) {
	for inputs, want := range map[string]string{
		`{gpu: true, instanceTypes: [g6.xlarge]}`:  "AL2023_x86_64_NVIDIA",
		`{gpu: true, instanceTypes: [g5g.xlarge]}`: "AL2023_ARM_64_NVIDIA",
		`instanceTypes: [inf2.xlarge]`:             "AL2023_x86_64_NEURON",
		`instanceTypes: [m7g.large]`:               "AL2023_ARM_64_STANDARD",
		`instanceTypes: [a1.large]`:                "AL2023_ARM_64_STANDARD",
	} {
		nodeGroup(up(t, y2026, managed(inputs)).OK().Quiet()).At("amiType").Is(want)
	}
	nodeGroup(up(t, legacy, managed(`gpu: true`)).OK().Warns("gpu", "ignored")).Has(`amiType: null`)
	wantImage(t, up(t, legacy, v2(`instanceType: a1.large`)).OK(), "arm64/standard")
	wantImage(t, up(t, legacy, v2(`{instanceType: g5g.xlarge, gpu: true}`)).OK(), "arm64/nvidia")
}

func TestEveryAMITypeMakesAGroup(t *testing.T) {
	e := newEngine(t)
	for _, imageType := range ami.Types() {
		inputs := map[string]any{"amiType": imageType.Name}
		program := []enginetest.Step{theCluster(y2026, `{windowsSupport: true, version: "1.32"}`), group(managedKind, "g", inputs), group(v2Kind, "s", inputs)}
		run := e.Fork(t).Up(program...).OK().Quiet()
		nodeGroup(run).At("amiType").Is(imageType.Name)
		entry := map[bool]string{false: "EC2_LINUX", true: "EC2_WINDOWS"}[imageType.OS == ami.Windows]
		run.Get("AccessEntry", "s-nodes").Inputs.At("type").Is(entry)
	}
}

func TestWindowsTakesIMDSv2(t *testing.T) {
	for _, edition := range editions {
		template(up(t, edition, managed(`{amiType: WINDOWS_CORE_2022_x86_64, enableIMDSv2: true}`)).OK()).At("metadataOptions.httpTokens").Is(`required`)
	}
}

func TestAnImageGetsUserDataInItsOwnFormat(t *testing.T) {
	image := map[string]any{"amiId": enginetest.AL2Image}
	wantText(t, userData(up(t, y2026, v2(image)).OK().Quiet()), "/etc/eks/bootstrap.sh")
	wantText(t, userData(up(t, y2026, managed(image)).OK().Quiet()), "/etc/eks/bootstrap.sh")
	run := enginetest.New(t).Up(theCluster(legacy), v2(image)).OK().Warns("amiId", "gets user data for AL2023")
	wantText(t, userData(run), "kind: NodeConfig")
}

func TestAnImageOfAnotherAccountIsFound(t *testing.T) {
	for _, edition := range editions {
		run := up(t, edition, v2(`{amiId: ami-0123456789, nodeRootVolumeSize: 50}`)).OK()
		template(run).Has(`imageId: ami-0123456789`)
		for _, lookup := range run.Lookups {
			lookup.Args.Has(`owners: null`)
		}
	}
}

func TestAnImageMovesOnlyWhenAsked(t *testing.T) {
	for inputs, changes := range map[string]bool{`{}`: false, `followLatestImage: true`: true} {
		for _, kind := range []func(...any) enginetest.Step{managed, v2, v1} {
			e, program := newEngine(t), []enginetest.Step{theCluster(y2026, `createInstanceRole: true`), kind(inputs)}
			e.Up(program...).OK()
			e.AWS.Release++
			if got := e.Preview(program...).OK().Changes; len(got) > 0 != changes {
				t.Errorf("with %s, a new release changes %v", inputs, got)
			}
		}
	}
}
