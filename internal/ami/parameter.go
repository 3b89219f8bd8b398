package ami

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// ImageParameter returns the public SSM parameter that holds the id of the latest
// image for a Kubernetes version.
func (t Type) ImageParameter(k8sVersion string) string {
	return t.latest(k8sVersion) + "/image_id"
}

// ReleaseParameter returns the parameter that holds the latest image's release
// version, as a managed node group takes it. It is empty for Windows, for which
// no such parameter is documented.
func (t Type) ReleaseParameter(k8sVersion string) string {
	switch t.OS {
	case Windows:
		return ""
	case Bottlerocket:
		return t.latest(k8sVersion) + "/image_version"
	}
	return t.latest(k8sVersion) + "/release_version"
}

// PinnedImageParameter returns the parameter that holds the id of one release's image.
func (t Type) PinnedImageParameter(k8sVersion, releaseVersion string) (string, error) {
	releaseVersion = strings.TrimSpace(releaseVersion)
	switch t.OS {
	case Windows:
		return "", errors.New("AWS publishes no parameter for a past Windows release; name the image with amiId")
	case Bottlerocket:
		release := bottlerocketRelease().FindStringSubmatch(releaseVersion)
		if release == nil {
			return "", fmt.Errorf("%q is not a Bottlerocket release version, which looks like 1.32.0-cacc4ce9", releaseVersion)
		}
		return t.directory(k8sVersion) + "/" + release[1] + "/image_id", nil
	}

	release := amazonLinuxRelease().FindStringSubmatch(releaseVersion)
	if release == nil {
		return "", fmt.Errorf("%q is not an Amazon Linux release version, which looks like 1.32.1-20250228", releaseVersion)
	}
	if release[1] != k8sVersion {
		return "", fmt.Errorf("release %s is for Kubernetes %s; choose a release for %s, or change the version", releaseVersion, release[1], k8sVersion)
	}
	return fmt.Sprintf("%s/%s-%s-v%s/image_id", t.directory(k8sVersion), t.imageNamePrefix(), k8sVersion, release[2]), nil
}

var (
	amazonLinuxRelease  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+\.\d+)\.\d+-(\d{8})$`) })
	bottlerocketRelease = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?(\d+\.\d+\.\d+(?:-[0-9a-f]+)?)$`) })
)

// directory returns the SSM path under which the line's releases are listed.
func (t Type) directory(k8sVersion string) string {
	switch t.OS {
	case Windows:
		return "/aws/service/ami-windows-latest/Windows_Server-" + t.variant + "-EKS_Optimized-" + k8sVersion
	case Bottlerocket:
		return "/aws/service/bottlerocket/aws-k8s-" + k8sVersion + t.variant + "/" + string(t.Arch)
	}
	return "/aws/service/eks/optimized-ami/" + k8sVersion + "/" + t.variant
}

func (t Type) latest(k8sVersion string) string {
	switch t.OS {
	case Windows:
		return t.directory(k8sVersion)
	case Bottlerocket:
		return t.directory(k8sVersion) + "/latest"
	}
	return t.directory(k8sVersion) + "/recommended"
}

// imageNamePrefix returns what precedes the versions in an Amazon Linux image's name.
func (t Type) imageNamePrefix() string {
	if flavour, ok := strings.CutPrefix(t.variant, "amazon-linux-2023/"); ok {
		return "amazon-eks-node-al2023-" + strings.ReplaceAll(flavour, "/", "-")
	}
	return "amazon-eks" + strings.TrimPrefix(t.variant, "amazon-linux-2") + "-node"
}
