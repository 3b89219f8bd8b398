package provider_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/enginetest/survey"
	"github.com/slipway-eks/slipway/internal/prop"
)

// TestEveryInput holds each input of each resource to the same promises.
func TestEveryInput(t *testing.T) {
	survey.Each(t, func(t *testing.T, s survey.Subject) {
		for _, in := range s.Inputs() {
			t.Run(in.String(), func(t *testing.T) { inputCase{t, s, in}.check() })
		}
	})
}

type inputCase struct {
	*testing.T
	subject survey.Subject
	input   survey.Input
}

func (c inputCase) check() {
	values := c.input.Values()
	both := func(inputs func(any) map[string]any) [2]*et.Run {
		return [2]*et.Run{c.subject.Up(c, inputs(values[0])), c.subject.Up(c, inputs(values[1]))}
	}
	runs := both(c.input.Accompanied)
	if c.input.Note("refused") != "" {
		if !c.isReported(runs[0]) {
			c.Errorf("it is not refused: %v", runs[0].Err)
		}
		return
	}
	if runs[0].Err != nil {
		c.Fatalf("samples.yaml must give a value that it takes, and what it needs beside it: %v", runs[0].Err)
	}
	alone := runs
	if !reflect.DeepEqual(c.input.Alone(nil), c.input.Accompanied(nil)) {
		c.changesSomething("with what it needs", runs)
		alone = both(c.input.Alone)
	}
	if c.input.Note("idle") == "" {
		c.changesSomething("alone", alone)
	}
	for i, value := range values {
		// It is false that is most often taken for something else.
		if i == 0 || value == false && runs[i].Err == nil {
			c.isTheSameWhenComputed(value, runs[i])
			c.isPreviewedWhole(value, runs[i])
		}
	}
	c.forgivesTyping(values[0], runs[0])
}

// isReported tells whether a run refuses the input or, where a running stack may have it, warns of it.
func (c inputCase) isReported(run *et.Run) bool {
	names := func(message string) bool {
		return strings.Contains(message, c.input.Name) || strings.Contains(message, c.input.Root())
	}
	return run.Err != nil && names(run.Err.Error()) || c.subject.Edition == "legacy" && slices.ContainsFunc(run.Warnings, names)
}

// changesSomething checks that two values give different children, or that one is reported.
func (c inputCase) changesSomething(setting string, runs [2]*et.Run) {
	if runs[0].Err == nil && slices.Equal(effects(runs[0]), effects(runs[1])) && !c.isReported(runs[0]) && !c.isReported(runs[1]) {
		c.Errorf("%s, it is accepted and ignored: %v and %v give the same children", setting, c.input.Values()[0], c.input.Values()[1])
	}
}

func (c inputCase) isTheSameWhenComputed(value any, literal *et.Run) {
	for _, computed := range []any{et.Output(value), et.Secret(value)} {
		run := c.subject.Up(c, c.input.Accompanied(computed))
		quirk := c.subject.Edition == "legacy" && run.Err == nil && len(run.Warnings) > len(literal.Warnings) && c.isReported(run)
		if diff := difference(literal, run); diff != "" && !quirk {
			c.Errorf("%v gives other children than the literal: %s", computed, diff)
		}
		if reflect.DeepEqual(computed, et.Secret(value)) && strings.Contains(fmt.Sprint(value), survey.Text) && !c.input.IsPublic() {
			if where := inTheClear(run, survey.Text); where != "" {
				c.Errorf("its secret shows in %s", where)
			}
		}
	}
}

// isPreviewedWhole checks that a first preview lists all that the update makes. If the
// input is unknown and decides that, the preview must say so.
func (c inputCase) isPreviewedWhole(value any, update *et.Run) {
	preview := c.subject.Preview(c, c.input.Accompanied(et.Unknown(value)))
	if preview.Err == nil && unlisted(preview, update, true) == nil {
		return
	}
	warned := slices.ContainsFunc(preview.Warnings, func(w string) bool { return strings.Contains(w, "may not list every resource") })
	if missing := unlisted(preview, update, false); preview.Err != nil || missing != nil && !warned {
		c.Errorf("while it is unknown, the preview fails with %v, or lacks %q with no warning", preview.Err, missing)
	}
	preview = c.subject.Preview(c, c.input.Accompanied(value))
	if missing := unlisted(preview, update, true); preview.Err != nil || missing != nil {
		c.Errorf("the preview of %v fails with %v, or lacks %q", value, preview.Err, missing)
	}
}

// unlisted returns the resources of an update that its preview lacks, by name or by type alone.
func unlisted(preview, update *et.Run, byName bool) (missing []string) {
	listed := slices.Clone(preview.Resources)
	for _, made := range update.Resources {
		if i := slices.IndexFunc(listed, func(r *et.Resource) bool { return r.URN == made.URN || !byName && r.Type == made.Type }); i >= 0 {
			listed = slices.Delete(listed, i, i+1)
		} else {
			missing = append(missing, made.String())
		}
	}
	return missing
}

// forgivesTyping checks that a word in another case, and an id with space around it, give the clean result.
func (c inputCase) forgivesTyping(value any, clean *et.Run) {
	var retype func(string) string
	switch {
	case len(c.input.Spellings()) > 0:
		retype = func(text string) string {
			if !slices.Contains(c.input.Spellings(), text) {
				return text
			}
			return swapCase(text) + " "
		}
	case c.input.Has(prop.Trim) || c.input.Has(prop.Version) || identifier.MatchString(c.input.Name):
		retype = func(text string) string { return " " + text + "\r\n" }
	default:
		return
	}
	typed := survey.MapTexts(value, retype)
	run := c.subject.Up(c, c.input.Accompanied(typed))
	if diff := difference(clean, run); diff != "" && !c.isReported(run) {
		c.Errorf("%q is neither tidied nor reported: %s", typed, diff)
	}
}
