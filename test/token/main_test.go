// Package token_test checks `slipway token` against the programs on either side of it:
// aws-iam-authenticator's verifier, which EKS runs, and kubectl. It is a module of its own
// to keep Kubernetes out of the plugin's.
package token_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// slipway is the path of the program, built from this checkout.
var slipway string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "slipway-token")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	slipway = filepath.Join(dir, "slipway")
	status := 1
	if out, err := exec.Command("go", "-C", "../..", "build", "-o", slipway, "./cmd/slipway").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building slipway: %v\n%s", err, out)
	} else {
		status = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(status)
}

// command returns a command whose environment has slipway, keys and nothing of the user's.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = []string{
		"HOME=" + t.TempDir(), "PATH=" + filepath.Dir(slipway), "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=" + keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + keys.SecretAccessKey, "AWS_SESSION_TOKEN=" + keys.SessionToken,
	}
	return cmd
}
