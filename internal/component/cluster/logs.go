package cluster

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

type logArgs struct {
	// LogTypes are the control plane's logs to send to CloudWatch. Edition 2026 sends
	// `audit` and `authenticator` by default, and `legacy` none.
	LogTypes prop.Value[[]string] `pulumi:"enabledClusterLogTypes" oneof:"api audit authenticator controllerManager scheduler"`
	// CreateLogGroup makes the log group, which is then deleted with the cluster, and takes
	// over one that EKS has made. That is the default in edition 2026 if any log is sent.
	// Otherwise EKS makes one that keeps everything, and outlives the cluster.
	CreateLogGroup prop.Value[bool] `pulumi:"createLogGroup,plain"`
	// LogRetentionDays is how long that group keeps logs, or 0 for ever. The default is 90.
	LogRetentionDays prop.Value[int] `pulumi:"logRetentionDays"`
	// LogKeyARN is a KMS key of your own for that group.
	LogKeyARN prop.Value[string] `pulumi:"logKmsKeyArn,trim"`
}

const defaultRetentionDays = 90

type logs struct {
	types    prop.Value[[]string]
	hasGroup bool
}

func (p *plan) planLogs(s *scope.Scope) logs {
	types := p.args.LogTypes.Else(prop.Of(p.c.Defaults.LogTypes))
	return logs{types, core.Decide(s, p.args.CreateLogGroup, p.c.Defaults.LogGroup && prop.NonEmpty(types).Given())}
}

func (p *plan) checkLogs(s *scope.Scope) {
	for _, input := range []prop.Any{p.args.LogRetentionDays, p.args.LogKeyARN} {
		if input.Node().V != nil && !p.logs.hasGroup {
			s.Problems.Add(input, "is for the cluster's log group, and it makes none; set createLogGroup, or remove this")
		}
	}
}

// logGroup makes the group that EKS writes to, which must exist first and bear the cluster's name.
func (p *plan) logGroup(s *scope.Scope) prop.Resource {
	if !p.logs.hasGroup {
		return prop.Resource{}
	}
	name := prop.Map(p.name.expected, func(cluster string) string { return "/aws/eks/" + cluster + "/cluster" })
	// The logs of another's cluster with the same name must not go with this stack.
	leftOver := prop.Then(aws.Optional(aws.LogGroups(s, name)), func(groups []string) prop.Value[string] {
		found := slices.Contains(groups, name.Peek()) && p.ownsName(s)
		if found && !p.before.LogGroup.Peek() && !p.args.LogRetentionDays.Given() {
			s.Problems.Warn(p.args.LogRetentionDays, "is %d unless it is given, and this update takes over the log group %s, "+
				"so older logs are deleted; set it to 0 to keep them", defaultRetentionDays, name)
		}
		return name.If(found)
	})
	return s.Register(aws.LogGroupToken, s.Name+"-logs", prop.Object{
		"name": name, "retentionInDays": p.args.LogRetentionDays.Or(defaultRetentionDays), "kmsKeyId": p.args.LogKeyARN.IfSet(), "tags": p.c.Tags,
	}, scope.Adopt(leftOver), scope.If(p.overlaps(), scope.CreateBeforeReplace()))
}
