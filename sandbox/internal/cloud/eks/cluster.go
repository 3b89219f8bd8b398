package eks

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

type createClusterInput struct {
	settings
	Name, Version, RoleARN     string
	Tags                       map[string]string
	EncryptionConfig           []encryption
	OutpostConfig              object
	BootstrapSelfManagedAddons *bool
}

func createCluster(r *request) (object, error) {
	var in createClusterInput
	if err := r.decode(&in); err != nil {
		return nil, err
	}
	if in.OutpostConfig != nil {
		return nil, awsapi.NotServed("local clusters on Outposts")
	}
	if r.clusters[r.arn("cluster", in.Name)] != nil {
		return nil, inUse("Cluster already exists with name: %s", in.Name)
	}
	c := r.newCluster(in)
	var err error
	if c.subnets, err = r.subnets(c.VPC.SubnetIDs); err != nil {
		return nil, err
	}
	if err := r.checkNewCluster(in, c); err != nil {
		return nil, err
	}
	if err := r.provision(c); err != nil {
		return nil, err
	}
	r.clusters[c.ARN] = c
	if !isFalse(in.BootstrapSelfManagedAddons) && !c.autoMode() {
		c.plane.InstallCNI()
	}
	r.registerCreator(c)
	return object{"cluster": c}, r.applySettings(c)
}

func (r *request) newCluster(in createClusterInput) *cluster {
	c := &cluster{
		record: r.newRecord(in.Tags), settings: defaultSettings.with(in.settings),
		Name: in.Name, ARN: r.arn("cluster", in.Name), Version: cmp.Or(in.Version, catalog.DefaultVersion),
		PlatformVersion: platformVersion, Status: "ACTIVE", RoleARN: in.RoleARN, Encryption: in.EncryptionConfig,

		scope:      r.scope,
		nodegroups: map[string]*nodegroup{}, profiles: map[string]*fargateProfile{}, addons: map[string]*addon{},
		entries: map[string]*accessEntry{}, associations: map[string]*association{}, capabilities: map[string]*capability{},
		updates: map[string]*update{},
	}
	if !isFalse(c.Access.CreatorAdmin) {
		c.creator = r.caller.Principal()
	}
	c.Access.CreatorAdmin = nil // EKS does not give it back.
	return c
}

var defaultSettings = settings{
	VPC:                &vpcConfig{Public: new(true), Private: new(false), PublicCIDRs: []string{"0.0.0.0/0"}},
	Network:            &networkConfig{IPFamily: "ipv4", LoadBalancing: &toggle{new(false)}},
	Access:             &accessConfig{Mode: configMapMode},
	UpgradePolicy:      &upgradePolicy{"EXTENDED"},
	DeletionProtection: new(false),
	Scaling:            &controlPlaneScaling{standardTier},
}

// with returns a copy of the settings with a request's changes. What the request omits keeps its value.
func (s settings) with(changes settings) settings {
	result := overlay(s, changes)
	result.Logging = s.Logging.with(changes.Logging)
	if changes.Compute != nil {
		result.Compute = changes.Compute // Omitting the pools is how they are removed.
	}
	return result
}

// overlay returns a deep copy of base in which every field that changes has set is replaced.
func overlay[T any](base, changes T) T {
	var result T
	for _, layer := range []T{base, changes} {
		encoded, _ := json.Marshal(layer) // These types come from JSON, so they go back to it.
		_ = json.Unmarshal(encoded, &result)
	}
	return result
}

var logTypes = []string{"api", "audit", "authenticator", "controllerManager", "scheduler"}

// with returns every log type, grouped as EKS reports them.
func (l *logging) with(changes *logging) *logging {
	enabled := map[string]bool{}
	for _, setup := range slices.Concat(cmp.Or(l, &logging{}).Setups, cmp.Or(changes, &logging{}).Setups) {
		for _, name := range setup.Types {
			enabled[name] = setup.Enabled
		}
	}
	result := &logging{}
	for _, state := range []bool{true, false} {
		types := slices.DeleteFunc(slices.Clone(logTypes), func(name string) bool { return enabled[name] != state })
		if len(types) > 0 {
			result.Setups = append(result.Setups, logSetup{types, state})
		}
	}
	return result
}

