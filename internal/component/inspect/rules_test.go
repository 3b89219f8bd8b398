package inspect_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-eks/slipway/internal/aws"
	ct "github.com/slipway-eks/slipway/internal/component/componenttest"
	et "github.com/slipway-eks/slipway/internal/enginetest"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
)

// A mistake is a pair of programs: one on which a rule fires, and a near miss.
type mistake struct {
	rule    string
	program program
	// wrong and right are the inputs in which the two differ.
	wrong, right string
	// finding is how the one finding begins.
	finding string
}

// A program returns the steps for some inputs, after any changes to the stack or the account.
type program func(e *et.Engine, inputs string) []et.Step

// cluster gives the inputs to a Cluster of edition 2026, over others.
func cluster(others ...any) program {
	return func(_ *et.Engine, inputs string) []et.Step {
		return []et.Step{ct.Cluster("2026", append(slices.Clip(others), inputs)...)}
	}
}

// on gives the inputs to a resource "it" that builds on a Cluster with inputs of its own.
func on(clusterInputs, kind string, others ...any) program {
	return func(_ *et.Engine, inputs string) []et.Step {
		return []et.Step{ct.Cluster("2026", clusterInputs), ct.On(kind, "it", append(slices.Clip(others), inputs)...)}
	}
}

// after makes other resources first.
func (p program) after(steps ...et.Step) program {
	return func(e *et.Engine, inputs string) []et.Step { return append(slices.Clip(steps), p(e, inputs)...) }
}

// from deploys the program with other inputs first.
func (p program) from(earlier string) program {
	return func(e *et.Engine, inputs string) []et.Step {
		e.Up(p(e, earlier)...).OK()
		return p(e, inputs)
	}
}

// given prepares the stack or the account.
func (p program) given(prepare func(e *et.Engine)) program {
	return func(e *et.Engine, inputs string) []et.Step {
		prepare(e)
		return p(e, inputs)
	}
}

// varying gives the inputs to another resource, which the program's own steps follow.
func (p program) varying(token, name string) program {
	return func(e *et.Engine, inputs string) []et.Step {
		return append([]et.Step{et.Custom(token, name, inputs)}, p(e, "{}")...)
	}
}

var nat = []prop.Object{{"cidrBlock": "0.0.0.0/0", "natGatewayId": "nat-1"}}

// account returns a stack with preflight on, and subnets that each have one oddity.
func account(t testing.TB) *et.Engine {
	e := et.New(t)
	odd := func(id string, change func(*et.Subnet)) {
		s := et.Subnet{ID: "subnet-" + id, VPC: et.VPC, Zone: "b", IPv6CIDR: "2001:db8:1::/64", FreeAddresses: 250, Routes: nat}
		change(&s)
		e.AWS.Subnets = append(e.AWS.Subnets, s)
	}
	odd("also-a", func(s *et.Subnet) { s.Zone = "a" })
	odd("full", func(s *et.Subnet) { s.FreeAddresses = 5 })
	odd("tight", func(s *et.Subnet) { s.FreeAddresses = 6 })
	odd("ipv4", func(s *et.Subnet) { s.IPv6CIDR = "" })
	odd("isolated", func(s *et.Subnet) { s.Routes = nil })
	odd("transit", func(s *et.Subnet) { s.Routes = []prop.Object{{"cidrBlock": "10.0.0.0/8", "transitGatewayId": "tgw-1"}} })
	odd("addressless", func(s *et.Subnet) { s.Routes = []prop.Object{{"cidrBlock": "0.0.0.0/0", "gatewayId": "igw-1"}} })
	return e
}

func answer(function string, reply func(args et.Value) any) func(*et.Engine) {
	return func(e *et.Engine) {
		e.AWS.Answers[function] = func(args et.Value) (any, error) { return reply(args), nil }
	}
}

// outsideTemplates adds launch templates that the program does not make, by their names.
func outsideTemplates(e *et.Engine) {
	for _, template := range []string{
		`{name: plain}`, `{name: typed, instanceType: m7i.large}`, `{name: profiled, iamInstanceProfile: {name: nodes}}`,
		`{name: imaged, imageId: ami-1, userData: IyEvYmluL3No}`, `{name: bare-image, imageId: ami-1}`, `{name: scripted, userData: IyEvYmluL3No}`,
	} {
		e.AWS.Add(aws.LaunchTemplateToken, template)
	}
}

// roleWith puts a role in the account, with some of AWS's policies.
func roleWith(name string, policies ...string) func(*et.Engine) {
	return func(e *et.Engine) {
		e.AWS.Add(aws.RoleToken, `name: `+name)
		for _, policy := range policies {
			e.AWS.Add(aws.RolePolicyAttachmentToken, map[string]any{"role": name, "policyArn": "arn:aws:iam::aws:policy/" + policy})
		}
	}
}

func numbered(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ", ")
}

const (
	roles      = "arn:aws:iam::123456789012:role/"
	viewPolicy = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy"
	private    = `publicSubnetIds: []`
	unguarded  = `changeGuard: false`
	noNodes    = `skipDefaultNodeGroup: true`
	ipv6       = `ipFamily: ipv6`
	managed    = "ManagedNodeGroup"
	hybrid     = `remoteNetworkConfig: {remoteNodeNetworks: {cidrs: [172.30.0.0/16]}}`
)

func entry(fields string) string { return `accessEntries: {team: {` + fields + `}}` }

func template(name string) string { return `launchTemplate: {name: ` + name + `, version: "1"}` }

var (
	group        = on("{}", managed)
	withTemplate = group.given(outsideTemplates)
	selfManaged  = on("{}", "NodeGroupV2")
)

