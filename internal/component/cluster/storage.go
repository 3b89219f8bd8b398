package cluster

import (
	"strconv"
	"strings"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type storageArgs struct {
	// StorageClasses are classes of EBS volume, under keys of your choice. A volume type
	// alone, such as `gp2`, makes one class of that type the default. They need the add-on
	// `aws-ebs-csi-driver`, whose `defaultStorageClass` is the shorter way to a good default.
	StorageClasses prop.Value[prop.Union[string, map[string]StorageClass]] `pulumi:"storageClasses,plain,plainItems"`
}

// StorageClass is a class of EBS volume.
type StorageClass struct {
	// Type is the volume type, such as `gp3`.
	Type prop.Value[string] `pulumi:"type,required"`
	// Default makes this the class of claims that name none.
	Default prop.Value[bool] `pulumi:"default"`
	// Zones are the availability zones in which volumes may be made.
	Zones prop.Value[[]string] `pulumi:"zones"`
	// IOPSPerGB is the IOPS for each GiB of a volume whose IOPS are provisioned.
	IOPSPerGB prop.Value[int] `pulumi:"iopsPerGb"`
	// Encrypted encrypts the volumes.
	Encrypted prop.Value[bool] `pulumi:"encrypted"`
	// KMSKeyID is the ARN of the key that does so.
	KMSKeyID prop.Value[string] `pulumi:"kmsKeyId,verbatim"`
	// AllowExpansion lets a claim grow.
	AllowExpansion prop.Value[bool] `pulumi:"allowVolumeExpansion"`
	// MountOptions are passed to mount.
	MountOptions prop.Value[[]string] `pulumi:"mountOptions"`
	// ReclaimPolicy is `Delete`, the default, or `Retain` to keep a volume after its claim.
	ReclaimPolicy prop.Value[string] `pulumi:"reclaimPolicy" oneof:"Delete Retain"`
	// BindingMode is `Immediate`, the default, or `WaitForFirstConsumer` to make a volume in its pod's zone.
	BindingMode prop.Value[string] `pulumi:"volumeBindingMode" oneof:"Immediate WaitForFirstConsumer"`
	// Metadata is that of the Kubernetes object. Without a name there, one is generated.
	Metadata prop.Value[kube.ObjectMeta] `pulumi:"metadata"`
}

func (p *plan) classes() prop.Value[map[string]StorageClass] {
	choice := p.args.StorageClasses.Fields()
	return choice.B.Else(prop.Map(choice.A.IfSet(), func(volumeType string) map[string]StorageClass {
		return map[string]StorageClass{volumeType: {Type: choice.A, Default: prop.Of(true)}}
	}))
}

func (p *plan) storageClasses(s *scope.Scope, access []prop.Any) prop.Value[map[string]kube.StorageClass] {
	core.Incomplete(s, p.args.StorageClasses)
	made := map[string]kube.StorageClass{}
	for key, class := range prop.Entries(p.classes()) {
		made[key] = kube.StorageClass{Resource: kube.Register(s, kube.StorageClassToken, strings.ToLower(s.Name)+"-"+key, class.Fields().body(), scope.After(access...))}
	}
	return prop.Of(made)
}

func (class StorageClass) body() prop.Object {
	marked := prop.Map(class.Default.IfSet(), func(bool) kube.ObjectMeta {
		return kube.ObjectMeta{Annotations: prop.Merge(class.Metadata.Fields().Annotations, prop.Of(map[string]string{kube.DefaultClassAnnotation: "true"}))}
	})
	return prop.Object{
		"metadata":    prop.Merge(prop.Of(kube.ObjectMeta{}), class.Metadata, marked),
		"provisioner": "kubernetes.io/aws-ebs",
		"parameters": prop.Object{
			"type":      class.Type,
			"zones":     prop.Map(class.Zones, func(zones []string) string { return strings.Join(zones, ", ") }),
			"iopsPerGb": prop.Map(class.IOPSPerGB.IfSet(), strconv.Itoa),
			"encrypted": prop.Map(class.Encrypted.IfSet(), strconv.FormatBool),
			"kmsKeyId":  class.KMSKeyID.IfSet(),
		},
		"allowVolumeExpansion": class.AllowExpansion,
		"mountOptions":         class.MountOptions,
		"reclaimPolicy":        class.ReclaimPolicy,
		"volumeBindingMode":    class.BindingMode,
	}
}
