package nodegroup

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// selfManaged is the plan for what a NodeGroup and a NodeGroupV2 have alike.
type selfManaged struct {
	launch
	args    core.SelfManaged
	subnets prop.Value[[]string]
	// profile is the name of the instance profile, and is absent if the group is to make one.
	profile prop.Value[string]
}

func planSelfManaged(s *scope.Scope, c core.Cluster, kind userdata.Kind, args core.SelfManaged, instanceTypes prop.Value[[]string]) *selfManaged {
	inherited := c.NodeGroupOptions.Fields()
	g := &selfManaged{
		args:    args,
		subnets: args.SubnetIDs.Else(c.NodeSubnets(s)),
		profile: profileName(args).Else(profileName(inherited.SelfManaged)),
		launch: launch{
			Machine: args.Machine, kind: kind, c: c, volumeSize: args.VolumeSize,
			instanceTypes: instanceTypes.Else(prop.List(args.InstanceType.IfSet().Or(defaultInstanceType)).At(args.InstanceType.Path())),
			kubeletArgs:   args.KubeletExtraArgs, bootstrapArgs: args.BootstrapExtraArgs, wholeUserData: args.UserDataOverride,
			keyName: args.KeyName, publicKey: args.PublicKey, publicIP: args.PublicIP.Else(prop.Of(true).If(!c.Defaults.HardenedNodes)),
			taints: func(r *prop.Reader) []userdata.Taint {
				byKey, given := args.Taints.Lookup(r)
				if !given {
					return nil
				}
				taints := []userdata.Taint{}
				for key := range prop.Entries(args.Taints) {
					taints = append(taints, userdata.Taint{Key: key, Value: byKey[key].Value.Get(r), Effect: byKey[key].Effect.Get(r)})
				}
				return taints
			},
		},
	}
	g.VolumeEncrypted = withFormerEncryption(s, c, args)
	g.resolve(s)
	return g
}

func profileName(args core.SelfManaged) prop.Value[string] {
	return args.InstanceProfileName.IfSet().Else(args.InstanceProfile.ID())
}

func (g *selfManaged) size() size {
	return size{g.args.MinSize, g.args.DesiredCapacity, g.args.MaxSize}
}

func (g *selfManaged) check(s *scope.Scope) {
	args := g.args
	g.launch.check(s)
	g.checkImage(s)
	g.checkUserData(s, false)
	s.Problems.Conflict(args.UserDataOverride.IfSet(), args.NodeUserData.IfSet(), args.Labels, args.Taints, args.KubeletExtraArgs.IfSet(),
		args.BootstrapExtraArgs.IfSet(), args.KubeletConfig)
	if args.UserDataOverride.IsSet() && !args.UserDataOverride.IsUnknown() {
		for _, input := range []prop.Any{args.BottlerocketSettings, args.NodeadmExtraOptions} {
			g.c.Ignored(s, input, "has no effect, as nodeUserDataOverride is the whole user data; remove one of them")
		}
	}
	g.checkSecurityGroup(s)
	g.checkProfile(s)
	if !args.SubnetIDs.Given() && !g.c.PrivateSubnetIDs.Given() && !g.c.PublicSubnetIDs.Given() {
		core.Need(s, g.c.SubnetIDs)
	}
	if !args.PublicIP.Given() && !g.c.Defaults.HardenedNodes && len(privateAmong(s, g.c, g.subnets)) > 0 {
		s.Problems.Warn(args.PublicIP, "is true by default, so nodes in private subnets get public addresses, which are charged for and of no use; set it to false, or %s", core.UseEdition)
	}
}

func (g *selfManaged) checkSecurityGroup(s *scope.Scope) {
	args := g.args
	s.Problems.Conflict(args.SecurityGroupID.IfSet(), args.SecurityGroup)
	s.Problems.Conflict(args.IngressRuleID.IfSet(), args.IngressRule)
	if !g.hasSecurityGroup() {
		core.Need(s, g.c.VPCID)
		for _, rule := range []prop.Any{args.IngressRule, args.IngressRuleID.IfSet()} {
			g.c.Ignored(s, rule, "has no effect without nodeSecurityGroup or nodeSecurityGroupId; remove it")
		}
		return
	}
	if !args.IngressRule.Given() && !args.IngressRuleID.IsSet() {
		s.Problems.Add(args.IngressRule, "is needed with a security group of your own; give it or clusterIngressRuleId: the rule that lets that group reach the control plane")
	}
	own, ownKnown := g.securityGroupID().Known()
	if clusters, ok := g.c.NodeGroupOptions.Fields().SecurityGroup.ID().Known(); ok && ownKnown && own != clusters && g.c.NodeSecurityGroupTags.Node().V != nil {
		s.Problems.Add(args.SecurityGroup, "is not the cluster's node security group, to which its nodeSecurityGroupTags apply; use that group, or remove those tags")
	}
}

func (g *selfManaged) hasSecurityGroup() bool {
	return g.args.SecurityGroup.Given() || g.args.SecurityGroupID.IsSet()
}

func (g *selfManaged) securityGroupID() prop.Value[string] {
	return g.args.SecurityGroupID.IfSet().Else(g.args.SecurityGroup.ID())
}

// A Placed group has been given its security groups.
type Placed struct {
	// SecurityGroup is the nodes' security group, unless it was given by id.
	SecurityGroup aws.SecurityGroup `pulumi:"nodeSecurityGroup"`
	// SecurityGroupID is that group's id.
	SecurityGroupID prop.Value[string] `pulumi:"nodeSecurityGroupId,expected"`
	// ExtraSecurityGroups are the groups in `extraNodeSecurityGroups`.
	ExtraSecurityGroups prop.Value[[]aws.SecurityGroup] `pulumi:"extraNodeSecurityGroups,expected"`
}

// place makes the nodes' security group if they have none. The ids of all their groups
// are ready when the rules are.
func (g *selfManaged) place(s *scope.Scope) (Placed, prop.Value[[]string]) {
	placed := Placed{g.args.SecurityGroup, g.securityGroupID(), g.ExtraSecurityGroups.Or([]aws.SecurityGroup{})}
	rule, ours := g.args.IngressRule, prop.Of(true)
	if g.hasSecurityGroup() {
		ours = prop.Derive(func(r *prop.Reader) bool { return placed.SecurityGroupID.Get(r) == g.c.NodeSecurityGroup.ID().Get(r) })
	} else {
		made := MakeSecurityGroup(s, g.c)
		placed.SecurityGroup, placed.SecurityGroupID, rule = made.Group, made.Group.ID(), made.Ingress
	}
	shared := prop.Then(ours.If(sharesEKSGroup(g.c)), func(ours bool) prop.Value[[]string] { return prop.List(g.c.Cluster.SecurityGroupID()).If(ours) })
	return placed, prop.Concat(prop.List(placed.SecurityGroupID), shared, g.extraSecurityGroups()).After(rule, g.args.IngressRuleID)
}
