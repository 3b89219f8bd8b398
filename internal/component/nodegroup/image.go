package nodegroup

import (
	"fmt"
	"strings"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// AmiType is a line of the images that AWS publishes for EKS.
type AmiType string

// Values implements [prop.Enum].
func (AmiType) Values() []prop.EnumValue {
	spelling := strings.NewReplacer("_", "", "x86_64", "X86_64", "ARM_64", "Arm64", "BOTTLEROCKET", "Bottlerocket", "WINDOWS", "Windows",
		"STANDARD", "Standard", "NVIDIA", "Nvidia", "NEURON", "Neuron", "FIPS", "Fips", "CORE", "Core", "FULL", "Full")
	var values []prop.EnumValue
	for _, t := range ami.Types() {
		description := fmt.Sprintf("%s on %s.", t.OS, t.Arch)
		if t.Accelerator != ami.None {
			description = fmt.Sprintf("%s on %s, with %s drivers.", t.OS, t.Arch, t.Accelerator)
		}
		values = append(values, prop.EnumValue{Name: spelling.Replace(t.Name), Value: t.Name, Description: description})
	}
	return values
}

// canonicalType returns an AMI type as EKS spells it, or a newer one as it is.
func canonicalType(name string) string {
	if t, ok := ami.Parse(name); ok {
		return t.Name
	}
	return name
}

// osOfType also knows types that are newer than the table, by their first word.
func osOfType(name string) (ami.OS, bool) {
	word, _, _ := strings.Cut(canonicalType(name), "_")
	for _, os := range []ami.OS{ami.AL2, ami.AL2023, ami.Bottlerocket, ami.Windows} {
		if strings.EqualFold(word, string(os)) {
			return os, true
		}
	}
	return "", false
}

func (l *launch) operatingSystem(s *scope.Scope) prop.Value[ami.OS] {
	ofType := prop.Then(l.AMIType, func(name string) prop.Value[ami.OS] {
		os, ok := osOfType(name)
		return prop.Of(os).If(ok)
	})
	return ofType.Else(prop.Cast[ami.OS](l.OperatingSystem).IfSet()).Else(l.osOfImage(s).If(l.c.Defaults.Corrected)).Or(ami.AL2023)
}

// osOfImage is absent unless the program names an image that says what it is.
func (l *launch) osOfImage(s *scope.Scope) prop.Value[ami.OS] {
	return prop.Then(l.AMIID.IfSet(), func(string) prop.Value[ami.OS] {
		return prop.Then(aws.Optional(aws.LookUpImage(s, l.AMIID)), func(image aws.Image) prop.Value[ami.OS] {
			os, ok := ami.OSOfImage(image.Name, image.Description)
			return prop.Of(os).If(ok)
		})
	})
}

// architecture returns the one architecture of some instance types.
func architecture(instanceTypes []string) (ami.Arch, error) {
	shared := ami.X86
	for i, instanceType := range instanceTypes {
		arch, err := ami.InstanceArch(instanceType)
		switch {
		case err != nil:
			return "", err
		case i > 0 && arch != shared:
			return "", fmt.Errorf("mixes architectures: %s is %s, and %s is %s; put them in separate groups", instanceTypes[0], shared, instanceType, arch)
		}
		shared = arch
	}
	return shared, nil
}

func (l *launch) derivedType() prop.Value[string] {
	return prop.Compute(func(r *prop.Reader) (string, error) {
		os, instanceTypes := l.os.Get(r), l.instanceTypes.Get(r)
		gpu, told := l.GPU.Lookup(r)
		arch, err := architecture(instanceTypes)
		if err != nil {
			return "", err
		}
		if l.c.Defaults.Corrected && (gpu || !told) && len(instanceTypes) > 0 {
			accelerator := ami.InstanceAccelerator(instanceTypes[0])
			if t, err := ami.Select(os, arch, accelerator); err == nil && accelerator != ami.None {
				return t.Name, nil
			}
		}
		accelerator := ami.None
		if gpu {
			accelerator = ami.NVIDIA
		}
		t, err := ami.Select(os, arch, accelerator)
		return t.Name, err
	})
}

// checkType reports what keeps the AMI type from being derived, or contradicts a given one.
func (l *launch) checkType(s *scope.Scope) {
	if !l.AMIType.IsSet() {
		if err := l.imageType.Node().Err; err != nil {
			s.Problems.Add(l.instanceTypes, "%v", err)
		}
		return
	}
	t, known := ami.Parse(l.AMIType.Peek())
	if gpu, told := l.GPU.Known(); known && told && gpu != (t.Accelerator != ami.None) {
		l.c.Ignored(s, l.GPU, "has no effect, as amiType chooses the image; remove it")
	}
}

// checkOS reports an operating system that contradicts the AMI type.
func (l *launch) checkOS(s *scope.Scope, severity prop.Severity) {
	ofType, known := osOfType(l.AMIType.Peek())
	if given := l.OperatingSystem.Peek(); known && given != "" && ami.OS(given) != ofType {
		s.Problems.Record(prop.Problem{Severity: severity, Path: l.OperatingSystem.Path(), Message: fmt.Sprintf(
			"is %s, but amiType %s is another operating system; remove one of them", l.OperatingSystem, l.AMIType)})
	}
}

// checkImage is for a group whose template names the image.
func (l *launch) checkImage(s *scope.Scope) {
	l.checkOS(s, prop.Error)
	if name, known := l.AMIType.IfSet().Known(); known {
		if _, ok := ami.Parse(name); !ok && !l.AMIID.IsSet() {
			s.Problems.Add(l.AMIType, "%s is not an AMI type whose images Slipway can find; use one such as AL2023_x86_64_STANDARD, or give amiId", l.AMIType)
		}
	}
	if !l.AMIID.IsSet() {
		l.checkType(s)
		return
	}
	if !l.AMIID.IsUnknown() {
		l.c.Ignored(s, l.Version.IfSet(), "has no effect, as amiId chooses the image; remove it")
	}
	if l.c.Defaults.Corrected || l.AMIType.IsSet() || l.OperatingSystem.IsSet() || l.wholeUserData.IsSet() || !l.c.Settings.Advises() {
		return
	}
	if os, ok := l.osOfImage(s).Known(); ok && os != ami.AL2023 {
		s.Problems.Warn(l.AMIID, "looks like an image of %s, but gets user data for AL2023, so its nodes cannot join; set operatingSystem, or %s", os, core.UseEdition)
	}
}

// imageID returns the image for a launch template, and pins it unless it is to follow the latest.
func (l *launch) imageID(s *scope.Scope) prop.Value[string] {
	if l.AMIID.IsSet() {
		return l.AMIID
	}
	release := l.release.IfSet().If(l.c.Defaults.Corrected)
	parameter := prop.Compute(func(r *prop.Reader) (string, error) {
		t, _ := ami.Parse(l.imageType.Get(r))
		version := l.version().Get(r)
		if !release.Given() {
			return t.ImageParameter(version), nil
		}
		name, err := t.PinnedImageParameter(version, release.Get(r))
		if err != nil {
			return "", fmt.Errorf("%s: %w", release.Path(), err)
		}
		return name, nil
	})
	image := l.published(s, parameter)
	if release.Given() || l.FollowLatestImage.Or(!l.c.Defaults.Pinned).Peek() {
		return image
	}
	return custom.Pin{Key: parameter, Value: image}.Keep(s, s.Name+"-image")
}

// latestRelease returns the release that EKS should give a managed group which follows the latest.
func (l *launch) latestRelease(s *scope.Scope) prop.Value[string] {
	return l.published(s, prop.Derive(func(r *prop.Reader) string {
		t, _ := ami.Parse(l.imageType.Get(r))
		return t.ReleaseParameter(l.version().Get(r))
	}))
}

func (l *launch) published(s *scope.Scope, parameter prop.Value[string]) prop.Value[string] {
	return aws.Needed(aws.Parameter(s, parameter),
		"%s: found no %s image for Kubernetes %s; choose another version or operatingSystem, or give amiId", l.Version.Path(), l.imageType, l.version())
}
