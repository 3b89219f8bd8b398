package nodegroup

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/subnet"
)

// privateAmong returns the indexes of the subnets that are known to be private. It is for
// warnings, so it goes by the cluster's lists where it can, and never fails.
func privateAmong(s *scope.Scope, c core.Cluster, ids prop.Value[[]string]) []int {
	ids = ids.Recover(func(error) prop.Value[[]string] { return prop.Value[[]string]{} })
	items, listed := prop.Items(ids), c.PrivateSubnetIDs.Peek()
	verdicts := make([]prop.Value[bool], len(items))
	for i, id := range items {
		if slices.Contains(listed, id.Peek()) {
			verdicts[i] = prop.Of(true)
		} else if !slices.Contains(c.PublicSubnetIDs.Peek(), id.Peek()) && c.Settings.Advises() {
			verdicts[i] = prop.Map(aws.LookUpRoutes(s, id), func(routes aws.Routes) bool { return !subnet.HasInternetGateway(routes.List()) })
			scope.Prefetch(verdicts[i])
		}
	}
	var private []int
	for i, verdict := range verdicts {
		if verdict.Peek() {
			private = append(private, i)
		}
	}
	return private
}
