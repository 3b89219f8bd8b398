package cluster

import (
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type fargateArgs struct {
	// Fargate runs pods on Fargate in place of a default node group. With `true`, those in
	// `default` and `kube-system` do.
	Fargate prop.Value[prop.Union[bool, FargateProfile]] `pulumi:"fargate"`
	// FargateProfiles are further profiles, under keys of your choice. Each needs `selectors`.
	// They leave the default node group alone.
	FargateProfiles prop.Value[map[string]FargateProfile] `pulumi:"fargateProfiles,plain"`
}

// FargateProfile says which pods run on Fargate. Any change but to its tags replaces it.
type FargateProfile struct {
	// Selectors pick the pods. The default for `fargate` is all in `default` and `kube-system`.
	Selectors prop.Value[[]aws.FargateSelector] `pulumi:"selectors"`
	// SubnetIDs are the pods' subnets, of which the private ones are used. The default is the cluster's.
	SubnetIDs prop.Value[[]string] `pulumi:"subnetIds,trim"`
	// RoleARN is the role with which Fargate pulls images and joins the cluster. By default
	// the cluster makes one for all its profiles.
	RoleARN prop.Value[string] `pulumi:"podExecutionRoleArn,trim"`
	// Name is the profile's name in EKS. By default it is generated, so that a replacement
	// can be made before the old profile goes.
	Name prop.Value[string] `pulumi:"fargateProfileName"`
	// Tags are put on the profile.
	Tags aws.Tags `pulumi:"tags"`
}

type fargate struct {
	// single says that the input fargate asks for a profile, which is then the first.
	single bool
	// displacesNodes says that there is no default node group because of it.
	displacesNodes bool
	profiles       []profile
}

type profile struct {
	FargateProfile
	resourceName string
}

func (f fargate) exists() bool { return len(f.profiles) > 0 }

func (p *plan) planFargate(s *scope.Scope) fargate {
	choice := p.args.Fargate.Fields()
	f := fargate{single: p.args.Fargate.IsSet()}
	f.displacesNodes = p.truthy(s, choice.A, "there is no default node group") || f.single
	if f.single {
		first := choice.B.Fields()
		if p.args.Fargate.IsUnknown() {
			first.RoleARN = first.RoleARN.If(false)
		}
		first.Selectors = first.Selectors.Or([]aws.FargateSelector{{Namespace: prop.Of("default")}, {Namespace: prop.Of("kube-system")}})
		f.profiles = append(f.profiles, profile{first, profileName(s.Name, "fargateProfile")})
	}
	core.Incomplete(s, p.args.FargateProfiles)
	for key, value := range prop.Entries(p.args.FargateProfiles) {
		f.profiles = append(f.profiles, profile{value.Fields(), profileName(s.Name, "fargate-"+key)})
	}
	return f
}

// profileName avoids the prefix eks-, which EKS keeps for itself.
func profileName(cluster, suffix string) string {
	if strings.HasPrefix(strings.ToLower(cluster+"-"), "eks-") {
		return strings.Replace(cluster, "-", "_", 1) + suffix
	}
	return cluster + "-" + suffix
}

func (p *plan) checkFargate(s *scope.Scope) {
	for _, profile := range p.fargate.profiles {
		if !profile.Selectors.Given() {
			s.Problems.Add(profile.Selectors, "is needed; name the namespaces whose pods run on Fargate")
		}
	}
}

// runsCoreDNS reports whether a profile may take CoreDNS's pods.
func (f fargate) runsCoreDNS() bool {
	return slices.ContainsFunc(f.profiles, func(profile profile) bool {
		return profile.Selectors.IsUnknown() || slices.ContainsFunc(profile.Selectors.Peek(), func(selector aws.FargateSelector) bool {
			namespace := selector.Namespace.Peek()
			return namespace == "kube-system" || selector.Namespace.IsUnknown() || strings.ContainsAny(namespace, "*?")
		})
	})
}

func (p *plan) podExecutionRole(s *scope.Scope) aws.Role {
	if !slices.ContainsFunc(p.fargate.profiles, func(profile profile) bool { return !profile.RoleARN.IsSet() }) {
		return aws.Role{}
	}
	return core.NewRole(s, s.Name+"-podExecutionRole", core.RoleSpec{
		Trust: core.ServiceTrust("eks-fargate-pods"), ManagedPolicies: []string{"AmazonEKSFargatePodExecutionRolePolicy"}, Tags: p.c.Tags,
	})
}

// mappedPodRoles returns the profiles' roles, each once. EKS puts them in aws-auth too, but
// our next write would erase them. A running legacy stack does not have that of fargate.
func (p *plan) mappedPodRoles(made aws.Role) prop.Value[[]string] {
	profiles := p.fargate.profiles
	if p.fargate.single && !p.c.Defaults.Corrected && len(profiles) == 1 {
		profiles = nil
	}
	return prop.Derive(func(r *prop.Reader) (arns []string) {
		for _, profile := range profiles {
			if arn := profile.RoleARN.IfSet().Else(made.Text("arn")).Get(r); !slices.Contains(arns, arn) {
				arns = append(arns, arn)
			}
		}
		return arns
	})
}

// fargateProfiles makes the profiles, once aws-auth has been written.
func (p *plan) fargateProfiles(s *scope.Scope, c *core.Cluster, role aws.Role, access []prop.Any) (made []prop.Any) {
	for i, profile := range p.fargate.profiles {
		resource := s.Register(aws.FargateProfileToken, profile.resourceName, prop.Object{
			"clusterName":         c.Cluster.Name(),
			"fargateProfileName":  profile.Name,
			"podExecutionRoleArn": profile.RoleARN.IfSet().Else(role.Text("arn")),
			"selectors":           profile.Selectors,
			"subnetIds":           core.WorkerSubnets(s, c.Defaults, p.podSubnets(profile)),
			"tags":                c.Tagged(profile.Tags),
		}, scope.After(access...))
		if made = append(made, resource); i == 0 && p.fargate.single {
			c.FargateProfile.Resource = resource
		}
	}
	return made
}

// podSubnets returns the subnets among which a profile takes the private ones.
func (p *plan) podSubnets(profile profile) prop.Value[[]string] {
	return prop.NonEmpty(profile.SubnetIDs).Else(prop.NonEmpty(p.c.PrivateSubnetIDs).If(p.c.Defaults.Corrected)).Else(p.c.SubnetIDs)
}
