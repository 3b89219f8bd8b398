package cluster_test

import (
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/cluster"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/scope"
)

var clusterDefinition = scope.Define(core.ClusterToken, cluster.New)

// The inputs that choose an edition.
const (
	legacy = `edition: legacy`
	y2026  = `edition: "2026"`
)

// newEngine returns a stack without preflight, so that only the component's own messages show.
func newEngine(t *testing.T) *enginetest.Engine {
	e := enginetest.New(t)
	e.Config["eks:preflight"] = "off"
	return e
}

// theCluster is the Cluster "c" in the fake account's VPC.
func theCluster(inputs ...any) enginetest.Step {
	return enginetest.Component(clusterDefinition, "c", append([]any{enginetest.Network}, inputs...)...)
}

// controlPlane returns the EKS cluster of theCluster.
func controlPlane(run *enginetest.Run) *enginetest.Resource {
	return run.Get(aws.ClusterToken, "c-eksCluster")
}

// outputsOf returns the outputs of theCluster.
func outputsOf(run *enginetest.Run) enginetest.Value { return run.Get(core.ClusterToken, "c").Outputs }