var clusterMistakes = []mistake{
	{"names-tags-and-policies-fit", cluster(), `name: my.cluster`, `name: my_cluster`, `error: name: "my.cluster" is not a name`},
	{"names-tags-and-policies-fit", cluster(), `tags: {"aws:team": a}`, `tags: {"awsx:team": a}`, `error: tags["aws:team"]:`},
	{"names-tags-and-policies-fit", group, `tags: {` + numbered(51, "k%d: v") + `}`, `tags: {` + numbered(50, "k%d: v") + `}`, `error: tags: has 51 tags`},
	{"names-tags-and-policies-fit", group, `nodeGroupNamePrefix: ` + strings.Repeat("n", 38), `nodeGroupNamePrefix: ` + strings.Repeat("n", 37), `error: nodeGroupNamePrefix:`},
	{"names-tags-and-policies-fit", cluster(), `fargate: {fargateProfileName: eks-pods}`, `fargate: {fargateProfileName: ekspods}`, `error: fargate.fargateProfileName:`},
	{"names-tags-and-policies-fit", on("{}", "WorkloadIdentity", `{namespace: a, serviceAccount: b}`),
		`statements: [{actions: ["s3:*"], resources: [` + numbered(600, `"arn:aws:s3:::b%03d"`) + `]}]`,
		`statements: [{actions: ["s3:*"], resources: [` + numbered(500, `"arn:aws:s3:::b%03d"`) + `]}]`, `error: statements: comes to`},
	{"version-supported", cluster(), `version: "1.31"`, `version: "1.45"`, `error: version: "1.31" is past the end`},
	{"version-supported", cluster(), `version: "1.24"`, `version: !unknown "1.24"`, `error: version: "1.24" is past the end`},
	{"version-in-standard-support", cluster(), `version: "1.34"`, `version: "1.35"`, `warning: version: "1.34" is in extended support`},
	{"support-type-fits-version", cluster(`version: "1.34"`).from(`{}`).given(ignoring("version-in-standard-support")),
		`upgradePolicy: {supportType: STANDARD}`, `upgradePolicy: {supportType: EXTENDED}`, `error: upgradePolicy.supportType: cannot become`},
	{"version-moves-one-minor", cluster(unguarded).from(`version: "1.35"`), `version: "1.37"`, `version: "1.36"`, `warning: version: is "1.37" and the cluster runs 1.35`},
	{"version-does-not-go-back", cluster().from(`version: "1.36"`), `version: "1.35"`, `version: "1.36"`, `warning: version: is "1.35" and the cluster runs 1.36`},
	{"cluster-not-replaced", cluster(unguarded).from(`name: blue`), `name: green`, `name: blue`, `warning: name: changes from "blue" to "green"`},
	{"encryption-key-unchanged", cluster().from(`encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/a`),
		`encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/b`, `encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/a`, `warning: encryptionConfigKeyArn:`},
	{"encryption-key-usable", cluster(),
		`encryptionConfigKeyArn: arn:aws:kms:us-east-2:123456789012:key/a`, `encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/a`, `error: encryptionConfigKeyArn:`},
	{"encryption-key-usable", cluster(),
		`encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/rsa`, `encryptionConfigKeyArn: arn:aws:kms:us-west-2:123456789012:key/aes`, `error: encryptionConfigKeyArn:`},
	{"control-plane-settings-in-range", cluster(), `kubeApiServerConfig: {eventTtl: 61m}`, `kubeApiServerConfig: {eventTtl: 1h}`, `error: kubeApiServerConfig.eventTtl:`},
	{"control-plane-settings-in-range", cluster(), `kubeApiServerConfig: {serviceNodePortRange: {minPort: 10259}}`,
		`kubeApiServerConfig: {serviceNodePortRange: {minPort: 10260}}`, `error: kubeApiServerConfig.serviceNodePortRange.minPort:`},
	{"control-plane-settings-in-range", cluster(), `kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {resources: [{name: cpu, weight: 0}]}}}`,
		`kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {resources: [{name: cpu, weight: 100}]}}}`, `error: kubeSchedulerConfig.nodeResourcesFit.scoringStrategy.resources[0].weight:`},
	{"control-plane-settings-in-range", cluster(), `controlPlaneScalingConfig: {tier: tier-16xl}`, `controlPlaneScalingConfig: {tier: TIER-8XL}`, `warning: controlPlaneScalingConfig.tier:`},
	{"controller-settings-need-tier", cluster(`kubeControllerManagerConfig: {podGcControllerConfig: {terminatedPodGcThreshold: 11000}}`),
		`{}`, `controlPlaneScalingConfig: {tier: tier-xl}`, `error: kubeControllerManagerConfig.podGcControllerConfig.terminatedPodGcThreshold: 11000 needs`},
	{"control-plane-settings-not-dropped", cluster().from(`kubeApiServerConfig: {eventTtl: 30m}`), `{}`, `kubeApiServerConfig: !unknown`, `warning: kubeApiServerConfig.eventTtl: is no longer given`},
	{"auto-mode-pools-have-role", cluster(), `autoMode: {enabled: true, createNodeRole: false}`,
		`autoMode: {enabled: true, createNodeRole: false, computeConfig: {nodePools: []}}`, `error: autoMode.computeConfig.nodeRoleArn: is needed`},
	{"cluster-role-sufficient", cluster(`serviceRole: !ref role`).varying(aws.RoleToken, "role"),
		`assumeRolePolicy: '{"Service":"ec2.amazonaws.com"}'`, `assumeRolePolicy: '{"Service":"eks.amazonaws.com"}'`, `warning: serviceRole: the role's trust policy`},
	{"cluster-role-sufficient", func(e *et.Engine, policy string) []et.Step {
		role := et.Custom(aws.RoleToken, "role", `{name: own, assumeRolePolicy: '"eks.amazonaws.com"'}`)
		e.Up(role).OK()
		e.AWS.Add(aws.RolePolicyAttachmentToken, `{role: own, policyArn: "arn:aws:iam::aws:policy/`+policy+`"}`)
		return []et.Step{role, ct.Cluster("2026", `serviceRole: !ref role`)}
	}, "AmazonEKSServicePolicy", "AmazonEKSClusterPolicy", `warning: serviceRole: the role lacks AmazonEKSClusterPolicy`},
}

