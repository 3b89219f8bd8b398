# What the survey cannot tell from an input's type. From values on, each key is
# the end of a path, such as roleArn, accessEntries.type or Cluster.name; the longest wins.

# The resources that samples refer to.
surroundings:
  - {name: role1, type: "aws:iam/role:Role"}
  - {name: role2, type: "aws:iam/role:Role"}
  - {name: profile1, type: "aws:iam/instanceProfile:InstanceProfile", inputs: {role: !ref role1.name}}
  - {name: profile2, type: "aws:iam/instanceProfile:InstanceProfile", inputs: {role: !ref role2.name}}
  - {name: group1, type: "aws:ec2/securityGroup:SecurityGroup", inputs: {vpcId: vpc-11111111}}
  - {name: group2, type: "aws:ec2/securityGroup:SecurityGroup", inputs: {vpcId: vpc-11111111}}
  - {name: rule1, type: "aws:ec2/securityGroupRule:SecurityGroupRule"}
  - {name: rule2, type: "aws:ec2/securityGroupRule:SecurityGroupRule"}
  - {name: provider1, type: "pulumi:providers:aws", inputs: {profile: one}}
  - {name: provider2, type: "pulumi:providers:aws", inputs: {profile: two}}
  - name: c
    type: Cluster
    inputs: &cluster
      vpcId: vpc-11111111
      privateSubnetIds: [subnet-1111111a, subnet-1111111b]
      authenticationMode: API
      createOidcProvider: true
      installPodIdentityAgent: true
  - {name: other, type: Cluster, inputs: *cluster}
  - {name: karpenter1, type: Karpenter, inputs: {cluster: !ref c}}
  - {name: karpenter2, type: Karpenter, inputs: {cluster: !ref other}}

references:
  aws:iam/role:Role: [!ref role1, !ref role2]
  aws:iam/instanceProfile:InstanceProfile: [!ref profile1, !ref profile2]
  aws:ec2/securityGroup:SecurityGroup: [!ref group1, !ref group2]
  aws:ec2/securityGroupRule:SecurityGroupRule: [!ref rule1, !ref rule2]
  aws:eks/cluster:Cluster: [!ref c.eksCluster, !ref other.eksCluster]
  pulumi:providers:aws: [!ref provider1, !ref provider2]
  eks:index:Karpenter: [!ref karpenter1, !ref karpenter2]

# The fewest inputs with which each resource can be made, in every edition.
least:
  Cluster: {vpcId: vpc-11111111, privateSubnetIds: [subnet-1111111a, subnet-1111111b]}
  ManagedNodeGroup: {cluster: !ref c, nodeRole: !ref role1}
  NodeGroup: {cluster: !ref c}
  NodeGroupV2: {cluster: !ref c}
  NodeGroupSecurityGroup: {eksCluster: !ref c.eksCluster, clusterSecurityGroup: !ref group1, vpcId: vpc-11111111}
  Addon: {cluster: !ref c, addonName: aws-ebs-csi-driver}
  VpcCniAddon: {clusterName: blue, clusterVersion: "1.35"}
  ExistingCluster: {name: blue}
  WorkloadIdentity: {cluster: !ref c, namespace: shop, serviceAccount: cart}
  ClusterAccess: {cluster: !ref c, principalArn: "arn:aws:iam::123456789012:role/team", level: view}
  LoadBalancerController: {cluster: !ref c}
  Karpenter: {cluster: !ref c}
  NodePool: {cluster: !ref c, karpenter: !ref karpenter1}

# Inputs, laid over those, that make children which no single sample makes.
others:
  Cluster:
    - {vpcId: null, privateSubnetIds: null}
    - {ipFamily: ipv6, selfManagedDefaultNodeGroup: true}
    - {endpointPublicAccess: false, endpointPrivateAccess: true, proxy: "http://proxy.test:3128"}
  ManagedNodeGroup:
    - {capacityType: CAPACITY_BLOCK, capacityReservationId: cr-0123456789abcdef0, instanceTypes: [p5.48xlarge], subnetIds: [subnet-1111111a]}
    - {nodeRootVolumeType: gp3, remoteAccess: {ec2SshKey: key, sourceSecurityGroupIds: [sg-0123456789abcdef0]}}
    - {operatingSystem: Windows}
  NodeGroup:
    - {operatingSystem: Bottlerocket, nodeRootVolumeType: gp3, nodeRootVolumeIops: 3000, nodeRootVolumeThroughput: 125}
  NodeGroupV2:
    - {spotPrice: "0.25", mixedInstances: {instanceTypes: [m6i.large, m7i.large]}}

