package core

import (
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Settings are the package's keys in the stack's configuration, and the inputs of its
// provider. They reach programs that use the SDKs of pulumi-eks, which cannot pass new
// inputs. An input wins over a setting.
type Settings struct {
	// Edition is the edition of every cluster that names none.
	Edition prop.Value[edition.Edition] `pulumi:"edition"`
	// TokenCommand is the program that kubeconfigs run to get a token.
	TokenCommand prop.Value[TokenCommand] `pulumi:"tokenCommand"`
	// SubnetDiscovery maps a Cluster's name in the program to its `subnetDiscovery`.
	SubnetDiscovery prop.Value[map[string]SubnetDiscovery] `pulumi:"subnetDiscovery"`
	// IdentifyCluster is the default for each Cluster's `identifyCluster`.
	IdentifyCluster prop.Value[bool] `pulumi:"identifyCluster"`
	// ProxyInKubeconfig is the default for each Cluster's `proxyInKubeconfig`.
	ProxyInKubeconfig prop.Value[bool] `pulumi:"proxyInKubeconfig"`
	// ChangeGuard is the default for each Cluster's `changeGuard`.
	ChangeGuard prop.Value[bool] `pulumi:"changeGuard"`
	// AllowReplacement is the default for each Cluster's `allowReplacement`.
	AllowReplacement prop.Value[string] `pulumi:"allowReplacement,trim"`
	// Preflight says what becomes of the mistakes that preflight finds. The default is `on`.
	Preflight prop.Value[PreflightMode] `pulumi:"preflight"`
	// IgnoreRules lists preflight rules to skip, by the names that `slipway rules` shows.
	IgnoreRules prop.Value[[]string] `pulumi:"ignoreRules,trim"`
}

// ReadSettings returns the settings, and records any problem in them.
func ReadSettings(s *scope.Scope) Settings { return scope.Settings[Settings](s) }

// Advises reports whether something may be looked up only for the sake of a warning.
func (settings Settings) Advises() bool { return settings.Preflight.Peek() != "off" }

// TokenCommand is a program that gets a token for a cluster.
type TokenCommand string

// Values implements [prop.Enum].
func (TokenCommand) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "Aws", Value: "aws", Description: "Runs `aws eks get-token`, which needs the AWS CLI."},
		{Name: "Slipway", Value: "slipway", Description: "Runs `slipway token`."},
	}
}

// Closed implements [prop.ClosedEnum].
func (TokenCommand) Closed() {}

// PreflightMode says what becomes of the mistakes that preflight finds.
type PreflightMode string

// Values implements [prop.Enum].
func (PreflightMode) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "On", Value: "on", Description: "What cannot work is an error, and what is risky is a warning."},
		{Name: "Warn", Value: "warn", Description: "Every finding is a warning."},
		{Name: "Off", Value: "off", Description: "No rule runs, and nothing is looked up for one."},
		{Name: "Strict", Value: "strict", Description: "Every finding is an error, and the rules that are only advice run too."},
	}
}

// Closed implements [prop.ClosedEnum].
func (PreflightMode) Closed() {}

// SubnetDiscovery tags subnets so that load balancers find them.
type SubnetDiscovery struct {
	// Enabled tags the cluster's subnets with the cluster's name, and with the role `elb`
	// or `internal-elb`, by what each subnet is. No tag's value is overwritten. A destroy
	// removes the cluster's tag and keeps the role tags.
	Enabled prop.Value[bool] `pulumi:"enabled,required,plain"`
	// PublicSubnetIDs are further subnets, without nodes, for internet-facing load balancers.
	PublicSubnetIDs prop.Value[[]string] `pulumi:"publicSubnetIds,trim"`
	// InternalSubnetIDs are further subnets, without nodes, for internal load balancers.
	InternalSubnetIDs prop.Value[[]string] `pulumi:"internalSubnetIds,trim"`
	// Exclusive keeps a role tag off the cluster's own subnets where further subnets are
	// named for that role, so that load balancers go only to those.
	Exclusive prop.Value[bool] `pulumi:"exclusive,plain"`
}
