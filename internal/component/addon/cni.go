package addon

import (
	"strconv"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/kube"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Conflicts holds what the core add-ons do about software that is there already.
type Conflicts struct {
	// OnCreate says what happens if the software is there already.
	OnCreate prop.Value[ResolveConflictsOnCreate] `pulumi:"resolveConflictsOnCreate,plain" default:"OVERWRITE"`
	// OnUpdate says what happens to settings that were changed in the cluster.
	OnUpdate prop.Value[ResolveConflictsOnUpdate] `pulumi:"resolveConflictsOnUpdate,plain" default:"OVERWRITE"`
}

// ResolveConflictsOnCreate says what EKS does if an add-on's software is there already.
type ResolveConflictsOnCreate string

// Values implements [prop.Enum].
func (ResolveConflictsOnCreate) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "None", Value: "NONE", Description: "Fail if its settings differ."},
		{Name: "Overwrite", Value: "OVERWRITE", Description: "Take it over, with the add-on's settings."},
	}
}

// ResolveConflictsOnUpdate says what EKS does with an add-on's settings that were changed in the cluster.
type ResolveConflictsOnUpdate string

// Values implements [prop.Enum].
func (ResolveConflictsOnUpdate) Values() []prop.EnumValue {
	return []prop.EnumValue{
		{Name: "None", Value: "NONE", Description: "Fail the update."},
		{Name: "Overwrite", Value: "OVERWRITE", Description: "Put the add-on's settings back."},
		{Name: "Preserve", Value: "PRESERVE", Description: "Keep the changes."},
	}
}

// Core returns one of the add-ons without which a cluster does not work. Deleting one
// leaves its software running.
func Core(c core.Cluster, name string, version prop.Value[string], configuration prop.Value[map[string]any], conflicts Conflicts) Spec {
	return Spec{Name: prop.Of(name), Versioning: VersioningFor(c), AddonOptions: AddonOptions{
		Version: version, Configuration: configuration, Preserve: prop.Of(true),
		OnCreate: prop.Cast[string](conflicts.OnCreate), OnUpdate: prop.Cast[string](conflicts.OnUpdate),
		Tags: prop.Build[prop.Union[map[string]string, []map[string]string]](c.Tags),
	}}.Overwriting()
}

// VpcCniOptions configures the VPC CNI, which gives pods their addresses.
type VpcCniOptions struct {
	// Version is the add-on's version, or `latest` to follow the most recent, which is the
	// default in `legacy`. Edition 2026 keeps EKS's default for the Kubernetes version.
	Version prop.Value[string] `pulumi:"addonVersion,trim"`
	// Configuration is the add-on's settings. It wins over the other inputs, key by key
	// within `env` and `init.env`.
	Configuration prop.Value[map[string]any] `pulumi:"configurationValues"`
	Conflicts
	// RoleARN is a role that the CNI gets by IRSA. Without it, a cluster of edition 2026
	// makes one, and otherwise the CNI uses the node's.
	RoleARN prop.Value[string] `pulumi:"serviceAccountRoleArn,trim"`

	// NetworkPolicy enforces Kubernetes network policies.
	NetworkPolicy prop.Value[bool] `pulumi:"enableNetworkPolicy"`
	// PrefixDelegation hands each interface /28 prefixes, so that a node holds more pods.
	PrefixDelegation prop.Value[bool] `pulumi:"enablePrefixDelegation"`
	// PodENI lets pods have security groups of their own.
	PodENI prop.Value[bool] `pulumi:"enablePodEni"`
	// DisableTCPEarlyDemux lets kubelet probe such pods over TCP.
	DisableTCPEarlyDemux prop.Value[bool] `pulumi:"disableTcpEarlyDemux"`
	// CustomNetwork puts pods in the subnets that ENIConfig objects name.
	CustomNetwork prop.Value[bool] `pulumi:"cniCustomNetworkCfg"`
	// CustomNetworkConfig is another name for `cniCustomNetworkCfg`. Like pulumi-eks,
	// `legacy` ignores it, with a warning.
	CustomNetworkConfig prop.Value[bool] `pulumi:"customNetworkConfig"`
	// ENIConfigLabel is the node label whose value names a node's ENIConfig.
	ENIConfigLabel prop.Value[string] `pulumi:"eniConfigLabelDef"`
	// ExternalSNAT leaves the translation of pods' addresses to a NAT gateway.
	ExternalSNAT prop.Value[bool] `pulumi:"externalSnat"`
	// CNIExternalSNAT is another name for `externalSnat`.
	CNIExternalSNAT prop.Value[bool] `pulumi:"cniExternalSnat"`
	// NodePortSupport serves NodePort services on a node's primary interface, as the CNI does by default.
	NodePortSupport prop.Value[bool] `pulumi:"nodePortSupport"`
	// ConfigureRPFilter lets the CNI set the primary interface's reverse path filter.
	ConfigureRPFilter prop.Value[bool] `pulumi:"cniConfigureRpfilter"`
	// MTU is that of the interfaces which the CNI attaches. The default is 9001.
	MTU prop.Value[int] `pulumi:"eniMtu"`
	// VethPrefix begins the name of each pod's interface on the host. The default is `eni`.
	VethPrefix prop.Value[string] `pulumi:"vethPrefix"`

	// WarmENITarget is the number of spare interfaces on each node. The default is 1.
	WarmENITarget prop.Value[int] `pulumi:"warmEniTarget"`
	// WarmIPTarget is the number of spare addresses on each node.
	WarmIPTarget prop.Value[int] `pulumi:"warmIpTarget"`
	// WarmPrefixTarget is the number of spare prefixes on each node.
	WarmPrefixTarget prop.Value[int] `pulumi:"warmPrefixTarget"`

	// LogLevel is `DEBUG`, the default, `INFO`, `WARN`, `ERROR` or `FATAL`.
	LogLevel prop.Value[string] `pulumi:"logLevel"`
	// LogFile is where the address manager logs: a path, `stdout` or `stderr`.
	LogFile prop.Value[string] `pulumi:"logFile"`
	// Privileged patches the DaemonSet to run its container privileged, through the Kubernetes API.
	Privileged prop.Value[bool] `pulumi:"securityContextPrivileged"`
}

