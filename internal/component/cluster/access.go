package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type accessArgs struct {
	// AuthenticationMode says where the cluster learns who may come in. The default is `API`
	// in edition 2026, and `CONFIG_MAP` in `legacy`. It moves one step an update, and never back.
	AuthenticationMode prop.Value[AuthenticationMode] `pulumi:"authenticationMode,plain"`
	// AccessEntries let IAM principals in, under keys of your choice. They need a mode with `API`.
	AccessEntries prop.Value[map[string]core.AccessEntry] `pulumi:"accessEntries,plain,plainItems"`
	// CreatorIsAdmin makes an administrator of whoever creates the cluster, as it does by
	// default. Turn it off to give that principal an entry of your own. EKS reads it only
	// at creation, so a later change has no effect.
	CreatorIsAdmin prop.Value[bool] `pulumi:"bootstrapClusterCreatorAdminPermissions"`
	awsAuthArgs
}

// AuthenticationMode says where a cluster learns who may come in.
type AuthenticationMode string

// The modes, in the order in which a cluster moves through them.
const (
	configMapMode = "CONFIG_MAP"
	bothModes     = "API_AND_CONFIG_MAP"
	apiMode       = "API"
)

// Values implements [prop.Enum].
func (AuthenticationMode) Values() []prop.EnumValue {
	const advice = "AWS has deprecated aws-auth; move on to API."
	return []prop.EnumValue{
		{Name: "ConfigMap", Value: configMapMode, Description: "From the aws-auth ConfigMap.", Deprecated: advice},
		{Name: "ApiAndConfigMap", Value: bothModes, Description: "From access entries, and then from aws-auth.", Deprecated: advice},
		{Name: "Api", Value: apiMode, Description: "From access entries."},
	}
}

// Closed implements [prop.ClosedEnum].
func (AuthenticationMode) Closed() {}

func (p *plan) hasAWSAuth() bool { return p.c.Traits.AuthenticationMode != apiMode }

func (p *plan) hasEntries() bool { return p.c.Traits.AuthenticationMode != configMapMode }

func (p *plan) checkAccess(s *scope.Scope) {
	args := p.args
	core.Incomplete(s, args.AuthenticationMode, args.AccessEntries)
	if !p.hasEntries() {
		for _, input := range []prop.Any{args.AccessEntries, args.AutoMode.If(p.c.Traits.AutoMode)} {
			if input.Node().V != nil {
				s.Problems.Add(input, "needs access entries; set authenticationMode to %s, or to %s if the cluster exists", apiMode, bothModes)
			}
		}
	}
	p.checkAWSAuth(s)
}

func (p *plan) accessConfig() prop.Value[any] {
	return prop.When(p.mode.Given() || p.args.CreatorIsAdmin.Given(), prop.Object{
		"authenticationMode": p.mode, "bootstrapClusterCreatorAdminPermissions": p.args.CreatorIsAdmin.Or(true),
	})
}

// admit lets the nodes and the program's principals in, and returns what does so.
func (p *plan) admit(s *scope.Scope, c *core.Cluster, podRole aws.Role) (access []prop.Any) {
	var entries []prop.Value[core.AccessEntry]
	if p.hasEntries() && p.nodeRole.single() {
		arn := prop.Items(c.InstanceRoles)[0].Fields().Text("arn")
		entry := core.NodeEntry(s, arn, core.LinuxNode)
		entries = append(entries, prop.Of(entry))
		access = append(access, core.NewAccessEntry(s, s.Name+"-defaultNodeGroupInstanceRole", *c, entry,
			scope.Adopt(core.ExistingEntry(s, *c, arn, core.LinuxNode).If(p.before.succeeded() && !p.hadNodeEntry()))))
	}
	for key, entry := range prop.Entries(p.args.AccessEntries) {
		entries = append(entries, entry)
		access = append(access, core.NewAccessEntry(s, s.Name+"-"+key, *c, entry.Fields()))
	}
	c.AccessEntries, c.NodeAccess = prop.List(entries...), p.awsAuth(s, *c, podRole)
	return append(access, c.NodeAccess)
}

// hadNodeEntry reports whether the last update made the node role's entry. When a cluster
// leaves CONFIG_MAP, EKS makes one itself for each role that a managed group has.
func (p *plan) hadNodeEntry() bool {
	return prop.At[string](p.before.outputs.Core, "accessEntries.0.type").Peek() == string(core.LinuxNode)
}
