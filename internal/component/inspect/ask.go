package inspect

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// patience is how long an inspection waits for all its facts.
const patience = 30 * time.Second

// A question is a kind of look-up.
type question struct {
	// permission is what IAM must allow.
	permission string
	// rules are those that need the answer.
	rules []string
}

var (
	askReleases = &question{"eks:DescribeClusterVersions", []string{"version-supported", "version-in-standard-support", "support-type-fits-version"}}
	askKey      = &question{"kms:DescribeKey", []string{"encryption-key-usable"}}
	askPolicies = &question{"iam:ListAttachedRolePolicies and iam:ListRolePolicies", []string{"cluster-role-sufficient", "ipv6-cni-permitted"}}
	askCaller   = &question{"sts:GetCallerIdentity", []string{"principal-has-one-entry", "node-entry-is-plain"}}
	askEntry    = &question{"eks:DescribeAccessEntry", []string{"principal-has-one-entry", "node-role-admitted"}}
	askProfile  = &question{"iam:GetInstanceProfile", []string{"node-role-admitted", "ipv6-cni-permitted"}}
	askIssuer   = &question{"iam:ListOpenIDConnectProviders", []string{"irsa-has-provider"}}
	askAddon    = &question{"eks:DescribeAddon", []string{"pod-identity-available", "addon-has-nodes", "addon-version-offered"}}
	askCatalog  = &question{"eks:DescribeAddonVersions", []string{"addon-version-offered"}}

	askSubnet = &question{"ec2:DescribeSubnets", []string{
		"subnets-span-two-zones", "subnets-in-served-zones", "subnets-have-free-addresses", "subnets-keep-vpc-and-zones", "subnets-exist",
		"ipv6-subnets-dual-stack", "public-subnets-assign-addresses", "load-balancers-find-subnets",
	}}
	askRoutes    = &question{"ec2:DescribeRouteTables", []string{"public-subnets-assign-addresses", "nodes-can-reach-aws", "fargate-profile-valid"}}
	askVPC       = &question{"ec2:DescribeVpcs and ec2:DescribeVpcAttribute", []string{"vpc-has-dns", "service-cidr-valid", "remote-networks-valid"}}
	askEndpoint  = &question{"ec2:DescribeVpcEndpoints", []string{"nodes-can-reach-aws"}}
	askFirewall  = &question{"ec2:DescribeSecurityGroupRules", []string{"node-ports-open"}}
	askHardware  = &question{"ec2:DescribeInstanceTypes", []string{"instances-match-image", "efa-supported"}}
	askImage     = &question{"ec2:DescribeImages", []string{"instances-match-image", "amazon-linux-2-retired", "user-data-fits-system"}}
	askTemplates = &question{"ec2:DescribeLaunchTemplates and ec2:DescribeLaunchTemplateVersions", []string{
		"template-settings-in-one-place", "template-leaves-eks-its-settings", "template-image-stands-alone", "user-data-fits-system",
	}}
)

// A fact is an answer. It is zero if there is none, for whatever reason.
type fact[T any] struct {
	value T
	known bool
	// missing says that AWS has no such thing.
	missing bool
}

// An inquiry is one question about one thing, which all components of a run share.
type inquiry[T any] struct {
	deadline time.Time
	done     chan struct{}
	fact     fact[T]
	err      error
}

type inquiryKey struct {
	*question
	// about tells the things apart, and the forms that their answers have.
	about any
}

// ask starts a look-up, unless its rules are ignored, and returns the function that waits
// for it. A fact is decoded once in a run, so later components pay only for a map access.
func ask[T any](i *Inspection, q *question, about any, lookUp func() prop.Value[T]) func() fact[T] {
	if !i.context.Runs(q.rules...) {
		return func() fact[T] { return fact[T]{} }
	}
	deadline := i.deadline()
	shared := scope.OncePer(i.s, "aws", inquiryKey{q, about}, func() *inquiry[T] {
		started := &inquiry[T]{deadline: time.Now().Add(patience), done: make(chan struct{})}
		go started.run(prop.Lazy[T](func() prop.Node { return lookUp().Node() }))
		return started
	})
	return func() fact[T] {
		result, err := shared.wait(deadline)
		if err != nil {
			i.skip(q, err)
		}
		return result
	}
}

// askOf is ask for a look-up of one argument. Nothing is asked while that is unknown.
func askOf[T any](i *Inspection, q *question, argument prop.Value[string], lookUp func(*scope.Scope, prop.Value[string]) prop.Value[T]) func() fact[T] {
	about, known := argument.IfSet().Known()
	if !known {
		return func() fact[T] { return fact[T]{} }
	}
	return ask(i, q, about, func() prop.Value[T] { return lookUp(i.s, argument) })
}

func (q *inquiry[T]) run(answer prop.Value[T]) {
	defer close(q.done)
	if err := answer.Node().AllMarks().Err; aws.IsNotFound(err) {
		q.fact.missing = true
	} else {
		q.fact.value, q.fact.known = answer.Known()
		q.err = err
	}
}

var errSilence = fmt.Errorf("AWS gave no answer in %s", patience)

func (q *inquiry[T]) wait(deadline time.Time) (fact[T], error) {
	select {
	case <-q.done:
		return q.fact, q.err
	default:
	}
	select {
	case <-q.done:
		return q.fact, q.err
	case <-time.After(min(time.Until(deadline), time.Until(q.deadline))):
		return fact[T]{}, errSilence
	}
}

type providerKey struct{}

// startClock returns the end of an inspection's patience. The time that the AWS provider
// takes to start does not count.
func startClock(s *scope.Scope) time.Time {
	scope.OncePer(s, "aws", providerKey{}, func() prop.Node { return aws.Region(s).Node() })
	return time.Now().Add(patience)
}

// failures are the questions that a component is the first of the run to get no answer to.
type failures struct {
	sync.Mutex
	reasons, rules []string
}

type failuresKey prop.URN

// failures is shared by the inspections of a Cluster and of its default node group.
func (i *Inspection) failures() *failures {
	return scope.Once(i.s, failuresKey(i.s.Self().Ref().URN), func() *failures { return new(failures) })
}

func (i *Inspection) skip(q *question, err error) {
	if errors.Is(err, scope.ErrStopped) {
		return
	}
	scope.Once(i.s, q, func() bool {
		f := i.failures()
		f.Lock()
		defer f.Unlock()
		f.reasons = append(f.reasons, fmt.Sprintf("\n  - %s: %s", q.permission, err))
		f.rules = append(f.rules, slices.DeleteFunc(slices.Clone(q.rules), func(rule string) bool { return !i.context.Runs(rule) })...)
		return true
	})
}

func (i *Inspection) reportSkipped() {
	f := i.failures()
	f.Lock()
	defer f.Unlock()
	if f.reasons == nil {
		return
	}
	slices.Sort(f.reasons)
	slices.Sort(f.rules)
	i.s.Problems.Record(prop.Problem{Severity: prop.Warning, Message: fmt.Sprintf(
		"preflight skipped what it could not look up for %s; allow these calls, or list those rules in eks:ignoreRules:%s",
		strings.Join(slices.Compact(f.rules), ", "), strings.Join(f.reasons, ""))})
	f.reasons, f.rules = nil, nil
}
