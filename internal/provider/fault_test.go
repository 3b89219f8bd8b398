package provider_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/enginetest/survey"
	"github.com/slipway-eks/slipway/internal/scope"
)

// platform is a program that has most kinds of resource, and leaves much to be looked up.
var platform = []et.Step{
	et.Custom(aws.RoleToken, "role"),
	survey.Step("Cluster", "c", `
		subnetIds: [subnet-1111111a, subnet-1111111b, subnet-2222222a]
		authenticationMode: API_AND_CONFIG_MAP
		endpointPublicAccess: true
		createOidcProvider: true
		installPodIdentityAgent: true
		subnetDiscovery: {enabled: true}
		vpcId: vpc-11111111
	`),
	survey.Step("ManagedNodeGroup", "fabric", `
		cluster: !ref c
		nodeRole: !ref role
		instanceTypes: [c5n.18xlarge]
		enableEfaSupport: true
		placementGroupAvailabilityZone: us-west-2a
	`),
	survey.Step("ManagedNodeGroup", "image", `{cluster: !ref c, nodeRole: !ref role, amiId: ami-000000b0}`),
	survey.Step("NodeGroupV2", "own", `{cluster: !ref c, instanceProfileName: own}`),
	survey.Step("Addon", "storage", `{cluster: !ref c, addonName: aws-ebs-csi-driver}`),
	survey.Step("Karpenter", "karpenter", `cluster: !ref c`),
	survey.Step("NodePool", "pool", `{cluster: !ref c, karpenter: !ref karpenter}`),
	survey.Step("LoadBalancerController", "balancers", `cluster: !ref c`),
	survey.Step("ExistingCluster", "blue", `name: blue`),
	survey.Step("WorkloadIdentity", "app", `{cluster: !ref blue, namespace: shop, serviceAccount: cart}`),
	survey.Step("ClusterAccess", "team", `{cluster: !ref blue, principalArn: !ref role.arn, level: view}`),
}

// eachEdition runs a test with an empty stack, and with one that has the platform.
func eachEdition(t *testing.T, test func(t *testing.T, empty, running *et.Engine, made *et.Run)) {
	for _, edition := range []string{"legacy", "2026"} {
		empty, running := survey.Account(t, edition), survey.Account(t, edition)
		made := running.Up(platform...).OK()
		t.Run(edition, func(t *testing.T) {
			t.Parallel()
			test(t, empty.Fork(t), running.Fork(t), made)
		})
	}
}

func TestAFirstPreviewListsAllThatThePlatformMakes(t *testing.T) {
	eachEdition(t, func(_ *testing.T, empty, running *et.Engine, made *et.Run) {
		empty.Preview(platform...).OK().Changed(made.Changes...)
		running.Preview(platform...).OK().Changed()
	})
}

func functionsOf(runs ...*et.Run) (functions []string) {
	for _, run := range runs {
		for _, lookup := range run.Lookups {
			functions = append(functions, lookup.Token[strings.LastIndexByte(lookup.Token, ':')+1:])
		}
	}
	slices.Sort(functions)
	return slices.Compact(functions)
}

// A failed look-up is done without, or ends the run with its name and AWS's reason. It
// never passes for an answer, and so never changes a stack.
func TestAFailedLookupChangesNothing(t *testing.T) {
	eachEdition(t, func(t *testing.T, empty, running *et.Engine, made *et.Run) {
		for _, function := range functionsOf(made, running.Preview(platform...)) {
			t.Run(function, func(t *testing.T) {
				first, later := empty.Fork(t), running.Fork(t)
				first.AWS.Denied = []string{function}
				if run := first.Up(platform...); run.Err != nil {
					run.Fails(function, "AccessDenied")
				}
				later.AWS.Answers[function] = func(et.Value) (any, error) {
					return nil, errors.New("exceeded maximum number of attempts, 25, api error Throttling: Rate exceeded")
				}
				run := later.Up(platform...).Changed()
				if run.Err != nil {
					run.Fails(function, "Rate exceeded")
				}
			})
		}
	})
}

func TestAnAnswerWithNothingInItIsNoPanic(t *testing.T) {
	eachEdition(t, func(t *testing.T, empty, _ *et.Engine, made *et.Run) {
		for _, function := range functionsOf(made) {
			e := empty.Fork(t)
			e.AWS.Answers[function] = func(et.Value) (any, error) { return `{id: nothing}`, nil }
			run := e.Up(platform...)
			if said := fmt.Sprint(run.Err, run.Warnings); ourFault.MatchString(said) {
				t.Errorf("%s: %s", function, said)
			}
		}
	})
}

func TestAnEndpointThatNeverAnswersIsNamed(t *testing.T) {
	e := survey.Account(t, "legacy")
	silence := func(purpose string) {
		e.Before = func(_ context.Context, token, name string) error {
			if token == purpose {
				return fmt.Errorf("%s: %w", name, context.DeadlineExceeded)
			}
			return nil
		}
	}
	silence("healthz")
	e.Fork(t).Up(platform[:2]...).OK().Warns("without an answer from the cluster", ".eks.amazonaws.com")
	silence("thumbprint")
	e.Fork(t).Up(platform[:2]...).Fails("createOidcProvider", "oidc.eks.us-west-2.amazonaws.com", "HTTPS_PROXY")
}

func TestTheUpdateAfterACancelledOneConverges(t *testing.T) {
	eachEdition(t, func(t *testing.T, empty, _ *et.Engine, made *et.Run) {
		const stride = 17
		for last := 2; last < len(made.Resources); last += stride {
			e := empty.Fork(t)
			var requests atomic.Int64
			e.Before = func(ctx context.Context, _, _ string) error {
				if requests.Add(1) == int64(last) {
					e.Cancel()
					<-ctx.Done()
				}
				return nil
			}
			if run := e.Up(platform...); !errors.Is(run.Err, scope.ErrStopped) {
				t.Errorf("cancelled at request %d, it ends with: %v", last, run.Err)
			}
			e.Before = nil
			next := e.Up(platform...).OK()
			if missing, extra := unlisted(next, made, true), unlisted(made, next, true); missing != nil || extra != nil {
				t.Errorf("cancelled at request %d, the next update lacks %q and adds %q", last, missing, extra)
			}
		}
	})
}
