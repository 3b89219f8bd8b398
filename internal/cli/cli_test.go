package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"testing"

	"github.com/spf13/pflag"

	"github.com/slipway-eks/slipway/internal/version"
)

func TestTheProgramDescribesItself(t *testing.T) {
	m := newMachine(t)
	for line, want := range map[string]string{
		"":                       "Available Commands",
		"--help":                 "Available Commands",
		"--version":              "slipway " + version.Version + "\n",
		"version":                "slipway " + version.Version + "\n",
		"version --json":         `"version": "` + version.Version + `"`,
		"schema":                 `{"name":"eks"}` + "\n",
		"completion bash":        "__start_slipway",
		"completion zsh":         "#compdef slipway",
		"__complete token --clu": "--cluster-name",
		"__complete kubeconfig --token-command a": "aws",
	} {
		m.contains(m.succeed(line).stdout, want)
	}
}

func TestUsageErrorsExitWith2AndListEveryProblem(t *testing.T) {
	m := newMachine(t)
	for line, wants := range map[string][]string{
		"instal":                               {"unknown command", "install", "'slipway --help'"},
		"token --bogus":                        {"--bogus", "'slipway token --help'"},
		"token prod":                           {"prod", "'slipway token --help'"},
		"token --role-arn admin":               {"--cluster-name is required", "IAM role's ARN"},
		"token --cluster-name " + clusterARN:   {"not an ARN"},
		"token --cluster-name a/b":             {"letters, digits"},
		"completion tcsh":                      {"bash, zsh"},
		"install --sdk-version latest,4.3,../": {`"latest" is not a version`, `"../" is not a version`},
		"uninstall --sdk-version=":             {"is empty"},
		"kubeconfig --cluster-name prod --proxy-url ftp://me:hunter2@p --token-command x --dry-run --json --assume-role-arn r": {
			"--proxy-url", "--token-command", "--dry-run", "--assume-role-arn",
		},
	} {
		m.fail(line, 2, wants...)
	}
	if made, _ := os.ReadDir(m.home); len(made) > 0 {
		t.Errorf("a usage error made %v", made)
	}
}

func TestAnInterruptExitsWith130(t *testing.T) {
	newMachine(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := (Program{Stdout: io.Discard, Stderr: io.Discard}).Run(ctx, []string{"kubeconfig", "--cluster-name", "prod"}); got != 130 {
		t.Errorf("got status %d", got)
	}
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range (Program{}).newRoot().Commands() {
		wants := []string{"slipway " + command.Name()}
		command.Flags().VisitAll(func(flag *pflag.Flag) { wants = append(wants, "--"+flag.Name) })
		for _, want := range wants {
			if !bytes.Contains(manual, []byte(want)) {
				t.Errorf("docs/cli.md does not mention %s", want)
			}
		}
	}
}
