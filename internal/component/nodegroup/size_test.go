package nodegroup_test

import (
	"slices"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
)

func TestADefaultSizeStaysInRange(t *testing.T) {
	for _, edition := range editions {
		for given, want := range map[string]string{
			`{minSize: 3, maxSize: 6}`: `{minSize: 3, desiredSize: 3, maxSize: 6}`,
			`{maxSize: 1}`:             `{minSize: 1, desiredSize: 1, maxSize: 1}`,
			`{desiredSize: 5}`:         `{minSize: 1, desiredSize: 5, maxSize: 5}`,
			`{desiredSize: 0}`:         `{minSize: 0, desiredSize: 0, maxSize: 2}`,
		} {
			nodeGroup(up(t, edition, managed(`scalingConfig: `+given)).OK()).At("scalingConfig").Is(want)
		}
		scalingGroup(up(t, edition, v2(`{minSize: 3, maxSize: 6}`)).OK()).Has(`desiredCapacity: 3`)
		wantText(t, up(t, edition, v1(`{minSize: 3, maxSize: 6}`)).OK().Get(aws.StackToken, "g-nodes").Inputs.At("templateBody"), "DesiredCapacity: 3")
	}
}

func TestAnAutoscalersSizeIsKeptUntilTheProgramSetsAnother(t *testing.T) {
	e := newEngine(t)
	deploy := func(scaling string) (desired any, ignored bool) {
		made := e.Up(theCluster(y2026), group(managedKind, "g", `scalingConfig: `+scaling)).OK().Get(aws.NodeGroupToken, "g")
		e.AWS.Edit(aws.NodeGroupToken, made.ID, `scalingConfig: {desiredSize: 7}`)
		return made.Inputs.At("scalingConfig.desiredSize").V, slices.Contains(made.Options.GetIgnoreChanges(), "scalingConfig.desiredSize")
	}
	for _, step := range []struct {
		scaling string
		desired float64
		ignored bool
	}{
		{`{maxSize: 9}`, 2, true},
		{`{maxSize: 9}`, 2, true},
		{`{maxSize: 20}`, 7, false},
		{`{maxSize: 5}`, 5, false},
		{`{maxSize: 5, desiredSize: 3}`, 3, false},
		{`{maxSize: 5, desiredSize: 3}`, 3, true},
	} {
		if desired, ignored := deploy(step.scaling); desired != step.desired || ignored != step.ignored {
			t.Errorf("%s sends %v, ignored: %v; want %v, %v", step.scaling, desired, ignored, step.desired, step.ignored)
		}
	}
}
