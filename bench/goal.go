package main

import (
	"fmt"
	"strings"
	"time"
)

// A goal is a measure, judged.
type goal struct {
	measure, target, result string
	met                     bool
}

func startGoal(elapsed, ofBaseline time.Duration) goal {
	g := goal{"Start to port", "50 ms", milliseconds(elapsed), elapsed <= 50*time.Millisecond}
	if ofBaseline > 0 {
		g.result += " (baseline: " + milliseconds(ofBaseline) + ")"
	}
	return g
}

func tokenGoal(ours, theirs time.Duration) goal {
	times := ratio(theirs, ours)
	return goal{
		"`slipway token` against `aws eks get-token`", "20 times faster",
		fmt.Sprintf("%.0f times: %s against %s", times, milliseconds(ours), milliseconds(theirs)), times >= 20,
	}
}

// atMost judges a figure in each of some phases.
func atMost(measure string, limit float64, format string, in []phase, figure func(phase) float64) goal {
	g := goal{measure: measure, target: fmt.Sprintf(format, limit), met: true}
	var figures []string
	for _, p := range in {
		figures, g.met = append(figures, fmt.Sprintf(format, figure(p))), g.met && figure(p) <= limit
	}
	g.result = strings.Join(figures, ", ")
	return g
}

// scenarioGoals judges what the scenarios that were run can tell. Where a result has
// several figures, they are those of the phases, in order.
func scenarioGoals(results map[string]*result) (goals []goal) {
	previews, all := []phase{firstPreview, laterPreview}, []phase{firstPreview, up, laterPreview}
	for _, edition := range editions {
		one, hundred, thousand := results[edition+"-1"], results[edition+"-100"], results[edition+"-1000"]
		if hundred != nil {
			goals = append(goals,
				atMost("CPU against the floor, previews of "+hundred.name, 2, "%.1f×", previews, func(p phase) float64 {
					return ratio(hundred.typical(slipway, p).cpu, hundred.typical(floor, p).cpu)
				}),
				atMost("Peak memory, previews of "+hundred.name, 60, "%.0f MiB", previews, func(p phase) float64 {
					return float64(hundred.typical(slipway, p).peak) / mebibyte
				}))
		}
		if hundred != nil && thousand != nil {
			goals = append(goals, atMost("CPU of "+thousand.name+" against "+hundred.name, 11, "%.1f×", all, func(p phase) float64 {
				return ratio(thousand.typical(slipway, p).cpu, hundred.typical(slipway, p).cpu)
			}))
		}
		if one != nil && hundred != nil {
			goals = append(goals, atMost("Look-ups of "+hundred.name+" beyond "+one.name, 0, "%.0f", all, func(p phase) float64 {
				return float64(hundred.typical(slipway, p).lookups.total - one.typical(slipway, p).lookups.total)
			}))
		}
		for _, r := range []*result{one, hundred, results[edition+"-fleet"]} {
			if r != nil {
				goals = append(goals, atMost("Wall time over the floor, "+r.name, 10, "%+.0f%%", all, func(p phase) float64 {
					return 100 * (ratio(r.typical(slipway, p).wall, r.typical(floor, p).wall) - 1)
				}))
			}
		}
	}
	if len(results) > 0 {
		goals = append(append(goals, repeatsGoal(results)), previewGoal(results)...)
	}
	return goals
}

func repeatsGoal(results map[string]*result) goal {
	var total, distinct int
	for _, r := range results {
		for _, s := range r.runs[slipway][0] {
			total, distinct = total+s.lookups.total, distinct+len(s.lookups.distinct)
		}
	}
	return goal{"Look-ups made twice in a run", "0", fmt.Sprintf("%d of %d", total-distinct, total), total == distinct}
}

// previewGoal is empty if no scenario was recorded.
func previewGoal(results map[string]*result) []goal {
	var made, unpreviewed int
	for _, r := range results {
		made, unpreviewed = made+len(r.made), unpreviewed+len(r.unpreviewed)
	}
	if made == 0 {
		return nil
	}
	return []goal{{"Resources that a first preview omits", "0", fmt.Sprintf("%d of %d", unpreviewed, made), unpreviewed == 0}}
}
