package prop

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/texttheater/golang-levenshtein/levenshtein"
)

// Severity says what becomes of a problem.
type Severity int

const (
	// Error stops the component before it makes anything.
	Error Severity = iota
	// Warning is shown, and the component carries on.
	Warning
	// Stray is a property that no input declares, or space in a [Verbatim] one.
	// The edition decides what it costs.
	Stray
)

// A Problem is something wrong with one input.
type Problem struct {
	Severity Severity
	Path     string
	// Message says what is wrong and what to do about it.
	Message string
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// Problems gathers problems, so that a user sees them all at once. Values among the
// arguments of a message are shown by [Value.String], which keeps secrets out.
type Problems struct {
	mu   sync.Mutex
	list []Problem
}

// Add records an error in an input.
func (p *Problems) Add(input Any, format string, args ...any) { p.AddAt(input.Path(), format, args...) }

// AddAt records an error at a path.
func (p *Problems) AddAt(path, format string, args ...any) {
	p.Record(Problem{Error, path, fmt.Sprintf(format, args...)})
}

// Warn records a warning about an input.
func (p *Problems) Warn(input Any, format string, args ...any) {
	p.Record(Problem{Warning, input.Path(), fmt.Sprintf(format, args...)})
}

// Conflict records an error if an input is given together with others. An unknown may
// yet turn out absent, so it is left for the update.
func (p *Problems) Conflict(input Any, others ...Any) {
	for _, other := range others {
		if input.Node().V != nil && other.Node().V != nil {
			p.Add(input, "cannot be combined with %s; remove one of them", other.Path())
		}
	}
}

// Record records a problem.
func (p *Problems) Record(problem Problem) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.list = append(p.list, problem)
}

// Cover reports whether a problem of some severity has been recorded at a path, or at
// that of an input which holds it.
func (p *Problems) Cover(path string, severity Severity) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.list, func(problem Problem) bool {
		rest, within := strings.CutPrefix(path, problem.Path)
		return problem.Severity == severity && problem.Path != "" && within && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// Take removes and returns the problems so far, by path and each once.
func (p *Problems) Take() []Problem {
	p.mu.Lock()
	defer p.mu.Unlock()
	list := p.list
	p.list = nil
	slices.SortFunc(list, func(a, b Problem) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(list)
}

// stray reports a property that no field declares. One that is passed on to AWS is
// reported only if it looks like a slip.
func (p *Problems) stray(path, name string, fields []Field, passedOn bool) {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	if nearest, ok := Nearest(name, names); ok {
		p.Record(Problem{Stray, path, fmt.Sprintf("is not an input; did you mean %s?", nearest)})
	} else if !passedOn {
		p.Record(Problem{Stray, path, "is not an input, and has no effect; remove it"})
	}
}

// Nearest returns the name that a word is most likely a misspelling of, if any.
func Nearest(word string, names []string) (string, bool) {
	fold := func(s string) []rune {
		return slices.DeleteFunc([]rune(strings.ToLower(s)), func(r rune) bool { return r == '_' || r == '-' })
	}
	typed := fold(word)
	nearest, best := "", min(3, len(typed)/4)+1
	for _, name := range names {
		candidate := fold(name)
		if name == "" || max(len(typed)-len(candidate), len(candidate)-len(typed)) >= best {
			continue
		}
		if d := levenshtein.DistanceForStrings(typed, candidate, levenshtein.DefaultOptionsWithSub); d < best {
			nearest, best = name, d
		}
	}
	return nearest, nearest != ""
}