# Two values for an input, of which it takes at least the first.
values:
  roleArn: &roles ["arn:aws:iam::123456789012:role/alpha-sample", "arn:aws:iam::123456789012:role/bravo-sample"]
  nodeRoleArn: *roles
  principalArn: *roles
  podExecutionRoleArn: *roles
  serviceAccountRoleArn: *roles
  userArn: ["arn:aws:iam::123456789012:user/alpha-sample", "arn:aws:iam::123456789012:user/bravo-sample"]
  encryptionConfigKeyArn: &keys ["arn:aws:kms:us-west-2:123456789012:key/alpha-sample", "arn:aws:kms:us-west-2:123456789012:key/bravo-sample"]
  logKmsKeyArn: *keys
  nodeRootVolumeKmsKeyId: *keys
  kmsKeyArns: [["arn:aws:kms:us-west-2:123456789012:key/alpha-sample"], ["arn:aws:kms:us-west-2:123456789012:key/bravo-sample"]]
  hostedZoneArns: [["arn:aws:route53:::hostedzone/alpha-sample"], ["arn:aws:route53:::hostedzone/bravo-sample"]]
  permissionsBoundary: ["arn:aws:iam::123456789012:policy/alpha-sample", "arn:aws:iam::123456789012:policy/bravo-sample"]
  policyArns: &policies [["arn:aws:iam::123456789012:policy/alpha-sample"], ["arn:aws:iam::123456789012:policy/bravo-sample"]]
  nodePolicyArns: *policies
  policyArn: ["arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy", "arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy"]
  oidcProviderArn: ["arn:aws:iam::123456789012:oidc-provider/alpha-sample", "arn:aws:iam::123456789012:oidc-provider/bravo-sample"]
  actions: &actions [["s3:GetObject"], ["s3:PutObject"]]
  notActions: *actions
  statements.resources: &resources [["arn:aws:s3:::alpha-sample"], ["arn:aws:s3:::bravo-sample"]]
  statements.notResources: *resources
  statements.sid: [AlphaSample, BravoSample]

  vpcId: [vpc-11111111, vpc-dddddddd]
  subnetIds: &private [[subnet-1111111a, subnet-1111111b], [subnet-1111111a, subnet-1111111c]]
  privateSubnetIds: *private
  nodeSubnetIds: *private
  internalSubnetIds: [[subnet-1111111c], [subnet-1111111b]]
  publicSubnetIds: [[subnet-2222222a, subnet-2222222b], [subnet-2222222a, subnet-2222222c]]
  kubernetesServiceIpAddressRange: [172.21.0.0/16, 172.22.0.0/16]
  publicAccessCidrs: [[198.51.100.0/24], [203.0.113.0/24]]
  remoteNodeNetworks.cidrs: [[10.80.0.0/16], [10.81.0.0/16]]
  remotePodNetworks.cidrs: [[10.90.0.0/16], [10.91.0.0/16]]
  proxy: ["http://alpha-sample.test:3128", "http://bravo-sample.test:3128"]
  issuerUrl: ["https://alpha-sample.test", "https://bravo-sample.test"]
  placementGroupAvailabilityZone: [us-west-2a, us-west-2b]
  region: [us-west-2, eu-west-1]

  version: &versions ["1.34", "1.35"]
  clusterVersion: *versions
  addonVersion: &addonVersions [v1.35.1-eksbuild.1, v1.35.1-eksbuild.2]
  kubeProxyAddonOptions.version: *addonVersions
  corednsAddonOptions.version: *addonVersions
  launchTemplate.version: ["1", "2"]
  releaseVersion: [1.35.0-20260101, 1.35.0-20260201]
  chartVersion: [1.20.0, 1.21.0]
  imageVersion: [v20260101, latest]
  chartRepository: ["https://alpha-sample.test", "oci://bravo-sample.test"]
  ExistingCluster.name: [blue, green]
  addonName: [aws-ebs-csi-driver, aws-efs-csi-driver]
  logRetentionDays: [7, 30]
  eventTtl: [20m, 30m]
  minPort: [20000, 21000]
  maxPort: [32000, 32100]
  horizontalPodAutoscalerSyncPeriod: [10s, 12s]
  terminatedPodGcThreshold: [10000, 11000]
  resources.name: [cpu, memory]
  consolidateAfter: &durations [10m, Never]
  expireAfter: *durations

  limits: [{cpu: "100"}, {cpu: "200"}]
  deletePropagationPolicy: [RETAIN, DELETE]

  operatingSystem: [AL2023, Bottlerocket]
  amiType: [AL2023_x86_64_STANDARD, BOTTLEROCKET_x86_64]
  amiId: &images [ami-00002023, ami-0000aaaa]
  nodeAmiId: *images
  instanceType: [m6i.large, m7i.large]
  instanceTypes: [[m6i.large], [m7i.large]]
  minSize: [0, 1]
  desiredCapacity: &desired [1, 2]
  desiredSize: *desired
  nodeRootVolumeSize: &sizes [40, 50]
  diskSize: *sizes
  nodeRootVolumeIops: [3000, 4000]
  nodeRootVolumeThroughput: [125, 250]
  clusterIngressRuleId: [!ref rule1.id, !ref rule2.id]
  spotPrice: ["0.25", "0.75"]
  httpEndpoint: [enabled, disabled]
  taints.effect: [NoSchedule, NoExecute]
  ManagedNodeGroup.taints.effect: [NO_SCHEDULE, NO_EXECUTE]
  resourceType: [instance, volume]
  contentType: [text/x-shellscript, text/cloud-config]
  kubeletExtraArgs: [--cloud-provider=alpha-sample, --cloud-provider=bravo-sample]
  userData: [YWxwaGEtc2FtcGxl, YnJhdm8tc2FtcGxl]
  kubeletConfig: [{maxPods: 20}, {maxPods: 30}]
  bottlerocketSettings: [{settings: {motd: alpha-sample}}, {settings: {motd: bravo-sample}}]

