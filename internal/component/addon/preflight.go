package addon

import (
	"slices"
	"sync"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/preflight"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// deployments are the add-ons that are known to stay degraded until their pods run.
var deployments = []string{
	CoreDNS, EBSCSI, "aws-efs-csi-driver", "snapshot-controller", "metrics-server", "kube-state-metrics",
	"amazon-cloudwatch-observability", "adot", "external-dns", "cert-manager",
}

// preflightAddon judges an Addon or a VpcCniAddon before it makes anything.
func preflightAddon(s *scope.Scope, c core.Cluster, a Spec) {
	i, on := inspect.Begin(s, c)
	if !on {
		return
	}
	// pulumi-eks leaves these components no outputs, so EKS is asked too. In doubt, it exists.
	recorded := i.Exists
	i.Exists = sync.OnceValue(func() bool { return recorded() || !i.LacksAddon(a.Name) })
	i.Judge(append(a.Subjects(i, c, false), inspect.Tags(flatten(a.Tags)))...)
}

// Subjects describes the add-on for preflight. It may be new to a component that is not.
func (a Spec) Subjects(i *inspect.Inspection, c core.Cluster, isNew bool) []any {
	name := a.Name.Peek()
	facts := knownAddons[name]
	addon := &preflight.Addon{
		Name: inspect.Input(a.Name), Version: inspect.Input(a.Version.IfSet().If(!followsLatest(a.Version.Peek()))),
		IsNew: isNew, IPv6: c.Traits.IPv6, Capacity: i.Capacity(),
		// A Cluster with no capacity at all says so itself.
		NeedsNodes:     slices.Contains(deployments, name) && (c.Traits.HasCapacity || !i.InCluster()),
		HasTolerations: a.configures("tolerations") || a.configures("controller.tolerations"),
		UsesNodeRole:   facts.preset != "" && !facts.daemonSet && !a.HasRole(),
	}
	// Every version of Kubernetes has the add-ons that Slipway knows by name.
	if addon.Version.Known() || facts == (known{}) && name != CoreDNS {
		i.Catalog(addon, a.Name)
	}
	if name == VPCCNI {
		a.describeCNI(addon)
	}
	subjects := []any{addon, i.IRSA(a.RoleARN.IfSet())}
	if a.UsesPodIdentity() && name != "" {
		// Fargate takes no DaemonSet's pods, and it is not known where an unknown add-on's run.
		namespace := a.Namespace.Fields().Namespace.Else(prop.Of("kube-system").If(name == EBSCSI || name == "aws-efs-csi-driver"))
		subjects = append(subjects, i.PodIdentity(a.IdentityType, namespace.If(!facts.daemonSet)))
	}
	return subjects
}

func (a Spec) configures(path string) bool { return prop.At[any](a.Configuration, path).Given() }

// Variable returns one of the VPC CNI's variables, as it is sent.
func (a Spec) Variable(name string) prop.Value[string] {
	return prop.At[string](a.Configuration, "env."+name)
}

func (a Spec) describeCNI(addon *preflight.Addon) {
	env := prop.At[map[string]any](a.Configuration, "env").At(inspect.Beside(a.Version, "configurationValues.env"))
	for _, value := range prop.Entries(env) {
		if _, isText := value.Node().V.(string); !isText && !value.IsUnknown() {
			addon.NotText = append(addon.NotText, inspect.Origin(value))
		}
	}
	// An Addon has only its configuration, and a VpcCniAddon has an input for this.
	path := env.Path()
	if a.Configuration.Path() == "" {
		path = inspect.Beside(a.Version, "cniCustomNetworkCfg")
	}
	addon.CustomNetworking = inspect.Input(prop.Map(a.Variable("AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"), func(text string) bool { return text == "true" }).At(path))
	addon.NodesFollowAtOnce = addon.Capacity.InCluster && addon.Capacity.Nodes.Value > 0
}
