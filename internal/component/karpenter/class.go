package karpenter

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/custom"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Launch holds the inputs that go into the node class.
type Launch struct {
	// SubnetIDs are the nodes' subnets. The default is the cluster's private subnets, or all
	// of them if none is private.
	SubnetIDs prop.Value[[]string] `pulumi:"subnetIds,trim"`
	// SecurityGroupIDs are the nodes' security groups. The default is the one that EKS made,
	// or in `legacy` that of the default node group, if there is one.
	SecurityGroupIDs prop.Value[[]string] `pulumi:"securityGroupIds,trim"`
	// NodeRoleName is a role that the cluster has already let in. In Auto Mode the default is
	// a new one. Otherwise it stands in for `karpenter`, where that is installed elsewhere.
	NodeRoleName prop.Value[string] `pulumi:"nodeRoleName,trim"`

	// OperatingSystem is `AL2023`, the default, or `Bottlerocket`. Auto Mode has its own.
	OperatingSystem prop.Value[core.OperatingSystem] `pulumi:"operatingSystem"`
	// ImageVersion is a release of that system's images, such as `v20260724` or `v1.46.0`, or
	// `latest` to have Karpenter replace the nodes at each new one. By default the nodes stay
	// on the release that was the latest at first, until the Kubernetes version changes.
	ImageVersion prop.Value[string] `pulumi:"imageVersion" oneof:"latest"`
	// VolumeSize is the size in GiB of the encrypted gp3 volume that holds containers. The
	// default is 50, or in Auto Mode EKS's.
	VolumeSize prop.Value[int] `pulumi:"nodeRootVolumeSize"`

	// Tags are put on the nodes and their volumes, over the cluster's and the Karpenter's. In
	// Auto Mode, the cluster's role is given a policy that allows them.
	Tags aws.Tags `pulumi:"tags"`
	// ClassSpec is merged into the node class's `spec` at every depth, and wins. Use it for
	// what has no input, such as `kubelet`, `userData` or `amiSelectorTerms`.
	ClassSpec prop.Value[map[string]any] `pulumi:"nodeClassSpec"`
}

const (
	defaultVolumeGiB = 50
	maxVolumeGiB     = 59000
	// bottlerocketOSVolumeGiB is for the volume that holds only the operating system.
	bottlerocketOSVolumeGiB = 4
)

// imageVersions are the forms of a release, by operating system.
var imageVersions = map[ami.OS]struct{ pattern, example string }{
	ami.AL2023:       {`^(latest|v?\d{8})$`, "v20260724"},
	ami.Bottlerocket: {`^(latest|v?\d+\.\d+\.\d+)$`, "v1.46.0"},
}

func (l Launch) os() prop.Value[ami.OS] {
	return prop.Cast[ami.OS](l.OperatingSystem).IfSet().Or(ami.AL2023)
}

// ownImages are the images that the program selects itself, if any.
func (l Launch) ownImages() prop.Value[any] {
	return prop.At[any](l.ClassSpec, "amiSelectorTerms").At(l.ClassSpec.Path() + ".amiSelectorTerms")
}

func (l Launch) check(s *scope.Scope, f flavour) {
	checkNotEmpty(s, l.SubnetIDs)
	checkNotEmpty(s, l.SecurityGroupIDs)
	if size, known := l.VolumeSize.Known(); known && (size < 1 || size > maxVolumeGiB) {
		s.Problems.Add(l.VolumeSize, "is %s; give a number of GiB from 1 to %d", l.VolumeSize, maxVolumeGiB)
	}
	if strings.HasPrefix(l.NodeRoleName.Peek(), "arn:") {
		s.Problems.Add(l.NodeRoleName, "is an ARN; give only the role's name")
	}
	for key, value := range prop.Entries(l.Tags) {
		if isReservedTag(key) {
			s.Problems.Add(value, "is a tag that the controller sets itself; remove it")
		}
	}
	if f == selfHosted {
		l.checkImage(s)
		return
	}
	for _, input := range []prop.Any{l.OperatingSystem, l.ImageVersion} {
		if input.Node().V != nil {
			s.Problems.AddAt(input.Path(), "has no effect in Auto Mode, where EKS chooses the image; remove it")
		}
	}
}

func (l Launch) checkImage(s *scope.Scope) {
	s.Problems.Conflict(l.ImageVersion.IfSet(), l.ownImages())
	os, known := l.os().Known()
	if !known {
		return
	}
	form, supported := imageVersions[os]
	if !supported {
		s.Problems.Add(l.OperatingSystem, "is %s; use AL2023 or Bottlerocket, or select other images in nodeClassSpec", l.OperatingSystem)
	} else if version, known := l.ImageVersion.IfSet().Known(); known && !regexp.MustCompile(form.pattern).MatchString(version) {
		s.Problems.Add(l.ImageVersion, "%s is not a release of %s; give one such as %s, or latest", l.ImageVersion, os, form.example)
	}
}

// A launcher makes the spec of a node class, and what that needs.
type launcher struct {
	Launch
	cluster core.Cluster
	tags    aws.Tags
}

// shared returns the part of the spec that both kinds of class have.
func (l launcher) shared(s *scope.Scope) prop.Object {
	byID := func(ids prop.Value[[]string]) prop.Value[[]prop.Object] {
		return prop.Each(ids, func(id prop.Value[string]) prop.Value[prop.Object] { return prop.Of(prop.Object{"id": id}) })
	}
	return prop.Object{
		"subnetSelectorTerms":        byID(l.SubnetIDs.Else(l.cluster.NodeSubnets(s))),
		"securityGroupSelectorTerms": byID(l.SecurityGroupIDs.Else(prop.List(securityGroupID(l.cluster)))),
		"tags":                       l.tags,
	}
}

