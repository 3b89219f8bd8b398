package sdk_test

import (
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
	want := stack.Preview().Changes()
	for _, language := range languages {
		if diff := cmp.Diff(want, slipway(language).deploy(t, stack, "preview", "platform").Changes()); diff != "" {
			t.Errorf("the previews differ (-yaml +%s):\n%s", language, diff)
		}
	}
}
