package api

import (
	"regexp"
	"strings"
)

var (
	// These follow a comment's subject where the rest reads well without it.
	nounPhrase = regexp.MustCompile("^(?:is|are) ((?:(?:the|an?|all|another|further|more|your|how|what|where|which) |`)(?s:.*))")
	verbPhrase = regexp.MustCompile(`^[a-z]{2,}s[ ,]`)

	wrappedLine = regexp.MustCompile(`([^\n])\n +([^ -])|([^\n])\n([^\n\t ])`)
	docLink     = regexp.MustCompile(`(^| )\[(?:\w+\.)?([A-Z]\w*)\]([ .,;:]|$)`)
)

// description turns a Go doc comment, whose subject is goName, into Markdown for people
// who know the thing by another name and have never seen the Go one.
func description(comment, goName, name string) string {
	text := wrappedLine.ReplaceAllString(strings.TrimSpace(comment), "$1$3 $2$4")
	text = docLink.ReplaceAllString(text, "$1`$2`$3")
	for _, article := range []string{"", "A ", "An ", "The "} {
		if predicate, ok := strings.CutPrefix(text, article+goName+" "); ok {
			return sentence(name, predicate)
		}
	}
	return text
}

func sentence(subject, predicate string) string {
	if match := nounPhrase.FindStringSubmatch(predicate); match != nil {
		return capitalize(match[1])
	}
	if verbPhrase.MatchString(predicate) {
		return capitalize(predicate)
	}
	return subject + " " + predicate
}

func capitalize(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// withChoices adds the values that a string takes, unless the text names them all.
func withChoices(text string, choices []string) string {
	named := true
	quoted := make([]string, len(choices))
	for i, choice := range choices {
		quoted[i] = "`" + choice + "`"
		named = named && strings.Contains(text, quoted[i])
	}
	if named {
		return text
	}
	return text + " Values: " + strings.Join(quoted, ", ") + "."
}
