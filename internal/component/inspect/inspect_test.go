package inspect_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
)

const oneZone = `{publicSubnetIds: [], privateSubnetIds: [subnet-1111111a, subnet-also-a]}`

func lookups(run *et.Run, function string) int {
	return len(slices.DeleteFunc(slices.Clone(run.Lookups), func(l et.Lookup) bool { return !strings.HasSuffix(l.Token, ":"+function) }))
}

func TestACleanPlatformIsQuiet(t *testing.T) {
	program := []et.Step{
		ct.Cluster("2026", `{version: "1.35", addons: {aws-ebs-csi-driver: {}, metrics-server: {}}, accessEntries: {ops: {principalArn: "`+roles+`ops"}}}`),
		ct.On(managed, "managed", `{instanceTypes: [m7g.large], labels: {tier: web}, taints: [{key: web, effect: NO_SCHEDULE}]}`),
		ct.On("NodeGroupV2", "v2", `operatingSystem: Bottlerocket`),
		ct.On("Addon", "dns", `addonName: external-dns`),
		ct.On("WorkloadIdentity", "app", `{namespace: web, serviceAccount: app}`),
		ct.On("ClusterAccess", "team", `{level: view, principalArn: "`+roles+`team"}`),
		ct.On("LoadBalancerController", "balancer"),
		ct.On("Karpenter", "karpenter"),
		ct.On("NodePool", "pool", `karpenter: !ref karpenter`),
	}
	e := account(t)
	e.Preview(program...).OK().Quiet()
	e.Up(program...).OK().Quiet()
	e.Preview(program...).OK().Quiet().Changed()
}

func TestAllOfAComponentsProblemsComeAtOnce(t *testing.T) {
	account(t).Preview(ct.Cluster("2026", oneZone, `{version: "1.31", minSize: 3, maxSize: 2, logRetentionDays: 7, createLogGroup: false}`)).
		Fails("4 problems", "[subnets-span-two-zones]", "[version-supported]", "[sizes-in-order]", "logRetentionDays")
}

