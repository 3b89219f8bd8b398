package scope_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

var zones = thing(func(s *scope.Scope, in inputs) any {
	ids := in.List.Else(prop.Output[[]string](in.Thing.Resource, "result"))
	return prop.Each(aws.EachSubnet(s, ids, aws.LookUpSubnet), func(subnet prop.Value[aws.Subnet]) prop.Value[string] {
		return prop.At[string](subnet, "availabilityZone")
	})
})

func TestEachDistinctLookupIsMadeOnceARun(t *testing.T) {
	run := et.New(t).Preview(et.Together(
		et.Component(zones, "a", `list: [subnet-1111111a, !unknown subnet-1111111c, subnet-1111111b]`),
		et.Component(zones, "b", `list: [!secret subnet-1111111a, subnet-1111111b]`),
	)).OK()
	result(run, "a").Is(`[us-west-2a, !unknown , us-west-2b]`)
	result(run, "b").Is(`[!secret us-west-2a, us-west-2b]`)
	if len(run.Lookups) != 2 {
		t.Errorf("look-ups: %q", run.Lookups)
	}
}

func TestAProviderThatIsNotConfiguredYetGivesUnknowns(t *testing.T) {
	run := et.New(t).Preview(
		et.Custom(aws.ProviderToken, "p", `region: !unknown eu-west-1`), et.Component(zones, "t", `list: [subnet-1111111a]`).Providers("p"),
	).OK()
	result(run, "t").Is(`[!unknown ]`)
}

func TestAnEmptyAnswerInAnUpdateIsAnError(t *testing.T) {
	e := et.New(t)
	e.AWS.Answers["getSubnet"] = func(et.Value) (any, error) { return `{}`, nil }
	e.Up(et.Component(zones, "t", `list: [subnet-1111111a]`)).Fails("getSubnet failed: the AWS provider gave an empty answer")
}

func TestARefusalIsOneLineWithoutWrappers(t *testing.T) {
	run := et.New(t).Up(et.Component(zones, "t", `list: [subnet-0, subnet-1]`))
	if want := "getSubnet failed: no matching EC2 Subnet found"; fmt.Sprint(run.Err) != want {
		t.Errorf("got %q", run.Err)
	}
}

func TestARefusalShowsNoSecretThatCameFromAnotherComponent(t *testing.T) {
	e := et.New(t)
	e.AWS.Answers["getSubnet"] = func(args et.Value) (any, error) { return nil, fmt.Errorf("%q is malformed", args.At("id").Text()) }
	e.Up(
		et.Component(thing(func(_ *scope.Scope, in inputs) any { return in.List }), "a", `list: !secret [hunter2]`),
		et.Component(zones, "b", `thing: !ref a`),
	).Fails(`"[secret]" is malformed`)
}

func TestCancellationEndsWhatIsWaiting(t *testing.T) {
	for _, stalled := range []string{"getSubnet", "Role", "Thing"} {
		e := et.New(t)
		e.Before = func(ctx context.Context, token, _ string) error {
			if strings.HasSuffix(token, ":"+stalled) {
				go e.Cancel()
				<-ctx.Done()
			}
			return nil
		}
		run := e.Up(et.Component(thing(func(s *scope.Scope, _ inputs) any {
			return s.Register(aws.RoleToken, "r", prop.Object{"path": aws.Optional(prop.At[string](aws.LookUpSubnet(s, prop.Of("subnet-1111111a")), "id"))})
		}), "t"))
		if !errors.Is(run.Err, scope.ErrStopped) {
			t.Errorf("at %s: %v", stalled, run.Err)
		}
	}
}

type silentMonitor struct{ rpc.ResourceMonitorClient }

func (silentMonitor) Invoke(ctx context.Context, _ *rpc.ResourceInvokeRequest, _ ...grpc.CallOption) (*rpc.ResourceInvokeResponse, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestALookupThatIsNeverAnsweredTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session := &scope.Session{Context: t.Context(), Monitor: silentMonitor{}}
		_, err := session.Call(thing(func(s *scope.Scope, _ inputs) any { return aws.Partition(s) }), &rpc.CallRequest{})
		if !strings.HasPrefix(fmt.Sprint(err), "getPartition failed: AWS gave no answer in 2m") {
			t.Errorf("got %v", err)
		}
	})
}
