// Package existing reads a cluster that something else has made, and presents it to
// other components as a Cluster presents its own.
package existing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Args stands for a cluster that eksctl, Terraform, the console or another stack has made.
// It only reads the cluster, and serves as the `cluster` input of every other resource.
type Args struct {
	// Name is the cluster's name in EKS, in the account and region of the AWS provider.
	Name prop.Value[string] `pulumi:"name,required,trim"`
	// Edition is the edition of the node groups and add-ons that are made for the cluster. The
	// default is the setting `eks:edition`, or else `2026`.
	Edition prop.Value[edition.Edition] `pulumi:"edition,plain"`

	// PrivateSubnetIDs are the subnets for nodes that name none. The default is those of the
	// control plane's that are private, or all of them if none is.
	PrivateSubnetIDs prop.Value[[]string] `pulumi:"privateSubnetIds,trim"`
	// CNIHasRole says that the VPC CNI has a role of its own, so that the node roles which
	// Slipway makes can do without its permissions.
	CNIHasRole prop.Value[bool] `pulumi:"cniHasRole,plain"`
	// Tags are put on what other resources make for the cluster, and never on the cluster.
	Tags aws.Tags `pulumi:"tags"`

	// TokenCommand is the program that the kubeconfig runs. The default is the setting
	// `eks:tokenCommand`, or else the edition's.
	TokenCommand prop.Value[core.TokenCommand] `pulumi:"tokenCommand,plain"`
	// Credentials says as whom the kubeconfig signs in. By default it names the AWS
	// provider's profile, if that has one.
	Credentials prop.Value[core.KubeconfigOptions] `pulumi:"providerCredentialOpts"`
	// Proxy is the URL of an HTTP proxy that reaches the cluster's endpoint. It goes into the
	// kubeconfig, which is secret if the URL has a password.
	Proxy prop.Value[string] `pulumi:"proxy,trim"`
}

// Outputs are those of an ExistingCluster.
type Outputs struct {
	core.Outputs
	// ClusterSecurityGroupID is the security group that EKS made for the cluster.
	ClusterSecurityGroupID prop.Value[string] `pulumi:"clusterSecurityGroupId,expected"`
}

// New builds an ExistingCluster.
func New(s *scope.Scope, args Args) (Outputs, error) {
	s.RefuseStrays()
	settings := core.ReadSettings(s)
	core.Incomplete(s, args.Edition, args.TokenCommand, args.CNIHasRole)
	// No running stack of pulumi-eks holds this component, so nothing calls for legacy.
	chosen := cmp.Or(args.Edition.Peek(), settings.Edition.Peek(), edition.Y2026)
	defaults := chosen.Defaults()
	command := cmp.Or(args.TokenCommand.Peek(), settings.TokenCommand.Peek(), core.TokenCommand(defaults.TokenCommand), "aws")
	core.CheckTokenCommand(s, command, false)
	proxy := core.ReadProxy(s, args.Proxy, prop.Error)
	if args.PrivateSubnetIDs.Given() && !prop.NonEmpty(args.PrivateSubnetIDs).Given() {
		s.Problems.Add(args.PrivateSubnetIDs, "is empty; list the subnets, or remove it to use the control plane's")
	}
	id := find(s, args.Name)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}

	cluster := aws.Cluster{Resource: s.Read(aws.ClusterToken, s.Name+core.EKSClusterSuffix, id)}
	credentials := args.Credentials.Fields()
	credentials.Profile = credentials.Profile.Else(profileOf(s, cluster))
	kubeconfig := core.Kubeconfig{KubeconfigOptions: credentials, Cluster: cluster, Command: command, Proxy: proxy}
	return Outputs{
		ClusterSecurityGroupID: cluster.SecurityGroupID(),
		Outputs: core.Outputs{
			Core: prop.Of(args.coreData(cluster, kubeconfig)), EKSCluster: cluster, Edition: prop.Of(chosen),
			Kubeconfig: kubeconfig.Object(), KubeconfigJSON: kubeconfig.JSON(),
			// A cluster that is made again keeps its name and ARN, but never its endpoint.
			ClusterIdentifier: cluster.Text("endpoint"),
			OIDCProviderURL:   cluster.IssuerURL().Or(""),
			OIDCIssuer:        prop.Map(cluster.IssuerURL().Or(""), func(url string) string { return strings.TrimPrefix(url, "https://") }),
			OIDCProviderARN:   oidcProviderARN(s, cluster),
			Traits: prop.Of(core.Traits{
				ChangeGuard: settings.ChangeGuard.Or(defaults.ChangeGuard).Peek(), TokenCommand: command,
				AuthenticationMode: cluster.AuthenticationMode().Peek(), IPv6: cluster.IsIPv6().Peek(),
				AutoMode:   prop.Output[bool](cluster.Resource, "computeConfig.enabled").Peek(),
				CNIHasRole: args.CNIHasRole.Peek(),
				// Its nodes may be of any kind and from any tool, so there is no telling that it has none.
				HasCapacity: true,
			}),
		},
	}, nil
}

func (args Args) coreData(cluster aws.Cluster, kubeconfig core.Kubeconfig) core.CoreData {
	// EKS lists them in no fixed order, and a new order would show as a change.
	subnets := prop.Map(prop.Output[[]string](cluster.Resource, "vpcConfig.subnetIds"), func(ids []string) []string {
		return slices.Sorted(slices.Values(ids))
	})
	return core.CoreData{
		Cluster: cluster, Endpoint: cluster.Text("endpoint"), Kubeconfig: kubeconfig.Object(),
		VPCID: cluster.Text("vpcConfig.vpcId"), SubnetIDs: subnets, PrivateSubnetIDs: args.PrivateSubnetIDs, Tags: args.Tags,
		InstanceRoles: prop.Of([]aws.Role{}), NodeGroupOptions: prop.Of(core.ClusterNodeGroupOptions{}),
	}
}