var networkMistakes = []mistake{
	{"subnets-span-two-zones", cluster(private), `privateSubnetIds: [subnet-1111111a, subnet-also-a]`, `privateSubnetIds: [subnet-1111111a, !unknown subnet-also-a]`,
		`error: privateSubnetIds: every subnet is in us-west-2a`},
	{"subnets-span-two-zones", cluster(`privateSubnetIds: [subnet-1111111a]`), private, `publicSubnetIds: !unknown`, `error: privateSubnetIds: "subnet-1111111a" is the only subnet`},
	{"subnets-span-two-zones", cluster(), `publicSubnetIds: [subnet-dddddddb]`, `publicSubnetIds: [subnet-2222222b]`, `error: privateSubnetIds: "subnet-dddddddb", `},
	{"subnets-span-two-zones", cluster(private, `privateSubnetIds: [!ref one.id, !ref two.id]`).varying("aws:ec2/subnet:Subnet", "two").
		after(et.Custom("aws:ec2/subnet:Subnet", "one", `availabilityZone: us-west-2a`)),
		`availabilityZone: us-west-2a`, `availabilityZone: us-west-2b`, `error: privateSubnetIds: every subnet is in us-west-2a`},
	{"subnets-in-served-zones", cluster().given(func(e *et.Engine) { e.AWS.Region = "us-east-1" }),
		`publicSubnetIds: [subnet-2222222c]`, `publicSubnetIds: [subnet-2222222b]`, `error: publicSubnetIds[0]: "subnet-2222222c" is in us-east-1c (use1-az3)`},
	{"subnets-have-free-addresses", cluster(), `privateSubnetIds: [subnet-full]`, `privateSubnetIds: [subnet-tight]`, `error: privateSubnetIds[0]: "subnet-full" has 5 free`},
	{"subnets-keep-vpc-and-zones", cluster().from(`{}`), `publicSubnetIds: [subnet-2222222c]`, `publicSubnetIds: [subnet-2222222b]`, `error: privateSubnetIds: the subnets are in`},
	{"vpc-has-dns", func(e *et.Engine, hostnames string) []et.Step {
		answer("getVpc", func(et.Value) any { return `{enableDnsSupport: true, enableDnsHostnames: ` + hostnames + `}` })(e)
		return cluster()(e, "{}")
	}, "false", "true", `error: vpcId: the VPC has enableDnsHostnames off`},
	{"vpc-has-dns", cluster(`vpcId: !ref vpc.id`).varying("aws:ec2/vpc:Vpc", "vpc"), `enableDnsSupport: false`, `enableDnsSupport: true`, `error: vpcId: the VPC has enableDnsSupport off`},
	{"endpoint-enabled", cluster(`endpointPublicAccess: false`), `endpointPrivateAccess: false`, `{}`, `error: endpointPublicAccess: is false and`},
	{"public-cidrs-valid", cluster(), `publicAccessCidrs: [10.0.0.0/8]`, `publicAccessCidrs: [11.0.0.0/8]`, `error: publicAccessCidrs[0]: "10.0.0.0/8" is a private`},
	{"public-cidrs-valid", cluster(), `publicAccessCidrs: [203.0.113.7]`, `publicAccessCidrs: [203.0.113.7/32]`, `error: publicAccessCidrs[0]: "203.0.113.7" is not a range`},
	{"public-cidrs-valid", cluster(`publicAccessCidrs: ["2600:1f14::/35"]`), `{}`, ipv6, `error: publicAccessCidrs[0]: "2600:1f14::/35" is an IPv6 range`},
	{"nodes-not-locked-out", cluster(`endpointPrivateAccess: false`), `publicAccessCidrs: [203.0.113.0/24]`, `publicAccessCidrs: [0.0.0.0/0]`, `warning: publicAccessCidrs: lets in only`},
	{"control-plane-hardened", cluster().given(inMode("strict")), `{}`, `publicAccessCidrs: [203.0.113.0/24]`, `error: publicAccessCidrs: the public endpoint is open`},
	{"control-plane-hardened", cluster(`endpointPublicAccess: false`).given(inMode("strict")), `enabledClusterLogTypes: []`, `{}`, `error: enabledClusterLogTypes: is empty`},
	{"private-endpoint-reachable", cluster(`{endpointPublicAccess: false, authenticationMode: API_AND_CONFIG_MAP}`),
		`{}`, `proxy: http://proxy.example:3128`, `warning: endpointPublicAccess: is false, and Pulumi must reach`},
	{"service-cidr-valid", cluster(), `kubernetesServiceIpAddressRange: 10.0.128.0/20`, `kubernetesServiceIpAddressRange: 10.1.128.0/20`,
		`error: kubernetesServiceIpAddressRange: "10.0.128.0/20" overlaps the VPC's range 10.0.0.0/16`},
	{"service-cidr-valid", cluster(), `kubernetesServiceIpAddressRange: 172.20.0.0/25`, `kubernetesServiceIpAddressRange: 172.20.0.0/24`, `error: kubernetesServiceIpAddressRange:`},
	{"service-cidr-valid", cluster(), `kubernetesServiceIpAddressRange: 172.32.0.0/16`, `kubernetesServiceIpAddressRange: 172.31.0.0/16`, `error: kubernetesServiceIpAddressRange:`},
	{"ipv6-subnets-dual-stack", cluster(`privateSubnetIds: [subnet-ipv4]`), ipv6, `ipFamily: ipv4`, `error: privateSubnetIds[0]: "subnet-ipv4" has no IPv6 range`},
	{"ipv6-subnets-dual-stack", on(ipv6, managed), `subnetIds: [subnet-ipv4]`, `subnetIds: [subnet-tight]`, `error: subnetIds[0]:`},
	{"ipv6-features-supported", cluster(ipv6), `instanceType: m4.large`, `instanceType: m5.large`, `error: instanceType: "m4.large" is not built on Nitro`},
	{"ipv6-features-supported", cluster(hybrid, `endpointPublicAccess: false`), ipv6, `{}`, `error: remoteNetworkConfig.remoteNodeNetworks.cidrs: hybrid nodes cannot`},
	{"ipv6-features-supported", cluster(ipv6, noNodes), `vpcCniOptions: {cniCustomNetworkCfg: true}`, `vpcCniOptions: {cniCustomNetworkCfg: false}`, `error: vpcCniOptions.cniCustomNetworkCfg:`},
	{"ipv6-cni-permitted", on(`{ipFamily: ipv6, createCniRole: false}`, managed).given(roleWith("old", "AmazonEKS_CNI_Policy")).given(func(e *et.Engine) {
		roleWith("mended", "AmazonEKS_CNI_Policy")(e)
		e.AWS.Add(aws.RolePolicyToken, `{role: mended, name: ipv6}`)
	}), `nodeRoleArn: ` + roles + `old`, `nodeRoleArn: ` + roles + `mended`, `error: nodeRoleArn: the role has only AmazonEKS_CNI_Policy`},
	{"public-subnets-assign-addresses", group, `subnetIds: [subnet-addressless]`, `subnetIds: [subnet-2222222a]`, `error: subnetIds[0]: "subnet-addressless" is public`},
	{"nodes-can-reach-aws", group, `subnetIds: [subnet-isolated]`, `subnetIds: [subnet-transit]`, `warning: subnetIds[0]: "subnet-isolated" has no route out, and the VPC has no endpoint for ec2, ecr.api, ecr.dkr and s3`},
	{"nodes-can-reach-aws", func(e *et.Engine, lacking string) []et.Step {
		answer("getVpcEndpoint", func(args et.Value) any {
			if args.At("filters.1.values.0").Text() == "com.amazonaws.us-west-2."+lacking {
				return nil
			}
			return `id: vpce-1`
		})(e)
		return cluster()(e, `privateSubnetIds: [subnet-isolated]`)
	}, "s3", "sts", `warning: nodeSubnetIds: "subnet-isolated" has no route out, and the VPC has no endpoint for s3,`},
	{"cni-features-fit-instances", on(`vpcCniOptions: {enablePrefixDelegation: true}`, managed), `instanceTypes: [m5.large, m4.large]`, `instanceTypes: [m5.large, t3.large]`, `warning: instanceTypes[1]:`},
	{"cni-features-fit-instances", cluster(`vpcCniOptions: {enablePodEni: true}`), `instanceType: t3.large`, `instanceType: m7i.large`, `warning: instanceType: "t3.large" is burstable`},
	{"custom-networking-configured", cluster(`vpcCniOptions: {cniCustomNetworkCfg: true}`), `{}`, noNodes, `warning: vpcCniOptions.cniCustomNetworkCfg:`},
	{"load-balancers-find-subnets", func(e *et.Engine, second string) []et.Step {
		for _, id := range []string{"subnet-1111111a", second} {
			e.AWS.Add(aws.TagToken, `{resourceId: `+id+`, key: kubernetes.io/role/internal-elb, value: ""}`)
		}
		return on("{}", "LoadBalancerController")(e, "{}")
	}, "subnet-also-a", "subnet-1111111b", `warning: cluster: only subnets in us-west-2a have the tag kubernetes.io/role/internal-elb`},
	{"load-balancers-find-subnets", on("{}", managed, `extraNodeSecurityGroups: [!ref extra]`).varying(aws.SecurityGroupToken, "extra"),
		`tags: {kubernetes.io/cluster/blue: owned}`, `tags: {kubernetes.io/cluster/green: owned}`, `warning: extraNodeSecurityGroups[0]: is one of 2`},
	{"node-ports-open", func(e *et.Engine, from string) []et.Step {
		answer("getSecurityGroupRules", func(et.Value) any { return `ids: [tcp, udp]` })(e)
		answer("getSecurityGroupRule", func(args et.Value) any {
			return `{ipProtocol: ` + args.At("securityGroupRuleId").Text() + `, fromPort: ` + from + `, toPort: 65535}`
		})(e)
		return selfManaged(e, `{nodeSecurityGroupId: sg-own, clusterIngressRuleId: sgr-own}`)
	}, "54", "53", `warning: nodeSecurityGroupId: no rule lets in UDP 53`},
	{"remote-networks-valid", cluster(`endpointPublicAccess: false`), `remoteNetworkConfig: {remoteNodeNetworks: {cidrs: [10.0.0.0/8]}}`, hybrid,
		`error: remoteNetworkConfig.remoteNodeNetworks.cidrs[0]: "10.0.0.0/8" overlaps the VPC's`},
	{"remote-networks-valid", cluster(`endpointPublicAccess: false`, hybrid), `kubernetesServiceIpAddressRange: 172.30.0.0/20`, `kubernetesServiceIpAddressRange: 172.29.0.0/20`,
		`error: remoteNetworkConfig.remoteNodeNetworks.cidrs[0]: "172.30.0.0/16" overlaps kubernetesServiceIpAddressRange`},
	{"remote-networks-valid", cluster(`endpointPrivateAccess: false`, hybrid), `authenticationMode: CONFIG_MAP`, `authenticationMode: API_AND_CONFIG_MAP`, `error: authenticationMode:`},
	{"hybrid-nodes-one-endpoint", cluster(hybrid), `{}`, `endpointPublicAccess: false`, `warning: endpointPublicAccess: both endpoints`},
	{"subnets-exist", cluster(), `publicSubnetIds: [subnet-typo]`, `publicSubnetIds: [!output subnet-typo]`, `error: publicSubnetIds[0]: EC2 has no subnet "subnet-typo"`},
	{"subnets-exist", cluster(`vpcId: vpc-dddddddd`, noNodes), `{}`, `{edition: legacy, skipDefaultSecurityGroups: true}`, `error: vpcId: is "vpc-dddddddd", but the subnets are in vpc-11111111`},
	{"subnets-exist", group, `subnetIds: [subnet-ddddddda]`, `subnetIds: [subnet-1111111c]`, `error: subnetIds[0]: "subnet-ddddddda" is in vpc-dddddddd`},
	{"subnets-exist", on(`autoMode: {enabled: true}`, "NodePool"), `subnetIds: [subnet-typo]`, `subnetIds: [subnet-1111111c]`, `error: subnetIds[0]:`},
}

