package preflight

import (
	"slices"

	"github.com/slipway-eks/slipway/internal/ami"
)

var podNetworkRules = []Rule{{
	Number: 29, Name: "ipv6-features-supported", Level: Error,
	Summary: "An IPv6 cluster has Windows nodes, hybrid nodes, custom networking or instances that are not built on Nitro.",
	Detail:  "None of these works with IPv6. Remove it, or use an IPv4 cluster. " + acceptedSilently,
	checks:  on(ipv6WithoutHybrid, on(ipv6Nodes), on(ipv6WithoutCustomNetworking)),
}, {
	Number: 30, Name: "ipv6-cni-permitted", Level: Error, Waivers: InLegacy | IfExists,
	Summary: "The VPC CNI of an IPv6 cluster has only the IPv4 policy.",
	Detail:  "`AmazonEKS_CNI_Policy` does not allow `ec2:AssignIpv6Addresses`, so pods get no address. Allow that to the node role, or give the CNI a role of its own.",
	Limits:  "A role with any inline or customer's policy is taken to have the permission.",
	checks:  on(ipv6CNIPermitted),
}, {
	Number: 33, Name: "cni-features-fit-instances", Level: Warning,
	Summary: "Prefix delegation is on for instances that are not built on Nitro, or pod security groups for burstable ones.",
	Detail:  "On such nodes the first falls back to single addresses, and pods that need the second stay pending. Choose another instance type.",
	checks:  on(cniFeaturesFitInstances),
}, {
	Number: 34, Name: "custom-networking-configured", Level: Warning,
	Summary: "Custom networking is on in a new cluster whose nodes start before any ENIConfig can exist.",
	Detail:  "A node with no ENIConfig for its zone never becomes ready. Set `skipDefaultNodeGroup`, and make a node group that depends on one ENIConfig for each zone.",
	Limits:  "Slipway makes no call to Kubernetes in a preview, so it does not count the ENIConfigs of a running cluster.",
	checks:  on(customNetworkingConfigured),
}, {
	Number: 36, Name: "node-ports-open", Level: Warning,
	Summary: "The nodes' own security groups let in no traffic to kubelet or to DNS.",
	Detail:  "Logs, exec and metrics need TCP 10250 from the control plane, and pods need UDP 53 from other nodes. Add those rules, and any ports of your webhooks.",
	Limits:  "A rule's source is not judged, nor are groups whose rules the same update may still be making.",
	checks:  on(nodePortsOpen),
}}

const acceptedSilently = "In `legacy` this is a warning for self-managed nodes, which AWS accepts all the same, and for a group that exists."

func ipv6WithoutHybrid(r report, c *Cluster) {
	if c.IPv6.Value && c.isHybrid() {
		r.add(c.RemoteNodes.Origin, "hybrid nodes cannot join an IPv6 cluster; remove the remote networks, or set ipFamily to ipv4")
	}
}

func ipv6Nodes(r report, g *NodeGroup) {
	if !g.Cluster.IPv6 {
		return
	}
	r = r.waived(InLegacy, !g.Managed || r.Exists)
	if g.Image.OS == ami.Windows {
		r.add(g.Image.Origin, "Windows nodes cannot join an IPv6 cluster; use Linux, or an IPv4 cluster")
	}
	for _, instance := range g.instanceTypes() {
		if !ami.IsNitro(instance.Name.Value) {
			r.add(instance.Name.Origin, "%s is not built on Nitro, which an IPv6 cluster needs; choose a newer instance type", instance.Name)
		}
	}
}

func ipv6WithoutCustomNetworking(r report, a *Addon) {
	if a.IPv6 && a.CustomNetworking.Value {
		r.waived(InLegacy, true).add(a.CustomNetworking.Origin, "turns on custom networking, which the VPC CNI lacks for IPv6; remove it")
	}
}

func ipv6CNIPermitted(r report, g *NodeGroup) {
	broad := slices.Contains(g.Role.Policies, "AdministratorAccess") || slices.Contains(g.Role.Policies, "AmazonEC2FullAccess")
	if g.Cluster.IPv6 && g.Cluster.CNIUsesNodeRole && slices.Contains(g.Role.Policies, "AmazonEKS_CNI_Policy") && !broad {
		r.add(g.Role.Origin, "the role has only AmazonEKS_CNI_Policy, which is for IPv4, so pods get no address; allow it ec2:AssignIpv6Addresses, or give the CNI a role")
	}
}

func cniFeaturesFitInstances(r report, g *NodeGroup) {
	for _, instance := range g.instanceTypes() {
		name := instance.Name
		if g.Cluster.PrefixDelegation && !ami.IsNitro(name.Value) {
			r.add(name.Origin, "%s is not built on Nitro, so it gets no prefixes and holds fewer pods than you expect; choose a newer instance type", name)
		}
		if g.Cluster.PodSecurityGroups && ami.IsBurstable(name.Value) {
			r.add(name.Origin, "%s is burstable, so pods with security groups cannot run on it; choose a type such as m7i.large", name)
		}
	}
}

func customNetworkingConfigured(r report, a *Addon) {
	if a.CustomNetworking.Value && a.NodesFollowAtOnce && !r.Exists {
		r.add(a.CustomNetworking.Origin, "turns on custom networking, but the default nodes start before any ENIConfig exists, and so never become ready; "+
			"set skipDefaultNodeGroup, and make a node group that depends on an ENIConfig for each zone")
	}
}

func nodePortsOpen(r report, g *NodeGroup) {
	closed := func(protocol string, port int) bool {
		return g.Firewall.Known() && !slices.ContainsFunc(g.Firewall.Ingress, func(p Ports) bool {
			return p.Protocol == "-1" || p.Protocol == protocol && p.From <= port && port <= p.To
		})
	}
	if closed("tcp", 10250) {
		r.add(g.Firewall.Origin, "no rule lets in TCP 10250, so logs, exec and metrics fail; allow it from the cluster's security group")
	}
	if closed("udp", 53) {
		r.add(g.Firewall.Origin, "no rule lets in UDP 53, so pods cannot reach DNS on these nodes; allow it from the other nodes")
	}
}
