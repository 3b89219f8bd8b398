package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A Result is what one preview, update, refresh or destroy did.
type Result struct {
	// Err is nil if the operation succeeded.
	Err error
	// Output is all that Pulumi printed.
	Output string
	// Steps are in the order in which they began, with the unchanged resources among them.
	Steps []Step
	// Errors and Warnings are the messages of the diagnostics.
	Errors, Warnings []string
	// Diagnostics holds the messages of any severity by their resource, which may be none.
	Diagnostics map[URN][]string

	t testing.TB
}

// A Step is what the engine did, or would do, to one resource.
type Step struct {
	// Op is same, create, update, replace, create-replacement, delete-replaced, delete, read or import,
	// among others. After a refresh it is same, update or delete.
	Op  string
	URN URN
	// Diffs are the properties that changed.
	Diffs    []string
	Old, New struct{ Inputs, Outputs Value }
}

// Up deploys the stack, with no preview first. Arguments go to Pulumi, here and in the other operations.
func (s *Stack) Up(args ...string) *Result { s.t.Helper(); return s.TryUp(args...).succeeded() }

// Preview previews the stack.
func (s *Stack) Preview(args ...string) *Result {
	s.t.Helper()
	return s.TryPreview(args...).succeeded()
}

// Refresh reads the stack's resources into its state.
func (s *Stack) Refresh(args ...string) *Result {
	s.t.Helper()
	return s.TryRefresh(args...).succeeded()
}

// Destroy deletes the stack's resources.
func (s *Stack) Destroy(args ...string) *Result {
	s.t.Helper()
	return s.TryDestroy(args...).succeeded()
}

// TryUp is Up for an update that may fail.
func (s *Stack) TryUp(args ...string) *Result { s.t.Helper(); return s.operate("up", args) }

// TryPreview is Preview for a preview that may fail.
func (s *Stack) TryPreview(args ...string) *Result { s.t.Helper(); return s.operate("preview", args) }

// TryRefresh is Refresh for a refresh that may fail.
func (s *Stack) TryRefresh(args ...string) *Result { s.t.Helper(); return s.operate("refresh", args) }

// TryDestroy is Destroy for a destroy that may fail.
func (s *Stack) TryDestroy(args ...string) *Result { s.t.Helper(); return s.operate("destroy", args) }

// ExpectNoChanges fails the test if a preview finds something to do.
func (s *Stack) ExpectNoChanges() { s.t.Helper(); s.Preview().ExpectNoChanges() }

func (s *Stack) operate(verb string, args []string) *Result {
	s.t.Helper()
	events := filepath.Join(s.t.TempDir(), "events")
	flags := []string{verb, "--non-interactive", "--color=never", "--event-log", events}
	if verb == "preview" {
		flags = append(flags, "--diff")
	} else {
		flags = append(flags, "--yes", "--skip-preview")
	}
	start := time.Now()
	out, err := s.Command("pulumi", append(flags, args...)...).CombinedOutput()
	result := &Result{Err: err, Output: string(out), Diagnostics: map[URN][]string{}, t: s.t}
	check(s.t, result.readEvents(events))
	s.t.Logf("pulumi %s: %d changes in %s", verb, len(result.Changes()), time.Since(start).Round(100*time.Millisecond))

	for _, step := range result.Steps {
		if verb == "up" && step.Op != "read" && step.URN.Type() == "aws:eks/cluster:Cluster" {
			s.clusters[step.New.Outputs.Get("arn").String()] = true
		}
	}
	return result
}