# The key of the one entry of a map of objects.
keys:
  addons: aws-ebs-csi-driver
  addons.hostedZoneArns: external-dns

# What an input needs in the same object, to have its effect. Null takes an input away.
beside:
  Cluster.subnetIds: {privateSubnetIds: null}
  Cluster.accessEntries: &entries {authenticationMode: API}
  Cluster.autoMode: *entries
  Cluster.remoteNetworkConfig: *entries
  Cluster.createHybridNodeRole: {authenticationMode: API, remoteNetworkConfig: {remoteNodeNetworks: {cidrs: [10.80.0.0/16]}}}
  remotePodNetworks: {remoteNodeNetworks: {cidrs: [10.80.0.0/16]}}
  Cluster.roleMappings: &awsAuth {authenticationMode: API_AND_CONFIG_MAP}
  Cluster.userMappings: *awsAuth
  Cluster.instanceRoles: {authenticationMode: API_AND_CONFIG_MAP, skipDefaultNodeGroup: true}
  Cluster.instanceProfileName: &selfManaged {selfManagedDefaultNodeGroup: true}
  Cluster.clusterSecurityGroupTags: *selfManaged
  Cluster.nodeSecurityGroupTags: *selfManaged
  Cluster.logRetentionDays: &logGroup {createLogGroup: true}
  Cluster.logKmsKeyArn: *logGroup
  Cluster.proxy: {proxyInKubeconfig: true}
  Cluster.proxyInKubeconfig: {proxy: "http://proxy.test:3128"}
  Cluster.kubeControllerManagerConfig: {controlPlaneScalingConfig: {tier: tier-xl}}
  creationRoleProvider.role: {provider: !ref provider1}
  selectors.labels: {namespace: jobs}
  fargateProfiles.subnetIds: &selectors {selectors: [{namespace: jobs}]}
  fargateProfiles.podExecutionRoleArn: *selectors
  fargateProfiles.fargateProfileName: *selectors
  fargateProfiles.tags: *selectors
  subnetDiscovery.exclusive: {internalSubnetIds: [subnet-1111111c]}

  bottlerocketSettings: {operatingSystem: Bottlerocket}
  bootstrapExtraArgs: {operatingSystem: AL2, amiId: ami-000000a2}
  nodeRootVolumeIops: &gp3 {nodeRootVolumeType: gp3}
  nodeRootVolumeThroughput: *gp3
  nodeSecurityGroup: &rule {clusterIngressRule: !ref rule1}
  nodeSecurityGroupId: *rule
  clusterIngressRule: &group {nodeSecurityGroup: !ref group1}
  clusterIngressRuleId: *group
  NodeGroup.createAccessEntry: &ownProfile {instanceProfileName: own}
  NodeGroupV2.createAccessEntry: *ownProfile
  nodeGroupOptions.createAccessEntry: *ownProfile
  ManagedNodeGroup.nodeRoleArn: {nodeRole: null}
  enableEfaSupport: {instanceTypes: [c5n.18xlarge], placementGroupAvailabilityZone: us-west-2a}
  placementGroupAvailabilityZone: {instanceTypes: [c5n.18xlarge], enableEfaSupport: true}

  Addon.identityType: &createRole {createRole: true}
  Addon.kmsKeyArns: *createRole
  Addon.hostedZoneArns: {addonName: external-dns, createRole: true}
  WorkloadIdentity.hostedZoneArns: {preset: external-dns}
  WorkloadIdentity.kmsKeyArns: {preset: ebs-csi}
  statements.sid: &statement {actions: ["s3:ListBucket"], resources: ["*"]}
  statements.effect: *statement
  statements.conditions: *statement
  statements.actions: &onAll {resources: ["*"]}
  statements.notActions: *onAll
  statements.resources: &listing {actions: ["s3:ListBucket"]}
  statements.notResources: *listing
  oidcProviderArn: {identityType: irsa}
  chartUsername: {chartRepository: "https://charts.test", chartPassword: password}
  chartPassword: {chartRepository: "https://charts.test", chartUsername: user}
  NodePool.nodeRoleName: {karpenter: null}
  requirements.key: &values {values: ["1"]}
  requirements.operator: *values
  requirements.minValues: {values: [a, b, c, d]}

