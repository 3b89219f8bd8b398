// Package fault makes chosen AWS calls fail or wait, so that tests can see how a deployment copes.
package fault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

var kinds = []string{"deny", "throttle", "fail", "delay", "hang"}

// A Fault says which calls to disturb, and how. An empty Action, Region or Resource matches any.
type Fault struct {
	// Kind is deny, throttle, fail, delay or hang.
	Kind    string `json:"kind"`
	Service string `json:"service"`
	Action  string `json:"action,omitempty"`
	Region  string `json:"region,omitempty"`
	// Resource matches a call that names a resource containing this text.
	Resource string `json:"resource,omitempty"`
	// Times limits how many calls are hit. Zero is no limit.
	Times int `json:"times,omitempty"`
	// Seconds is the length of a delay.
	Seconds float64 `json:"seconds,omitempty"`
	// Late lets the call take effect first, so that only its answer suffers.
	Late bool `json:"late,omitempty"`

	// ID and Hits are set by the Set.
	ID   string `json:"id"`
	Hits int    `json:"hits"`

	removed chan struct{}
}

func (f *Fault) check() error {
	switch {
	case !slices.Contains(kinds, f.Kind):
		return fmt.Errorf("kind %q is not one of %s", f.Kind, strings.Join(kinds, ", "))
	case f.Service == "":
		return errors.New(`service is missing; give a signing name such as "eks"`)
	case (f.Kind == "delay") != (f.Seconds > 0):
		return errors.New("a delay needs seconds above zero, and no other kind takes them")
	case f.Times < 0:
		return errors.New("times cannot be negative; leave it out for no limit")
	}
	return nil
}

func (f *Fault) matches(call *awsapi.Call) bool {
	named := func(resource string) bool { return strings.Contains(resource, f.Resource) }
	return f.Service == call.Service &&
		(f.Action == "" || f.Action == call.Action) &&
		(f.Region == "" || f.Region == call.Region) &&
		(f.Resource == "" || slices.ContainsFunc(call.Resources, named)) &&
		(f.Times == 0 || f.Hits < f.Times)
}

// Strike waits or fails as the fault says. If it returns nil, the call goes on.
func (f *Fault) Strike(ctx context.Context, call *awsapi.Call) error {
	var elapsed <-chan time.Time
	switch f.Kind {
	case "delay":
		elapsed = time.After(time.Duration(f.Seconds * float64(time.Second)))
	case "hang":
	default:
		return f.refusal(call)
	}
	select {
	case <-elapsed:
	case <-f.removed:
	case <-ctx.Done():
		return awsapi.Errorf(http.StatusRequestTimeout, "SandboxAbandoned", "the caller left during fault %s", f.ID)
	}
	return nil
}

func (f *Fault) refusal(call *awsapi.Call) error {
	code := func(ec2, query, json string) string {
		switch call.Service {
		case "ec2":
			return ec2
		case "iam", "sts", "autoscaling", "cloudformation", "route53", "s3":
			return query
		}
		return json
	}
	action := call.Service + ":" + call.Action
	switch f.Kind {
	case "deny":
		return awsapi.Errorf(http.StatusForbidden, code("UnauthorizedOperation", "AccessDenied", "AccessDeniedException"),
			"the caller is not authorized to perform: %s (injected by the sandbox)", action)
	case "throttle":
		return awsapi.Errorf(http.StatusBadRequest, code("RequestLimitExceeded", "Throttling", "ThrottlingException"),
			"rate exceeded for %s (injected by the sandbox)", action)
	}
	return awsapi.Errorf(http.StatusBadRequest, "SandboxInjectedFailure", "%s failed (injected by the sandbox)", action)
}

// A Set holds the faults in force. The zero Set is empty and safe for concurrent use.
type Set struct {
	mu     sync.Mutex
	faults []*Fault
	added  int
}

// Add puts a fault in force and returns it with its ID.
func (s *Set) Add(f Fault) (Fault, error) {
	if err := f.check(); err != nil {
		return Fault{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.added++
	f.ID, f.Hits, f.removed = strconv.Itoa(s.added), 0, make(chan struct{})
	s.faults = append(s.faults, new(f))
	return f, nil
}

// Get returns a fault with its count of hits.
func (s *Set) Get(id string) (Fault, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, err := s.index(id)
	if err != nil {
		return Fault{}, err
	}
	return *s.faults[i], nil
}

// Remove ends a fault and lets the calls that it holds go on.
func (s *Set) Remove(id string) (Fault, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i, err := s.index(id)
	if err != nil {
		return Fault{}, err
	}
	f := *s.faults[i]
	close(f.removed)
	s.faults = slices.Delete(s.faults, i, i+1)
	return f, nil
}

func (s *Set) index(id string) (int, error) {
	i := slices.IndexFunc(s.faults, func(f *Fault) bool { return f.ID == id })
	if i < 0 {
		return 0, awsapi.Errorf(http.StatusNotFound, "NotFound", "there is no fault %q", id)
	}
	return i, nil
}

// Match returns the oldest fault that applies to a call and counts the hit, or returns nil.
func (s *Set) Match(call *awsapi.Call) *Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.faults {
		if f.matches(call) {
			f.Hits++
			return new(*f)
		}
	}
	return nil
}