func (r *Result) readEvents(path string) error {
	log, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && r.Err != nil {
		return nil // Pulumi failed before the engine started.
	}
	for events := json.NewDecoder(bytes.NewReader(log)); err == nil && events.More(); {
		var event struct {
			ResourcePreEvent, ResOutputsEvent *struct{ Metadata Step }
			DiagnosticEvent                   struct{ URN, Severity, Message string }
		}
		err = events.Decode(&event)
		diagnostic := event.DiagnosticEvent
		if diagnostic.Message != "" {
			r.Diagnostics[URN(diagnostic.URN)] = append(r.Diagnostics[URN(diagnostic.URN)], diagnostic.Message)
		}
		switch {
		case event.ResourcePreEvent != nil:
			r.Steps = append(r.Steps, event.ResourcePreEvent.Metadata)
		case event.ResOutputsEvent != nil:
			r.finish(event.ResOutputsEvent.Metadata)
		case diagnostic.Severity == "error":
			r.Errors = append(r.Errors, strings.TrimSpace(diagnostic.Message))
		case diagnostic.Severity == "warning":
			r.Warnings = append(r.Warnings, strings.TrimSpace(diagnostic.Message))
		}
	}
	return err
}

// finish replaces a step by its outcome, which has the outputs and says what a refresh found.
func (r *Result) finish(done Step) {
	for i, step := range slices.Backward(r.Steps) {
		if step.URN == done.URN && (step.Op == done.Op || step.Op == "refresh") {
			if done.Op == "refresh" {
				done.Op = "same"
			}
			r.Steps[i] = done
			return
		}
	}
}

func (r *Result) succeeded() *Result {
	r.t.Helper()
	if r.Err != nil {
		r.t.Fatalf("pulumi failed: %v\n%s", r.Err, r.Output)
	}
	return r
}

// Changes lists the steps that change something, sorted, each as "OP TYPE NAME".
// A replacement is listed once, as "replace".
func (r *Result) Changes() []string {
	var changes []string
	for _, step := range r.Steps {
		if !slices.Contains([]string{"same", "read", "refresh", "create-replacement", "delete-replaced"}, step.Op) {
			changes = append(changes, step.Op+" "+step.URN.Type()+" "+step.URN.Name())
		}
	}
	slices.Sort(changes)
	return changes
}

// ExpectChanges fails the test unless Changes lists just these, in any order.
func (r *Result) ExpectChanges(want ...string) *Result {
	r.t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), r.Changes()); diff != "" {
		r.t.Fatalf("unexpected changes (-want +got):\n%s\n%s", diff, r.Output)
	}
	return r
}

// ExpectNoChanges fails the test if any resource changed, or would.
func (r *Result) ExpectNoChanges() *Result { r.t.Helper(); return r.ExpectChanges() }

// ExpectFailure fails the test unless the operation failed, without a stack trace, and its output has each fragment.
func (r *Result) ExpectFailure(fragments ...string) *Result {
	r.t.Helper()
	if r.Err == nil {
		r.t.Fatalf("pulumi succeeded, but should have failed:\n%s", r.Output)
	}
	if strings.Contains(r.Output, "\ngoroutine ") || strings.Contains(r.Output, "panic: ") {
		r.t.Errorf("pulumi failed with a stack trace:\n%s", r.Output)
	}
	for _, fragment := range fragments {
		if !strings.Contains(r.Output, fragment) {
			r.t.Errorf("the failure does not mention %q:\n%s", fragment, r.Output)
		}
	}
	return r
}

// ExpectWarning fails the test unless one warning has all the fragments.
func (r *Result) ExpectWarning(fragments ...string) *Result {
	r.t.Helper()
	hasAll := func(warning string) bool {
		return !slices.ContainsFunc(fragments, func(fragment string) bool { return !strings.Contains(warning, fragment) })
	}
	if !slices.ContainsFunc(r.Warnings, hasAll) {
		r.t.Errorf("no warning mentions %q; there are %q", fragments, r.Warnings)
	}
	return r
}

// ExpectNoWarnings fails the test if there was a warning.
func (r *Result) ExpectNoWarnings() *Result {
	r.t.Helper()
	if len(r.Warnings) > 0 {
		r.t.Errorf("unexpected warnings:\n%s", strings.Join(r.Warnings, "\n"))
	}
	return r
}
