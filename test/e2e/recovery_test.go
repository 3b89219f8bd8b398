package e2e

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/test/harness"
)

// fragileStack returns a stack all of whose resources in AWS have names that begin with a text.
func fragileStack(t *testing.T, name string) *harness.Stack {
	t.Helper()
	return harness.YAML(t, strings.ReplaceAll(`
resources:
  NAME:
    type: eks:Cluster
    properties:
      edition: "2026"
      privateSubnetIds: ${shared.privateSubnetIds}
`, "NAME", name))
}

// interruptUp starts an update, and calls interrupt when EKS has done an action and not yet answered.
func interruptUp(t *testing.T, stack *harness.Stack, name, action string, interrupt func(engine *os.Process)) {
	t.Helper()
	fault := harness.Inject(t, harness.Fault{Kind: "hang", Late: true, Service: "eks", Action: action, Resource: name})
	var output bytes.Buffer
	up := stack.Command("pulumi", "up", "--yes", "--skip-preview", "--non-interactive")
	up.Stdout, up.Stderr = &output, &output
	if err := up.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = up.Process.Kill() }) // It has ended, unless the test has failed.
	harness.Eventually(t, func() error {
		if fault.Hits() == 0 {
			return errors.New("the update has not called " + action)
		}
		return nil
	})
	interrupt(up.Process)
	fault.Remove()
	if err := up.Wait(); !errors.As(err, new(*exec.ExitError)) {
		t.Fatalf("the interrupted update ended with %v:\n%s", err, &output)
	}
}

// pluginsOf returns those of an engine's child processes whose command holds a text.
func pluginsOf(t *testing.T, engine *os.Process, command string) (plugins []*os.Process) {
	t.Helper()
	for field := range strings.FieldsSeq(harness.Run(t, "pgrep", "-P", strconv.Itoa(engine.Pid), "-f", command)) {
		pid, _ := strconv.Atoi(field)
		plugin, err := os.FindProcess(pid)
		if err != nil {
			t.Fatal(err)
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

func signalAll(t *testing.T, signal os.Signal, processes ...*os.Process) {
	t.Helper()
	for _, process := range processes {
		if err := process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
			t.Fatal(err)
		}
	}
}

// expectConvergence updates the stack, and fails the test unless the account then holds just what the state does.
func expectConvergence(t *testing.T, stack *harness.Stack, name string) {
	t.Helper()
	for _, change := range stack.Up().Changes() {
		if !strings.HasPrefix(change, "create ") {
			t.Errorf("the update does more than finish: %s", change)
		}
	}
	stack.ExpectNoChanges()

	aws, state := harness.Cloud(t), stack.State()
	owned := func(token, output string) (names []string) {
		for _, resource := range state.OfType(token) {
			names = append(names, resource.Outputs.Get(output).String())
		}
		return names
	}
	cluster := liveClusterOf(aws, state, name)
	expectNamed(t, "clusters", name, aws.EKS(http.MethodGet, "/clusters", nil).Get("clusters").Strings(), []string{cluster.name})
	expectNamed(t, "log groups", "/aws/eks/"+name, logGroupNames(aws), owned("aws:cloudwatch/logGroup:LogGroup", "name"))
	expectNamed(t, "node groups", "", cluster.get("/node-groups").Get("nodegroups").Strings(), owned("aws:eks/nodeGroup:NodeGroup", "nodeGroupName"))
	expectNamed(t, "add-ons", "", cluster.get("/addons").Get("addons").Strings(), owned("aws:eks/addon:Addon", "addonName"))
	expectNamed(t, "roles", name, aws.Query("iam", "ListRoles", "MaxItems", "1000").Get("Roles").Strings("RoleName"), owned("aws:iam/role:Role", "name"))
	expectNamed(t, "launch templates", name, aws.Query("ec2", "DescribeLaunchTemplates").Get("launchTemplates").Strings("launchTemplateName"),
		owned("aws:ec2/launchTemplate:LaunchTemplate", "name"))
}

func TestAnUpdateConvergesAfterAKilledPluginAndACancellation(t *testing.T) {
	t.Parallel()
	const name = "interrupted"
	stack := fragileStack(t, name)
	interruptUp(t, stack, name, "CreateCluster", func(engine *os.Process) {
		signalAll(t, os.Kill, pluginsOf(t, engine, "pulumi-resource-eks")...)
	})
	interruptUp(t, stack, name, "CreateNodegroup", func(engine *os.Process) { signalAll(t, os.Interrupt, engine) })

	// No update has succeeded, and yet there is a cluster to lose.
	const edition, family = `edition: "2026"`, "\n      ipFamily: ipv6"
	stack.Set(harness.Edit(edition, edition+family)).TryPreview().ExpectFailure(`ipFamily: changes from "ipv4" to "ipv6"`)
	expectConvergence(t, stack.Set(harness.Edit(family, "")), name)
}

// The steps are those of docs/upgrades.md.
func TestAStackRecoversFromAKilledEngine(t *testing.T) {
	t.Parallel()
	const name = "killed"
	stack := fragileStack(t, name)
	interruptUp(t, stack, name, "CreateCluster", func(engine *os.Process) {
		signalAll(t, os.Kill, append([]*os.Process{engine}, pluginsOf(t, engine, "pulumi-")...)...)
	})

	stack.Pulumi("cancel", "--yes")
	for _, pending := range harness.ParseJSON(t, stack.Pulumi("stack", "export")).Get("deployment", "pending_operations").List() {
		aws, inputs := harness.Cloud(t), pending.Get("resource", "inputs")
		switch pending.Get("resource", "type").String() {
		case "aws:eks/cluster:Cluster":
			aws.EKS(http.MethodDelete, "/clusters/"+inputs.Get("name").String(), nil)
		case "aws:iam/role:Role":
			_, _ = aws.TryQuery("iam", "DeleteRole", "RoleName", inputs.Get("name").String()) // It may not have been made.
		}
	}
	stack.Refresh("--clear-pending-creates")
	expectConvergence(t, stack, name)
}
