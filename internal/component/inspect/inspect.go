// Package inspect runs preflight for a component. It turns the component's values into
// the plain ones that the rules take, looks up what they need to know of the account, and
// records their findings as the component's problems. The rules are in package preflight.
package inspect

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// An Inspection is the preflight of one component, or of one part of a Cluster.
type Inspection struct {
	// Exists reports whether an earlier update made what is judged. By default it goes by
	// the component's last outputs.
	Exists func() bool

	s       *scope.Scope
	c       core.Cluster
	context preflight.Context
	// deadline is when the inspection stops waiting for AWS.
	deadline func() time.Time
}

// Begin starts an inspection, unless preflight is off. Call it after the component's own
// checks, and before it registers anything.
func Begin(s *scope.Scope, c core.Cluster) (*Inspection, bool) {
	mode := preflight.Mode(c.Settings.Preflight.Peek())
	if mode == preflight.Off {
		return nil, false
	}
	return &Inspection{
		s: s, c: c,
		Exists:   sync.OnceValue(func() bool { return scope.Previous[any](s).Given() }),
		deadline: sync.OnceValue(func() time.Time { return startClock(s) }),
		context: preflight.Context{
			Mode: mode, Ignored: ignoredRules(s, c.Settings),
			Legacy: !c.Defaults.Corrected, Guarded: c.Traits.ChangeGuard, Preview: s.Preview(), Now: time.Now(),
		},
	}, true
}

type ignoredKey struct{}

// ignoredRules reads eks:ignoreRules. The first component of a run reports unknown names.
func ignoredRules(s *scope.Scope, settings core.Settings) []string {
	return scope.Once(s, ignoredKey{}, func() (names []string) {
		for _, item := range prop.Items(settings.IgnoreRules) {
			name, known := item.Known()
			names = append(names, name)
			if _, exists := preflight.Find(name); exists || !known {
				continue
			}
			remedy := "`slipway rules` lists them"
			if nearest, ok := prop.Nearest(name, preflight.Names()); ok {
				remedy = "did you mean " + nearest + "?"
			}
			problem := prop.Problem{Severity: prop.Warning, Path: item.Path(), Message: fmt.Sprintf("%s is not a rule; %s", item, remedy)}
			if settings.Preflight.Peek() == core.PreflightMode(preflight.Strict) {
				problem.Severity = prop.Error
			}
			s.Problems.Record(problem)
		}
		return names
	})
}

// Judge runs the rules on subjects, and records what they find. An input that the
// component has refused already gets no second message.
func (i *Inspection) Judge(subjects ...any) {
	findings := slices.DeleteFunc(i.findings(subjects), func(f preflight.Finding) bool { return i.s.Problems.Cover(f.Path, prop.Error) })
	for _, finding := range findings {
		problem := prop.Problem{Severity: prop.Warning, Path: finding.Path, Message: finding.Message + " [" + finding.Rule + "]"}
		if finding.Level == preflight.Error {
			problem.Severity = prop.Error
		}
		i.s.Problems.Record(problem)
	}
	i.reportSkipped()
}

// findings asks whether the component exists only if that makes a difference, since
// asking costs more than all the rules do.
func (i *Inspection) findings(subjects []any) []preflight.Finding {
	existing := i.context
	existing.Exists = true
	ifNew, ifExisting := preflight.Run(i.context, subjects...), preflight.Run(existing, subjects...)
	if !slices.Equal(ifNew, ifExisting) && i.Exists() {
		return ifExisting
	}
	return ifNew
}

// Is tells a Cluster's inspection whether the cluster exists, under which name, and which
// version it is to run. Look-ups can then ask about it.
func (i *Inspection) Is(exists bool, name, version prop.Value[string]) {
	i.Exists = func() bool { return exists }
	if exists {
		i.c.Cluster = aws.DescribedCluster(name, prop.Object{"name": name, "version": version})
	}
}

// Together runs functions that look things up at the same time, and waits for them.
func (i *Inspection) Together(steps ...func()) {
	var running sync.WaitGroup
	for _, step := range steps {
		running.Go(func() {
			done := prop.Lazy[any](func() prop.Node { step(); return prop.Node{} })
			if done.Node().Err != nil { // The step has panicked.
				i.s.Require(done)
			}
		})
	}
	running.Wait()
}

// InCluster reports whether the component is the Cluster itself.
func (i *Inspection) InCluster() bool { return i.s.Self().Ref().URN.Type() == core.ClusterToken }

// settled reports whether what belongs to a resource can be taken as it is now. While an
// update runs, it may still be giving one of its own resources routes, rules or policies.
func (i *Inspection) settled(resource preflight.Origin) bool {
	return !resource.Managed || i.s.Preview()
}
