package token_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/aws-iam-authenticator/pkg/token"
)

// kubectl returns the path of a release, which it first installs from conda-forge into the user's cache.
func kubectl(t *testing.T, version string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	prefix := filepath.Join(cache, "slipway-tests", "kubectl-"+version)
	path := filepath.Join(prefix, "bin", "kubectl")
	if _, err := os.Stat(path); err != nil {
		install := exec.Command("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge", "kubernetes-client="+version)
		if out, err := install.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", install, err, out)
		}
	}
	return path
}

// newCluster serves the cluster "prod": its description as EKS gives it, and an API server
// that tells each caller who the verifier says that it is.
func newCluster(t *testing.T) (eksEndpoint string) {
	verifier := token.NewVerifier("prod", "aws", "us-west-2")
	api := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		identity, err := verifier.Verify(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, identity.ARN)
	}))
	t.Cleanup(api.Close)
	description, err := json.Marshal(map[string]any{"cluster": map[string]any{
		"name": "prod", "arn": "arn:aws:eks:us-west-2:111122223333:cluster/prod", "status": "ACTIVE", "endpoint": api.URL,
		"certificateAuthority": map[string][]byte{"data": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw})},
	}})
	if err != nil {
		t.Fatal(err)
	}
	eks := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "%s", description) }))
	t.Cleanup(eks.Close)
	return eks.URL
}

func TestKubectlSignsInWithTheKubeconfigThatSlipwayWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	write := command(t, slipway, "kubeconfig", "--cluster-name", "prod", "--region", "us-west-2", "--kubeconfig", path)
	write.Env = append(write.Env, "AWS_ENDPOINT_URL="+newCluster(t))
	if out, err := write.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	written, err := os.ReadFile(path)
	const own = "apiVersion: client.authentication.k8s.io/v1beta1"
	before, after, found := strings.Cut(string(written), own)
	if err != nil || !found {
		t.Fatalf("%v; the kubeconfig is:\n%s", err, written)
	}
	indent := before[strings.LastIndexByte(before, '\n'):]

	// Each release is tried with every version of ExecCredential that it knows.
	for _, c := range []struct{ kubectl, name, exec string }{
		{"1.17.5", "v1alpha1", "apiVersion: client.authentication.k8s.io/v1alpha1"},
		{"1.17.5", "v1beta1", own},
		{"1.34.3", "v1beta1", own},
		{"1.34.3", "v1", "apiVersion: client.authentication.k8s.io/v1" + indent + "interactiveMode: Never"},
	} {
		t.Run(c.kubectl+"/"+c.name, func(t *testing.T) {
			if err := os.WriteFile(path, []byte(before+c.exec+after), 0o600); err != nil {
				t.Fatal(err)
			}
			out, err := command(t, kubectl(t, c.kubectl), "--kubeconfig", path, "get", "--raw", "/whoami").CombinedOutput()
			if err != nil || !strings.HasSuffix(string(out), caller) {
				t.Errorf("kubectl: %v\n%s", err, out)
			}
		})
	}
}
