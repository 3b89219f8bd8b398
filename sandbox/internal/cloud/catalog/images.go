package catalog

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Family is an operating system for nodes.
type Family string

// The families of EKS images.
const (
	AL2          Family = "AL2"
	AL2023       Family = "AL2023"
	Bottlerocket Family = "Bottlerocket"
	Windows      Family = "Windows"
)

const (
	x86, arm      = "x86_64", "arm64"
	lastAL2Minor  = 32
	compactDate   = "20060102"
	dottedDate    = "2006.01.02"
	firstRocketOS = 60 // Bottlerocket's minor version in generation 0.
)

// An AMIType is a line of images.
type AMIType struct {
	Name         string
	Family       Family
	Architecture string
	variant      string
}

// AMITypes are all but CUSTOM.
var AMITypes = []AMIType{
	{"AL2023_x86_64_STANDARD", AL2023, x86, "standard"},
	{"AL2023_x86_64_NVIDIA", AL2023, x86, "nvidia"},
	{"AL2023_x86_64_NEURON", AL2023, x86, "neuron"},
	{"AL2023_ARM_64_STANDARD", AL2023, arm, "standard"},
	{"AL2023_ARM_64_NVIDIA", AL2023, arm, "nvidia"},
	{"AL2_x86_64", AL2, x86, ""},
	{"AL2_x86_64_GPU", AL2, x86, "-gpu"},
	{"AL2_ARM_64", AL2, arm, "-arm64"},
	{"BOTTLEROCKET_x86_64", Bottlerocket, x86, ""},
	{"BOTTLEROCKET_x86_64_NVIDIA", Bottlerocket, x86, "-nvidia"},
	{"BOTTLEROCKET_x86_64_FIPS", Bottlerocket, x86, "-fips"},
	{"BOTTLEROCKET_x86_64_NVIDIA_FIPS", Bottlerocket, x86, "-nvidia-fips"},
	{"BOTTLEROCKET_ARM_64", Bottlerocket, arm, ""},
	{"BOTTLEROCKET_ARM_64_NVIDIA", Bottlerocket, arm, "-nvidia"},
	{"BOTTLEROCKET_ARM_64_FIPS", Bottlerocket, arm, "-fips"},
	{"BOTTLEROCKET_ARM_64_NVIDIA_FIPS", Bottlerocket, arm, "-nvidia-fips"},
	{"WINDOWS_CORE_2019_x86_64", Windows, x86, "2019-English-Core"},
	{"WINDOWS_FULL_2019_x86_64", Windows, x86, "2019-English-Full"},
	{"WINDOWS_CORE_2022_x86_64", Windows, x86, "2022-English-Core"},
	{"WINDOWS_FULL_2022_x86_64", Windows, x86, "2022-English-Full"},
	{"WINDOWS_CORE_2025_x86_64", Windows, x86, "2025-English-Core"},
	{"WINDOWS_FULL_2025_x86_64", Windows, x86, "2025-English-Full"},
}

// FindAMIType looks up a type by its name in the EKS API.
func FindAMIType(name string) (AMIType, bool) {
	for _, t := range AMITypes {
		if t.Name == name {
			return t, true
		}
	}
	return AMIType{}, false
}

// An Image is one release of an AMI type for one Kubernetes version.
type Image struct {
	AMIType
	Kubernetes Version
	Released   time.Time
	osVersion  string // Bottlerocket's own, such as 1.60.0.
}

// Latest returns the newest image. It reports false if there is none for the version.
func (t AMIType) Latest(v Version, g Generation) (Image, bool) {
	image := Image{t, v, date("2026-12-10").AddDate(0, 0, 7*int(g)), fmt.Sprintf("1.%d.0", firstRocketOS+int(g))}
	if t.Family == AL2 {
		image.Released = date("2025-11-26")
		return image, v.Minor <= lastAL2Minor
	}
	return image, true
}

// LatestImages returns the newest image of every type and version.
func LatestImages(g Generation) []Image {
	var images []Image
	for _, t := range AMITypes {
		for _, v := range Versions {
			if image, ok := t.Latest(v, g); ok {
				images = append(images, image)
			}
		}
	}
	return images
}

var (
	rocketRelease = regexp.MustCompile(`^(1\.(\d{1,3})\.\d{1,2})(-[0-9a-f]{8})?$`)
	datedRelease  = regexp.MustCompile(`^(1\.\d+)(?:\.\d+)?-(\d{4})\.?(\d\d)\.?(\d\d)$`)
)

// Earlier returns the image of the same line with a release version, which may not be newer than
// this one. Any well-formed earlier release exists, so that programs can keep their real pins.
func (i Image) Earlier(release string) (Image, bool) {
	if i.Family == Bottlerocket {
		m := rocketRelease.FindStringSubmatch(release)
		if m == nil {
			return Image{}, false
		}
		minor, _ := strconv.Atoi(m[2])
		newest, _ := strconv.Atoi(strings.Split(i.osVersion, ".")[1])
		i.osVersion, i.Released = m[1], i.Released.AddDate(0, 0, 7*(minor-newest))
		return i, minor <= newest
	}
	m := datedRelease.FindStringSubmatch(release)
	if m == nil || m[1] != i.Kubernetes.String() {
		return Image{}, false
	}
	newest := i.Released
	released, err := time.Parse(compactDate, m[2]+m[3]+m[4])
	i.Released = released
	return i, err == nil && !released.After(newest)
}

// Release returns the image's release version, as a node group gives it.
func (i Image) Release() string {
	switch i.Family {
	case Bottlerocket:
		return i.osVersion + "-" + digest(i.osVersion)[:8]
	case Windows:
		return i.Kubernetes.String() + "-" + i.Released.Format(dottedDate)
	}
	return i.Kubernetes.PatchVersion() + "-" + i.Released.Format(compactDate)
}

// ImageName returns the image's name in EC2.
func (i Image) ImageName() string {
	switch day := i.Released.Format(compactDate); i.Family {
	case AL2023:
		return fmt.Sprintf("amazon-eks-node-al2023-%s-%s-%s-v%s", i.Architecture, i.variant, i.Kubernetes, day)
	case AL2:
		return fmt.Sprintf("amazon-eks%s-node-%s-v%s", i.variant, i.Kubernetes, day)
	case Bottlerocket:
		architecture := strings.Replace(i.Architecture, arm, "aarch64", 1)
		return fmt.Sprintf("bottlerocket-aws-k8s-%s%s-%s-v%s", i.Kubernetes, i.variant, architecture, i.Release())
	}
	return fmt.Sprintf("Windows_Server-%s-EKS_Optimized-%s", i.variant, i.Release())
}

// ID returns the image's id in a region. It is the same in every sandbox.
func (i Image) ID(region string) string { return "ami-0" + digest(region + i.ImageName())[:16] }

// A Disk is a block device of an image.
type Disk struct {
	Device string `json:"device"`
	GiB    int    `json:"size"`
}

// Disks returns the image's disks, the root first.
func (i Image) Disks() []Disk {
	switch i.Family {
	case Bottlerocket:
		return []Disk{{"/dev/xvda", 2}, {"/dev/xvdb", 20}}
	case Windows:
		return []Disk{{"/dev/sda1", 50}}
	}
	return []Disk{{"/dev/xvda", 20}}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