// Check records conflicts, and warns of what pulumi-eks drops.
func (o VpcCniOptions) Check(s *scope.Scope, c core.Cluster) {
	core.Incomplete(s, o.Privileged)
	if o.ExternalSNAT.Peek() && o.CNIExternalSNAT.Peek() {
		s.Problems.Add(o.CNIExternalSNAT, "is the same setting as %s; remove one of them", o.ExternalSNAT.Path())
	}
	for _, names := range [][2]prop.Value[bool]{{o.CustomNetworkConfig, o.CustomNetwork}, {o.ExternalSNAT, o.CNIExternalSNAT}} {
		first, firstKnown := names[0].Known()
		if second, ok := names[1].Known(); c.Defaults.Corrected && ok && firstKnown && first != second {
			s.Problems.Add(names[0], "is the same setting as %s, and they disagree; remove one of them", names[1].Path())
		}
	}
	if c.Defaults.Corrected {
		return
	}
	if o.CustomNetworkConfig.Peek() && !o.CustomNetwork.IsSet() {
		s.Problems.Warn(o.CustomNetworkConfig, "is ignored, so custom networking is off; use cniCustomNetworkCfg, or %s", core.UseEdition)
	}
	// For the other flags and numbers that are dropped, the CNI's default is the same.
	for _, dropped := range []prop.Any{o.NodePortSupport, o.ConfigureRPFilter, o.WarmPrefixTarget} {
		if v := dropped.Node().V; v == false || v == 0.0 {
			s.Problems.Warn(dropped, "is not sent when it is %s, so the CNI keeps its default; set the variable in configurationValues.env, or %s", dropped, core.UseEdition)
		}
	}
}

// Spec returns the add-on that the options describe.
func (o VpcCniOptions) Spec(c core.Cluster) Spec {
	spec := Core(c, VPCCNI, o.Version, o.configuration(c), o.Conflicts)
	spec.RoleARN = o.RoleARN
	return spec
}

