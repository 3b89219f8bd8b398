// Package catalog owns what AWS publishes for EKS: Kubernetes versions, machine images and add-ons.
// The Kubernetes versions and their dates are real. Image and add-on versions have the real form and
// invented numbers.
package catalog

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The support statuses of a Kubernetes version.
const (
	Standard    = "STANDARD_SUPPORT"
	Extended    = "EXTENDED_SUPPORT"
	Unsupported = "UNSUPPORTED"
)

// DefaultVersion is what a cluster gets when it asks for none.
const DefaultVersion = "1.35"

// today stands still, so that a program that deploys in the sandbox now still does next year.
var today = date("2026-12-25")

// A Version is a minor version of Kubernetes.
type Version struct {
	Minor, Patch  int
	EndOfStandard time.Time
}

// Versions are all that the sandbox knows, newest first.
var Versions = []Version{
	{37, 1, date("2027-12-01")},
	{36, 4, date("2027-08-02")},
	{35, 7, date("2027-03-27")},
	{34, 10, date("2026-12-02")},
	{33, 12, date("2026-07-29")},
	{32, 13, date("2026-03-23")},
	{31, 14, date("2025-11-26")},
}

func date(text string) time.Time {
	t, err := time.Parse(time.DateOnly, text)
	if err != nil {
		panic(err)
	}
	return t
}

// FindVersion looks up a version such as "1.35".
func FindVersion(name string) (Version, bool) {
	for _, v := range Versions {
		if v.String() == name {
			return v, true
		}
	}
	return Version{}, false
}

func (v Version) String() string { return "1." + strconv.Itoa(v.Minor) }

// PatchVersion returns the version with its patch number.
func (v Version) PatchVersion() string { return fmt.Sprintf("%s.%d", v, v.Patch) }

// Released returns the start of standard support, which lasts 14 months.
func (v Version) Released() time.Time { return v.EndOfStandard.AddDate(0, -14, 0) }

// EndOfExtended returns the end of all support.
func (v Version) EndOfExtended() time.Time { return v.EndOfStandard.AddDate(1, 0, 0) }

// Status returns Standard, Extended or Unsupported.
func (v Version) Status() string {
	switch {
	case today.Before(v.EndOfStandard):
		return Standard
	case today.Before(v.EndOfExtended()):
		return Extended
	}
	return Unsupported
}

// Supported lists the versions in which a cluster can be made, for a message.
func Supported() string {
	var names []string
	for _, v := range Versions {
		if v.Status() != Unsupported {
			names = append(names, v.String())
		}
	}
	return strings.Join(names, ", ")
}

// A Generation counts how often AWS has released newer images and add-ons since the sandbox started.
type Generation int

// Releases holds each region's generation. The zero value is ready, and safe for concurrent use.
type Releases struct {
	mu      sync.Mutex
	regions map[string]Generation
}

// In returns a region's generation.
func (r *Releases) In(region string) Generation {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.regions[region]
}

// Advance releases newer images and add-ons in a region.
func (r *Releases) Advance(region string) Generation {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.regions == nil {
		r.regions = map[string]Generation{}
	}
	r.regions[region]++
	return r.regions[region]
}
