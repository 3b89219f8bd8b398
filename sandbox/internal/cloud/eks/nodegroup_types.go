package eks

const customAMI = "CUSTOM"

type nodegroup struct {
	record
	nodegroupSettings
	Name           string            `json:"nodegroupName"`
	ARN            string            `json:"nodegroupArn"`
	ClusterName    string            `json:"clusterName"`
	Status         string            `json:"status"`
	Health         health            `json:"health"`
	Version        string            `json:"version"`
	ReleaseVersion string            `json:"releaseVersion"`
	AMIType        string            `json:"amiType"`
	CapacityType   string            `json:"capacityType"`
	InstanceTypes  []string          `json:"instanceTypes,omitempty"`
	DiskSize       *int              `json:"diskSize,omitempty"`
	Subnets        []string          `json:"subnets"`
	NodeRole       string            `json:"nodeRole"`
	RemoteAccess   *remoteAccess     `json:"remoteAccess,omitempty"`
	Template       *templateRef      `json:"launchTemplate,omitempty"`
	Labels         map[string]string `json:"labels,omitempty"`
	Taints         []taint           `json:"taints,omitempty"`
	Resources      object            `json:"resources"`
}

// nodegroupSettings are what CreateNodegroup and UpdateNodegroupConfig take in the same form.
type nodegroupSettings struct {
	Scaling  *scaling      `json:"scalingConfig,omitempty"`
	Update   *updateConfig `json:"updateConfig,omitempty"`
	Repair   *repairConfig `json:"nodeRepairConfig,omitempty"`
	WarmPool *warmPool     `json:"warmPoolConfig,omitempty"`
}

type scaling struct {
	Min     *int `json:"minSize,omitempty"`
	Max     *int `json:"maxSize,omitempty"`
	Desired *int `json:"desiredSize,omitempty"`
}

type updateConfig struct {
	MaxUnavailable *int   `json:"maxUnavailable,omitempty"`
	Percentage     *int   `json:"maxUnavailablePercentage,omitempty"`
	Strategy       string `json:"updateStrategy,omitempty"`
}

type repairConfig struct {
	Enabled             *bool    `json:"enabled,omitempty"`
	UnhealthyCount      *int     `json:"maxUnhealthyNodeThresholdCount,omitempty"`
	UnhealthyPercentage *int     `json:"maxUnhealthyNodeThresholdPercentage,omitempty"`
	ParallelCount       *int     `json:"maxParallelNodesRepairedCount,omitempty"`
	ParallelPercentage  *int     `json:"maxParallelNodesRepairedPercentage,omitempty"`
	Overrides           []object `json:"nodeRepairConfigOverrides,omitempty"`
}

type warmPool struct {
	Enabled     *bool  `json:"enabled,omitempty"`
	MinSize     *int   `json:"minSize,omitempty"`
	MaxPrepared *int   `json:"maxGroupPreparedCapacity,omitempty"`
	State       string `json:"poolState,omitempty"`
	Reuse       *bool  `json:"reuseOnScaleIn,omitempty"`
}

type remoteAccess struct {
	Key    string   `json:"ec2SshKey,omitempty"`
	Groups []string `json:"sourceSecurityGroups,omitempty"`
}

type templateRef struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
}

type taint struct {
	Key    string `json:"key"`
	Value  string `json:"value,omitempty"`
	Effect string `json:"effect"`
}
