// Package cluster makes the Cluster component. It first plans: it decides which children
// exist, and judges the inputs against a description of the cluster to come. Only if
// nothing is wrong does it build. Each subject has a file, with its inputs and its part
// of both steps.
package cluster

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/edition"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// New builds a Cluster.
func New(s *scope.Scope, args Args) (Outputs, error) {
	p := newPlan(s, args)
	p.check(s)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}
	return p.build(s), nil
}

// A plan is all that is decided before the first child is made.
type plan struct {
	args    Args
	edition prop.Value[edition.Edition]
	// c describes the cluster to come. What build has yet to make is unknown in it.
	c      core.Cluster
	before *history

	network    network
	mode       prop.Value[string]
	logs       logs
	fargate    fargate
	nodes      nodes
	nodeRole   nodeRole
	oidc       bool
	addons     addons
	connection connection
	discovery  discovery
	guard      guard
	name       name
}

func newPlan(s *scope.Scope, args Args) *plan {
	p := &plan{args: args}
	c := &p.c
	c.Settings = core.ReadSettings(s)
	p.edition = args.Edition.Else(c.Settings.Edition).Or(edition.Legacy)
	core.Incomplete(s, p.edition)
	c.Defaults = core.Enter(s, p.edition.Peek())
	c.Tags, c.NodeSecurityGroupTags = args.Tags, args.NodeSecurityGroupTags

	p.mode = prop.Cast[string](args.AuthenticationMode).Else(prop.Of(c.Defaults.AuthenticationMode).IfSet().At(args.AuthenticationMode.Path()))
	c.Traits = core.Traits{
		ChangeGuard:        args.ChangeGuard.Else(c.Settings.ChangeGuard).Or(c.Defaults.ChangeGuard).Peek(),
		TokenCommand:       args.TokenCommand.Else(c.Settings.TokenCommand).Else(prop.Of(core.TokenCommand(c.Defaults.TokenCommand)).IfSet()).Or("aws").Peek(),
		AuthenticationMode: p.mode.Or(configMapMode).Peek(),
		AutoMode:           core.Decide(s, args.AutoMode.Fields().Enabled, false),
		Windows:            core.Decide(s, args.WindowsSupport, false),
		IPv6:               args.IPFamily.Peek() == "ipv6",
	}
	p.logs = p.planLogs(s)
	p.before = recall(s, c.Traits.ChangeGuard || p.logs.hasGroup)

	p.fargate = p.planFargate(s)
	p.nodes = p.planNodes(s)
	p.nodeRole = p.planNodeRole(s)
	p.network = p.planNetwork(s)
	p.oidc = p.truthy(s, args.CreateOIDCProvider, "the OIDC provider is made")
	c.Traits.HasCapacity = p.nodes.exist || c.Traits.AutoMode || p.fargate.exists()
	c.Traits.SelfManagedNodes = p.nodes.exist && !p.nodes.managed
	p.addons = p.planAddons(s)
	c.Traits.Addons, c.Traits.CNIHasRole = p.addons.names(), p.addons.cni.HasRole()

	p.connection = p.planConnection(s)
	p.guard = p.planGuard(s)
	p.name = p.planName(s)
	p.describe()
	p.discovery = p.planDiscovery(s)
	return p
}

// describe fills in what is known of the cluster before it is made.
func (p *plan) describe() {
	c := &p.c
	c.VPCID, c.SubnetIDs = p.network.vpcID, p.network.subnetIDs
	c.PublicSubnetIDs, c.PrivateSubnetIDs = p.args.PublicSubnetIDs, p.args.PrivateSubnetIDs
	c.Cluster = aws.DescribedCluster(prop.Value[string]{}, prop.Object{
		"name": p.name.expected, "version": p.args.Version.IfSet(),
		"accessConfig":            prop.Object{"authenticationMode": p.mode.Or(configMapMode)},
		"kubernetesNetworkConfig": prop.Object{"ipFamily": p.args.IPFamily.Or("ipv4")},
	})
	c.InstanceRoles = prop.Unknown[[]aws.Role]()
	c.NodeAccess.Resource, c.OIDCProvider.Resource = toCome(p.hasAWSAuth()), toCome(p.oidc)
}

// toCome stands for a child that is yet to be made, if it is to be.
func toCome(exists bool) prop.Resource {
	return prop.Resource{Value: prop.Unknown[prop.Ref]().If(exists)}
}

// truthy reads a flag that pulumi-eks takes for true whenever it is an output.
func (p *plan) truthy(s *scope.Scope, flag prop.Value[bool], effect string) bool {
	if value, known := flag.Known(); known && !value && flag.IsComputed() && !p.c.Defaults.Corrected {
		s.Problems.Warn(flag, "is an output or a secret, so %s although it is false; pass a plain false, or %s", effect, core.UseEdition)
		return true
	}
	return core.Decide(s, flag, flag.Given())
}

