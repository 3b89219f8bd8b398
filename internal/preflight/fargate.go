package preflight

import "path"

var fargateRules = []Rule{{
	Number: 65, Name: "fargate-profile-valid", Level: Error, Waivers: InLegacy,
	Summary: "A Fargate profile has a public subnet, no selector, or a selector without a namespace.",
	Detail: "Fargate pods get no public address, so they need private subnets; once the cluster exists, that is a warning. " +
		"More than 10 profiles, 5 selectors or 5 labels is a warning, since those quotas can be raised.",
	checks: on(fargateProfileValid),
}}

func fargateProfileValid(r report, f *Fargate) {
	quota := func(at Origin, count, most int, what string) {
		if count > most {
			r.as(Warning).add(at, "has %d %s, and the default quota is %d; remove some, or have the quota raised", count, what, most)
		}
	}
	quota(f.Profiles.Origin, len(f.Profiles.Items), 10, "profiles")
	for _, profile := range f.Profiles.Items {
		for _, s := range profile.Subnets.Items {
			if s.Public {
				r.waived(IfExists, true).add(s.ID.Origin, "%s has a route to an internet gateway, and Fargate takes only private subnets; give it some", s)
			}
		}
		selectors := profile.Selectors
		if selectors.State != Unknown && len(selectors.Items) == 0 {
			r.add(selectors.Origin, "is empty, and a Fargate profile needs a selector; add one with a namespace")
		}
		quota(selectors.Origin, len(selectors.Items), 5, "selectors")
		for _, selector := range selectors.Items {
			if selector.Namespace.State != Unknown && selector.Namespace.Value == "" {
				r.add(selector.Namespace.Origin, "is missing, and each selector needs one; give a namespace, or * for all")
			}
			quota(selector.Labels.Origin, len(selector.Labels.Items), 5, "labels")
		}
	}
}

// covers reports whether a selector's namespace, which may have wildcards, matches one.
func (s Selector) covers(namespace string) bool {
	matches, _ := path.Match(s.Namespace.Value, namespace) // A malformed pattern matches nothing.
	return matches && namespace != ""
}
