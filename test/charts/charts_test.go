package charts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// This also fills Go's cache for the end-to-end tests, which cannot reach a module proxy.
func TestTheModulesHoldTheChartsUnderTheirPublishedNames(t *testing.T) {
	repository := Repository(t)
	for _, name := range []string{"karpenter", "karpenter-crd", "aws-load-balancer-controller"} {
		description, err := os.ReadFile(filepath.Join(repository, name, "Chart.yaml"))
		if err != nil || !strings.Contains(string(description), "\nname: "+name+"\n") {
			t.Errorf("%s: %v\n%s", name, err, description)
		}
	}
}
