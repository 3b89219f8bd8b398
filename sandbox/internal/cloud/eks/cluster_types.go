package eks

import (
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

// The authentication modes.
const (
	configMapMode = "CONFIG_MAP"
	bothModes     = "API_AND_CONFIG_MAP"
	apiMode       = "API"
)

// settings are what CreateCluster and UpdateClusterConfig both take, and DescribeCluster gives back.
type settings struct {
	VPC                *vpcConfig               `json:"resourcesVpcConfig,omitempty"`
	Network            *networkConfig           `json:"kubernetesNetworkConfig,omitempty"`
	Logging            *logging                 `json:"logging,omitempty"`
	Access             *accessConfig            `json:"accessConfig,omitempty"`
	UpgradePolicy      *upgradePolicy           `json:"upgradePolicy,omitempty"`
	ZonalShift         *toggle                  `json:"zonalShiftConfig,omitempty"`
	Remote             *remoteNetworks          `json:"remoteNetworkConfig,omitempty"`
	Compute            *computeConfig           `json:"computeConfig,omitempty"`
	Storage            *storageConfig           `json:"storageConfig,omitempty"`
	DeletionProtection *bool                    `json:"deletionProtection,omitempty"`
	Scaling            *controlPlaneScaling     `json:"controlPlaneScalingConfig,omitempty"`
	APIServer          *apiServerConfig         `json:"kubeApiServerConfig,omitempty"`
	Scheduler          *schedulerConfig         `json:"kubeSchedulerConfig,omitempty"`
	ControllerManager  *controllerManagerConfig `json:"kubeControllerManagerConfig,omitempty"`
}

type cluster struct {
	record
	settings
	Name            string       `json:"name"`
	ARN             string       `json:"arn"`
	Version         string       `json:"version"`
	PlatformVersion string       `json:"platformVersion"`
	Status          string       `json:"status"`
	RoleARN         string       `json:"roleArn"`
	Endpoint        string       `json:"endpoint"`
	Authority       object       `json:"certificateAuthority"`
	Identity        object       `json:"identity"`
	Encryption      []encryption `json:"encryptionConfig,omitempty"`

	scope      awsapi.Scope
	creator    awsapi.ARN // Zero unless the creator became an administrator.
	subnets    []account.Subnet
	upgradedAt time.Time
	plane      *kube.ControlPlane

	nodegroups       map[string]*nodegroup
	profiles         map[string]*fargateProfile
	addons           map[string]*addon
	entries          map[string]*accessEntry
	associations     map[string]*association
	capabilities     map[string]*capability
	identityProvider *identityProvider
	updates          map[string]*update
}

func (c *cluster) version() catalog.Version {
	v, _ := catalog.FindVersion(c.Version) // It was checked on the way in.
	return v
}

func (s settings) autoMode() bool { return s.Compute != nil && isTrue(s.Compute.Enabled) }

func (s settings) ipv6() bool { return s.Network.IPFamily == "ipv6" }

type vpcConfig struct {
	SubnetIDs              []string `json:"subnetIds,omitzero"`
	SecurityGroupIDs       []string `json:"securityGroupIds,omitzero"`
	Public                 *bool    `json:"endpointPublicAccess,omitempty"`
	Private                *bool    `json:"endpointPrivateAccess,omitempty"`
	PublicCIDRs            []string `json:"publicAccessCidrs,omitempty"`
	EgressMode             string   `json:"controlPlaneEgressMode,omitempty"`
	VPCID                  string   `json:"vpcId,omitempty"`
	ClusterSecurityGroupID string   `json:"clusterSecurityGroupId,omitempty"`
}

type networkConfig struct {
	IPFamily      string  `json:"ipFamily,omitempty"`
	ServiceIPv4   string  `json:"serviceIpv4Cidr,omitempty"`
	ServiceIPv6   string  `json:"serviceIpv6Cidr,omitempty"`
	LoadBalancing *toggle `json:"elasticLoadBalancing,omitempty"`
}

type toggle struct {
	Enabled *bool `json:"enabled,omitempty"`
}

func (t *toggle) on() bool { return t != nil && isTrue(t.Enabled) }

type logging struct {
	Setups []logSetup `json:"clusterLogging"`
}

type logSetup struct {
	Types   []string `json:"types"`
	Enabled bool     `json:"enabled"`
}

type accessConfig struct {
	Mode         string `json:"authenticationMode,omitempty"`
	CreatorAdmin *bool  `json:"bootstrapClusterCreatorAdminPermissions,omitempty"`
}

type upgradePolicy struct {
	SupportType string `json:"supportType,omitempty"`
}

type remoteNetworks struct {
	Nodes []remoteNetwork `json:"remoteNodeNetworks,omitzero"`
	Pods  []remoteNetwork `json:"remotePodNetworks,omitzero"`
}

type remoteNetwork struct {
	CIDRs []string `json:"cidrs"`
}

type computeConfig struct {
	Enabled     *bool    `json:"enabled,omitempty"`
	NodePools   []string `json:"nodePools,omitempty"`
	NodeRoleARN string   `json:"nodeRoleArn,omitempty"`
}

type storageConfig struct {
	Block *toggle `json:"blockStorage,omitempty"`
}

type encryption struct {
	Resources []string `json:"resources"`
	Provider  struct {
		KeyARN string `json:"keyArn"`
	} `json:"provider"`
}