func gibibytes(size prop.Value[int]) prop.Value[string] {
	return prop.Map(size, func(size int) string { return fmt.Sprintf("%dGi", size) })
}

// ec2Class returns the spec of an EC2NodeClass, and the name of the nodes' role.
func (l launcher) ec2Class(s *scope.Scope, controller Outputs) (prop.Object, prop.Value[string]) {
	spec := l.shared(s)
	spec["instanceProfile"], spec["role"] = controller.InstanceProfileName, l.NodeRoleName.IfSet()
	spec["metadataOptions"] = prop.Object{
		// One hop keeps the node's credentials from pods that are not on its network.
		"httpEndpoint": "enabled", "httpTokens": "required", "httpPutResponseHopLimit": 1,
		"httpProtocolIPv6": prop.Map(l.cluster.Cluster.IsIPv6(), func(ipv6 bool) string {
			if ipv6 {
				return "enabled"
			}
			return "disabled"
		}),
	}
	spec["blockDeviceMappings"] = prop.Map(l.os(), func(os ami.OS) []prop.Object {
		volume := func(device string, size prop.Value[int]) prop.Object {
			return prop.Object{"deviceName": device, "ebs": prop.Object{"volumeSize": gibibytes(size), "volumeType": "gp3", "encrypted": true}}
		}
		size := l.VolumeSize.Or(defaultVolumeGiB)
		if os == ami.Bottlerocket {
			return []prop.Object{volume("/dev/xvda", prop.Of(bottlerocketOSVolumeGiB)), volume("/dev/xvdb", size)}
		}
		return []prop.Object{volume("/dev/xvda", size)}
	})
	if l.ownImages().Node().V == nil {
		spec["amiSelectorTerms"] = []any{prop.Object{"alias": l.alias(s)}}
	} else if !prop.At[any](l.ownImages(), "0.alias").Given() {
		spec["amiFamily"] = l.os()
	}
	return spec, controller.NodeRoleName.Else(l.NodeRoleName)
}

// alias names a release of the images, as in al2023@v20260724.
func (l launcher) alias(s *scope.Scope) prop.Value[string] {
	version := l.ImageVersion.IfSet()
	if !version.Given() {
		parameter := prop.Compute(func(r *prop.Reader) (string, error) {
			line, err := ami.Select(l.os().Get(r), ami.X86, ami.None)
			return line.ReleaseParameter(l.cluster.Cluster.Version().Get(r)), err
		})
		latest := aws.Needed(aws.Parameter(s, parameter), "%s: cannot find the latest image; give a release, or latest", l.ImageVersion.Path())
		version = custom.Pin{
			Key: prop.Derive(func(r *prop.Reader) string {
				return string(l.os().Get(r)) + " on " + l.cluster.Cluster.Version().Get(r)
			}),
			Value: prop.Derive(func(r *prop.Reader) string { return imageVersion(l.os().Get(r), latest.Get(r)) }),
		}.Keep(s, s.Name+"-image")
	}
	return prop.Derive(func(r *prop.Reader) string {
		release := version.Get(r)
		if release != "latest" {
			release = "v" + strings.TrimPrefix(release, "v")
		}
		return strings.ToLower(string(l.os().Get(r))) + "@" + release
	})
}

// imageVersion returns the part of a release version that an alias names: the date of
// 1.35.0-20260724, or the version of Bottlerocket's 1.46.0-431fe75a.
func imageVersion(os ami.OS, release string) string {
	before, after, _ := strings.Cut(release, "-")
	if os == ami.Bottlerocket {
		return "v" + before
	}
	return "v" + after
}

// autoModeClass returns the spec of a NodeClass, and the name of the nodes' role.
func (l launcher) autoModeClass(s *scope.Scope, name prop.Value[string]) (prop.Object, prop.Value[string]) {
	c, roleName := l.cluster, l.NodeRoleName.IfSet()
	if !roleName.Given() {
		// Not the role of the built-in pools: EKS removes its access entry along with them.
		role := core.NewRole(s, s.Name+"-node", core.RoleSpec{
			Trust: core.ServiceTrust("ec2"), ManagedPolicies: []string{"AmazonEKSWorkerNodeMinimalPolicy", core.PullOnlyPolicy}, Tags: l.tags,
		})
		roleName = role.Text("name").After(admit(s, s.Name+"-node", c, role.Text("arn"), core.AutoModeNode, l.tags))
	}
	spec := l.shared(s)
	spec["role"] = roleName
	spec["ephemeralStorage"] = prop.Optional(prop.Object{"size": gibibytes(l.VolumeSize)})
	if l.tags.Given() || prop.At[any](l.ClassSpec, "tags").Node().V != nil {
		spec["tags"] = l.tags.After(s.Register(aws.RolePolicyToken, s.Name+"-tags", prop.Object{
			"role":   prop.Map(c.Cluster.Text("roleArn"), func(arn string) string { return aws.ParseARN(arn).Name() }),
			"policy": prop.Derive(func(r *prop.Reader) string { return policy.AutoModeTags(c.PolicyContext(r), name.Get(r)).JSON() }),
		}))
	}
	return spec, roleName
}