var accessMistakes = []mistake{
	{"authentication-mode-moves-forward", cluster(unguarded).from(`authenticationMode: CONFIG_MAP`), `authenticationMode: API`, `authenticationMode: API_AND_CONFIG_MAP`,
		`warning: authenticationMode: is "API" and the cluster has CONFIG_MAP`},
	{"cluster-has-administrator", cluster(`bootstrapClusterCreatorAdminPermissions: false`), `{}`, entry(`principalArn: ` + roles + `ops, kubernetesGroups: [admins]`),
		`warning: bootstrapClusterCreatorAdminPermissions:`},
	{"cluster-has-administrator", cluster(`authenticationMode: CONFIG_MAP`), `bootstrapClusterCreatorAdminPermissions: false`, `{}`, `error: bootstrapClusterCreatorAdminPermissions:`},
	{"principal-has-one-entry", cluster(), entry(`principalArn: ` + roles + `ci/deployer`), entry(`principalArn: ` + roles + `ci/deployer2`),
		`error: accessEntries.team.principalArn: "` + roles + `ci/deployer" is the cluster's creator`},
	{"principal-has-one-entry", cluster(), `accessEntries: {a: {principalArn: ` + roles + `ops}, b: {principalArn: ` + roles + `ops}}`,
		`accessEntries: {a: {principalArn: ` + roles + `ops}, b: {principalArn: "arn:aws:iam::123456789012:user/ops"}}`, `error: accessEntries.b.principalArn:`},
	{"principal-has-one-entry", on("{}", "ClusterAccess", `{level: view, principalArn: `+roles+`deployer}`), `{}`, `createAccessEntry: false`, `error: principalArn:`},
	{"principal-has-one-entry", cluster().from(`{}`).given(func(e *et.Engine) { e.AWS.Add(aws.AccessEntryToken, `{clusterName: blue, principalArn: `+roles+`ops}`) }),
		entry(`principalArn: ` + roles + `ops`), entry(`principalArn: ` + roles + `dev`), `warning: accessEntries.team.principalArn: "` + roles + `ops" has an access entry already`},
	{"principal-is-role-or-user", on("{}", "ClusterAccess", `level: view`), `principalArn: arn:aws:sts::123456789012:assumed-role/ops/me`, `principalArn: ` + roles + `ops`, `error: principalArn:`},
	{"principal-is-role-or-user", cluster(), entry(`principalArn: ` + roles + `aws-service-role/eks.amazonaws.com/R`),
		entry(`principalArn: ` + roles + `aws-reserved/sso.amazonaws.com/R`), `error: accessEntries.team.principalArn:`},
	{"node-entry-is-plain", cluster(), entry(`type: EC2_LINUX, principalArn: ` + roles + `n, kubernetesGroups: [g]`), entry(`type: EC2_LINUX, principalArn: ` + roles + `n`),
		`error: accessEntries.team.kubernetesGroups:`},
	{"node-entry-is-plain", cluster(), entry(`type: EC2_LINUX, principalArn: "arn:aws:iam::111122223333:role/n"`), entry(`principalArn: "arn:aws:iam::111122223333:role/n"`),
		`error: accessEntries.team.principalArn:`},
	{"kubernetes-names-not-reserved", on("{}", "ClusterAccess", `{level: view, principalArn: `+roles+`ops}`), `kubernetesGroups: ["system:masters"]`, `kubernetesGroups: [masters]`, `error: kubernetesGroups[0]:`},
	{"kubernetes-names-not-reserved", cluster(), entry(`principalArn: ` + roles + `ops, username: "{{SessionName}}"`), entry(`principalArn: ` + roles + `ops, username: "ops:{{SessionName}}"`),
		`error: accessEntries.team.username:`},
	{"access-policy-valid", cluster(), entry(`principalArn: ` + roles + `ops, accessPolicies: {p: {policyArn: "arn:aws:iam::aws:policy/ReadOnlyAccess", accessScope: {type: cluster}}}`),
		entry(`principalArn: ` + roles + `ops, accessPolicies: {p: {policyArn: "` + viewPolicy + `", accessScope: {type: cluster}}}`), `error: accessEntries.team.accessPolicies.p.policyArn:`},
	{"access-policy-valid", cluster(), entry(`principalArn: ` + roles + `ops, accessPolicies: {p: {policyArn: "` + viewPolicy + `", accessScope: {type: namespace}}}`),
		entry(`principalArn: ` + roles + `ops, accessPolicies: {p: {policyArn: "` + viewPolicy + `", accessScope: {type: namespace, namespaces: !unknown }}}`),
		`error: accessEntries.team.accessPolicies.p.accessScope.namespaces:`},
	{"aws-auth-role-has-no-path", cluster(`{authenticationMode: CONFIG_MAP, roleMappings: [{roleArn: "` + roles + `team/ops", username: ops, groups: []}]}`),
		`edition: legacy`, `{}`, `warning: roleMappings[0].roleArn: the role`},
	{"node-role-admitted", on("{}", "NodeGroupV2", `instanceProfileName: own`).given(func(e *et.Engine) { e.Up(ct.Cluster("2026")).OK() }),
		`createAccessEntry: false`, `{}`, `warning: instanceProfileName: the nodes' role has no access entry`},
	{"node-role-admitted", on(`{authenticationMode: CONFIG_MAP, skipDefaultNodeGroup: true, roleMappings: [{roleArn: "`+roles+`mapped", username: n, groups: []}]}`, "Karpenter").
		given(ignoring("karpenter-can-run")), `nodeRoleArn: ` + roles + `other`, `nodeRoleArn: ` + roles + `mapped`, `warning: nodeRoleArn: the role of Karpenter's nodes`},
}

