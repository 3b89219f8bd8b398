// Package loadbalancer installs the AWS Load Balancer Controller.
package loadbalancer

import (
	"strings"
	"unicode"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/chart"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/identity"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Chart is the controller's chart, at the version that new stacks get.
var Chart = chart.Chart{Name: "aws-load-balancer-controller", Repository: "https://aws.github.io/eks-charts", Version: "3.5.0"}

// Args installs the AWS Load Balancer Controller, with a role that can change only this
// cluster's load balancers. It needs nodes: on a cluster without a default node group,
// give it `dependsOn` a node group.
type Args struct {
	// Cluster is the cluster.
	Cluster core.Input `pulumi:"cluster,required"`
	identity.Binding
	chart.Options

	// DefaultIngressClass makes `alb` the class of every Ingress that names none.
	DefaultIngressClass prop.Value[bool] `pulumi:"defaultIngressClass"`
	// IsolatedVPC is for a VPC with no way to the internet. It turns off Shield and WAF,
	// whose APIs the controller could not reach.
	IsolatedVPC prop.Value[bool] `pulumi:"isolatedVpc"`
	// Tags are put on the role and on all that the controller makes, over the cluster's.
	Tags aws.Tags `pulumi:"tags"`
}

// Outputs are those of a LoadBalancerController.
type Outputs struct {
	// RoleARN is the controller's role.
	RoleARN prop.Value[string] `pulumi:"roleArn,expected"`
	// IngressClassName is the class that the controller serves. An Ingress that takes it from
	// here is deleted before the controller, which can then remove its load balancer.
	IngressClassName prop.Value[string] `pulumi:"ingressClassName,expected"`
	// ChartVersion is the version of the chart.
	ChartVersion prop.Value[string] `pulumi:"chartVersion,expected"`
}

// New builds a LoadBalancerController.
func New(s *scope.Scope, args Args) (Outputs, error) {
	s, c := core.Join(s, args.Cluster)
	installer, tags := args.For(Chart), prop.Merge(c.Tags, args.Tags).At(args.Tags.Path())
	args.Check(s, c)
	installer.Check(s, c)
	warnOfLostTags(s, tags)
	c.CheckReachable(s)
	preflightController(s, c, args)
	workload, err := policy.Lookup("load-balancer-controller")
	if err != nil {
		return Outputs{}, err
	}
	if err := s.Check(); err != nil {
		return Outputs{}, err
	}

	role := identity.Role{RoleSpec: core.RoleSpec{Tags: tags}}
	role.Grant(s, c, workload, core.PresetScope{})
	id := args.Bind(s, s.Name, c, installer.Namespace, prop.Of(Chart.Name), role)
	release := chart.Install(c.OnCluster(s), s.Name, installer.Pinned(s).Controller(id, args.values(s, c, tags)))
	return Outputs{
		RoleARN:          id.Role.Text("arn"),
		IngressClassName: prop.At[string](args.Values, "ingressClass").Or("alb").After(release),
		ChartVersion:     release.Text("version"),
	}, nil
}

func (args Args) values(s *scope.Scope, c core.Cluster, tags aws.Tags) prop.Object {
	reachesWAF := prop.Derive(func(r *prop.Reader) bool { return !args.IsolatedVPC.Get(r) })
	return prop.Object{
		"clusterName": c.Cluster.Name(),
		// Without these two it asks the instance metadata service, which pods may not reach.
		"region": c.Cluster.Region(),
		"vpcId":  c.VPCID,
		// Otherwise each upgrade issues a new certificate, which the running pods do not have.
		"keepTLSSecret": true,
		// Until the controller's pods run, its webhook refuses every new Service. That would fail
		// CoreDNS, Karpenter and whatever else the same update installs in kube-system.
		"serviceMutatorWebhookConfig": prop.Object{"namespaceSelectors": []any{
			prop.Object{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": []string{chart.SystemNamespace}},
		}},
		"ingressClassConfig": prop.Optional(prop.Object{"default": args.DefaultIngressClass}),
		"defaultTags":        prop.NonEmpty(passableTags(tags)),
		"enableWaf":          reachesWAF,
		"enableWafv2":        reachesWAF,
		// No other partition has Shield Advanced.
		"enableShield": prop.Derive(func(r *prop.Reader) bool {
			partition, reachable := aws.Partition(s).Get(r), reachesWAF.Get(r)
			return partition == "aws" && reachable
		}),
	}
}

// isPassable reports whether a tag survives the chart, which joins the tags with commas
// into a flag, and writes that into YAML without quotes.
func isPassable(key, value string) bool {
	pair := key + "=" + value
	return !strings.Contains(key, "=") && !strings.ContainsAny(pair, `,"`) && !strings.ContainsFunc(pair, unicode.IsControl) &&
		!strings.Contains(pair+" ", ": ") && !strings.Contains(pair, " #") && strings.TrimSpace(pair) == pair
}

func passableTags(tags aws.Tags) aws.Tags {
	return prop.Derive(func(r *prop.Reader) map[string]string {
		passable := map[string]string{}
		for key, value := range tags.Get(r) {
			if isPassable(key, value) {
				passable[key] = value
			}
		}
		return passable
	})
}

func warnOfLostTags(s *scope.Scope, tags aws.Tags) {
	for key, value := range prop.Entries(tags) {
		if text, known := value.Known(); known && !isPassable(key, text) {
			s.Problems.Warn(value, `is left off load balancers, because the chart cannot pass on a comma, a double quote, ": " or " #"; give it another value in tags`)
		}
	}
}