# What an input needs among the resource's top-level inputs.
above:
  nodeGroupOptions.spotPrice: *selfManaged
  nodeGroupOptions.nodeSecurityGroup: *selfManaged
  nodeGroupOptions.nodeSecurityGroupId: *selfManaged
  nodeGroupOptions.clusterIngressRule: *selfManaged
  nodeGroupOptions.clusterIngressRuleId: *selfManaged
  nodeGroupOptions.instanceProfile: *selfManaged
  nodeGroupOptions.instanceProfileName: *selfManaged
  nodeGroupOptions.autoScalingGroupTags: *selfManaged
  nodeGroupOptions.minRefreshPercentage: *selfManaged
  nodeGroupOptions.mixedInstances: *selfManaged
  nodeGroupOptions.createAccessEntry: {selfManagedDefaultNodeGroup: true, authenticationMode: API}

# Inputs that a resource shares with others, and cannot honour.
refused:
  NodeGroup.nodeRootVolumeKmsKeyId: &configuration Launch configurations lack it.
  NodeGroup.metadataOptions.httpProtocolIpv6: *configuration
  NodeGroup.metadataOptions.instanceMetadataTags: *configuration
  NodeGroupV2.cloudFormationTags: &stack Only a NodeGroup has a stack.
  nodeGroupOptions.cloudFormationTags: *stack

# Inputs that, alone on a new resource, rightly change no child.
idle:
  changeGuard: &later It acts on later updates.
  allowReplacement: *later
  Cluster.nodeSecurityGroupTags: Separate node groups take them for the security groups that they make.
  NodeGroup.createAccessEntry: &admitted The cluster has made the entry for its own node role.
  NodeGroupV2.createAccessEntry: *admitted

# Inputs that name something. Pulumi keeps no id and no resource's name secret.
public:
  Cluster.name: &id It is the id of what it names, and part of its ARN.
  roleName: *id
  fargateProfileName: *id
  instanceProfileName: *id
  Karpenter.nodeRoleArn: The role's name is in that of its access entry.
  Cluster.storageClasses: A class that is given by its type is named after it.
