package sdk_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/test/harness"
)

func TestThePlatformPreviewsTheSameInEveryLanguage(t *testing.T) {
	t.Parallel()
	vpc := harness.SharedVPC(t)
	config := []harness.Option{
		harness.Config("vpcId", vpc.ID), harness.Config("privateSubnetIds", vpc.PrivateSubnetIDs),
		harness.Config("teamRoleArn", "arn:aws:iam::123456789012:role/team"),
	}
	stack := harness.Example(t, "platform", config...)
	yaml := stack.Preview()
	yaml.Steps = slices.DeleteFunc(yaml.Steps, choosesPlugin)
	for _, language := range languages {
		if diff := cmp.Diff(yaml.Changes(), slipway(language).deploy(t, stack, "preview", "platform").Changes()); diff != "" {
			t.Errorf("the previews differ (-yaml +%s):\n%s", language, diff)
		}
	}
}