var nodeMistakes = []mistake{
	{"sizes-in-order", cluster(), `{minSize: 3, maxSize: 2}`, `{minSize: 3}`, `error: minSize: 3 is above the maximum, 2`},
	{"sizes-in-order", group, `scalingConfig: {desiredSize: 4, maxSize: 3}`, `scalingConfig: {desiredSize: 3, maxSize: 3}`, `error: scalingConfig.desiredSize: 4 is above`},
	{"sizes-in-order", group, `scalingConfig: {maxSize: 0}`, `scalingConfig: {desiredSize: 0}`, `error: scalingConfig.maxSize: is 0`},
	{"sizes-in-order", on("{}", "NodeGroup"), `{minSize: 2, desiredCapacity: 1}`, `{maxSize: 0}`, `error: desiredCapacity: 1 is below the minimum`},
	{"sizes-in-order", on(`{edition: legacy, skipDefaultNodeGroup: true}`, managed, `nodeRoleArn: `+roles+`n`).from(`{}`),
		`scalingConfig: {minSize: 3, desiredSize: 2}`, `{scalingConfig: {minSize: 3, desiredSize: 2}, ignoreScalingChanges: true}`, `warning: scalingConfig.desiredSize:`},
	{"update-pace-valid", group, `updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: 10}`, `updateConfig: {updateStrategy: MINIMAL}`, `error: updateConfig.maxUnavailable:`},
	{"update-pace-valid", group, `nodeRepairConfig: {maxParallelNodesRepairedPercentage: 101}`, `nodeRepairConfig: {maxParallelNodesRepairedCount: 101}`,
		`error: nodeRepairConfig.maxParallelNodesRepairedPercentage:`},
	{"instances-match-image", on("{}", managed, `amiType: AL2023_x86_64_STANDARD`), `instanceTypes: [m7g.large]`, `instanceTypes: [g4ad.xlarge]`,
		`error: instanceTypes: "m7g.large" is arm64, but the image is for x86_64; change it, or amiType`},
	{"instances-match-image", on("{}", managed, `amiType: AL2023_ARM_64_STANDARD`).given(answer("getInstanceType", func(args et.Value) any {
		return map[string]any{"next9.large": `supportedArchitectures: [arm64]`}[args.At("instanceType").Text()]
	})), `instanceTypes: [m7g.large, m7i.large]`, `instanceTypes: [m7g.large, next9.large]`, `error: instanceTypes: "m7g.large" is arm64 and "m7i.large" is x86_64`},
	{"accelerators-have-drivers", on("{}", managed, `instanceTypes: [g5.xlarge]`), `amiType: AL2023_x86_64_STANDARD`, `{}`, `warning: instanceTypes: "g5.xlarge" has NVIDIA hardware`},
	{"amazon-linux-2-retired", on(`version: "1.35"`, "NodeGroupV2"), `operatingSystem: AL2`, `operatingSystem: AL2023`, `error: operatingSystem: EKS has no Amazon Linux 2 image`},
	{"amazon-linux-2-retired", on(`version: "1.32"`, managed).given(ignoring("version-in-standard-support")), `amiType: AL2_x86_64`, `{}`, `warning: amiType:`},
	{"node-version-within-skew", on(`version: "1.35"`, managed), `version: "1.36"`, `version: "1.35"`, `error: version: "1.36" is ahead of the control plane`},
	{"node-version-within-skew", on(`version: "1.37"`, "NodeGroupV2"), `version: "1.33"`, `version: "1.35"`, `warning: version: "1.33" is 4 minor versions behind`},
	{"node-version-within-skew", on(`version: "1.37"`, "NodeGroupV2"), `version: "1.34"`, `version: "1.35"`, `warning: version: "1.34" is 3 minor versions behind`},
	{"template-settings-in-one-place", on("{}", managed, `instanceTypes: [m7i.large]`).given(outsideTemplates), template("typed"), template("plain"), `error: instanceTypes: is given, and the launch template`},
	{"template-settings-in-one-place", on("{}", managed, `diskSize: 50`).given(outsideTemplates), template("plain"), `{}`, `error: diskSize:`},
	{"template-leaves-eks-its-settings", withTemplate, template("profiled"), `launchTemplate: {name: profiled, version: "7"}`, `error: launchTemplate: the template sets an instance profile`},
	{"template-leaves-eks-its-settings", on("{}", managed, `launchTemplate: {id: !ref own.id, version: !unknown "1"}`).varying(aws.LaunchTemplateToken, "own"),
		`{instanceMarketOptions: {marketType: spot}, networkInterfaces: [{subnetId: subnet-1111111a}]}`, `instanceMarketOptions: {marketType: capacity-block}`,
		`error: launchTemplate: the template sets a subnet and a Spot request`},
	{"template-image-stands-alone", on("{}", managed, template("imaged")).given(outsideTemplates), `amiType: AL2023_x86_64_STANDARD`, `amiType: CUSTOM`, `error: amiType:`},
	{"template-image-stands-alone", withTemplate, template("bare-image"), template("imaged"), `warning: launchTemplate: the template names an image and has no user data`},
	{"user-data-fits-system", withTemplate, template("scripted"), template("imaged"), `error: launchTemplate: the user data is not MIME multipart`},
	{"user-data-fits-system", selfManaged, `nodeUserDataOverride: "#!/bin/sh\n/etc/eks/bootstrap.sh blue"`, `nodeUserDataOverride: "#!/bin/sh\n# no /etc/eks/bootstrap.sh"`, `error: nodeUserDataOverride: calls`},
	{"user-data-fits-system", selfManaged, `nodeUserDataOverride: ` + strings.Repeat("x", 16385), `nodeUserDataOverride: ` + strings.Repeat("x", 16384), `error: nodeUserDataOverride: is 16385 bytes`},
	{"user-data-fits-system", on("{}", managed, `userData: IyEvYmluL3No`), `operatingSystem: Bottlerocket`, `{}`, `error: userData: the user data is a script`},
	{"labels-and-taints-valid", group, `labels: {node-role.kubernetes.io/worker: "true"}`, `labels: {node.kubernetes.io/worker: "true"}`, `error: labels["node-role.kubernetes.io/worker"]:`},
	{"labels-and-taints-valid", cluster(), `nodeGroupOptions: {labels: {tier: ""}}`, `{nodeGroupOptions: {labels: {tier: ""}}, selfManagedDefaultNodeGroup: true}`, `error: nodeGroupOptions.labels.tier: is empty`},
	{"labels-and-taints-valid", selfManaged, `taints: {gpu: {value: "yes", effect: NoSched}}`, `taints: {gpu: {value: "yes", effect: NoSchedule}}`, `error: taints.gpu.effect:`},
	{"labels-and-taints-valid", group, `taints: [{key: a/b/c, effect: NO_SCHEDULE}]`, `taints: [{key: a.b/c, effect: NO_SCHEDULE}]`, `error: taints[0].key:`},
	{"efa-supported", on("{}", managed, `{enableEfaSupport: true, placementGroupAvailabilityZone: us-west-2a}`),
		`instanceTypes: [c5n.18xlarge, c5n.large]`, `instanceTypes: [c5n.18xlarge]`, `error: instanceTypes[1]: "c5n.large" has no Elastic Fabric Adapter`},
	{"efa-supported", on("{}", managed, template("efa"), `instanceTypes: [c5n.18xlarge]`).given(func(e *et.Engine) {
		e.AWS.Add(aws.LaunchTemplateToken, `{name: efa, networkInterfaces: [{interfaceType: efa}]}`)
	}), `{}`, `subnetIds: [subnet-1111111a]`, `warning: subnetIds: the subnets are in us-west-2a and us-west-2b`},
	{"warm-pool-fits-system", on("{}", managed, `warmPoolConfig: {poolState: HIBERNATED}`), `operatingSystem: Bottlerocket`, `{}`, `error: warmPoolConfig.poolState:`},
	{"ssh-not-open-to-world", on(`{edition: legacy, skipDefaultNodeGroup: true}`, managed, `nodeRoleArn: `+roles+`n`),
		`remoteAccess: {ec2SshKey: ops}`, `remoteAccess: {ec2SshKey: ops, sourceSecurityGroupIds: [sg-1]}`, `warning: remoteAccess.ec2SshKey:`},
	{"volume-key-usable", on("{}", managed, `nodeRootVolumeKmsKeyId: !ref key.arn`).varying("aws:kms/key:Key", "key"),
		`policy: '{"Principal": {"AWS": "arn:aws:iam::123456789012:root"}}'`, `policy: '{"Principal": {"AWS": "AWSServiceRoleForAutoScaling"}}'`, `warning: nodeRootVolumeKmsKeyId:`},
	{"desired-size-left-to-autoscaler", on("{}", "NodeGroupV2", `autoScalingGroupTags: {k8s.io/cluster-autoscaler/enabled: "true"}`),
		`ignoreScalingChanges: false`, `{}`, `warning: autoScalingGroupTags["k8s.io/cluster-autoscaler/enabled"]:`},
	{"fargate-profile-valid", cluster(), `fargate: {subnetIds: [subnet-2222222a]}`, `fargate: {subnetIds: [subnet-2222222a, subnet-1111111a]}`, `error: fargate.subnetIds[0]:`},
	{"fargate-profile-valid", cluster(), `fargateProfiles: {jobs: {selectors: [{labels: {a: b}}]}}`, `fargateProfiles: {jobs: {selectors: [{namespace: "*"}]}}`,
		`error: fargateProfiles.jobs.selectors[0].namespace:`},
	{"fargate-profile-valid", cluster(), `fargateProfiles: {jobs: {selectors: [` + numbered(6, "{namespace: n%d}") + `]}}`,
		`fargateProfiles: {jobs: {selectors: [` + numbered(5, "{namespace: n%d}") + `]}}`, `warning: fargateProfiles.jobs.selectors: has 6`},
}

