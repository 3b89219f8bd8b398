package e2e

import (
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

func TestQuickstartThroughItsLife(t *testing.T) {
	t.Parallel()
	stack := harness.Example(t, "quickstart")

	planned := stack.Preview().ExpectNoWarnings().Changes()
	stack.Up().ExpectNoWarnings().ExpectChanges(planned...)
	kubectl := harness.Kubernetes(t, stack.Outputs().Get("kubeconfig"))
	if phase := kubectl.Get("namespace", "hello").Get("status", "phase").String(); phase != "Active" {
		t.Errorf("the Namespace is %q", phase)
	}
	stack.Up().ExpectNoChanges().ExpectNoWarnings()

	stack.Set(harness.Edit("maxSize: 4", "maxSize: 6")).Up().ExpectChanges("update aws:eks/nodeGroup:NodeGroup nodes")
	stack.Refresh()
	stack.ExpectNoChanges()

	stack.Destroy()
	if left := stack.State().Resources; len(left) > 0 {
		t.Errorf("the destroy left %v", left)
	}
}
