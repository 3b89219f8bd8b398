package enginetest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/partition"
	"github.com/slipway-eks/slipway/internal/prop"
)

// lookups answer the provider's functions, in the shapes that pulumi-aws gives them.
var lookups = map[string]func(*AWS, Value) (any, error){
	"getPartition": func(a *AWS, _ Value) (any, error) {
		return prop.Object{"partition": partition.Of(a.Region).ID, "dnsSuffix": partition.Of(a.Region).DNSSuffix}, nil
	},
	"getRegion": func(a *AWS, _ Value) (any, error) { return prop.Object{"region": a.Region, "name": a.Region}, nil },
	"getCallerIdentity": func(a *AWS, _ Value) (any, error) {
		return prop.Object{"accountId": a.AccountID, "arn": a.arn("sts", "assumed-role/deployer/session")}, nil
	},
	"getInstanceProfile":       (*AWS).getInstanceProfile,
	"getVpc":                   (*AWS).getVpc,
	"getSubnets":               (*AWS).getSubnets,
	"getSubnet":                (*AWS).getSubnet,
	"getRouteTables":           (*AWS).getRouteTables,
	"getRouteTable":            (*AWS).getRouteTable,
	"getParameter":             (*AWS).getParameter,
	"getAmi":                   (*AWS).getAmi,
	"getInstanceType":          (*AWS).getInstanceType,
	"getInstanceTypeOfferings": (*AWS).getInstanceTypeOfferings,
	"getCluster":               (*AWS).getCluster,
	"getClusters": func(a *AWS, _ Value) (any, error) {
		return prop.Object{"names": append([]string{}, a.ids(aws.ClusterToken)...)}, nil
	},
	"getLogGroups": (*AWS).getLogGroups,
	"getAddonVersion": func(a *AWS, args Value) (any, error) {
		return prop.Object{"version": a.addonVersion(args.At("kubernetesVersion").Text(), args.At("mostRecent").V == true)}, nil
	},
	"getAddon":                 existing(aws.AddonToken, "clusterName", "addonName"),
	"getNodeGroup":             existing(aws.NodeGroupToken, "clusterName", "nodeGroupName"),
	"getAccessEntry":           existing(aws.AccessEntryToken, "clusterName", "principalArn"),
	"getGroup":                 existing(aws.AutoScalingGroupToken, "name"),
	"getOpenIdConnectProvider": (*AWS).getOpenIDConnectProvider,
	"getClusterVersions":       (*AWS).getClusterVersions,
	"getRolePolicyAttachments": (*AWS).getRolePolicyAttachments,
	"getRolePolicies":          (*AWS).getRolePolicies,
	"getLaunchTemplate":        (*AWS).getLaunchTemplate,
	"getKey":                   (*AWS).getKey,
	"getVpcEndpoint":           func(*AWS, Value) (any, error) { return nil, noMatch("EC2 VPC Endpoint") },
	"getSecurityGroupRules":    func(*AWS, Value) (any, error) { return prop.Object{"ids": []string{}}, nil },
}

func (a *AWS) lookUp(function string, args Value) (answer prop.Node, served bool, err error) {
	if slices.Contains(a.Denied, function) {
		return answer, true, fmt.Errorf("api error AccessDeniedException: User: %s is not authorized to perform: %s", a.arn("sts", "assumed-role/deployer/session"), function)
	}
	if own := a.Answers[function]; own != nil {
		if result, err := own(args); result != nil || err != nil {
			return literal(result), true, err
		}
	}
	if lookups[function] == nil {
		return answer, false, fmt.Errorf("%s is not served", function)
	}
	result, err := lookups[function](a, args)
	return literal(result), true, err
}

func noMatch(kind string) error { return fmt.Errorf("no matching %s found", kind) }

// existing looks a resource up by the arguments that its id is made of.
func existing(token string, idParts ...string) func(*AWS, Value) (any, error) {
	return func(a *AWS, args Value) (any, error) {
		var parts []string
		for _, name := range idParts {
			parts = append(parts, args.At(name).Text())
		}
		id := strings.Join(parts, ":")
		outputs, ok := a.find(token, id)
		if !ok {
			return nil, fmt.Errorf("reading %s (%s): couldn't find resource", shortType(token), id)
		}
		// Where a resource has a block, its look-up has a list of one, under a plural name.
		result := prop.Object{"id": id}
		for name, output := range entriesOf(outputs.Node) {
			if plural, ok := plurals[name]; ok {
				result[plural] = []any{output}
			} else {
				result[name] = output
			}
		}
		return result, nil
	}
}