// waiting makes the last step wait for a node group if the inputs are "dependsOn".
func waiting(kind string, inputs ...any) program {
	return func(_ *et.Engine, option string) []et.Step {
		last := ct.On(kind, "it", inputs...)
		if option == "dependsOn" {
			last = last.DependsOn("nodes")
		}
		return []et.Step{ct.Cluster("2026", noNodes), ct.On(managed, "nodes"), last}
	}
}

var addonMistakes = []mistake{
	{"cni-before-nodes", cluster(`useDefaultVpcCni: true`), `bootstrapSelfManagedAddons: false`, `{}`, `warning: bootstrapSelfManagedAddons: nothing installs a CNI`},
	{"cni-before-nodes", on(`{skipDefaultNodeGroup: true, useDefaultVpcCni: true, bootstrapSelfManagedAddons: false}`, managed),
		`{}`, `scalingConfig: {desiredSize: 0}`, `warning: cluster: nothing installs a CNI`},
	{"addon-has-nodes", waiting("Addon", `addonName: metrics-server`), "", "dependsOn", `warning: addonName: "metrics-server" fails unless its pods run`},
	{"addon-has-nodes", cluster(), `nodeGroupOptions: {taints: {team: {value: a, effect: NoSchedule}}}`, `nodeGroupOptions: {taints: {CriticalAddonsOnly: {value: a, effect: NoSchedule}}}`,
		`warning: corednsAddonOptions: "coredns" would wait 20 minutes`},
	{"addon-has-nodes", cluster(), `desiredCapacity: 0`, `desiredCapacity: 1`, `warning: corednsAddonOptions:`},
	{"addon-has-nodes", cluster(`edition: legacy`), `fargate: {selectors: [{namespace: web}]}`, `fargate: {selectors: [{namespace: "kube-*"}]}`, `warning: corednsAddonOptions:`},
	{"addon-version-offered", on(`version: "1.35"`, "Addon", `addonName: metrics-server`), `addonVersion: v1.36.0-eksbuild.1`, `addonVersion: v1.35.1-eksbuild.9`, `error: addonVersion: "v1.36.0-eksbuild.1" is beyond`},
	{"addon-version-offered", cluster(), `kubeProxyAddonOptions: {version: "1.35.0"}`, `kubeProxyAddonOptions: {version: Latest}`, `error: kubeProxyAddonOptions.version:`},
	{"addon-version-offered", cluster().from(`{}`).given(func(e *et.Engine) {
		e.AWS.Answers["getAddonVersion"] = func(args et.Value) (any, error) {
			if args.At("addonName").Text() == "metric-server" {
				return nil, fmt.Errorf("reading EKS Add-On version info: empty result")
			}
			return nil, nil
		}
	}), `addons: {metric-server: {}}`, `addons: {metrics-server: {}}`, `error: addons.metric-server: EKS has no add-on "metric-server" for Kubernetes 1.35`},
	{"addon-version-offered", cluster(), `vpcCniOptions: {configurationValues: {env: {WARM_IP_TARGET: 5}}}`, `vpcCniOptions: {configurationValues: {env: {WARM_IP_TARGET: "5"}}}`,
		`error: vpcCniOptions.configurationValues.env.WARM_IP_TARGET:`},
	{"pod-identity-available", on(`fargate: true`, "WorkloadIdentity", `serviceAccount: app`), `namespace: default`, `namespace: web`, `error: identityType: the pods in "default" run on Fargate`},
	{"pod-identity-available", func(e *et.Engine, inputs string) []et.Step {
		return on(inputs, "WorkloadIdentity", `{namespace: web, serviceAccount: app}`)(e, "{}")
	}, `installPodIdentityAgent: false`, `{}`, `warning: identityType: pods get no credentials by Pod Identity until the cluster has its agent; add`},
	{"pod-identity-available", func(e *et.Engine, option string) []et.Step {
		ct.Outside(e)
		e.AWS.Delete(aws.AddonToken, "blue:eks-pod-identity-agent")
		driver := ct.On("Addon", "it", `addonName: aws-ebs-csi-driver`)
		if option == "dependsOn" {
			driver = driver.DependsOn("agent")
		}
		return []et.Step{ct.Existing(), ct.On("Addon", "agent", `addonName: eks-pod-identity-agent`), driver}
	}, "", "dependsOn", `warning: identityType: pods get no credentials by Pod Identity until the cluster has its agent; make an Addon`},
	{"irsa-has-provider", func(e *et.Engine, inputs string) []et.Step {
		e.Up(ct.Cluster("2026", inputs)).OK()
		return on(inputs, "Addon")(e, `{addonName: aws-ebs-csi-driver, serviceAccountRoleArn: "`+roles+`ebs"}`)
	}, `{}`, `createOidcProvider: true`, `warning: serviceAccountRoleArn: is assumed by IRSA`},
	{"pods-can-get-credentials", cluster(`nodeGroupOptions: {metadataOptions: {httpPutResponseHopLimit: 1}}`),
		`addons: {aws-ebs-csi-driver: {createRole: false}}`, `addons: {aws-ebs-csi-driver: {}}`, `warning: addons.aws-ebs-csi-driver: "aws-ebs-csi-driver" has no role`},
	{"karpenter-can-run", waiting("Karpenter"), "", "dependsOn", `warning: cluster: Karpenter cannot run on nodes that it makes`},
	{"karpenter-can-run", on(`desiredCapacity: 1`, "Karpenter"), `{}`, `values: {replicas: 1}`, `warning: cluster: Karpenter's 2 replicas`},
	{"karpenter-can-run", on(`version: "1.35"`, "Karpenter"), `chartVersion: 1.8.9`, `chartVersion: 1.9.0`, `warning: chartVersion: "1.8.9" is too old`},
}

