package cluster_test

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/enginetest"
)

const guarded = `changeGuard: true`

// running returns a stack whose cluster has been deployed, and the cluster's name in EKS.
func running(t *testing.T, inputs ...any) (*enginetest.Engine, string) {
	t.Helper()
	e := newEngine(t)
	return e, controlPlane(e.Up(theCluster(inputs...)).OK()).ID
}

// failingAt runs an update that fails at the first resource of a type.
func failingAt(e *enginetest.Engine, token string, program ...enginetest.Step) {
	e.Before = func(_ context.Context, registered, _ string) error {
		if registered == token {
			return errors.New("out of quota")
		}
		return nil
	}
	e.Up(program...).Fails("out of quota")
	e.Before = nil
}

// allowing returns the input that a refusal says will let the change pass.
func allowing(t *testing.T, refused *enginetest.Run) string {
	t.Helper()
	if refused.Err == nil {
		t.Fatal("the change was not refused")
	}
	return "allowReplacement: " + regexp.MustCompile(`replace-\w+-\w+`).FindString(refused.Err.Error())
}

func TestTheGuardRefusesEachChangeThatReplacesTheCluster(t *testing.T) {
	const (
		key     = "arn:aws:kms:us-west-2:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab"
		outpost = `outpostConfig: {outpostArns: ["arn:aws:outposts:us-west-2:123456789012:outpost/op-1"], controlPlaneInstanceType: `
	)
	autoRole := func(name string) string {
		return `autoMode: {enabled: true, computeConfig: {nodeRoleArn: "arn:aws:iam::123456789012:role/` + name + `"}}`
	}
	for _, c := range []struct{ name, was, is, want string }{
		{"a new name", `name: a`, `name: b`, `name: changes from "a" to "b"`},
		{"a name given", `{}`, `name: b`, `name: changes from "c-eksCluster-`},
		{"a name removed", `name: a`, `{}`, `name: changes from "a" to `},
		{"a role given", `{}`, `serviceRole: !ref own`, `role/c-eksRole-role-`},
		{"a role removed", `serviceRole: !ref own`, `{}`, `serviceRole: changes from "arn:aws:iam::123456789012:role/own-`},
		{"the IP family", `{}`, `ipFamily: ipv6`, `ipFamily: changes from "ipv4" to "ipv6"`},
		{"the service range", `{}`, `kubernetesServiceIpAddressRange: 10.100.0.0/16`, `changes from "172.20.0.0/16" to "10.100.0.0/16"`},
		{"the key removed", `encryptionConfigKeyArn: ` + key, `{}`, `encryptionConfigKeyArn: changes from "` + key},
		{"the egress mode", `controlPlaneEgressMode: CUSTOMER_ROUTED`, `controlPlaneEgressMode: AWS_MANAGED`, `from "CUSTOMER_ROUTED" to "AWS_MANAGED"`},
		{"Auto Mode's role", autoRole("a"), autoRole("b"), `autoMode.computeConfig.nodeRoleArn: changes from`},
		{"Auto Mode's role removed", autoRole("a"), `autoMode: {enabled: true}`, `autoMode.computeConfig.nodeRoleArn: changes from`},
		{"the Outpost's instances", outpost + `m5.large}`, outpost + `m5.xlarge}`, `from "m5.large" to "m5.xlarge"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			e, role := newEngine(t), enginetest.Custom(aws.RoleToken, "own")
			e.Up(role, theCluster(y2026, c.was)).OK()
			e.Preview(role, theCluster(y2026, c.was)).OK().Quiet().Changed()

			refused := e.Preview(role, theCluster(y2026, c.is)).Fails(c.want, "would replace the cluster")
			if e.Up(role, theCluster(y2026, c.is)).Fails(c.want).Find(aws.ClusterToken, "c-eksCluster") != nil {
				t.Error("the update went as far as the cluster")
			}
			e.Up(role, theCluster(y2026, c.is, allowing(t, refused))).OK().Warns(c.want, "as allowReplacement allows")
		})
	}
}

func TestTheGuardLetsPassWhatChangesInPlace(t *testing.T) {
	e, name := running(t, y2026, `version: "1.35"`)
	for _, change := range []string{
		`name: ` + name,
		`{ipFamily: ipv4, kubernetesServiceIpAddressRange: 172.20.0.0/16}`,
		`encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab`,
		`controlPlaneEgressMode: CUSTOMER_ROUTED`,
		`{bootstrapSelfManagedAddons: false, bootstrapClusterCreatorAdminPermissions: false}`,
		`version: "1.34"`,
	} {
		if got := controlPlane(e.Preview(theCluster(y2026, `version: "1.35"`, change)).OK()).ID; got != name {
			t.Errorf("%s makes the cluster %s", change, got)
		}
	}
}

func TestAnAllowanceServesOneReplacementOfOneCluster(t *testing.T) {
	e, _ := running(t, y2026, `name: a`)
	allowance := allowing(t, e.Preview(theCluster(y2026, `name: b`)))

	other, _ := running(t, y2026, `name: other`)
	other.Preview(theCluster(y2026, `name: b`, allowance)).Fails("would replace the cluster")

	e.Up(theCluster(y2026, `name: b`, allowance)).OK()
	e.Preview(theCluster(y2026, `name: b`, allowance)).OK().Quiet().Changed()
	e.Preview(theCluster(y2026, `name: c`, allowance)).Fails(`changes from "b" to "c"`)
}

func TestAReplacedClusterGetsANewNameAndKeepsIt(t *testing.T) {
	const services = `kubernetesServiceIpAddressRange: 10.100.0.0/16`
	e, old := running(t, y2026)
	program := theCluster(y2026, services, allowing(t, e.Preview(theCluster(y2026, services))))
	run := e.Up(program).OK()

	name := controlPlane(run).ID
	if name == old {
		t.Errorf("the new cluster is called %s too", name)
	}
	run.Get(aws.LogGroupToken, "c-logs").Inputs.At("name").Is("/aws/eks/" + name + "/cluster")
	e.Preview(program).OK().Quiet().Changed()
}

func TestAClusterOutlastsItsSuccessorsCreationIfTheirNamesDiffer(t *testing.T) {
	const services = `kubernetesServiceIpAddressRange: 10.100.0.0/16`
	e, _ := running(t, y2026, `name: a`)
	allowance := allowing(t, e.Preview(theCluster(y2026, `name: a`, services)))
	same := e.Preview(theCluster(y2026, `name: a`, services, allowance)).OK().Warns("name: stays the same, so the cluster is deleted before")
	other := e.Preview(theCluster(y2026, `name: b`, services, allowance)).OK()
	if controlPlane(same).Options.GetDeleteBeforeReplaceDefined() || !controlPlane(other).Options.GetDeleteBeforeReplaceDefined() {
		t.Error("the provider's order should be overridden for the new name, and only for that")
	}
}

func TestAnUnknownInputIsJudgedInTheUpdate(t *testing.T) {
	e, _ := running(t, y2026, `name: a`)
	e.Preview(theCluster(y2026, `name: !unknown b`)).OK().Warns(`name: is not known until the update; unless it is still "a"`)
	e.Up(theCluster(y2026, `name: !unknown b`)).Fails(`changes from "a" to "b"`)
	e.Up(theCluster(y2026, `name: !unknown a`)).OK().Quiet().Changed()
}

func TestTheGuardRefusesAnotherRegion(t *testing.T) {
	e, _ := running(t, y2026)
	e.AWS.Region = "eu-west-1"
	e.AWS.Answers["getCluster"] = func(enginetest.Value) (any, error) { return nil, errors.New("couldn't find resource") }
	e.Preview(theCluster(y2026)).Fails(`region: changes from "us-west-2" to "eu-west-1"`)
}

func TestTheGuardRefusesStepsThatEKSCannotTake(t *testing.T) {
	for _, c := range []struct{ was, is, want string }{
		{`version: "1.34"`, `version: "1.36"`, `changes from "1.34" to "1.36", but EKS upgrades one minor version at a time; set it to "1.35"`},
		{`version: "1.36"`, `version: "1.34"`, `cannot go back that far; set it to "1.36"`},
		{`{}`, `authenticationMode: API`, `changes from "CONFIG_MAP" to "API", but EKS takes one step at a time`},
		{`{}`, y2026, `changes from "CONFIG_MAP" to "API", but EKS takes one step at a time`},
		{`authenticationMode: API`, `authenticationMode: API_AND_CONFIG_MAP`, `back to "API_AND_CONFIG_MAP", which EKS never allows`},
		{`ipFamily: ipv6`, `{}`, `the cluster is and stays ipv6`},
	} {
		e, _ := running(t, c.was)
		e.Preview(theCluster(guarded, c.is)).Fails(c.want).Changed("create Record c-record")
	}
}

func TestLegacyIsGuardedOnlyOnRequest(t *testing.T) {
	e, _ := running(t, `name: a`)
	e.Preview(theCluster(`name: b`)).OK()
	e.Preview(theCluster(`name: a`, `allowReplacement: x`)).OK().Warns("has no effect while the guard is off")
	e.Preview(theCluster(`name: a`, guarded)).OK().Changed("create Record c-record")

	e.Config["eks:changeGuard"] = "true"
	e.Preview(theCluster(`name: b`)).Fails("would replace the cluster")
	e.Preview(theCluster(`name: b`, `changeGuard: false`)).OK()
}

func TestAFailedUpdateDoesNotFoolTheGuard(t *testing.T) {
	at := func(version string) enginetest.Step { return theCluster(y2026, `version: "`+version+`"`) }
	t.Run("before the control plane", func(t *testing.T) {
		e, _ := running(t, y2026, `version: "1.34"`)
		failingAt(e, aws.ClusterToken, at("1.35"))
		e.Preview(at("1.36")).Fails(`changes from "1.34" to "1.36"`)
	})
	t.Run("after the control plane", func(t *testing.T) {
		e, _ := running(t, y2026, `version: "1.34"`)
		failingAt(e, aws.NodeGroupToken, at("1.35"))
		e.Preview(at("1.35")).OK().Warns("rolls the nodes")
		e.Preview(at("1.36")).OK()
	})
	for _, inputs := range []string{y2026, `{edition: "2026", name: a}`, `{changeGuard: true, selfManagedDefaultNodeGroup: false}`} {
		t.Run("the first, with "+inputs, func(t *testing.T) {
			e := newEngine(t)
			failingAt(e, aws.NodeGroupToken, theCluster(inputs))
			e.Preview(theCluster(inputs, `name: b`)).Fails(`to "b", which would replace the cluster`)
			if changes := e.Up(theCluster(inputs)).OK().Changes; slices.ContainsFunc(changes, regexp.MustCompile(`^(update|delete)`).MatchString) {
				t.Errorf("the next update does more than finish: %q", changes)
			}
		})
	}
	t.Run("the first, before any cluster", func(t *testing.T) {
		e := newEngine(t)
		failingAt(e, aws.ClusterToken, theCluster(y2026, `name: a`))
		e.Up(theCluster(y2026, `name: b`)).OK().Quiet()
	})
}

func TestAnUpgradeOutsidePulumiDoesNotFoolTheGuard(t *testing.T) {
	e, name := running(t, y2026, `version: "1.34"`)
	e.AWS.Edit(aws.ClusterToken, name, `version: "1.36"`)
	for _, version := range []string{`"1.34"`, `"1.35"`} {
		e.Preview(theCluster(y2026, `version: `+version)).Fails(`has been upgraded to "1.36" since the last update; set it to "1.36"`)
	}
	e.Preview(theCluster(y2026, `version: "1.36"`)).OK().Warns("update with --refresh")
	e.Preview(theCluster(y2026, `version: "1.37"`)).OK()
	e.Preview(theCluster(y2026)).OK()
}

func TestAClusterThatIsGoneMayBeMadeAnyHow(t *testing.T) {
	e, name := running(t, y2026, `{name: a, version: "1.34"}`)
	e.AWS.Delete(aws.ClusterToken, name)
	e.Preview(theCluster(y2026, `{name: b, version: "1.36"}`)).OK()
}

func TestTheGuardFallsBackOnTheLastUpdate(t *testing.T) {
	e, _ := running(t, y2026, `version: "1.34"`)
	e.AWS.Denied = []string{"getCluster"}
	e.Preview(theCluster(y2026, `version: "1.34"`)).OK().Changed().Warns("compares with the last update; allow eks:DescribeCluster")
	e.Preview(theCluster(y2026, `version: "1.36"`)).Fails(`changes from "1.34" to "1.36"`)
	e.Preview(theCluster(y2026, `ipFamily: ipv6`)).Fails(`changes from "ipv4" to "ipv6"`)
}

func TestWhatHappensToTheDefaultNodesIsAnnounced(t *testing.T) {
	e, _ := running(t, y2026, `version: "1.35"`)
	for change, want := range map[string]string{
		`version: "1.36"`:                   `rolls the nodes of "c-default", because it changes version, from "1.35" to "1.36"`,
		`nodeUserData: "#!/bin/sh\ntrue"`:   `rolls the nodes of "c-default", because it changes the user data`,
		`instanceType: m7i.large`:           `replaces the node group "c-default" with a new one, because it changes instanceTypes`,
		`selfManagedDefaultNodeGroup: true`: `replaces the default node group with a self-managed one`,
		`skipDefaultNodeGroup: true`:        `deletes the default node group`,
	} {
		e.Preview(theCluster(y2026, `version: "1.35"`, change)).OK().Warns(want)
	}
	e.Preview(theCluster(y2026, `{version: "1.35", maxSize: 9, clusterTags: {a: b}}`)).OK().Quiet()
}

func TestAGeneratedNamePassesOverAnothersCluster(t *testing.T) {
	_, taken := running(t, y2026)
	e := newEngine(t)
	e.AWS.Add(aws.ClusterToken, `name: `+taken)
	if name := controlPlane(e.Up(theCluster(y2026)).OK()).ID; name == taken {
		t.Errorf("two stacks call their cluster %s", name)
	}
	e.Preview(theCluster(y2026)).OK().Changed()
}

func TestALogGroupIsTakenOverOnlyWithItsCluster(t *testing.T) {
	const group = "/aws/eks/a/cluster"
	for clusterExists, want := range map[bool]string{false: group, true: ""} {
		e := newEngine(t)
		e.AWS.Add(aws.LogGroupToken, `name: `+group)
		if clusterExists {
			e.AWS.Add(aws.ClusterToken, `name: a`)
		}
		if got := e.Preview(theCluster(y2026, `name: a`)).OK().Get(aws.LogGroupToken, "c-logs").Options.GetImportId(); got != want {
			t.Errorf("where another's cluster exists is %t, the import is %q", clusterExists, got)
		}
	}
}

func TestTakingOverALogGroupWarnsOfItsOlderLogs(t *testing.T) {
	e, _ := running(t, `{name: a, authenticationMode: API, skipDefaultNodeGroup: true}`)
	e.AWS.Add(aws.LogGroupToken, `name: /aws/eks/a/cluster`)
	const moved = `{name: a, edition: "2026", skipDefaultNodeGroup: true}`
	e.Preview(theCluster(moved, `logRetentionDays: 0`)).OK().Quiet()
	e.Up(theCluster(moved)).OK().Warns("logRetentionDays: is 90 unless it is given", "older logs are deleted")
	e.Preview(theCluster(moved)).OK().Quiet().Changed()
}