var plurals = map[string]string{
	"accessConfig": "accessConfigs", "certificateAuthority": "certificateAuthorities", "computeConfig": "computeConfigs",
	"kubernetesNetworkConfig": "kubernetesNetworkConfigs", "remoteNetworkConfig": "remoteNetworkConfigs",
	"outpostConfig": "outpostConfigs", "storageConfig": "storageConfigs", "upgradePolicy": "upgradePolicies", "zonalShiftConfig": "zonalShiftConfigs",
	"scalingConfig": "scalingConfigs", "launchTemplate": "launchTemplates", "remoteAccess": "remoteAccesses",
	"iamInstanceProfile": "iamInstanceProfiles", "instanceMarketOptions": "instanceMarketOptions", "hibernationOptions": "hibernationOptions",
}

func (a *AWS) getCluster(args Value) (any, error) { return existing(aws.ClusterToken, "name")(a, args) }

func (a *AWS) getInstanceProfile(args Value) (any, error) {
	profile, err := a.read(aws.InstanceProfileToken, args.At("name").Text())
	if err != nil {
		return nil, err
	}
	roleName := Value{Node: profile}.At("role").Text()
	role, err := a.read(aws.RoleToken, roleName)
	return prop.Object{"name": profile.Field("name"), "arn": profile.Field("arn"), "roleName": roleName, "roleArn": role.Field("arn")}, err
}

func (a *AWS) getOpenIDConnectProvider(args Value) (any, error) {
	arn := args.At("arn").Text()
	if arn == "" {
		arn = a.arn("iam", "oidc-provider/"+strings.TrimPrefix(args.At("url").Text(), "https://"))
	}
	if provider, ok := a.find(aws.OIDCProviderToken, arn); ok {
		return provider.Node, nil
	}
	return nil, noMatch("IAM OIDC Provider")
}

func (a *AWS) getLogGroups(args Value) (any, error) {
	names := slices.DeleteFunc(a.ids(aws.LogGroupToken), func(name string) bool { return !strings.HasPrefix(name, args.At("logGroupNamePrefix").Text()) })
	return prop.Object{"logGroupNames": append([]string{}, names...)}, nil
}

// addonVersion rises with Kubernetes and with [AWS.Release]: v1.35.1-eksbuild.1 is the
// first default, and v1.35.1-eksbuild.2 the first most recent.
func (a *AWS) addonVersion(kubernetes string, mostRecent bool) string {
	build := 1
	if mostRecent {
		build = 2
	}
	return fmt.Sprintf("v%s.%d-eksbuild.%d", kubernetes, a.Release, build)
}

var instanceTypeName = regexp.MustCompile(`^[a-z]+\d+([a-z0-9-]*)\.[a-z0-9-]+$`)

// networkCards lists the instance types that have EFA.
var networkCards = map[string]int{"c5n.18xlarge": 1, "c6gn.16xlarge": 1, "g6.8xlarge": 1, "p4d.24xlarge": 4, "p5.48xlarge": 32}

func (a *AWS) getInstanceType(args Value) (any, error) {
	name := args.At("instanceType").Text()
	parts := instanceTypeName.FindStringSubmatch(name)
	if parts == nil {
		return nil, fmt.Errorf("api error InvalidInstanceType: The following supplied instance types do not exist: [%s]", name)
	}
	architecture := "x86_64"
	if strings.HasPrefix(parts[1], "g") || strings.HasPrefix(name, "a1.") {
		architecture = "arm64"
	}
	return prop.Object{
		"instanceType": name, "supportedArchitectures": []string{architecture},
		"efaSupported": networkCards[name] > 0, "maximumNetworkCards": max(1, networkCards[name]),
	}, nil
}

func (a *AWS) getInstanceTypeOfferings(args Value) (any, error) {
	types, zones := []string{}, []string{}
	for _, name := range args.At("filters.0.values").Texts() {
		for _, zone := range []string{"a", "b", "c"} {
			if instanceTypeName.MatchString(name) {
				types, zones = append(types, name), append(zones, a.Region+zone)
			}
		}
	}
	return prop.Object{"instanceTypes": types, "locations": zones}, nil
}
