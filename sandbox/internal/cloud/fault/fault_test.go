package fault

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

var call = &awsapi.Call{Scope: awsapi.Scope{Region: "us-west-2"}, Service: "eks", Action: "DeleteCluster", Resources: []string{"demo-1a2b"}}

func setOf(t *testing.T, f Fault) *Set {
	t.Helper()
	set := &Set{}
	if _, err := set.Add(f); err != nil {
		t.Fatal(err)
	}
	return set
}

func TestAFaultHitsOnlyWhatItNames(t *testing.T) {
	for f, hits := range map[Fault]int{
		{Service: "eks"}:           3,
		{Service: "eks", Times: 2}: 2,
		{Service: "eks", Action: "DeleteCluster", Region: "us-west-2", Resource: "demo"}: 3,
		{Service: "ec2"}: 0,
		{Service: "eks", Action: "CreateCluster"}: 0,
		{Service: "eks", Region: "eu-west-1"}:     0,
		{Service: "eks", Resource: "other"}:       0,
	} {
		f.Kind = "fail"
		set := setOf(t, f)
		for range 3 {
			set.Match(call)
		}
		if got, err := set.Remove("1"); got.Hits != hits || err != nil || set.Match(call) != nil {
			t.Errorf("%+v: %d hits, not %d; removal: %v", f, got.Hits, hits, err)
		}
	}
}

func TestARefusalHasTheCodeOfItsService(t *testing.T) {
	for f, code := range map[Fault]string{
		{Kind: "deny", Service: "ec2"}: "UnauthorizedOperation", {Kind: "throttle", Service: "ec2"}: "RequestLimitExceeded",
		{Kind: "deny", Service: "iam"}: "AccessDenied", {Kind: "throttle", Service: "iam"}: "Throttling",
		{Kind: "deny", Service: "eks"}: "AccessDeniedException", {Kind: "throttle", Service: "eks"}: "ThrottlingException",
		{Kind: "fail", Service: "eks"}: "SandboxInjectedFailure",
	} {
		if err := f.Strike(t.Context(), &awsapi.Call{Service: f.Service}); !strings.HasPrefix(fmt.Sprint(err), code+":") {
			t.Errorf("%s of %s gives %v, not %s", f.Kind, f.Service, err, code)
		}
	}
}

func TestAHeldCallWaitsForWhatComesFirst(t *testing.T) {
	for name, c := range map[string]struct {
		fault                     Fault
		removedAt, leavesAt, want time.Duration
	}{
		"its delay":       {Fault{Kind: "delay", Seconds: 1.5}, time.Hour, time.Hour, 1500 * time.Millisecond},
		"the fault's end": {Fault{Kind: "hang"}, time.Minute, time.Hour, time.Minute},
		"its caller's":    {Fault{Kind: "hang"}, time.Hour, time.Second, time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			c.fault.Service = "eks"
			set, start := setOf(t, c.fault), time.Now()
			defer time.AfterFunc(c.removedAt, func() { _, _ = set.Remove("1") }).Stop()
			ctx, cancel := context.WithTimeout(t.Context(), c.leavesAt)
			defer cancel()
			if err := set.Match(call).Strike(ctx, call); time.Since(start) != c.want || (err != nil) != (c.want == c.leavesAt) {
				t.Errorf("%s: waited %s, with the error %v", name, time.Since(start), err)
			}
		})
	}
}

func TestAFaultThatMakesNoSenseIsRefused(t *testing.T) {
	for f, says := range map[Fault]string{
		{Kind: "Deny", Service: "eks"}:             "not one of deny, throttle",
		{Kind: "deny"}:                             "service is missing",
		{Kind: "delay", Service: "eks"}:            "needs seconds",
		{Kind: "hang", Service: "eks", Seconds: 1}: "no other kind",
		{Kind: "deny", Service: "eks", Times: -1}:  "negative",
	} {
		if _, err := new(Set).Add(f); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%+v gives %v", f, err)
		}
	}
}
