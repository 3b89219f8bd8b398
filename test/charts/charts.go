// Package charts provides the real Helm charts of the controllers that Slipway installs,
// CRDs included. Their registries need the internet, so they are taken from the
// controllers' Go modules.
package charts

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A Module is the source of a controller, at the version that Slipway installs by default.
type Module struct {
	Path, Version, Sum string
	// Charts are the directories of its charts.
	Charts []string
}

// The controllers.
var (
	// Karpenter writes a release's number into its charts only after tagging it, so those in
	// the module have the templates and CRDs of this release, and an earlier number and image.
	Karpenter = Module{
		"github.com/aws/karpenter-provider-aws", "1.14.1", "h1:WGtIQTQcxpElYMdWfWuPwaF2+9muR+hYhPZsTtoY8Gs=",
		[]string{"charts/karpenter", "charts/karpenter-crd"},
	}
	LoadBalancerController = Module{
		"sigs.k8s.io/aws-load-balancer-controller/v3", "3.5.0", "h1:bX9pEttsglnTz2tZwMGt+e+/76pT/+Q4NLnPtqSue/w=",
		[]string{"helm/aws-load-balancer-controller"},
	}
)

// Dir returns the module's directory in Go's cache, and downloads it if need be.
func (m Module) Dir(t testing.TB) string {
	t.Helper()
	download := exec.Command("go", "mod", "download", "-json", m.Path+"@v"+m.Version)
	download.Dir = t.TempDir()
	out, err := download.Output()
	var got struct{ Dir, Sum string }
	if err != nil || json.Unmarshal(out, &got) != nil {
		t.Fatalf("nothing can be downloaded inside the sandbox; run `go -C test test -count=1 ./charts` first: %v\n%s", err, out)
	}
	if got.Sum != m.Sum {
		t.Fatalf("%s has the checksum %s, not %s", m.Path, got.Sum, m.Sum)
	}
	return got.Dir
}

// Repository returns a directory with every chart in it, for the input chartRepository.
func Repository(t testing.TB) string {
	t.Helper()
	repository := t.TempDir()
	Karpenter.copyCharts(t, repository)
	LoadBalancerController.copyCharts(t, repository)
	return repository
}

func (m Module) copyCharts(t testing.TB, to string) {
	t.Helper()
	source := m.Dir(t)
	for _, chart := range m.Charts {
		if err := os.CopyFS(filepath.Join(to, filepath.Base(chart)), os.DirFS(filepath.Join(source, chart))); err != nil {
			t.Fatal(err)
		}
	}
}

// Mirror serves the load balancer controller's chart as a Helm repository that demands a
// password, and returns its URL.
func Mirror(t testing.TB, username, password string) string {
	t.Helper()
	m, root := LoadBalancerController, t.TempDir()
	name := filepath.Base(m.Charts[0])
	m.copyCharts(t, root)
	// The chart's .helmignore keeps this file out of the published archive.
	if err := os.Remove(filepath.Join(root, name, "crds", "kustomization.yaml")); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch user, secret, _ := r.BasicAuth(); {
		case user != username || secret != password:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/index.yaml":
			fmt.Fprintf(w, "{apiVersion: v1, entries: {%[1]s: [{apiVersion: v2, name: %[1]s, version: %[2]s, urls: [chart.tgz]}]}}", name, m.Version)
		default:
			compressed := gzip.NewWriter(w)
			archive := tar.NewWriter(compressed)
			if err := errors.Join(archive.AddFS(os.DirFS(root)), archive.Close(), compressed.Close()); err != nil {
				t.Errorf("serving the chart: %v", err)
			}
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}