func (o VpcCniOptions) configuration(c core.Cluster) prop.Value[map[string]any] {
	// pulumi-eks sends these only if they are set.
	optional := func(v prop.Value[string]) prop.Value[string] {
		return prop.Then(v, func(text string) prop.Value[string] {
			return v.If(c.Defaults.Corrected || text != "false" && text != "0")
		})
	}
	flag := func(v prop.Value[bool]) prop.Value[string] { return prop.Map(v, strconv.FormatBool) }
	number := func(v prop.Value[int]) prop.Value[string] { return prop.Map(v, strconv.Itoa) }
	env := prop.Object{
		"AWS_VPC_CNI_NODE_PORT_SUPPORT":      optional(flag(o.NodePortSupport)),
		"AWS_VPC_ENI_MTU":                    optional(number(o.MTU)).Or("9001"),
		"AWS_VPC_K8S_CNI_CONFIGURE_RPFILTER": optional(flag(o.ConfigureRPFilter)),
		"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": flag(o.CustomNetwork.Else(o.CustomNetworkConfig.If(c.Defaults.Corrected)).Or(false)),
		"AWS_VPC_K8S_CNI_EXTERNALSNAT":       flag(o.ExternalSNAT.IfSet().Else(o.CNIExternalSNAT).Or(false)),
		"AWS_VPC_K8S_CNI_LOGLEVEL":           o.LogLevel.IfSet().Or("DEBUG"),
		"AWS_VPC_K8S_CNI_LOG_FILE":           o.LogFile.IfSet().Or("/host/var/log/aws-routed-eni/ipamd.log"),
		"AWS_VPC_K8S_CNI_VETHPREFIX":         o.VethPrefix.IfSet().Or("eni"),
		"AWS_VPC_K8S_PLUGIN_LOG_FILE":        "/var/log/aws-routed-eni/plugin.log",
		"AWS_VPC_K8S_PLUGIN_LOG_LEVEL":       "DEBUG",
		"ENABLE_POD_ENI":                     flag(o.PodENI.Or(false)),
		"ENABLE_PREFIX_DELEGATION":           optional(flag(o.PrefixDelegation)),
		"ENI_CONFIG_LABEL_DEF":               o.ENIConfigLabel.IfSet(),
		"WARM_ENI_TARGET":                    number(o.WarmENITarget.Or(1)),
		"WARM_IP_TARGET":                     optional(number(o.WarmIPTarget)),
		"WARM_PREFIX_TARGET":                 optional(number(o.WarmPrefixTarget)),
	}
	own := func(path string) prop.Value[map[string]any] { return prop.At[map[string]any](o.Configuration, path) }
	initEnv := prop.Merge(prop.Of(prop.Object{"DISABLE_TCP_EARLY_DEMUX": flag(o.DisableTCPEarlyDemux.Or(false))}), own("init.env"))
	return prop.Merge(
		prop.Of(prop.Object{"enableNetworkPolicy": flag(o.NetworkPolicy), "enableWindowsIpam": prop.When(c.Traits.Windows, "true")}),
		o.Configuration,
		prop.Of(prop.Object{"env": prop.Merge(prop.Of(env), own("env")), "init": prop.Merge(own("init"), prop.Of(prop.Object{"env": initEnv}))}),
	)
}

// FormerCNIToken is the type that a VpcCniAddon has in old stacks.
const FormerCNIToken = "eks:index:VpcCni"

// InstallCNI makes the children of a VpcCniAddon.
func InstallCNI(s *scope.Scope, c core.Cluster, o VpcCniOptions, spec Spec, options ...scope.Option) Outputs {
	addon := Install(s, s.Name, c, spec, options...)
	if o.Privileged.Peek() {
		container := prop.Object{"name": "aws-node", "securityContext": prop.Object{"privileged": true}}
		kube.Register(s, kube.DaemonSetPatchToken, s.Name, prop.Object{
			"metadata": kube.Takeover("aws-node"),
			"spec":     prop.Object{"template": prop.Object{"spec": prop.Object{"containers": []any{container}}}},
		}, scope.After(addon), scope.RetainOnDelete())
	}
	return Outputs{addon}
}

// CNIArgs installs the VPC CNI add-on on a cluster that does not install it itself.
type CNIArgs struct {
	// ClusterName is the name of the EKS cluster.
	ClusterName prop.Value[string] `pulumi:"clusterName,required,trim"`
	// ClusterVersion is its Kubernetes version, for which the add-on's is chosen. It is
	// needed unless `addonVersion` names one.
	ClusterVersion prop.Value[string] `pulumi:"clusterVersion,version"`
	VpcCniOptions
	// Tags are put on the add-on.
	Tags Tags `pulumi:"tags"`
}

// NewCNI builds a VpcCniAddon.
func NewCNI(s *scope.Scope, args CNIArgs) (Outputs, error) {
	c := core.Of(s, core.OwnerOfValue(s, args.ClusterName))
	c.Cluster = aws.DescribedCluster(args.ClusterName, prop.Object{"name": args.ClusterName, "version": args.ClusterVersion})
	if !args.ClusterVersion.IsSet() && (!args.Version.IsSet() || followsLatest(args.Version.Peek())) {
		s.Problems.Add(args.ClusterVersion, "is needed to choose the add-on's version; give it, or name one in addonVersion")
	}
	args.Check(s, c)
	spec := args.Spec(c)
	spec.Tags = args.Tags
	preflightAddon(s, c, spec)
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}
	return InstallCNI(s, c, args.VpcCniOptions, spec), nil
}
