package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The tests run this binary as the real command, on the real parts.
const asCommand = "SLIPWAY_SANDBOX_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	setup := sandbox("setup")
	setup.Stderr = os.Stderr
	if err := setup.Run(); err != nil {
		os.Exit(1)
	}
	m.Run()
}

func sandbox(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Away from any terminal.
	return cmd
}

// A shell is a script running in a sandbox.
type shell struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Scanner
}

func startShell(t *testing.T, script string) shell {
	t.Helper()
	cmd := sandbox("run", "--plugin", "/bin/sh", "--", "sh", "-c", script)
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return shell{cmd, in, bufio.NewScanner(out)}
}

func (s shell) line(t *testing.T) string {
	t.Helper()
	if !s.out.Scan() {
		t.Fatal("the script ended early")
	}
	return s.out.Text()
}

func (s shell) expectStatus(t *testing.T, want int) {
	t.Helper()
	if err := s.Wait(); s.ProcessState.ExitCode() != want {
		t.Errorf("ended with %v, not status %d", err, want)
	}
}

func TestExitStatusAndMessage(t *testing.T) {
	for _, c := range []struct {
		name   string
		args   []string
		status int
		says   string
	}{
		{"the command's status is returned", []string{"run", "sh", "-c", "echo out; exit 42"}, 42, "out\n"},
		{"a missing command is 127", []string{"run", "--", "no-such-command"}, 127, `"no-such-command": command not found`},
		{"a file that cannot run is 126", []string{"run", "--", "./main.go"}, 126, "permission denied"},
		{"run alone suggests a shell", []string{"run"}, 125, "run -- bash"},
		{"a wrong plugin is named", []string{"run", "--plugin", "nowhere", "--", "true"}, 125, "--plugin nowhere is missing"},
		{"a wrong flag points to the help", []string{"run", "--plugn"}, 125, "slipway-sandbox run --help"},
		{"every wrong part is named", []string{"setup", "moto", "pulumi", "etcd"}, 125, `"moto" or "etcd"; choose from aws,`},
		{"path prints a part", []string{"path", "aws-schema"}, 0, "/schema.json\n"},
		{"there is a version", []string{"--version"}, 0, "slipway-sandbox version"},
		{"parts are completed", []string{"__complete", "path", "kube"}, 0, "kubectl\nkubernetes-schema\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			cmd := sandbox(c.args...)
			out, err := cmd.CombinedOutput()
			if cmd.ProcessState.ExitCode() != c.status || !strings.Contains(string(out), c.says) {
				t.Errorf("want status %d and %q; got %v:\n%s", c.status, c.says, err, out)
			}
		})
	}
}

func TestCtrlCLetsTheCommandFinishAndThenStopsEverything(t *testing.T) {
	t.Parallel()
	s := startShell(t, `
		trap 'aws sts get-caller-identity --query Account --output text; trap - INT; kill -INT $$' INT
		sleep 600 >/dev/null &
		echo "$SLIPWAY_SANDBOX_DIR"
		wait`)
	dir := s.line(t)
	if _, err := os.Stat("/proc/self"); err == nil && len(processesNaming(dir)) < 3 {
		t.Fatalf("the sandbox's processes are not found: %q", processesNaming(dir))
	}
	if err := syscall.Kill(-s.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	if account := s.line(t); account != "123456789012" {
		t.Errorf("after the interrupt, the account is %q", account)
	}
	s.expectStatus(t, 130)
	if left := processesNaming(dir); len(left) > 0 {
		t.Errorf("still running: %q", left)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s is not removed: %v", dir, err)
	}
}

// processesNaming lists the processes with a sandbox's directory in their arguments or environment.
func processesNaming(dir string) (commands []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		args, _ := os.ReadFile(process + "/cmdline")
		env, _ := os.ReadFile(process + "/environ")
		if strings.Contains(string(args)+string(env), dir) {
			commands = append(commands, string(args))
		}
	}
	return commands
}

func TestTwoSandboxesRunAtOnceAndShareNothing(t *testing.T) {
	t.Parallel()
	const script = `
		aws iam create-user --user-name %s --query User.UserName --output text
		read both
		aws iam list-users --query 'Users[?starts_with(UserName, %s)].UserName' --output text`
	shells := map[string]shell{}
	for _, user := range []string{"user-a", "user-b"} {
		shells[user] = startShell(t, fmt.Sprintf(script, user, "`\"user-\"`"))
	}
	for _, s := range shells {
		s.line(t)
	}
	for user, s := range shells {
		s.in.Close()
		if users := s.line(t); users != user {
			t.Errorf("the sandbox of %s has the users %q", user, users)
		}
		s.expectStatus(t, 0)
	}
}

func TestTheUsersAccountsAreOutOfReach(t *testing.T) {
	t.Parallel()
	const mark = "users-own"
	home := t.TempDir()
	for name, content := range map[string]string{
		".aws/config":              "[profile users-own]\nregion = eu-west-3\n",
		".aws/credentials":         "[users-own]\naws_access_key_id = a\naws_secret_access_key = b\n",
		".kube/config":             "{apiVersion: v1, kind: Config, contexts: [{name: users-own, context: {}}]}",
		".pulumi/credentials.json": `{"current": "file://` + home + `/users-own"}`,
		"bin/pulumi":               "#!/bin/sh\necho users-own",
	} {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	pulumi, err := sandbox("path", "pulumi").Output()
	if err != nil {
		t.Fatal(err)
	}

	cmd := sandbox("run", "--", "sh", "-ec", "env; aws configure list-profiles; kubectl config view; pulumi whoami --verbose")
	cmd.Env = append(cmd.Env, "HOME="+home, "PATH="+home+"/bin:"+os.Getenv("PATH"), "GOFLAGS=kept",
		"SLIPWAY_SANDBOX_CACHE="+filepath.Dir(filepath.Dir(string(pulumi))))
	for _, name := range []string{
		"AWS_ACCESS_KEY_ID", "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_ENDPOINT_URL_EKS", "AWS_PROFILE", "AWS_SESSION_TOKEN",
		"AWS_WEB_IDENTITY_TOKEN_FILE", "KUBECONFIG", "KUBERNETES_SERVICE_HOST", "PULUMI_ACCESS_TOKEN", "PULUMI_BACKEND_URL",
		"https_proxy", "no_proxy",
	} {
		cmd.Env = append(cmd.Env, name+"="+mark)
	}
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "GOFLAGS=kept") || !strings.Contains(string(out), "Backend URL: file://") {
		t.Errorf("the script ended with %v", err)
	}
	// The whole output is not shown, as it holds the environment.
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, mark) {
			t.Errorf("the sandbox sees %s", line)
		}
	}
}