var mistakes = slices.Concat(clusterMistakes, networkMistakes, accessMistakes, nodeMistakes, addonMistakes)

func inMode(mode string) func(*et.Engine) {
	return func(e *et.Engine) { e.Config["eks:preflight"] = mode }
}

func ignoring(rules ...string) func(*et.Engine) {
	return func(e *et.Engine) { e.Config["eks:ignoreRules"] = `["` + strings.Join(rules, `", "`) + `"]` }
}

// messages returns each error and each warning of a run, behind its severity.
func messages(run *et.Run) (all []string) {
	if run.Err != nil {
		for line := range strings.Lines(run.Err.Error()) {
			if !strings.HasSuffix(line, " problems:\n") {
				all = append(all, "error: "+strings.TrimPrefix(strings.TrimSpace(line), "- "))
			}
		}
	}
	for _, warning := range run.Warnings {
		all = append(all, "warning: "+warning)
	}
	return all
}

var ruleName = regexp.MustCompile(` \[[a-z0-9-]+]$`)

// findings returns the messages that come from rules.
func findings(run *et.Run) []string {
	return slices.DeleteFunc(messages(run), func(message string) bool { return !ruleName.MatchString(message) })
}

func pathOf(message string) string { return strings.SplitN(message, ": ", 3)[1] }

