package cluster

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/nodegroup"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A record is what a cluster keeps for its next update. Stacks hold it, so a field may be
// added, but never change its meaning. An empty text stands for none.
type record struct {
	Name    prop.Value[string] `pulumi:"name"`
	NamedBy prop.Value[string] `pulumi:"namedBy"`
	// Facts has the keys of factPaths, as the last update left them.
	Facts prop.Value[map[string]string] `pulumi:"facts"`
	// KeyARN is here because no look-up tells it.
	KeyARN prop.Value[string] `pulumi:"keyArn"`
	// Tuning lists the paths of the control plane settings that were given.
	Tuning prop.Value[[]string] `pulumi:"tuning"`
	// LogGroup says that the stack holds the cluster's log group.
	LogGroup prop.Value[bool] `pulumi:"logGroup"`

	// Proxy is the one in the kubeconfig.
	Proxy      prop.Value[string] `pulumi:"proxy"`
	Marked     prop.Value[bool]   `pulumi:"marked"`
	Identified prop.Value[bool]   `pulumi:"identified"`
	// Adopted says that pulumi-eks made the cluster.
	Adopted prop.Value[bool] `pulumi:"adopted"`

	Nodes nodegroup.Record `pulumi:"nodes"`
}

// factPaths says where a fact lies in a cluster's outputs, and in the result of a look-up.
var factPaths = map[string]struct{ output, lookup string }{
	"arn":                 {"arn", "arn"},
	"endpoint":            {"endpoint", "endpoint"},
	"version":             {"version", "version"},
	"roleArn":             {"roleArn", "roleArn"},
	"authenticationMode":  {"accessConfig.authenticationMode", "accessConfigs.0.authenticationMode"},
	"ipFamily":            {"kubernetesNetworkConfig.ipFamily", "kubernetesNetworkConfigs.0.ipFamily"},
	"serviceCidr":         {"kubernetesNetworkConfig.serviceIpv4Cidr", "kubernetesNetworkConfigs.0.serviceIpv4Cidr"},
	"autoModeRoleArn":     {"computeConfig.nodeRoleArn", "computeConfigs.0.nodeRoleArn"},
	"egressMode":          {"vpcConfig.controlPlaneEgressMode", "vpcConfig.controlPlaneEgressMode"},
	"outpostInstanceType": {"outpostConfig.controlPlaneInstanceType", "outpostConfigs.0.controlPlaneInstanceType"},
	"outpostGroup":        {"outpostConfig.controlPlanePlacement.groupName", "outpostConfigs.0.controlPlanePlacements.0.groupName"},
}

// A history is what is known of the cluster before this update.
//
// The component's outputs are saved only when all of it has succeeded. Where more depends
// on the record, a child component holds a copy, which is saved as soon as it is true.
type history struct {
	record
	// outputs are those of the last update that succeeded, be it one of pulumi-eks.
	outputs Outputs
	// name is absent if no update has come as far as the EKS cluster.
	name prop.Value[string]
	// live is the cluster as EKS describes it now. It is looked up when first read, and holds
	// an error if that fails.
	live prop.Value[any]

	// keeper is the child component, if any.
	keeper *scope.Scope
	// claimed says that it was given its outputs before the cluster was made.
	claimed bool
}

func recall(s *scope.Scope, keep bool) *history {
	h := &history{outputs: scope.Previous[Outputs](s).Fields()}
	data := h.outputs.Core.Fields()
	inferred := prop.Of(record{
		Name: h.outputs.EKSCluster.ID().WithoutDependencies(), Facts: prop.Build[map[string]string](prop.Object{"endpoint": data.Endpoint}),
		KeyARN: prop.At[string](data.EncryptionConfig, "provider.keyArn"), Proxy: prop.At[string](data.Kubeconfig, "clusters.0.cluster.proxy-url"),
		Adopted: prop.Of(true).If(h.succeeded() && !h.outputs.Record.Given()),
	})
	older := prop.Merge(inferred, h.outputs.Record)
	h.record = older.Fields()
	if keep {
		h.keeper = s.Begin("eks:index:Record", s.Name+"-record")
		h.record = prop.Merge(older, scope.Previous[record](h.keeper)).Fields()
	}

	h.name = h.Name
	if older := older.Fields().Name; older.Given() && older.Peek() != h.Name.Peek() && !isTaken(s, h.Name) {
		h.name = older
	}
	h.live = prop.Then(h.name, func(string) prop.Value[any] { return aws.LookUpCluster(s, h.name) })
	return h
}

// succeeded reports whether an update has succeeded before.
func (h *history) succeeded() bool { return h.outputs.EKSCluster.Given() }

// exists reports whether the cluster is there, as far as can be told.
func (h *history) exists() bool { return h.name.Given() && !aws.IsNotFound(h.live.Node().Err) }

// fact returns a key of factPaths as it is now or, if EKS cannot be asked, as it was.
func (h *history) fact(key string) prop.Value[string] {
	if h.live.Node().V != nil {
		return prop.At[string](h.live, factPaths[key].lookup).IfSet().WithoutDependencies()
	}
	return h.recorded(key).If(h.exists())
}

func (h *history) recorded(key string) prop.Value[string] { return prop.Entry(h.Facts, key).IfSet() }

func (h *history) endpoint() prop.Value[string] {
	return h.fact("endpoint").Else(h.recorded("endpoint"))
}

// wasOwn reports whether an old output refers to a cluster's child. Names cannot tell,
// as an alias may since have changed the cluster's.
func wasOwn(old prop.Resource) bool {
	if old.Ref() == nil {
		return false
	}
	_, isChild := old.Ref().URN.Parent(core.ClusterToken, "")
	return isChild
}

// intent is the part of the record that the inputs decide.
func (p *plan) intent() record {
	return record{
		NamedBy: prop.Of(p.name.chosenBy), KeyARN: p.args.KeyARN.Or(""), Tuning: prop.Of(p.args.givenTuning()),
		LogGroup: prop.Of(p.logs.hasGroup), Adopted: p.before.Adopted,
	}
}

// claimName saves the name of a new cluster before it is made, so that the next update
// finds the cluster however this one ends.
func (p *plan) claimName(s *scope.Scope) prop.Resource {
	h := p.before
	if h.claimed = h.keeper != nil && p.name.sent.Given() && !h.exists() && p.ownsName(s); !h.claimed {
		return prop.Resource{}
	}
	claim := p.intent()
	claim.Name = p.name.sent
	return s.End(h.keeper, claim)
}

// remember returns the record of this update, and saves the copy.
func (p *plan) remember(s *scope.Scope, cluster aws.Cluster, reach reach) record {
	facts := prop.Object{}
	for key, paths := range factPaths {
		facts[key] = cluster.Text(paths.output).IfSet()
	}
	now := p.intent()
	now.Name, now.Facts = cluster.Name(), prop.Build[map[string]string](facts)
	now.Proxy, now.Marked = reach.exported.Proxy.Or("").After(reach.provider), reach.marked
	now.Identified = prop.Map(reach.identifier, func(string) bool { return true }).Or(false)
	if h := p.before; h.keeper != nil && !h.claimed {
		s.End(h.keeper, now)
	}
	return now
}
