package catalog

import (
	"encoding/json"
	"fmt"
	"strings"
)

// OwnsParameter reports whether an SSM parameter's name lies where AWS publishes EKS images.
func OwnsParameter(name string) bool {
	return strings.HasPrefix(name, "/aws/service/eks/") || strings.HasPrefix(name, "/aws/service/bottlerocket/") ||
		strings.HasPrefix(name, "/aws/service/ami-windows-latest/")
}

// Parameter returns the value of a public SSM parameter, and the image that it describes.
func Parameter(name, region string, g Generation) (string, Image, bool) {
	for _, latest := range LatestImages(g) {
		rest, ok := strings.CutPrefix(name, latest.parameterRoot())
		if !ok {
			continue
		}
		image, leaf, ok := latest.selected(rest)
		value, exists := image.leaves(region)[leaf]
		return value, image, ok && exists && !strings.HasSuffix(name, "/")
	}
	return "", Image{}, false
}

func (i Image) parameterRoot() string {
	switch i.Family {
	case AL2023:
		return fmt.Sprintf("/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/%s/", i.Kubernetes, i.Architecture, i.variant)
	case AL2:
		return fmt.Sprintf("/aws/service/eks/optimized-ami/%s/amazon-linux-2%s/", i.Kubernetes, i.variant)
	case Bottlerocket:
		return fmt.Sprintf("/aws/service/bottlerocket/aws-k8s-%s%s/%s/", i.Kubernetes, i.variant, i.Architecture)
	}
	return fmt.Sprintf("/aws/service/ami-windows-latest/Windows_Server-%s-EKS_Optimized-%s/", i.variant, i.Kubernetes)
}

// selected reads what follows the root: a choice of release, which Windows lacks, and a leaf.
func (i Image) selected(rest string) (image Image, leaf string, ok bool) {
	choice, leaf, _ := strings.Cut(rest, "/")
	switch {
	case i.Family == Windows:
		return i, rest, true
	case i.Family == Bottlerocket && choice == "latest", i.Family != Bottlerocket && choice == "recommended":
		return i, leaf, true
	case i.Family == Bottlerocket:
		image, ok = i.Earlier(choice)
		return image, leaf, ok
	}
	day := choice[max(0, len(choice)-len(compactDate)):]
	image, ok = i.Earlier(i.Kubernetes.String() + "-" + day)
	return image, leaf, ok && image.ImageName() == choice
}

func (i Image) leaves(region string) map[string]string {
	leaves := map[string]string{"image_id": i.ID(region)}
	switch i.Family {
	case Bottlerocket:
		leaves["image_version"] = i.Release()
	case AL2, AL2023:
		leaves["image_name"], leaves["release_version"], leaves["schema_version"] = i.ImageName(), i.Release(), "2"
		all, _ := json.Marshal(leaves) // Strings always encode.
		leaves[""] = string(all)
	}
	return leaves
}
