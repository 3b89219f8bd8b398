package ami

import (
	"fmt"
	"slices"
	"strings"
)

// instance is the name of an instance type in parts: m7gd.large has the series m,
// the generation 7, the options gd and the size large. The functions below go by
// AWS's naming rules and list only what is past, so they know families yet to come.
type instance struct {
	series, generation, options, size string
}

func parseInstance(instanceType string) instance {
	family, size, _ := strings.Cut(strings.ToLower(strings.TrimSpace(instanceType)), ".")
	afterSeries := strings.TrimLeft(family, "abcdefghijklmnopqrstuvwxyz-")
	options := strings.TrimLeft(afterSeries, "0123456789")
	return instance{
		series:     strings.TrimSuffix(family, afterSeries),
		generation: strings.TrimSuffix(afterSeries, options),
		options:    options,
		size:       size,
	}
}

func (i instance) family() string { return i.series + i.generation + i.options }

// InstanceArch returns the architecture of an instance type.
func InstanceArch(instanceType string) (Arch, error) {
	arch, err := RecordedInstanceArch(instanceType)
	// The first Graviton family predates the g, and the GB superchips have Grace processors.
	if i := parseInstance(instanceType); err == nil && (i.family() == "a1" || strings.Contains(i.options, "-gb")) {
		return ARM, nil
	}
	return arch, err
}

// RecordedInstanceArch returns the architecture that pulumi-eks gives an instance
// type: arm64 only where a g follows the generation, which misses a1.
func RecordedInstanceArch(instanceType string) (Arch, error) {
	i := parseInstance(instanceType)
	switch {
	case i.series == "" || i.generation == "" || i.size == "":
		return "", fmt.Errorf("%q is not an instance type; give a family and a size, such as t3.medium", instanceType)
	case strings.HasPrefix(i.options, "g"):
		return ARM, nil
	}
	return X86, nil
}

// InstanceAccelerator returns the accelerator of an instance type, if it is one for
// which AWS publishes images.
func InstanceAccelerator(instanceType string) Accelerator {
	switch i := parseInstance(instanceType); i.series {
	case "inf", "trn":
		return Neuron
	case "g", "gr", "p":
		if i.generation != "" && i.family() != "g4ad" { // AMD
			return NVIDIA
		}
	}
	return None
}

var xenFamilies = []string{
	"c1", "c3", "c4", "d2", "f1", "g2", "g3", "g3s", "h1", "i2", "i3", "m1", "m2", "m3", "m4",
	"p2", "p3", "r3", "r4", "t1", "t2", "x1", "x1e",
}

// IsNitro reports whether an instance type is built on Nitro, which IPv6 and prefix
// delegation need.
func IsNitro(instanceType string) bool {
	i := parseInstance(instanceType)
	return strings.HasPrefix(i.size, "metal") || !slices.Contains(xenFamilies, i.family())
}

// IsBurstable reports whether an instance type runs on CPU credits.
func IsBurstable(instanceType string) bool {
	i := parseInstance(instanceType)
	return i.series == "t" && i.generation != ""
}
