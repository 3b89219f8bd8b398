package nodegroup

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// A volume is an EBS volume, as a launch configuration spells it.
type volume struct {
	Size                prop.Value[int]    `pulumi:"volumeSize"`
	Type                prop.Value[string] `pulumi:"volumeType"`
	IOPS                prop.Value[int]    `pulumi:"iops"`
	Throughput          prop.Value[int]    `pulumi:"throughput"`
	KMSKeyID            prop.Value[string] `pulumi:"kmsKeyId"`
	Encrypted           prop.Value[bool]   `pulumi:"encrypted"`
	DeleteOnTermination prop.Value[bool]   `pulumi:"deleteOnTermination"`
}

// A disk is a volume on a device.
type disk struct {
	Device string             `pulumi:"device"`
	IsRoot bool               `pulumi:"isRoot"`
	Volume prop.Value[volume] `pulumi:"volume"`
}

// devices names an image's root device, and the one that holds containers.
type devices struct {
	Root string `pulumi:"root"`
	Data string `pulumi:"data"`
}

// containerVolume returns the volume that the inputs describe, which may be nothing.
func (l *launch) containerVolume() prop.Value[volume] {
	given := prop.Of(volume{
		Size: l.volumeSize, Type: l.VolumeType, IOPS: l.VolumeIOPS, Throughput: l.VolumeThroughput, DeleteOnTermination: l.VolumeDeleteOnTermination,
		KMSKeyID: l.VolumeKMSKeyID.IfSet(), Encrypted: l.VolumeEncrypted.Else(prop.Map(l.VolumeKMSKeyID.IfSet(), func(string) bool { return true })),
	})
	var defaults prop.Value[volume]
	switch {
	case l.c.Defaults.HardenedNodes:
		defaults = prop.Of(volume{Type: prop.Of("gp3"), Encrypted: prop.Of(true)})
	case l.kind != userdata.Managed:
		defaults = prop.Then(l.os, func(os ami.OS) prop.Value[volume] {
			return prop.Of(volume{Size: prop.Of(20), Type: prop.Of("gp2"), Encrypted: prop.Of(false), DeleteOnTermination: prop.Of(true)}).If(os == ami.AL2)
		})
	}
	return prop.NonEmpty(prop.Merge(defaults, given))
}

func (l *launch) checkVolume(s *scope.Scope) {
	if encrypted, told := l.VolumeEncrypted.Known(); told && !encrypted {
		s.Problems.Conflict(l.VolumeKMSKeyID.IfSet(), l.VolumeEncrypted)
	}
	volumeType := l.containerVolume().Fields().Type
	if volumeType.IsUnknown() {
		return
	}
	if l.VolumeIOPS.Peek() != 0 && !slices.Contains([]string{"gp3", "io1", "io2"}, volumeType.Peek()) {
		s.Problems.Add(l.VolumeIOPS, "needs a nodeRootVolumeType of gp3, io1 or io2, which is %s; change that, or remove this", volumeType)
	}
	if l.VolumeThroughput.Peek() != 0 && volumeType.Peek() != "gp3" {
		s.Problems.Add(l.VolumeThroughput, "needs a nodeRootVolumeType of gp3, which is %s; change that, or remove this", volumeType)
	}
}

// withFormerEncryption takes in encryptRootBlockDevice, which pulumi-eks never reads.
func withFormerEncryption(s *scope.Scope, c core.Cluster, args core.SelfManaged) prop.Value[bool] {
	former, told := args.EncryptRootBlockDevice.Known()
	current, alsoTold := args.VolumeEncrypted.Known()
	switch {
	case c.Defaults.Corrected && told && alsoTold && former != current:
		s.Problems.Add(args.EncryptRootBlockDevice, "is the same setting as %s, and they disagree; remove one of them", args.VolumeEncrypted.Path())
	case c.Defaults.Corrected:
		return args.VolumeEncrypted.Else(args.EncryptRootBlockDevice)
	case former && !args.VolumeEncrypted.IsSet():
		s.Problems.Warn(args.EncryptRootBlockDevice, "is ignored, so the volume may not be encrypted; use nodeRootVolumeEncrypted, or %s", core.UseEdition)
	}
	return args.VolumeEncrypted
}

// publishedDevices returns the devices of the images that AWS publishes.
func publishedDevices(os ami.OS) devices {
	switch os {
	case ami.Bottlerocket:
		return devices{"/dev/xvda", "/dev/xvdb"}
	case ami.Windows:
		return devices{"/dev/sda1", "/dev/sda1"}
	default:
		return devices{"/dev/xvda", "/dev/xvda"}
	}
}

// devicesOf returns the devices of any image. pulumi-eks takes the first for the root.
func devicesOf(image aws.Image, os ami.OS, corrected bool) devices {
	found := devices{Root: image.RootDevice}
	for _, device := range image.Devices {
		if os == ami.Bottlerocket && device.Name != image.RootDevice || os != ami.Bottlerocket && !corrected {
			found.Data = device.Name
			break
		}
	}
	found.Data = cmp.Or(found.Data, found.Root)
	return found
}

func (l *launch) devices(s *scope.Scope) prop.Value[devices] {
	if !l.AMIID.IsSet() || l.kind == userdata.Managed && !l.c.Defaults.Corrected {
		return prop.Map(l.os, publishedDevices)
	}
	image := aws.Needed(aws.LookUpImage(s, l.AMIID), "%s: cannot read the image %s; check the id and the region, and that it is shared with this account", l.AMIID.Path(), l.AMIID)
	return prop.Derive(func(r *prop.Reader) devices { return devicesOf(image.Get(r), l.os.Get(r), l.c.Defaults.Corrected) })
}

// disks returns the volumes to send. The first holds containers.
func (l *launch) disks(s *scope.Scope) prop.Value[[]disk] {
	return prop.Derive(func(r *prop.Reader) []disk {
		data := l.containerVolume()
		if _, given := data.Lookup(r); !given && (l.kind != userdata.CloudFormation || l.os.Get(r) != ami.Bottlerocket) {
			return []disk{}
		}
		on := l.devices(s).Get(r)
		disks := []disk{{Device: on.Data, IsRoot: on.Data == on.Root, Volume: data}}
		if l.c.Defaults.HardenedNodes && on.Data != on.Root {
			own := data.Fields()
			disks = append(disks, disk{Device: on.Root, IsRoot: true, Volume: prop.Of(volume{Type: prop.Of("gp3"), Encrypted: own.Encrypted, KMSKeyID: own.KMSKeyID})})
		}
		return disks
	})
}

// blockDeviceMappings returns the disks as a launch template spells them, with flags as text.
func (l *launch) blockDeviceMappings(s *scope.Scope) prop.Value[[]prop.Object] {
	return prop.Each(l.disks(s), func(value prop.Value[disk]) prop.Value[prop.Object] {
		return prop.Map(value, func(d disk) prop.Object {
			flags := d.Volume.Fields()
			return prop.Object{"deviceName": d.Device, "ebs": prop.Merge(d.Volume, prop.Build[volume](prop.Object{
				"encrypted": asText(flags.Encrypted), "deleteOnTermination": asText(flags.DeleteOnTermination),
			}))}
		})
	})
}

func asText(flag prop.Value[bool]) prop.Value[string] { return prop.Map(flag, strconv.FormatBool) }
