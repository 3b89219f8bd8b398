package harness

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Call is one answered request in the sandbox's API log.
type Call struct {
	Time time.Time
	// Service is an AWS signing name, "kubernetes" or "proxy".
	Service, Action, Region string
	Resources               []string
	Status                  int
	// Error is the code of a refusal.
	Error string
}

// Calls are in the order of their answers.
type Calls []Call

// APILog returns the calls of every test so far.
func APILog(t testing.TB) Calls {
	t.Helper()
	log, err := os.ReadFile(Sandbox(t, "SLIPWAY_SANDBOX_API_LOG"))
	check(t, err)
	var calls Calls
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) { // The last may be half written.
		var call Call
		check(t, json.Unmarshal(line, &call))
		calls = append(calls, call)
	}
	return calls
}

// Since keeps the calls that were answered after a moment.
func (c Calls) Since(moment time.Time) Calls {
	return c.keep(func(call Call) bool { return call.Time.After(moment) })
}

// About keeps the calls that name a resource containing some text, such as a cluster's name.
func (c Calls) About(text string) Calls {
	return c.keep(func(call Call) bool {
		return slices.ContainsFunc(call.Resources, func(resource string) bool { return strings.Contains(resource, text) })
	})
}

// Of keeps the calls of some actions.
func (c Calls) Of(actions ...string) Calls {
	return c.keep(func(call Call) bool { return slices.Contains(actions, call.Action) })
}

// In keeps the calls to a region. A test that has one to itself can so count all of its calls.
func (c Calls) In(region string) Calls {
	return c.keep(func(call Call) bool { return call.Region == region })
}

// Actions lists the action of each call.
func (c Calls) Actions() []string {
	var actions []string
	for _, call := range c {
		actions = append(actions, call.Action)
	}
	return actions
}

func (c Calls) keep(wanted func(Call) bool) Calls {
	return slices.DeleteFunc(slices.Clone(c), func(call Call) bool { return !wanted(call) })
}

// Control calls the sandbox's control API, which docs/sandbox-cloud.md describes.
func Control(t testing.TB, method, path string, body any) Value {
	t.Helper()
	header := http.Header{"Content-Type": {"application/json"}}
	answer, err := decodeJSON(send(method, Sandbox(t, "SLIPWAY_SANDBOX_CONTROL")+path, header, jsonBody(t, body)))
	check(t, err)
	return answer
}

// A Fault disturbs AWS calls. Name a Resource or a Region, or it hits other tests' calls too.
type Fault struct {
	// Kind is deny, throttle, fail, delay or hang.
	Kind     string `json:"kind"`
	Service  string `json:"service"`
	Action   string `json:"action,omitempty"`
	Region   string `json:"region,omitempty"`
	Resource string `json:"resource,omitempty"`
	// Times limits how many calls are hit.
	Times int `json:"times,omitempty"`
	// Seconds is the length of a delay.
	Seconds float64 `json:"seconds,omitempty"`
	// Late lets the call take effect, so that only its answer suffers.
	Late bool `json:"late,omitempty"`
}

// An Injection is a fault in force.
type Injection struct {
	t       testing.TB
	path    string
	removed bool
}

// Inject puts a fault in force until it is removed, or the test ends.
func Inject(t testing.TB, fault Fault) *Injection {
	t.Helper()
	i := &Injection{t: t, path: "/faults/" + Control(t, http.MethodPost, "/faults", fault).Get("id").String()}
	t.Cleanup(i.Remove)
	return i
}

// Hits returns how many calls the fault has disturbed. Ask before Remove.
func (i *Injection) Hits() int {
	i.t.Helper()
	return Control(i.t, http.MethodGet, i.path, nil).Get("hits").Int()
}

// Remove ends the fault, and lets the calls that it holds go on.
func (i *Injection) Remove() {
	i.t.Helper()
	if !i.removed {
		i.removed = true
		Control(i.t, http.MethodDelete, i.path, nil)
	}
}
