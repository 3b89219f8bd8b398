package sdk_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

func TestResourceOptionsReachEveryChild(t *testing.T) {
	t.Parallel()
	node := published("node")
	stack := harness.YAML(t, "", harness.Config("eks:edition", "2026"), harness.Config("keep", "true"),
		harness.Config("pulumi:disable-default-providers", []string{"aws", "eks", "kubernetes"}))
	created := node.deploy(t, stack, "up", "options")
	expectChildrenBesideGate(t, created, func(child, gate int) bool { return child > gate })

	providers := map[string]string{"aws": "::ireland::", "eks": "::slipway::", "kubernetes": "::before-eks-k8s::"}
	for _, child := range stack.State().Resources {
		if !isChild(child.URN) {
			continue
		}
		pkg, _, _ := strings.Cut(child.Type, ":")
		if child.ID != "" && !strings.Contains(child.Provider, providers[pkg]) {
			t.Errorf("%s has the provider %s", child.URN, child.Provider)
		}
		if !child.Protect || child.ID != "" && !child.RetainOnDelete {
			t.Errorf("%s is not protected and retained", child.URN)
		}
		if child.ID != "" && child.CustomTimeouts.Get("create").Int() != 77*60 {
			t.Errorf("the transform did not reach %s", child.URN)
		}
		if child.Type == "aws:iam/role:Role" {
			harness.Cloud(t).Query("iam", "ListRoleTags", "RoleName", child.ID).Get("Tags", 0, "Key").Expect(t, "transformed")
		}
	}

	stack.Set(harness.Config("moved", "true"), harness.Config("keep", "false"))
	changes := node.deploy(t, stack, "up", "options").Changes()
	// The tag Name follows the component's.
	if want := []string{"create test:index:Parent parent", "update aws:eks/cluster:Cluster after-eksCluster"}; !slices.Equal(changes, want) {
		t.Errorf("with an alias, the changes are %q, want %q", changes, want)
	}
	expectChildrenBesideGate(t, stack.Destroy(), func(child, gate int) bool { return child < gate })
}

func isChild(urn harness.URN) bool {
	_, types, _ := strings.Cut(string(urn), "eks:index:")
	return strings.Contains(types, "$")
}

// expectChildrenBesideGate compares the place of each child's step with that of what the components depend on.
func expectChildrenBesideGate(t *testing.T, result *harness.Result, inOrder func(child, gate int) bool) {
	t.Helper()
	gate := slices.IndexFunc(result.Steps, func(step harness.Step) bool { return step.URN.Name() == "gate" })
	children := 0
	for i, step := range result.Steps {
		if isChild(step.URN) {
			if children++; !inOrder(i, gate) {
				t.Errorf("%s %s is on the wrong side of its dependency", step.Op, step.URN)
			}
		}
	}
	if gate < 0 || children == 0 {
		t.Errorf("the gate or the children have no steps: %q", result.Changes())
	}
}

func TestATransformPassesIgnoreChangesDown(t *testing.T) {
	t.Parallel()
	node, stack := published("node"), harness.YAML(t, "")
	node.deploy(t, stack, "up", "ignore-changes")

	cluster, group, _ := strings.Cut(stack.State().One("aws:eks/nodeGroup:NodeGroup").ID, ":")
	harness.Cloud(t).EKS(http.MethodPost, "/clusters/"+cluster+"/node-groups/"+group+"/update-config",
		map[string]any{"scalingConfig": map[string]int{"minSize": 2, "desiredSize": 5, "maxSize": 9}})
	stack.Refresh()
	stack.State().One("aws:eks/nodeGroup:NodeGroup").Outputs.Get("scalingConfig", "maxSize").Expect(t, 9)
	expectNoChanges(t, node.deploy(t, stack, "preview", "ignore-changes"))
}