func (p *plan) check(s *scope.Scope) {
	judge := p.beginPreflight(s)
	p.checkControlPlane(s)
	p.checkLogs(s)
	p.checkNetwork(s)
	p.checkHybrid(s)
	p.checkAccess(s)
	p.checkNodeRole(s)
	p.checkNodes(s)
	p.checkAutoMode(s)
	p.checkFargate(s)
	p.checkAddons(s)
	p.checkConnection(s)
	p.checkDiscovery(s)
	p.checkChanges(s)
	judge()
}

// build makes the children. Each is sent as soon as those that it needs are ready, and
// one order serves a creation and an upgrade: the control plane, access, the add-ons
// that nodes need, the nodes, and the add-ons that need nodes.
func (p *plan) build(s *scope.Scope) Outputs {
	c := p.c
	c.ClusterIAMRole = p.serviceRole(s)
	autoRole := p.autoModeRole(s)
	egress := p.controlPlaneGroup(s, &c)
	c.Cluster = p.controlPlane(s, c, autoRole.arn)
	reach := p.connect(s, c.Cluster)
	c.Provider = reach.provider
	memory := p.remember(s, c.Cluster, reach)
	s = s.WithProvider("kubernetes", c.Provider.Resource)

	profile := p.nodeIdentity(s, &c)
	podRole := p.podExecutionRole(s)
	access := p.admit(s, &c, podRole)
	hybridRole, hybrid := p.admitHybridNodes(s, c)
	access = slices.Concat(access, hybrid, p.admitAutoModeNodes(s, c, autoRole.arn))
	c.OIDCProvider = p.oidcProvider(s, c)
	group := p.nodeSecurityGroup(s, &c)
	options := p.nodeOptions(profile, group)

	daemons := p.installDaemons(s, &c, access)
	nodes := p.defaultNodes(s, c, options, slices.Concat(access, daemons, egress, []prop.Any{group.Ingress}))
	capacity := append(p.fargateProfiles(s, &c, podRole, access), nodes.Ready())
	deployments := p.installDeployments(s, c, slices.Concat(daemons, capacity))
	c.StorageClasses = p.storageClasses(s, access)
	p.identityProviders(s, c)
	p.capabilities(s, c)
	p.tagSubnets(s, c)

	// What runs on the cluster must go before anything that it needs in order to go.
	needed := slices.Concat(access, daemons, capacity, deployments, egress, []prop.Any{group.Ingress})
	c.Endpoint, c.Kubeconfig = c.Cluster.Text("endpoint"), reach.exported.Object().After(append(needed, reach.healthy)...)
	c.AWSProvider, c.AutoModeNodeRoleName, c.EncryptionConfig = p.creationProvider(s), autoRole.name.Or(""), p.encryptionConfig()
	c.NodeGroupOptions = p.exportedNodeOptions(options)
	memory.Nodes = nodes.Record()
	return Outputs{
		Outputs: core.Outputs{
			Core: prop.Of(c.CoreData), EKSCluster: c.Cluster, Edition: p.edition, Traits: prop.Of(c.Traits),
			Kubeconfig: c.Kubeconfig, KubeconfigJSON: reach.exported.JSON().After(c.Kubeconfig), ClusterIdentifier: reach.identifier,
			OIDCIssuer: issuer(c.Cluster), OIDCProviderURL: c.Cluster.IssuerURL(), OIDCProviderARN: c.OIDCProvider.Text("arn").Or(""),
		},
		tuning:        p.args.reportedTuning(c.Cluster),
		AWSProvider:   aws.Provider{Resource: c.AWSProvider.Else(s.ProviderOf(c.Cluster.Resource))},
		InstanceRoles: c.InstanceRoles, AutoModeNodeRoleName: c.AutoModeNodeRoleName, HybridNodeRoleName: hybridRole.Text("name"),

		ClusterSecurityGroup: c.ClusterSecurityGroup, ClusterSecurityGroupID: c.ClusterSecurityGroup.ID().Else(c.Cluster.SecurityGroupID()),
		NodeSecurityGroup: group.Group, NodeSecurityGroupID: group.Group.ID().Else(c.Cluster.SecurityGroupID()),
		IngressRule: group.Ingress, IngressRuleID: group.Ingress.Text("securityGroupRuleId").Or(""),

		DefaultNodeGroup: p.nodeGroupData(nodes), DefaultManagedNodeGroup: nodes.Managed.NodeGroup, DefaultASGName: autoScalingGroupName(nodes),
		FargateProfileID: c.FargateProfile.ID().Or(""), FargateProfileStatus: c.FargateProfile.Text("status").Or(""),
		Record: prop.Of(memory),
	}
}
