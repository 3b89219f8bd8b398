package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const mebibyte = 1 << 20

func row(w io.Writer, cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }

func heading(w io.Writer, cells ...string) {
	fmt.Fprintln(w)
	row(w, cells...)
	fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func printFiguresHeading(w io.Writer) {
	heading(w, "Scenario", "Phase", "Plugin", "Wall", "CPU with the engine", "CPU", "Peak memory", "Look-ups")
}

func printFigures(w io.Writer, r *result) {
	for p := range phases {
		for _, plugin := range []string{slipway, floor, baseline} {
			if r.runs[plugin] == nil {
				continue
			}
			s := r.typical(plugin, p)
			lookups := fmt.Sprint(s.lookups.total)
			if r.delay > 0 && s.lookups.total > 0 {
				lookups += fmt.Sprintf(" in %.0f rounds", ratio(s.lookups.waited, r.delay))
			}
			row(w, r.name, p.String(), plugin, milliseconds(s.wall), milliseconds(s.total), milliseconds(s.cpu), fmt.Sprintf("%.0f MiB", float64(s.peak)/mebibyte), lookups)
		}
	}
}

func printGoals(w io.Writer, goals []goal) {
	heading(w, "Measure", "Goal", "Result", "")
	for _, g := range goals {
		verdict := "met"
		if !g.met {
			verdict = "**missed**"
		}
		row(w, g.measure, g.target, g.result, verdict)
	}
}