func TestAComponentsOwnCheckAndARuleGiveOneMessage(t *testing.T) {
	for name, c := range map[string]struct {
		program program
		inputs  string
	}{
		"entries under CONFIG_MAP":      {cluster(`authenticationMode: CONFIG_MAP`), entry(`principalArn: ` + roles + `ops`)},
		"mappings under API":            {cluster(), `roleMappings: [{roleArn: "` + roles + `team/ops", username: ops, groups: []}]`},
		"Auto Mode under CONFIG_MAP":    {cluster(`authenticationMode: CONFIG_MAP`), `autoMode: {enabled: true}`},
		"Auto Mode with bootstrap":      {cluster(`bootstrapSelfManagedAddons: true`), `autoMode: {enabled: true}`},
		"a service range with IPv6":     {cluster(ipv6), `kubernetesServiceIpAddressRange: 172.20.0.0/16`},
		"a profile without selectors":   {cluster(), `fargateProfiles: {jobs: {tags: {a: b}}}`},
		"an add-on without capacity":    {cluster(noNodes), `addons: {metrics-server: {}}`},
		"a missing subnet and no VPC":   {cluster(`vpcId: null`, private), `privateSubnetIds: [subnet-typo, subnet-1111111b]`},
		"a jump with the guard on":      {cluster().from(`version: "1.35"`), `version: "1.37"`},
		"a rename with the guard on":    {cluster().from(`{}`), `name: green`},
		"a mode that goes back":         {cluster().from(`{}`), `authenticationMode: API_AND_CONFIG_MAP`},
		"mixed architectures":           {group, `instanceTypes: [m7g.large, m7i.large]`},
		"EFA on a type without it":      {group, `{enableEfaSupport: true, placementGroupAvailabilityZone: us-west-2a, instanceTypes: [m7i.large]}`},
		"a principal that is no ARN":    {on("{}", "ClusterAccess", `level: view`), `principalArn: ops`},
		"IRSA without a provider":       {on("{}", "WorkloadIdentity", `{namespace: a, serviceAccount: b}`), `identityType: irsa`},
		"a label that splits in legacy": {on(`{edition: legacy, skipDefaultNodeGroup: true}`, "NodeGroupV2", `{instanceProfileName: p, nodeAssociatePublicIpAddress: false}`), `labels: {team: "a b"}`},
	} {
		t.Run(name, func(t *testing.T) {
			e := account(t)
			if got := messages(e.Preview(c.program(e, c.inputs)...)); len(got) != 1 {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestTheSettings(t *testing.T) {
	t.Run("warn lets an error through", func(t *testing.T) {
		e := account(t)
		inMode("warn")(e)
		e.Preview(ct.Cluster("2026", oneZone)).OK().Warns("[subnets-span-two-zones]")
	})
	t.Run("strict refuses a warning", func(t *testing.T) {
		e := account(t)
		inMode("strict")(e)
		e.Preview(ct.Cluster("2026", `{version: "1.34", endpointPublicAccess: false}`)).Fails("[version-in-standard-support]")
	})
	t.Run("off looks nothing up", func(t *testing.T) {
		e := account(t)
		inMode("off")(e)
		run := e.Preview(ct.Cluster("2026", oneZone, `version: "1.31"`), ct.On(managed, "it", `subnetIds: [subnet-typo]`)).OK().Quiet()
		if n := lookups(run, "getSubnet") + lookups(run, "getVpc") + lookups(run, "getClusterVersions") + lookups(run, "getRouteTables"); n > 0 {
			t.Errorf("it looked up %q", run.Lookups)
		}
	})
	t.Run("an ignored rule is skipped, and so is what only it needs", func(t *testing.T) {
		e := account(t)
		ignoring(" Subnets-Span-Two-Zones", "version-supported", "version-in-standard-support", "support-type-fits-version")(e)
		if run := e.Preview(ct.Cluster("2026", oneZone, `version: "1.31"`)).OK().Quiet(); lookups(run, "getClusterVersions") > 0 {
			t.Errorf("it looked up %q", run.Lookups)
		}
	})
	t.Run("an unknown name is reported once", func(t *testing.T) {
		e := account(t)
		ignoring("vpc-has-dns", "subnet-span-two-zones")(e)
		e.Preview(ct.Cluster("2026"), ct.On(managed, "it")).OK().Warns(`eks:ignoreRules[1]: "subnet-span-two-zones" is not a rule; did you mean subnets-span-two-zones?`)
		inMode("strict")(e)
		e.Preview(ct.Cluster("2026")).Fails("is not a rule")
	})
}

func TestAnUnknownInputIsJudgedInTheUpdate(t *testing.T) {
	e, program := account(t), ct.Cluster("2026", private, `privateSubnetIds: !unknown [subnet-1111111a, subnet-also-a]`)
	e.Preview(program).OK().Quiet()
	if run := e.Up(program).Fails("[subnets-span-two-zones]"); run.Find(aws.ClusterToken, "c-eksCluster") != nil {
		t.Error("the cluster was made")
	}
}

func TestWhatBecomesTrueOfARunningStackOnlyWarns(t *testing.T) {
	for _, edition := range []string{"legacy", "2026"} {
		e := account(t)
		program := []et.Step{
			ct.Cluster(edition, `{version: "1.35", privateSubnetIds: [subnet-tight]}`),
			ct.On(managed, "it", `{nodeRoleArn: "`+roles+`n", subnetIds: [subnet-2222222a]}`),
		}
		e.Up(program...).OK()
		for i := range e.AWS.Subnets {
			e.AWS.Subnets[i].FreeAddresses, e.AWS.Subnets[i].AssignsPublic = 3, e.AWS.Subnets[i].ID != "subnet-2222222a"
		}
		answer("getClusterVersions", func(et.Value) any {
			return `clusterVersions: [{clusterVersion: "1.39", versionStatus: STANDARD_SUPPORT}]`
		})(e)
		answer("getVpc", func(et.Value) any { return `enableDnsSupport: true` })(e)
		e.Up(program...).OK().Changed().
			Warns("[version-supported]").Warns("subnet-tight", "[subnets-have-free-addresses]").Warns("[vpc-has-dns]").Warns("[public-subnets-assign-addresses]")
	}
}

func TestRoutesThatTheUpdateIsStillMakingRaiseNoAlarm(t *testing.T) {
	// Until it gets its own table, a subnet is on the main one: here with no route, or with an internet gateway.
	for _, main := range []string{`[]`, `[{cidrBlock: 0.0.0.0/0, gatewayId: igw-1}]`} {
		e := account(t)
		answer("getRouteTable", func(et.Value) any { return `routes: ` + main })(e)
		e.Up(ct.Cluster("2026", `privateSubnetIds: [!output subnet-isolated]`), ct.On(managed, "it")).OK().Quiet()
	}
}

func TestLookUpsAreTheSameForOneAndAHundredGroups(t *testing.T) {
	count := func(groups int) []string {
		e := account(t)
		outsideTemplates(e)
		var steps []et.Step
		for i := range groups {
			steps = append(steps,
				ct.On(managed, fmt.Sprint("managed-", i), template("plain"), `subnetIds: [subnet-1111111c, subnet-isolated]`),
				ct.On("NodeGroupV2", fmt.Sprint("v2-", i), `{instanceProfileName: shared, createAccessEntry: false}`))
		}
		var all []string
		for _, lookup := range e.Up(ct.Cluster("2026", `version: "1.35"`), et.Together(steps...)).OK().Lookups {
			all = append(all, lookup.String())
		}
		return all
	}
	if one, many := count(1), count(50); !slices.Equal(one, many) || len(slices.Compact(slices.Clone(one))) != len(one) {
		t.Errorf("for one of each kind: %q\nfor fifty: %q", one, many)
	}
}

func TestFactsComeThroughTheComponentsProvider(t *testing.T) {
	east := et.Custom(aws.ProviderToken, "east", `region: us-east-1`)
	run := account(t).Preview(east, ct.Cluster("2026", `publicSubnetIds: [subnet-2222222c]`),
		et.Component(ct.Definition("Cluster"), "there", et.Network, `{edition: "2026", publicSubnetIds: [subnet-2222222c]}`).Providers("east"))
	run.Fails("us-east-1c (use1-az3)").Get(aws.ClusterToken, "c-eksCluster")
}

func TestADeniedLookUpSkipsItsRulesAndSaysSoOnce(t *testing.T) {
	e := account(t)
	e.AWS.Denied = []string{"getSubnet", "getVpc", "getClusterVersions", "getRouteTables"}
	program := []et.Step{ct.Cluster("2026", oneZone, `version: "1.31"`), ct.On(managed, "one"), ct.On(managed, "two", `subnetIds: [subnet-typo]`)}
	run := e.Preview(program...).OK().Warns("preflight skipped", "subnets-span-two-zones", "ec2:DescribeSubnets", "eks:DescribeClusterVersions", "AccessDenied")
	if len(run.Warnings) != 1 {
		t.Errorf("got %q", run.Warnings)
	}

	// The remedy that the message gives silences it.
	_, rules, _ := strings.Cut(run.Warnings[0], " for ")
	rules, _, _ = strings.Cut(rules, ";")
	ignoring(strings.Split(rules, ", ")...)(e)
	e.Preview(program...).OK().Quiet()
}

func TestALookUpThatNeverAnswersIsLeftBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := account(t)
		e.Before = func(ctx context.Context, token, _ string) error {
			if strings.HasSuffix(token, ":getClusterVersions") {
				<-ctx.Done()
			}
			return nil
		}
		e.Preview(ct.Cluster("2026", oneZone, `version: "1.31"`)).
			Fails("[subnets-span-two-zones]").Warns("preflight skipped", "version-supported", "AWS gave no answer in 30s")
	})
}

func BenchmarkAHundredNodeGroups(b *testing.B) {
	program := []et.Step{ct.Cluster("2026", `version: "1.35"`)}
	for i := range 100 {
		program = append(program, ct.On(managed, fmt.Sprint("group-", i), `{instanceTypes: [m7i.large], labels: {tier: web}}`))
	}
	for _, mode := range []string{"off", "on"} {
		b.Run(mode, func(b *testing.B) {
			e := account(b)
			inMode(mode)(e)
			b.ReportAllocs()
			for b.Loop() {
				e.Preview(program...).OK()
			}
		})
	}
}
