// Package nodegroup makes the three kinds of node group and their security groups. Each
// kind turns its inputs into one launch specification, which chooses the image, the
// volumes and the user data; the kind adds the resources that run the instances.
package nodegroup

import (
	"encoding/base64"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// defaultInstanceType is also what EKS gives a managed group that names none.
const defaultInstanceType = "t3.medium"

// A launch says how a group's instances start. Making one registers nothing, so it can
// be checked against a cluster that does not exist yet.
type launch struct {
	core.Machine
	kind userdata.Kind
	c    core.Cluster

	instanceTypes prop.Value[[]string]
	volumeSize    prop.Value[int]
	// release is a managed group's releaseVersion.
	release prop.Value[string]

	taints                     func(*prop.Reader) []userdata.Taint
	kubeletArgs, bootstrapArgs prop.Value[string]
	// wholeUserData stands in for all that would be generated.
	wholeUserData prop.Value[string]

	keyName, publicKey prop.Value[string]
	publicIP           prop.Value[bool]
	// tags are the group's own, for its template and what that launches.
	tags              aws.Tags
	tagSpecifications prop.Value[[]aws.TagSpecification]

	// These follow from the rest: see resolve.
	os        prop.Value[ami.OS]
	imageType prop.Value[string]
}

func (l *launch) resolve(s *scope.Scope) {
	l.os = l.operatingSystem(s)
	l.imageType = prop.Map(l.AMIType.IfSet(), canonicalType).Else(l.derivedType())
}

// check reports what is wrong whatever the kind of group.
func (l *launch) check(s *scope.Scope) {
	core.Incomplete(s, l.publicKey)
	s.Problems.Conflict(l.publicKey.IfSet(), l.keyName.IfSet())
	s.Problems.Conflict(l.AMIID.IfSet(), l.GPU.IfSet(), l.FollowLatestImage.IfSet())
	s.Problems.Conflict(l.release.IfSet(), l.FollowLatestImage.IfSet())
	l.checkVolume(s)
}

// version returns the nodes' Kubernetes version.
func (l *launch) version() prop.Value[string] { return l.Version.IfSet().Else(l.c.Cluster.Version()) }

// key returns the name of the SSH key pair, which it makes if a public key is given.
func (l *launch) key(s *scope.Scope) prop.Value[string] {
	if !l.publicKey.IsSet() {
		return l.keyName
	}
	return s.Register(aws.KeyPairToken, s.Name+"-keyPair", prop.Object{"publicKey": l.publicKey, "tags": l.c.Tagged(l.tags)}).Text("keyName")
}

// extraSecurityGroups is absent if there are none.
func (l *launch) extraSecurityGroups() prop.Value[[]string] {
	ids := prop.Each(l.ExtraSecurityGroups, func(group prop.Value[aws.SecurityGroup]) prop.Value[string] { return group.Fields().ID() })
	return prop.NonEmpty(prop.Concat(ids, l.ExtraSecurityGroupIDs))
}

// metadata returns the options of the metadata service, laid over those of the kind.
func (l *launch) metadata(base prop.Value[core.MetadataOptions]) prop.Value[core.MetadataOptions] {
	return prop.Merge(metadataService(prop.Of(true)).If(l.c.Defaults.HardenedNodes), base, l.MetadataOptions).At(l.MetadataOptions.Path())
}

// metadataService lets pods reach the service too, which some controllers need.
func metadataService(v2Only prop.Value[bool]) prop.Value[core.MetadataOptions] {
	return prop.Map(v2Only, func(v2Only bool) core.MetadataOptions {
		tokens := "optional"
		if v2Only {
			tokens = "required"
		}
		return core.MetadataOptions{HTTPEndpoint: prop.Of("enabled"), HTTPTokens: prop.Of(tokens), HopLimit: prop.Of(2)}
	})
}

// template returns the inputs that the launch templates of all kinds have alike.
func (l *launch) template(s *scope.Scope, imageID, userData prop.Value[string]) prop.Object {
	return prop.Object{
		"imageId":             imageID,
		"userData":            prop.Map(userData.IfSet(), func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }),
		"keyName":             l.key(s),
		"monitoring":          prop.Optional(prop.Object{"enabled": l.DetailedMonitoring}),
		"blockDeviceMappings": l.blockDeviceMappings(s),
		"tags":                l.launchTags(),
		"tagSpecifications":   l.launchedTags(),
	}
}

// launchTags is absent in legacy, where a new tag would replace every node.
func (l *launch) launchTags() aws.Tags {
	return prop.NonEmpty(l.c.Tagged(l.tags)).If(l.c.Defaults.TagEverything)
}

// launchedTags puts the tags on all that an instance consists of, under the program's own.
func (l *launch) launchedTags() prop.Value[[]aws.TagSpecification] {
	tags := l.launchTags()
	if !tags.Given() {
		return l.tagSpecifications
	}
	return prop.Derive(func(r *prop.Reader) []aws.TagSpecification {
		specifications := l.tagSpecifications.Get(r)
	kinds:
		for _, kind := range []string{"instance", "volume", "network-interface"} {
			for i, own := range specifications {
				if own.ResourceType.Get(r) == kind {
					specifications[i].Tags = prop.Merge(tags, own.Tags)
					continue kinds
				}
			}
			specifications = append(specifications, aws.TagSpecification{ResourceType: prop.Of(kind), Tags: tags})
		}
		return specifications
	})
}
