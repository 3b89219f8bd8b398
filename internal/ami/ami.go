// Package ami knows the machine images that AWS publishes for EKS, the SSM
// parameters that name them, and what an instance type's name says about the image
// it needs. It looks nothing up.
package ami

import (
	"fmt"
	"slices"
	"strings"
)

// OS is a node's operating system.
type OS string

// The operating systems, as the operatingSystem input spells them.
const (
	AL2          OS = "AL2"
	AL2023       OS = "AL2023"
	Bottlerocket OS = "Bottlerocket"
	Windows      OS = "Windows"
)

// Arch is a processor architecture.
type Arch string

// The architectures, as EC2 spells them.
const (
	X86 Arch = "x86_64"
	ARM Arch = "arm64"
)

// Accelerator is hardware that needs drivers in the image.
type Accelerator string

// The accelerators for which AWS publishes images.
const (
	None   Accelerator = ""
	NVIDIA Accelerator = "NVIDIA"
	Neuron Accelerator = "Neuron"
)

// Type is a line of images, with one image for each Kubernetes version and release.
type Type struct {
	// Name is the AMI type in the EKS API.
	Name        string
	OS          OS
	Arch        Arch
	Accelerator Accelerator

	// variant is the part of the SSM path that sets the line apart within its OS.
	variant string
}

// Custom is the AMI type that EKS reports for a launch template with an image of
// its own. It names no line of images, so [Parse] does not know it.
const Custom = "CUSTOM"

// types lists first, among rows that differ in name alone, the one that Select picks.
var types = []Type{
	{"AL2023_x86_64_STANDARD", AL2023, X86, None, "amazon-linux-2023/x86_64/standard"},
	{"AL2023_x86_64_NVIDIA", AL2023, X86, NVIDIA, "amazon-linux-2023/x86_64/nvidia"},
	{"AL2023_x86_64_NEURON", AL2023, X86, Neuron, "amazon-linux-2023/x86_64/neuron"},
	{"AL2023_ARM_64_STANDARD", AL2023, ARM, None, "amazon-linux-2023/arm64/standard"},
	{"AL2023_ARM_64_NVIDIA", AL2023, ARM, NVIDIA, "amazon-linux-2023/arm64/nvidia"},

	{"AL2_x86_64", AL2, X86, None, "amazon-linux-2"},
	{"AL2_x86_64_GPU", AL2, X86, NVIDIA, "amazon-linux-2-gpu"},
	{"AL2_ARM_64", AL2, ARM, None, "amazon-linux-2-arm64"},

	{"BOTTLEROCKET_x86_64", Bottlerocket, X86, None, ""},
	{"BOTTLEROCKET_x86_64_NVIDIA", Bottlerocket, X86, NVIDIA, "-nvidia"},
	{"BOTTLEROCKET_x86_64_FIPS", Bottlerocket, X86, None, "-fips"},
	{"BOTTLEROCKET_x86_64_NVIDIA_FIPS", Bottlerocket, X86, NVIDIA, "-nvidia-fips"},
	{"BOTTLEROCKET_ARM_64", Bottlerocket, ARM, None, ""},
	{"BOTTLEROCKET_ARM_64_NVIDIA", Bottlerocket, ARM, NVIDIA, "-nvidia"},
	{"BOTTLEROCKET_ARM_64_FIPS", Bottlerocket, ARM, None, "-fips"},
	{"BOTTLEROCKET_ARM_64_NVIDIA_FIPS", Bottlerocket, ARM, NVIDIA, "-nvidia-fips"},

	{"WINDOWS_CORE_2022_x86_64", Windows, X86, None, "2022-English-Core"},
	{"WINDOWS_FULL_2022_x86_64", Windows, X86, None, "2022-English-Full"},
	{"WINDOWS_CORE_2019_x86_64", Windows, X86, None, "2019-English-Core"},
	{"WINDOWS_FULL_2019_x86_64", Windows, X86, None, "2019-English-Full"},
	{"WINDOWS_CORE_2025_x86_64", Windows, X86, None, "2025-English-Core"},
	{"WINDOWS_FULL_2025_x86_64", Windows, X86, None, "2025-English-Full"},
}

// Types returns every known type.
func Types() []Type { return slices.Clone(types) }

// Parse finds a type by its name in the EKS API, in any letter case, or by its
// older spelling: the SSM path of an Amazon Linux line.
func Parse(name string) (Type, bool) {
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "amazon-linux-2-arm") { // the one older spelling that is not the path
		name += "64"
	}
	for _, t := range types {
		if strings.EqualFold(name, t.Name) || t.isAmazonLinux() && strings.EqualFold(name, t.variant) {
			return t, true
		}
	}
	return Type{}, false
}

// Select returns the usual type for the hardware: never FIPS, and for Windows,
// Server 2022 Core.
func Select(os OS, arch Arch, accelerator Accelerator) (Type, error) {
	for _, t := range types {
		if t.OS == os && t.Arch == arch && t.Drives(accelerator) && (accelerator != None || t.Accelerator == None) {
			return t, nil
		}
	}
	hardware := string(arch)
	if accelerator != None {
		hardware += " with " + string(accelerator) + " drivers"
	}
	return Type{}, fmt.Errorf("AWS publishes no %s image for %s; choose another operating system or instance type", os, hardware)
}

// Drives reports whether the images have the drivers for an accelerator.
func (t Type) Drives(accelerator Accelerator) bool {
	// These two carry the Neuron drivers without saying so in their names.
	if accelerator == Neuron && (t.Name == "AL2_x86_64_GPU" || t.Name == "BOTTLEROCKET_x86_64") {
		return true
	}
	return accelerator == None || accelerator == t.Accelerator
}

func (t Type) isAmazonLinux() bool { return t.OS == AL2 || t.OS == AL2023 }

// OSOfImage tells an image's operating system from its name or, failing that, its
// description. Copies and derived images mostly keep one of the two.
func OSOfImage(name, description string) (OS, bool) {
	for _, text := range []string{name, description} {
		// Whole words, so that al2 is found in neither al2023 nor general2.
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
			return (r < 'a' || r > 'z') && (r < '0' || r > '9')
		})
		text = " " + strings.Join(words, " ") + " "
		for _, mark := range imageMarks {
			if strings.Contains(text, " "+mark.words+" ") {
				return mark.os, true
			}
		}
	}
	return "", false
}

// imageMarks ends with the names of AL2 images, which those of AL2023 extend.
var imageMarks = []struct {
	words string
	os    OS
}{
	{"bottlerocket", Bottlerocket},
	{"windows", Windows},
	{"al2023", AL2023},
	{"amazon linux 2023", AL2023},
	{"amazonlinux2023", AL2023},
	{"al2", AL2},
	{"amzn2", AL2},
	{"amazon linux 2", AL2},
	{"amazonlinux2", AL2},
	{"amazon eks node 1", AL2},
	{"amazon eks gpu node 1", AL2},
	{"amazon eks arm64 node 1", AL2},
}
