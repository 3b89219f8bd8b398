package enginetest_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/custom"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type siteArgs struct {
	Role    aws.Role             `pulumi:"role"`
	Subnets prop.Value[[]string] `pulumi:"subnets"`
	Tags    aws.Tags             `pulumi:"tags"`
}

type siteOutputs struct {
	Cluster aws.Cluster        `pulumi:"cluster"`
	Image   prop.Value[string] `pulumi:"image"`
	Runs    prop.Value[int]    `pulumi:"runs"`
}

var site = scope.Define("eks:index:Site", func(s *scope.Scope, args siteArgs) (siteOutputs, error) {
	cluster := aws.Cluster{Resource: s.Register(aws.ClusterToken, s.Name, prop.Object{
		"roleArn": args.Role.Text("arn"), "tags": args.Tags, "vpcConfig": prop.Object{"subnetIds": args.Subnets},
	}, scope.IgnoreChanges(`tags["made.by"]`))}
	latest := aws.Parameter(s, prop.Map(cluster.Version(), func(version string) string {
		return "/aws/service/eks/optimized-ami/" + version + "/amazon-linux-2023/x86_64/standard/recommended/image_id"
	}))
	return siteOutputs{
		Cluster: cluster,
		Image:   custom.Pin{Key: cluster.Version(), Value: latest}.Keep(s, s.Name+"-image"),
		Runs:    prop.Of(scope.Previous[siteOutputs](s).Fields().Runs.Peek() + 1),
	}, nil
})

func program(inputs ...any) []et.Step {
	return []et.Step{et.Custom(aws.RoleToken, "role"), et.Component(site, "s", append([]any{`role: !ref role`}, inputs...)...)}
}

func TestAFirstPreviewKnowsOnlyInputs(t *testing.T) {
	run := et.New(t).Preview(program(`
		subnets: [subnet-1111111a, !unknown subnet-1111111b]
		tags:
			a: !secret "1"
			b: !output x
	`)...).OK().Quiet()

	cluster := run.Get("Cluster", "s")
	cluster.Inputs.Is(`{roleArn: !unknown , tags: {a: !secret "1", b: x}, vpcConfig: {subnetIds: [subnet-1111111a, !unknown ]}}`)
	cluster.Outputs.Has(`{endpoint: !unknown , vpcConfig: {vpcId: !unknown }}`)
	run.Get("Site", "s").Outputs.Is(`{cluster: <s>, image: !unknown , runs: 1}`)
	run.Changed("create Role role", "create Site s", "create Cluster s", "create Pin s-image")
	if pin, role := run.Get("Pin", "s-image"), run.Get("Role", "role"); !pin.DependsOn(role) || cluster.DependsOn(pin) || len(run.Lookups) > 0 {
		t.Errorf("wrong order, or look-ups too early: %v", run.Lookups)
	}
}

func TestALaterRunSeesTheState(t *testing.T) {
	e := et.New(t)
	image := e.Up(program(`tags: {made.by: me}`)...).OK().Get("Site", "s").Outputs.At("image").Text()

	e.AWS.Release++
	e.Preview(program(`tags: {made.by: you}`)...).OK().Changed().Get("Site", "s").Outputs.Has(map[string]any{"image": image, "runs": 2})
	e.Up(program(`tags: {made.by: me, more: x}`)...).OK().Changed("update Cluster s: tags")
	e.Up(et.Custom(aws.RoleToken, "role")).Changed("delete Site s", "delete Cluster s", "delete Pin s-image")
}

func TestProvidersChooseTheRegion(t *testing.T) {
	run := et.New(t).Up(
		et.Custom(aws.ProviderToken, "china", `region: cn-north-1`),
		et.Component(site, "s").Providers("china"),
		et.Custom(aws.TagToken, "tag", `value: !ref s.cluster.arn`),
	).OK()

	cluster := run.Get("Cluster", "s")
	run.Get("Tag", "tag").Inputs.At("value").Is("arn:aws-cn:eks:cn-north-1:123456789012:cluster/" + cluster.ID)
	if cluster.Provider != "china" || run.Lookups[0].Provider != "china" || !run.Get("Tag", "tag").DependsOn(run.Get("Pin", "s-image")) {
		t.Errorf("provider %q, look-ups %v", cluster.Provider, run.Lookups)
	}
}

func TestFaults(t *testing.T) {
	e := et.New(t)
	e.AWS.Denied = []string{"getParameter"}
	e.Up(program()...).Fails("getParameter failed: api error AccessDenied")

	e.AWS.Denied = nil
	e.Before = func(_ context.Context, token, _ string) error {
		if token == aws.ClusterToken {
			return errors.New("quota")
		}
		return nil
	}
	e.Up(program()...).Fails("quota").Changed()
	e.Up(et.Custom(aws.RoleToken, "twice"), et.Custom(aws.RoleToken, "twice")).Fails("Duplicate")
}

func TestThePluginOpensNoConnection(t *testing.T) {
	probe := scope.Define("eks:index:Probe", func(s *scope.Scope, _ struct{}) (struct{}, error) {
		_, err := netproxy.Thumbprint(s.Context(), "127.0.0.1:0", nil)
		return struct{}{}, errors.Join(err, netproxy.WaitHealthy(s.Context(), "https://127.0.0.1:0", et.CertificateAuthority, nil))
	})
	run := et.New(t).Up(et.Component(probe, "p")).OK()
	if want := []string{"healthz https://127.0.0.1:0", "thumbprint 127.0.0.1:0"}; !slices.Equal(run.Connections, want) {
		t.Errorf("got %q", run.Connections)
	}
}
