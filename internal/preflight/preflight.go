// Package preflight finds the mistakes in a request that AWS would report late, or never.
//
// A rule is a pure function of a subject, such as a [Cluster] or a [NodeGroup], which
// holds what will be sent to AWS and what has been looked up in the account. Components
// fill in the subjects. Whatever is unknown or was not looked up raises no alarm.
package preflight

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Mode is the setting eks:preflight. The empty mode is [On].
type Mode string

// The modes.
const (
	On     Mode = "on"
	Warn   Mode = "warn"
	Off    Mode = "off"
	Strict Mode = "strict"
)

// Context is what decides how much a mistake costs.
type Context struct {
	Mode Mode
	// Ignored names the rules to skip, in any letter case.
	Ignored []string
	// Legacy is true in the edition in which a stack that works must never start failing.
	Legacy bool
	// Exists says that an earlier update made the component.
	Exists bool
	// Guarded says that the change guard is on.
	Guarded bool
	Preview bool
	Now     time.Time
}

// Runs reports whether any of the named rules will run, and so whether to look up its facts.
func (c Context) Runs(names ...string) bool {
	return c.Mode != Off && slices.ContainsFunc(names, func(name string) bool {
		return !slices.ContainsFunc(c.Ignored, func(ignored string) bool { return strings.EqualFold(ignored, name) })
	})
}

// A Finding is one mistake. Its level is [Error] or [Warning].
type Finding struct {
	Rule  string
	Level Level
	// Path is the input to change.
	Path string
	// Message gives the value, why it fails, and what to do.
	Message string
}

// Run judges subjects, which are pointers to this package's structs, by every rule.
func Run(c Context, subjects ...any) []Finding {
	var findings []Finding
	for i := range table {
		rule := &table[i]
		if !c.Runs(rule.Name) {
			continue
		}
		for _, check := range rule.checks {
			for _, subject := range subjects {
				check(report{&c, rule.Name, rule.Level, rule.Waivers, &findings}, subject)
			}
		}
	}
	return findings
}

// A report takes the findings of one rule.
type report struct {
	*Context
	rule     string
	level    Level
	waivers  Waiver
	findings *[]Finding
}

// as returns the report with another level than the rule's own.
func (r report) as(level Level) report {
	r.level = level
	return r
}

// waived returns the report with a further waiver, under a condition.
func (r report) waived(w Waiver, condition bool) report {
	if condition {
		r.waivers |= w
	}
	return r
}

// add records a finding. Show inputs with %s, which keeps secrets out.
func (r report) add(at Origin, format string, args ...any) {
	level := r.level
	switch {
	case r.Mode == Strict:
		level = Error
	case level == Advice:
		return
	case r.Mode == Warn || r.excuses(at):
		level = Warning
	}
	finding := Finding{Rule: r.rule, Level: level, Path: at.Path, Message: fmt.Sprintf(format, args...)}
	*r.findings = append(*r.findings, finding)
}

func (r report) excuses(at Origin) bool {
	// A preview sees the account as it is before the update. To refuse then what the same
	// update is about to mend would leave no way forward.
	mayBeMended := r.Preview && at.Managed
	return r.waivers&InLegacy != 0 && r.Legacy ||
		r.waivers&IfExists != 0 && (r.Exists || mayBeMended) ||
		r.waivers&IfUnguarded != 0 && !r.Guarded
}