// provision makes the cluster's security group and control plane, and fills in what they determine.
func (r *request) provision(c *cluster) error {
	id := newID()
	plane, err := r.fleet.Create(kube.Spec{ID: id, Name: c.Name, Region: r.scope.Region, Public: *c.VPC.Public, Owner: owner{r.Service, c}})
	if err != nil {
		return err
	}
	c.VPC.VPCID = c.subnets[0].VPCID
	name := fmt.Sprintf("eks-cluster-sg-%s-%s", c.Name, id[:9])
	tags := map[string]string{"Name": name, "aws:eks:cluster-name": c.Name, "kubernetes.io/cluster/" + c.Name: "owned"}
	if c.VPC.ClusterSecurityGroupID, err = r.account.CreateSecurityGroup(r.scope, c.VPC.VPCID, name, tags); err != nil {
		plane.Delete()
		return err
	}
	c.plane, c.Endpoint = plane, plane.Endpoint()
	c.Authority = object{"data": base64.StdEncoding.EncodeToString(plane.Authority())}
	issuer := fmt.Sprintf("https://oidc.eks.%s.%s/id/%s", r.scope.Region, awsapi.PartitionOf(r.scope.Region).DNSSuffix, strings.ToUpper(id))
	c.Identity = object{"oidc": object{"issuer": issuer}}
	if c.ipv6() {
		c.Network.ServiceIPv6 = netip.MustParsePrefix(fmt.Sprintf("fd%s:%s:%s::/108", id[:2], id[2:6], id[6:10])).String()
	} else {
		c.Network.ServiceIPv4 = cmp.Or(c.Network.ServiceIPv4, defaultServiceRange(c.subnets[0]))
	}
	return nil
}

func defaultServiceRange(subnet account.Subnet) string {
	if slices.ContainsFunc(subnet.VPCRanges, netip.MustParsePrefix("10.0.0.0/8").Overlaps) {
		return "172.20.0.0/16"
	}
	return "10.100.0.0/16"
}

// applySettings brings about what the settings imply outside the cluster's own record.
func (r *request) applySettings(c *cluster) error {
	c.plane.SetPublic(*c.VPC.Public)
	if c.autoMode() {
		c.plane.InstallAutoMode()
		if c.Compute.NodeRoleARN != "" {
			r.registerNodeRole(c, c.Compute.NodeRoleARN, autoModeNodes)
		}
	}
	if c.Logging.Setups[0].Enabled {
		return r.account.EnsureLogGroup(r.scope, "/aws/eks/"+c.Name+"/cluster")
	}
	return nil
}

func (r *request) subnets(ids []string) ([]account.Subnet, error) {
	var subnets []account.Subnet
	for _, id := range ids {
		subnet, err := r.account.Subnet(r.scope, id)
		if err != nil {
			return nil, unusable(err, "The subnet ID '"+id+"'")
		}
		subnets = append(subnets, subnet)
	}
	return subnets, nil
}

func describeCluster(_ *request, c *cluster) (object, error) { return object{"cluster": c}, nil }

func listClusters(r *request) (object, error) {
	found := []string{}
	for _, arn := range names(r.clusters) {
		if name, ok := strings.CutPrefix(arn, r.arn("cluster", "")); ok {
			found = append(found, name)
		}
	}
	return object{"clusters": found}, nil
}

func deleteCluster(r *request, c *cluster) (object, error) {
	switch {
	case isTrue(c.DeletionProtection):
		return nil, invalidRequest("Cluster %s has deletion protection enabled; disable it first", c.Name)
	case len(c.nodegroups) > 0:
		return nil, inUse("Cluster has nodegroups attached")
	case len(c.profiles) > 0:
		return nil, inUse("Cluster has Fargate profiles attached")
	case len(c.capabilities) > 0:
		return nil, inUse("Cluster has capabilities attached")
	}
	if err := r.account.DeleteSecurityGroup(r.scope, c.VPC.ClusterSecurityGroupID); err != nil {
		return nil, err
	}
	c.plane.Delete()
	delete(r.clusters, c.ARN)
	c.Status = "DELETING"
	return object{"cluster": c}, nil
}
