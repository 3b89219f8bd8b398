package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-eks/slipway/test/harness"
)

// expectCallsInOrder fails the test unless the calls are just those of the stages, stage by stage.
// A call is spelled as its action and the last name in it.
func expectCallsInOrder(t *testing.T, calls harness.Calls, stages ...[]string) {
	t.Helper()
	var got []string
	for _, call := range calls {
		got = append(got, call.Action+" "+call.Resources[len(call.Resources)-1])
	}
	rest := slices.Clone(got)
	for _, stage := range stages {
		next := rest[:min(len(stage), len(rest))]
		if slices.Sort(next); !slices.Equal(next, slices.Sorted(slices.Values(stage))) {
			break
		}
		rest, stages = rest[len(next):], stages[1:]
	}
	if len(rest)+len(stages) > 0 {
		t.Errorf("the calls stray from their order where %q are due:\n%s", stages, strings.Join(got, "\n"))
	}
}

func TestAnUpgradeRunsInOrderAndNothingFoolsTheGuard(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	held := aws.EKS(http.MethodGet, "/addons/supported-versions?addonName=snapshot-controller&kubernetesVersion=1.34", nil).
		Get("addons", 0, "addonVersions", 0, "addonVersion").String()
	stack := harness.Example(t, "upgrade", harness.Config("subnetIds", harness.SharedVPC(t).PrivateSubnetIDs),
		harness.Config("version", "1.34"), harness.Config("snapshotsVersion", held))
	stack.Up()
	state := stack.State()
	cluster := liveClusterOf(aws, state, "cluster")

	// An upgrade that fails leaves the cluster, and so the guard, where it was.
	fault := harness.Inject(t, harness.Fault{Kind: "fail", Service: "eks", Action: "UpdateClusterVersion", Resource: cluster.name})
	stack.Set(harness.Config("version", "1.35")).TryUp().ExpectFailure("UpdateClusterVersion")
	fault.Remove()
	stack.Set(harness.Config("version", "1.36")).TryPreview().ExpectFailure(`version: changes from "1.34" to "1.36"`, `set it to "1.35"`)

	preview := stack.Set(harness.Config("version", "1.35")).Preview().
		ExpectWarning(`rolls the nodes of "cluster-default"`, `version, from "1.34" to "1.35"`).
		ExpectWarning(`rolls the nodes of "apps"`, `version, from "1.34" to "1.35"`)
	if warnings := strings.Join(preview.Warnings, "\n"); strings.Contains(warnings, `nodes of "databases"`) {
		t.Errorf("a group that is held back is said to roll:\n%s", warnings)
	}
	start := time.Now()
	stack.Up().ExpectChanges(preview.Changes()...)
	expectCallsInOrder(t, harness.APILog(t).Since(start).About(cluster.name).Of("UpdateClusterVersion", "UpdateAddon", "UpdateNodegroupVersion"),
		[]string{"UpdateClusterVersion " + cluster.name},
		[]string{"UpdateAddon eks-pod-identity-agent", "UpdateAddon kube-proxy", "UpdateAddon vpc-cni"},
		[]string{"UpdateNodegroupVersion " + managedGroupName(state, "cluster-default")},
		[]string{"UpdateAddon coredns"},
		[]string{"UpdateNodegroupVersion " + managedGroupName(state, "apps")},
		[]string{"UpdateAddon metrics-server"},
	)
	cluster.nodeGroup(state, "apps").Get("version").Expect(t, "1.35")
	cluster.nodeGroup(state, "databases").Get("version").Expect(t, "1.34")

	// After a refresh, the unchanged program would roll the control plane back.
	harness.Control(t, http.MethodPost, "/regions/"+aws.Region+"/clusters/"+cluster.name, map[string]string{"version": "1.37"})
	stack.Refresh()
	stack.TryUp().ExpectFailure(`has been upgraded to "1.37"`)
	stack.Set(harness.Config("version", "1.37")).Up().ExpectWarning(`"1.34" is 3 minor versions behind`)
	cluster.described().Get("version").Expect(t, "1.37")
	cluster.nodeGroup(state, "apps").Get("version").Expect(t, "1.37")
}

func TestARenameIsRefusedUntilItIsAllowedOnce(t *testing.T) {
	t.Parallel()
	aws := harness.Cloud(t)
	stack := harness.YAML(t, `
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      name: renamed-first
      privateSubnetIds: ${shared.privateSubnetIds}
      storageClasses: gp3
  apps:
    type: eks:ManagedNodeGroup
    properties: {cluster: "${cluster}"}
  own:
    type: eks:NodeGroupV2
    properties: {cluster: "${cluster}"}
`)
	expectClusters := func(want ...string) {
		t.Helper()
		expectNamed(t, "clusters", "renamed-", aws.EKS(http.MethodGet, "/clusters", nil).Get("clusters").Strings(), want)
	}
	stack.Up()

	refusal := stack.Set(harness.Edit("renamed-first", "renamed-second")).TryPreview().
		ExpectFailure(`name: changes from "renamed-first" to "renamed-second"`, "eks:allowReplacement")
	start := time.Now()
	stack.Set(harness.Config("eks:allowReplacement", regexp.MustCompile(`replace-cluster-\w+`).FindString(refusal.Output))).
		Up().ExpectWarning("replaces the cluster, as allowReplacement allows")
	expectCallsInOrder(t, harness.APILog(t).Since(start).About("renamed-").Of("CreateCluster", "DeleteCluster", "DeleteLogGroup"),
		[]string{"CreateCluster renamed-second"}, []string{"DeleteCluster renamed-first"}, []string{"DeleteLogGroup /aws/eks/renamed-first/cluster"})
	state := stack.State()
	liveClusterOf(aws, state, "cluster").nodeGroup(state, "apps").Get("status").Expect(t, "ACTIVE")

	stack.Set(harness.Edit("renamed-second", "renamed-third")).TryUp().ExpectFailure(`name: changes from "renamed-second" to "renamed-third"`)
	expectClusters("renamed-second")
	stack.Destroy()
	expectClusters()
	expectNamed(t, "log groups", "/aws/eks/renamed-", logGroupNames(aws), nil)
}

// expectNamed fails the test unless those of the names that have a prefix are the wanted ones.
func expectNamed(t *testing.T, what, prefix string, names, want []string) {
	t.Helper()
	got := slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the account has the %s %q, want %q", what, got, want)
	}
}

func logGroupNames(aws harness.AWS) []string {
	return aws.JSON("logs", "DescribeLogGroups", map[string]string{"logGroupNamePrefix": "/aws/eks/"}).Get("logGroups").Strings("logGroupName")
}
