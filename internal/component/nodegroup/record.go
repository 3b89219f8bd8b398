package nodegroup

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A record is what a group keeps in its outputs for the next update to compare with.
type record struct {
	// Name is the name of the node group or the Auto Scaling group in AWS.
	Name prop.Value[string] `pulumi:"name"`
	Size prop.Value[size]   `pulumi:"size"`
	// Rolls and Replaces hold, in brief, the properties whose change does that to the nodes.
	Rolls    prop.Value[map[string]string] `pulumi:"rolls"`
	Replaces prop.Value[map[string]string] `pulumi:"replaces"`
}

// Record is a group's memory, for a cluster to keep on behalf of its default group.
type Record = prop.Value[record]

type remembered struct {
	Record Record `pulumi:"record,hidden"`
}

// recall returns the record of the group's last update, which is read only when needed.
func recall(s *scope.Scope) Record { return scope.Previous[remembered](s).Fields().Record }

// digestMark begins the brief form of a value that is too long to show.
const digestMark = "#"

// brief returns properties as short texts, leaving out those that are absent.
func brief(properties ...prop.Object) prop.Value[map[string]string] {
	const longest = 60
	entries := map[string]prop.Value[string]{}
	for _, object := range properties {
		for name, property := range object {
			entries[name] = prop.Map(prop.Build[any](property), func(content any) string {
				text := jsfmt.JSON(content)
				if len(text) > longest {
					return digestMark + core.ShortHash(text)
				}
				return text
			}).WithoutDependencies()
		}
	}
	return prop.Build[map[string]string](entries)
}

// causes words the properties whose names would not lead a user to an input.
var causes = map[string]string{
	"userData":            "the user data (scripts, labels, taints, kubelet or bootstrap settings)",
	"imageId":             "the image",
	"blockDeviceMappings": "the volumes",
	"rootBlockDevice":     "the root volume",
	"ebsBlockDevices":     "the data volume",
	"networkInterfaces":   "the security groups or public addresses",
	"vpcSecurityGroupIds": "the security groups",
	"tagSpecifications":   "the instances' tags",
	"vpcZoneIdentifiers":  "the subnets",
}

// changes describes how two sets of brief properties differ.
func changes(before, now prop.Value[map[string]string]) []string {
	var described []string
	for name := range prop.Entries(prop.Merge(before, now)) {
		was, is := prop.Entry(before, name), prop.Entry(now, name)
		if was.Node().V == is.Node().V && !is.IsUnknown() {
			continue
		}
		cause := cmp.Or(causes[name], name)
		from, to := cmp.Or(was.Peek(), "nothing"), cmp.Or(is.Peek(), "nothing")
		switch {
		case is.IsUnknown():
			cause += ", perhaps (it is not known until the update)"
		case !was.Node().Secret && !is.Node().Secret && !strings.HasPrefix(from, digestMark) && !strings.HasPrefix(to, digestMark):
			cause += fmt.Sprintf(", from %s to %s", from, to)
		}
		described = append(described, cause)
	}
	return described
}

// announce returns a record once it has said, if the guard is on, what the update does to the nodes.
func announce(s *scope.Scope, c core.Cluster, before Record, now record) Record {
	return prop.Lazy[record](func() prop.Node {
		if old := before.Fields(); c.Traits.ChangeGuard && old.Rolls.Given() {
			effect, why := "replaces the node group %q with a new one", changes(old.Replaces, now.Replaces)
			if why == nil {
				effect, why = "rolls the nodes of %q", changes(old.Rolls, now.Rolls)
			}
			if why != nil {
				s.Problems.Record(prop.Problem{Severity: prop.Warning, Message: "this update " + fmt.Sprintf(effect, s.Name) +
					", because it changes " + strings.Join(why, "; ")})
			}
		}
		return prop.Encode(now)
	})
}
