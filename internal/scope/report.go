package scope

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/prop"
)

// RefuseStrays makes an error of each property that no input declares. Otherwise they
// are warnings, since programs that work with pulumi-eks may have them.
func (s *Scope) RefuseStrays() { s.refuseStrays = true }

// Check shows the warnings so far, and returns the errors as one. A component calls
// it before it registers its first child.
func (s *Scope) Check() error {
	var refusals []string
	for _, problem := range s.Problems.Take() {
		if problem.Severity == prop.Error || problem.Severity == prop.Stray && s.refuseStrays {
			refusals = append(refusals, problem.String())
		} else {
			s.warn(problem.String())
		}
	}
	switch len(refusals) {
	case 0:
		return nil
	case 1:
		return errors.New(refusals[0])
	}
	const mostShown = 50
	count := len(refusals)
	if count > mostShown {
		refusals = append(refusals[:mostShown], fmt.Sprintf("and %d more", count-mostShown))
	}
	return fmt.Errorf("%d problems:\n  - %s", count, strings.Join(refusals, "\n  - "))
}

func (j *job) warn(message string) {
	j.mu.Lock()
	shown := j.shownWarnings[message]
	j.shownWarnings[message] = true
	j.mu.Unlock()
	if !shown {
		j.log(rpc.LogSeverity_WARNING, message)
	}
}

// Inform shows a message that is no fault of the program.
func (s *Scope) Inform(format string, args ...any) {
	s.log(rpc.LogSeverity_INFO, fmt.Sprintf(format, args...))
}

func (j *job) log(severity rpc.LogSeverity, message string) {
	// If the engine cannot be told, it has stopped, and the next registration says so.
	_, _ = j.session.Engine.Log(j.session.Context, &rpc.LogRequest{Severity: severity, Urn: string(j.urn), Message: j.redact(message)})
}

func (j *job) fail(err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.failures = append(j.failures, err)
}

// failure returns the job's errors as one: each once, in order, and without secrets.
func (j *job) failure() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.failures) == 0 {
		return nil
	}
	var messages []string
	for _, err := range j.failures {
		if !errors.Is(err, ErrStopped) {
			messages = append(messages, j.redact(err.Error()))
		}
	}
	if len(messages) == 0 {
		return ErrStopped
	}
	slices.Sort(messages)
	return errors.New(strings.Join(slices.Compact(messages), "\n"))
}

// redact removes secret inputs from a message. Our own messages never show one, but
// those of providers and libraries may quote what they were given.
func (j *job) redact(message string) string {
	// Shorter texts are found in any sentence, and would only garble it.
	const shortestSecret = 4
	var secrets []string
	j.inputs.Walk(func(n prop.Node) {
		if text, ok := n.V.(string); ok && n.Secret && len(text) >= shortestSecret {
			quoted := jsfmt.JSON(text)
			secrets = append(secrets, text, quoted[1:len(quoted)-1])
		}
	})
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		message = strings.ReplaceAll(message, secret, prop.Redacted)
	}
	return strings.ToValidUTF8(message, "\uFFFD")
}
