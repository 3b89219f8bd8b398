package core

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Tagged returns the tags of a child that pulumi-eks gives only its own: in an edition
// that tags everything, they are laid over the cluster's.
func (c Cluster) Tagged(own ...aws.Tags) aws.Tags {
	return prop.Merge(append([]aws.Tags{c.Tags.If(c.Defaults.TagEverything)}, own...)...)
}

// Named returns the tags of a child that has generated ones, specific ones and the
// cluster's. In pulumi-eks the cluster's are the strongest.
func (c Cluster) Named(generated, specific aws.Tags) aws.Tags {
	if c.Defaults.TagEverything {
		return prop.Merge(generated, c.Tags, specific)
	}
	return prop.Merge(generated, specific, c.Tags)
}

// WarnOfLostTags warns of specific tags that the cluster's override.
func (c Cluster) WarnOfLostTags(s *scope.Scope, specific aws.Tags) {
	for key, value := range prop.Entries(specific) {
		general, isGeneral := prop.Entry(c.Tags, key).Known()
		if own, known := value.Known(); known && isGeneral && own != general && !c.Defaults.TagEverything {
			s.Problems.Warn(value, "is overridden by the same key in the cluster's tags; remove that, or %s", UseEdition)
		}
	}
}

// NameTag returns a map with a Name tag.
func NameTag(name string) aws.Tags { return prop.Of(map[string]string{"Name": name}) }

// OwnedTag returns a map with the tag that marks a resource as a cluster's own.
func OwnedTag(clusterName prop.Value[string]) aws.Tags {
	return prop.Map(clusterName, func(name string) map[string]string {
		return map[string]string{"kubernetes.io/cluster/" + name: "owned"}
	})
}
