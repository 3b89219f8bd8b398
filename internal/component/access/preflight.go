package access

import (
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/scope"
)

// preflightAccess judges a ClusterAccess before it makes anything.
func preflightAccess(s *scope.Scope, c core.Cluster, args Args) {
	i, on := inspect.Begin(s, c)
	if !on {
		return
	}
	const remedy = "; set createAccessEntry to false, to add to that entry"
	entry := preflight.Entry{
		Principal: inspect.Input(args.PrincipalARN), Username: inspect.Input(args.Username), Groups: inspect.Texts(args.KubernetesGroups),
	}
	access := &preflight.Access{Entries: preflight.List[preflight.Entry]{Items: []preflight.Entry{entry}}}
	// An entry of a ClusterAccess that exists is its own.
	if args.CreateAccessEntry.Or(true).Peek() && !i.Exists() {
		if creator := i.Creator(); creator != "" {
			access.Taken = append(access.Taken, preflight.Taken{ARN: creator, Why: "is the cluster's creator, for whom EKS makes an entry" + remedy})
		}
		if i.HasEntry(args.PrincipalARN) {
			access.Taken = append(access.Taken, preflight.Taken{ARN: entry.Principal.Value, Why: "has an access entry already" + remedy, MayBeOwn: true})
		}
	}
	i.Judge(access, inspect.Tags(args.Tags))
}