func TestEachRuleFiresOnceAndSparesANearMiss(t *testing.T) {
	for _, m := range mistakes {
		t.Run(m.rule, func(t *testing.T) {
			e := account(t)
			run := e.Preview(m.program(e, m.wrong)...)
			got := findings(run)
			if len(got) != 1 || !strings.HasPrefix(got[0], m.finding) || !strings.HasSuffix(got[0], "["+m.rule+"]") {
				t.Fatalf("want one finding that begins\n  %s\ngot\n  %s", m.finding, strings.Join(messages(run), "\n  "))
			}
			for _, other := range messages(run) {
				if other != got[0] && (strings.HasPrefix(other, "error") || pathOf(other) == pathOf(got[0])) {
					t.Errorf("beside the finding, got %s", other)
				}
			}

			e = account(t)
			if got := findings(e.Preview(m.program(e, m.right)...).OK()); len(got) > 0 {
				t.Errorf("the near miss got %q", got)
			}
		})
	}
}

func TestARefusedComponentMakesNothing(t *testing.T) {
	for _, m := range mistakes {
		if !strings.HasPrefix(m.finding, "error") {
			continue
		}
		t.Run(m.rule, func(t *testing.T) {
			e := account(t)
			run := e.Preview(m.program(e, m.wrong)...).Fails()
			refused := "c"
			if slices.ContainsFunc(run.Resources, func(r *et.Resource) bool { return r.Name == "it" }) {
				refused = "it"
			}
			for _, r := range run.Resources {
				if r.Parent == refused && r.Type != "eks:index:Record" {
					t.Errorf("it made %s", r)
				}
			}
		})
	}
}

func TestEachRuleHasAMistake(t *testing.T) {
	// The Cluster's own checks come first for these. Package preflight tests the rules.
	shadowed := []string{"auto-mode-parts-agree", "auto-mode-prerequisites", "access-fits-authentication-mode"}
	for _, name := range preflight.Names() {
		if !slices.Contains(shadowed, name) && !slices.ContainsFunc(mistakes, func(m mistake) bool { return m.rule == name }) {
			t.Errorf("%s has no test", name)
		}
	}
}
