package cluster

import (
	"strings"
	"time"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// CreationRoleToken is the type of the component that NewCreationRole builds.
const CreationRoleToken = "eks:index:ClusterCreationRoleProvider"

const creationRoleSuffix = "-eksClusterCreatorRole"

// CreationRoleArgs makes a role that anyone in the account who is allowed to may assume,
// and an AWS provider that does. A cluster that is created under it belongs to no one person.
type CreationRoleArgs struct {
	// Region is the provider's region.
	Region prop.Value[string] `pulumi:"region,trim"`
	// Profile is the AWS profile with which the provider assumes the role.
	Profile prop.Value[string] `pulumi:"profile"`
}

// CreationRoleOutputs are those of a ClusterCreationRoleProvider.
type CreationRoleOutputs struct {
	// Role is the role, for a cluster's `creationRoleProvider`.
	Role aws.Role `pulumi:"role,expected"`
	// Provider is the AWS provider that assumes it.
	Provider aws.Provider `pulumi:"provider,hidden"`
}

// CreationRoleProvider is a role under which to create a cluster.
type CreationRoleProvider struct {
	// Role is the role.
	Role aws.Role `pulumi:"role,required,plain"`
	// Provider is an AWS provider that assumes it. The role of a ClusterCreationRoleProvider needs none.
	Provider aws.Provider `pulumi:"provider,plain"`
}

// NewCreationRole builds a ClusterCreationRoleProvider.
func NewCreationRole(s *scope.Scope, args CreationRoleArgs) (CreationRoleOutputs, error) {
	core.Enter(s, core.ReadSettings(s).Edition.Peek())
	if err := s.Check(); err != nil {
		return CreationRoleOutputs{}, err
	}
	role := s.Register(aws.RoleToken, s.Name+creationRoleSuffix, prop.Object{
		"description": "Admin access to eks-" + s.Name,
		"assumeRolePolicy": prop.Derive(func(r *prop.Reader) string {
			return policy.CreationRoleTrust(aws.Partition(s).Get(r), aws.LookUpCaller(s).Get(r).AccountID)
		}),
	})
	permissions := s.Under(role).Register(aws.RolePolicyToken, s.Name+"-eksClusterCreatorPolicy", prop.Object{"role": role.ID(), "policy": policy.CreationRolePolicy()})
	provider := s.Under(role).Register(aws.ProviderToken, s.Name+"-eksClusterCreatorEntity", prop.Object{
		"region": args.Region, "profile": args.Profile, "skipCredentialsValidation": "false", "skipRegionValidation": "true",
		"assumeRoles": prop.Map(role.Text("arn"), func(arn string) string { return jsfmt.JSON([]any{map[string]any{"roleArn": arn}}) }),
	}, scope.After(permissions, settled(s, role)), scope.SecretOutputs("accessKey", "secretKey", "token"))
	return CreationRoleOutputs{aws.Role{Resource: role}, aws.Provider{Resource: provider}}, nil
}

// settled is ready when a new role is old enough to be assumed. Only the provider has the
// credentials to try, and it fails for good at its first refusal.
func settled(s *scope.Scope, role prop.Resource) prop.Any {
	const age = 30 * time.Second
	return prop.Map(role.Text("createDate").If(!s.Preview()), func(date string) bool {
		created, err := time.Parse(time.RFC3339, date)
		if err == nil {
			select {
			case <-time.After(min(time.Until(created.Add(age)), age)):
			case <-s.Context().Done():
			}
		}
		return err == nil
	})
}

// creationProvider returns the provider under which the EKS cluster is made, if it has its own.
func (p *plan) creationProvider(s *scope.Scope) aws.Provider {
	given := p.args.CreationRole.Fields()
	return aws.Provider{Resource: given.Provider.Else(prop.Resource{Value: prop.Then(given.Role.Value, func(role prop.Ref) prop.Value[prop.Ref] {
		owner, ok := role.URN.Parent(CreationRoleToken, strings.TrimSuffix(role.URN.Name(), creationRoleSuffix))
		return prop.Output[prop.Ref](s.Component(owner), "provider").If(ok)
	})})}
}
