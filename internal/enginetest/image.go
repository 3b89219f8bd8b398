package enginetest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/slipway-eks/slipway/internal/prop"
)

// Images that a test can name in amiId. Any other id that begins with ami- is an image
// of AL2023 under a name that does not say so.
const (
	AL2Image          = "ami-000000a2"
	AL2023Image       = "ami-00002023"
	BottlerocketImage = "ami-000000b0"
	WindowsImage      = "ami-00002022"
)

var standardImages = map[string]string{
	AL2Image:          "amazon-eks-node-1.32-v20251101",
	AL2023Image:       "amazon-eks-node-al2023-x86_64-standard-1.35-v20260101",
	BottlerocketImage: "bottlerocket-aws-k8s-1.35-x86_64-v1.51.0-0a1b2c3d",
	WindowsImage:      "Windows_Server-2022-English-Core-EKS_Optimized-1.35-2026.01.01",
}

var (
	amazonLinuxPath  = regexp.MustCompile(`^/aws/service/eks/optimized-ami/(1\.\d\d)/amazon-linux-2(023/[\w/]+|-gpu|-arm64|)/([\w.-]+)/(image_id|release_version)$`)
	bottlerocketPath = regexp.MustCompile(`^/aws/service/bottlerocket/(aws-k8s-1\.\d\d[\w-]*)/(\w+)/([\w.-]+)/(image_id|image_version)$`)
	windowsPath      = regexp.MustCompile(`^/aws/service/ami-windows-latest/([\w-]+-1\.\d\d)/(image_id)$`)
)

func (a *AWS) releaseDate() string { return fmt.Sprintf("2026%02d01", a.Release) }

func (a *AWS) releaseVersion(kubernetes string) string { return kubernetes + ".0-" + a.releaseDate() }

// published returns the name and release of the image that a public parameter is about.
func (a *AWS) published(parameter string) (name, release string) {
	if p := amazonLinuxPath.FindStringSubmatch(parameter); p != nil {
		name = "amazon-eks" + p[2] + "-node"
		if flavour, ok := strings.CutPrefix(p[2], "023/"); ok {
			name = "amazon-eks-node-al2023-" + strings.ReplaceAll(flavour, "/", "-")
		} else if p[1] > "1.32" {
			return "", ""
		}
		if p[3] != "recommended" {
			return p[3], ""
		}
		return name + "-" + p[1] + "-v" + a.releaseDate(), a.releaseVersion(p[1])
	}
	if p := bottlerocketPath.FindStringSubmatch(parameter); p != nil {
		if release = p[3]; release == "latest" {
			release = fmt.Sprintf("1.%d.0-0a1b2c3d", 50+a.Release)
		}
		return "bottlerocket-" + p[1] + "-" + p[2] + "-v" + release, release
	}
	if p := windowsPath.FindStringSubmatch(parameter); p != nil {
		return p[1] + "-" + a.releaseDate(), ""
	}
	return "", ""
}

func (a *AWS) getParameter(args Value) (any, error) {
	parameter := args.At("name").Text()
	name, value := a.published(parameter)
	if name == "" {
		return nil, fmt.Errorf("reading SSM Parameter (%s): couldn't find resource", parameter)
	}
	if strings.HasSuffix(parameter, "/image_id") {
		value = "ami-" + digest(name, 17)
		a.mu.Lock()
		defer a.mu.Unlock()
		a.images[value] = name
	}
	return prop.Object{"name": parameter, "value": Secret(value)}, nil
}

func (a *AWS) getAmi(args Value) (any, error) {
	id := args.At("filters.0.values.0").Text()
	if !strings.HasPrefix(id, "ami-") {
		return nil, fmt.Errorf("your query for %s returned no results", id)
	}
	a.mu.Lock()
	name := cmp.Or(a.images[id], "company-base-image")
	a.mu.Unlock()
	architecture, devices := "x86_64", []string{"/dev/xvda"}
	if strings.Contains(name, "arm64") {
		architecture = "arm64"
	}
	if strings.HasPrefix(name, "bottlerocket") {
		devices = append(devices, "/dev/xvdb")
	} else if strings.HasPrefix(name, "Windows") {
		devices = []string{"/dev/sda1"}
	}
	var mappings []any
	for _, device := range devices {
		mappings = append(mappings, prop.Object{"deviceName": device, "ebs": prop.Object{"volume_size": "20"}})
	}
	return prop.Object{
		"id": id, "imageId": id, "name": name, "description": name, "architecture": architecture,
		"rootDeviceName": devices[0], "blockDeviceMappings": mappings,
	}, nil
}
