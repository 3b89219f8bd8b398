package eks

import (
	"cmp"
	"slices"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

var authenticationModes = []string{configMapMode, bothModes, apiMode}

func (r *request) checkNewCluster(in createClusterInput, c *cluster) error {
	_, versionErr := supportedVersion(c.Version)
	if err := first(checkName("name", c.Name, 100), checkTags(c.Tags), versionErr, checkClusterSubnets(c)); err != nil {
		return err
	}
	return first(
		r.checkRole("roleArn", c.RoleARN, "eks"),
		r.checkSettings(in.settings, c),
		r.checkEncryption(c.Encryption),
		checkServiceRange(c),
		checkBootstrap(in, c),
	)
}

func (r *request) checkChangedCluster(in settings, old, next *cluster) error {
	if in.VPC != nil && in.VPC.SubnetIDs != nil {
		if err := first(checkClusterSubnets(next), checkSameZones(old, next)); err != nil {
			return err
		}
	}
	if in.UpgradePolicy != nil {
		if err := checkSupportType(in.UpgradePolicy.SupportType, old.version()); err != nil {
			return err
		}
	}
	return first(r.checkSettings(in, next), checkModeStep(old.Access.Mode, next.Access.Mode), checkFixedSettings(old, next))
}

// checkSettings holds for every cluster, new or changed. The request is in; c is its outcome.
func (r *request) checkSettings(in settings, c *cluster) error {
	return first(
		oneOf("authenticationMode", c.Access.Mode, authenticationModes...),
		oneOf("supportType", c.UpgradePolicy.SupportType, "STANDARD", "EXTENDED"),
		oneOf("ipFamily", c.Network.IPFamily, "ipv4", "ipv6"),
		checkLogTypes(in.Logging),
		checkEndpoints(c.settings),
		r.checkSecurityGroups(cmp.Or(in.VPC, &vpcConfig{}).SecurityGroupIDs, c),
		checkRemoteNetworks(c),
		checkAutoMode(c.settings),
		r.checkAutoModeRole(in.Compute),
		checkComponents(c.settings),
	)
}

func checkBootstrap(in createClusterInput, c *cluster) error {
	switch {
	case c.creator == awsapi.ARN{} && c.Access.Mode == configMapMode:
		return invalid("bootstrapClusterCreatorAdminPermissions must be true if cluster authentication mode is set to CONFIG_MAP")
	case c.autoMode() && isTrue(in.BootstrapSelfManagedAddons):
		return invalid("When EKS Auto Mode is enabled, bootstrapSelfManagedAddons must be set to false")
	}
	return nil
}

func checkModeStep(from, to string) error {
	if step := slices.Index(authenticationModes, to) - slices.Index(authenticationModes, from); step != 0 && step != 1 {
		return invalid("Unsupported authentication mode update from %s to %s", from, to)
	}
	return nil
}

func checkFixedSettings(old, next *cluster) error {
	oldRole, nextRole := cmp.Or(old.Compute, &computeConfig{}).NodeRoleARN, cmp.Or(next.Compute, &computeConfig{}).NodeRoleARN
	switch {
	case old.Network.IPFamily != next.Network.IPFamily || old.Network.ServiceIPv4 != next.Network.ServiceIPv4:
		return invalid("ipFamily and serviceIpv4Cidr cannot be changed after the cluster is created")
	case oldRole != "" && nextRole != "" && oldRole != nextRole:
		return invalid("The nodeRoleArn of EKS Auto Mode cannot be changed once it is set")
	case old.VPC.EgressMode == "CUSTOMER_ROUTED" && next.VPC.EgressMode != old.VPC.EgressMode:
		return invalid("controlPlaneEgressMode cannot be changed from CUSTOMER_ROUTED")
	}
	return nil
}

func checkLogTypes(logs *logging) error {
	for _, setup := range cmp.Or(logs, &logging{}).Setups {
		for _, name := range setup.Types {
			if err := oneOf("log type", name, logTypes...); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkAutoMode(s settings) error {
	compute := cmp.Or(s.Compute, &computeConfig{})
	storage := cmp.Or(s.Storage, &storageConfig{}).Block.on()
	switch on := s.autoMode(); {
	case on != storage || on != s.Network.LoadBalancing.on():
		return invalid("For EKS Auto Mode, computeConfig, kubernetesNetworkConfig.elasticLoadBalancing and " +
			"storageConfig.blockStorage must be all enabled or all disabled")
	case on && s.Access.Mode == configMapMode:
		return invalid("EKS Auto Mode requires the authentication mode API or API_AND_CONFIG_MAP")
	case (len(compute.NodePools) > 0) != (compute.NodeRoleARN != ""):
		return invalid("computeConfig.nodePools and computeConfig.nodeRoleArn must be given together")
	}
	for _, pool := range compute.NodePools {
		if err := oneOf("computeConfig.nodePools", pool, "general-purpose", "system"); err != nil {
			return err
		}
	}
	return nil
}

func (r *request) checkAutoModeRole(compute *computeConfig) error {
	if compute == nil || compute.NodeRoleARN == "" {
		return nil
	}
	return r.checkRole("computeConfig.nodeRoleArn", compute.NodeRoleARN, "ec2")
}

func (r *request) checkEncryption(configs []encryption) error {
	if len(configs) == 0 {
		return nil
	}
	key := configs[0].Provider.KeyARN
	switch arn := awsapi.ParseARN(key); {
	case len(configs) > 1 || !slices.Equal(configs[0].Resources, []string{"secrets"}):
		return invalid("encryptionConfig takes one entry, whose resources are [secrets]")
	case arn.Service != "kms" || arn.Region != r.scope.Region:
		return invalid("The keyArn %s must be the ARN of a KMS key in %s", key, r.scope.Region)
	}
	spec, err := r.account.KeySpec(r.scope, key)
	if err == nil && spec != "SYMMETRIC_DEFAULT" {
		return invalid("The KMS key %s must be symmetric, but is %s", key, spec)
	}
	return unusable(err, "The KMS key "+key)
}
