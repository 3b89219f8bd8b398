package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"
)

// The plugins that are compared.
const (
	slipway  = "Slipway"
	floor    = "floor"
	baseline = "baseline"
)

// A result is all that was measured of a scenario.
type result struct {
	scenario
	// runs has the samples of each plugin.
	runs map[string][][phases]sample
	// made lists the resources of Slipway's up, and unpreviewed those that its first preview lacks.
	made, unpreviewed []string
}

// measure runs the plugins in turn, so that a busy moment slows them alike.
func (l *lab) measure(ctx context.Context, s scenario) (*result, error) {
	r := &result{scenario: s, runs: map[string][][phases]sample{}}
	plugins, runs := map[string]string{slipway: l.plugin}, 1
	if !s.alone {
		if _, err := l.record(ctx, r); err != nil {
			return nil, err
		}
		plugins[floor] = l.path("floor")
		if s.delay == 0 { // Otherwise the delays decide, and one run tells all.
			runs = l.runs
		}
		// Editions are Slipway's own.
		if l.baseline != "" && s.edition == "legacy" {
			plugins[baseline] = l.baseline
		}
	}
	for range runs {
		for name, path := range plugins {
			samples, err := l.live(ctx, s, path, false)
			if err != nil {
				return nil, err
			}
			r.runs[name] = append(r.runs[name], samples)
		}
	}
	return r, nil
}

// record saves what Slipway registers in each phase, for the floor.
func (l *lab) record(ctx context.Context, r *result) ([phases]sample, error) {
	samples, err := l.live(ctx, r.scenario, l.plugin, true)
	if err != nil {
		return samples, err
	}
	var resources [phases]map[string]string
	for p := range phases {
		t, err := readTranscript(l.logPath(p))
		if err != nil {
			return samples, err
		}
		if err := t.recording.Save(l.recordingPath(p)); err != nil {
			return samples, err
		}
		resources[p] = t.parents
	}
	r.made = slices.Sorted(maps.Keys(resources[up]))
	for _, urn := range r.made {
		if _, listed := resources[firstPreview][urn]; !listed {
			r.unpreviewed = append(r.unpreviewed, urn)
		}
	}
	return samples, nil
}

// typical returns a plugin's median of each figure in a phase.
func (r *result) typical(plugin string, p phase) sample {
	var walls, cpus, totals []time.Duration
	var peaks []int64
	var typical sample
	for _, run := range r.runs[plugin] {
		walls, cpus, peaks = append(walls, run[p].wall), append(cpus, run[p].cpu), append(peaks, run[p].peak)
		totals, typical.lookups = append(totals, run[p].total), run[p].lookups
	}
	typical.wall, typical.cpu, typical.total, typical.peak = median(walls), median(cpus), median(totals), median(peaks)
	return typical
}

func median[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
