package scope

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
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
	var refusals, warnings []string
	for _, problem := range s.Problems.Take() {
		if problem.Severity == prop.Error || problem.Severity == prop.Stray && s.refuseStrays {
			refusals = append(refusals, problem.String())
		} else {
			warnings = append(warnings, problem.String())
		}
	}
	for _, warning := range abridged(warnings) {
		s.warn(warning)
	}
	switch len(refusals) {
	case 0:
		return nil
	case 1:
		return errors.New(refusals[0])
	}
	return fmt.Errorf("%d problems:\n  - %s", len(refusals), strings.Join(abridged(refusals), "\n  - "))
}

func abridged(messages []string) []string {
	const mostShown = 50
	if len(messages) <= mostShown {
		return messages
	}
	return append(messages[:mostShown:mostShown], fmt.Sprintf("and %d more", len(messages)-mostShown))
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
	failures := j.failures
	j.mu.Unlock()
	if len(failures) == 0 {
		return nil
	}
	var messages []string
	for _, err := range failures {
		if !errors.Is(err, ErrStopped) {
			messages = append(messages, j.redact(err.Error()))
		}
	}
	// Whatever was under way when the user cancelled fails, and is no problem of theirs.
	if len(messages) == 0 || j.session.Context.Err() != nil {
		return ErrStopped
	}
	slices.Sort(messages)
	return errors.New(strings.Join(slices.Compact(messages), "\n"))
}

// hide has the secrets in a value removed from the job's messages, and returns the value.
// Our own messages never show one, but providers and libraries may quote what they were given.
func (j *job) hide(value prop.Node) prop.Node {
	// Shorter texts are found in any sentence, and would only garble it.
	const shortestSecret = 4
	value.Walk(func(n prop.Node) {
		text, _ := n.V.(string)
		if text = prop.TrimSpace(text); n.Secret && len(text) >= shortestSecret {
			j.mu.Lock()
			defer j.mu.Unlock()
			j.secrets[text] = true
		}
	})
	return value
}

// longestMessage bounds a message that quotes a huge input.
const longestMessage = 32 << 10

// redact removes the hidden secrets from a message, as they are and as they are quoted.
func (j *job) redact(message string) string {
	var spellings []string
	j.mu.Lock()
	for secret := range j.secrets {
		inJSON, inGo := jsfmt.JSON(secret), strconv.Quote(secret)
		spellings = append(spellings, secret, inJSON[1:len(inJSON)-1], inGo[1:len(inGo)-1])
	}
	j.mu.Unlock()
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	for _, spelling := range slices.Compact(spellings) {
		message = strings.ReplaceAll(message, spelling, prop.Redacted)
	}
	// Cut only now, as part of a secret would not be recognised.
	if len(message) > longestMessage {
		message = message[:longestMessage] + "…"
	}
	return strings.ToValidUTF8(message, "\uFFFD")
}
