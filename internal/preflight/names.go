package preflight

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var nameRules = []Rule{{
	Number: 1, Name: "names-tags-and-policies-fit", Level: Error,
	Summary: "A name, a tag or a policy is beyond AWS's limits.",
	Detail: "A cluster's name has at most 100 characters and a node group's 63: letters, digits, `-` and `_`, beginning with a letter or a digit. " +
		"A Fargate profile's does not begin with `eks-`. A resource has at most 50 tags, with keys of 128 characters and values of 256. " +
		"A key that begins with `aws:` is AWS's own, and only a warning in `legacy`. A role's inline policies have 10,240 characters in all.",
	Limits: "Names that Pulumi generates, and the provider's default tags, are left to the AWS provider.",
	checks: on(clusterName, on(nodeGroupName), on(profileNames), on(nameLength), on(tagLimits), on(policySize)),
}}

var (
	clusterAlphabet = regexp.MustCompile(`^[0-9A-Za-z][\w-]*$`)
	// EKS is known to be strict about ASCII only in a cluster's name.
	groupAlphabet = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]*$`)
)

func clusterName(r report, c *Cluster) { eksName(r, Name{c.Name, "a cluster", 100}, clusterAlphabet) }

func nodeGroupName(r report, g *NodeGroup) {
	eksName(r, Name{g.Name, "a node group", 63}, groupAlphabet)
	eksName(r, Name{g.NamePrefix, "a node group, before the 26 characters that are added,", 37}, groupAlphabet)
}

func profileNames(r report, f *Fargate) {
	for _, profile := range f.Profiles.Items {
		if strings.HasPrefix(profile.Name.Value, "eks-") {
			r.add(profile.Name.Origin, "%s begins with eks-, which EKS keeps for itself; choose another name", profile.Name)
		}
	}
}

func eksName(r report, name Name, alphabet *regexp.Regexp) {
	nameLength(r, &name)
	if name.Value != "" && !alphabet.MatchString(name.Value) {
		r.add(name.Origin, "%s is not a name that EKS takes; use letters, digits, - and _, and begin with a letter or a digit", name.Text)
	}
}

func nameLength(r report, name *Name) {
	if length := utf8.RuneCountInString(name.Value); length > name.Longest {
		r.add(name.Origin, "%s has %d characters, and the name of %s has at most %d; shorten it", name.Text, length, name.Of, name.Longest)
	}
}

func tagLimits(r report, tags *Tags) {
	const most, longestKey, longestValue = 50, 128, 256
	if len(tags.Items) > most {
		r.add(tags.Origin, "has %d tags, and a resource takes %d; remove some", len(tags.Items), most)
	}
	for _, tag := range tags.Items {
		if length := utf8.RuneCountInString(tag.Key.Value); length > longestKey {
			r.add(tag.Key.Origin, "the key has %d characters, and AWS takes %d; shorten it", length, longestKey)
		}
		if length := utf8.RuneCountInString(tag.Value.Value); length > longestValue {
			r.add(tag.Value.Origin, "%s has %d characters, and AWS takes %d; shorten it", tag.Value, length, longestValue)
		}
		if strings.HasPrefix(tag.Key.Value, "aws:") {
			// The AWS provider drops such a tag without a word.
			r.waived(InLegacy, true).add(tag.Key.Origin, "%s begins with aws:, which AWS keeps for its own tags; choose another key", tag.Key)
		}
	}
}

func policySize(r report, policies *Policies) {
	size := 0
	for _, document := range policies.Items {
		for _, character := range document.Value {
			if !unicode.IsSpace(character) {
				size++
			}
		}
	}
	if size > policies.Largest {
		r.add(policies.Origin, "comes to %d characters, and IAM takes %d for %s; use wildcards, or move statements to a managed policy",
			size, policies.Largest, policies.Of)
	}
}
