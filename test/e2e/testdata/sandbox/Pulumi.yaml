name: sandbox
runtime: yaml
description: One of each resource that Slipway registers and of each look-up that it makes, without Slipway.

config:
  aws:defaultTags:
    value: {tags: {team: platform}}

resources:
  role:
    type: aws:iam:Role
    properties:
      assumeRolePolicy:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [sts:AssumeRole, sts:TagSession]
            Principal:
              Service: [eks.amazonaws.com, ec2.amazonaws.com, pods.eks.amazonaws.com, capabilities.eks.amazonaws.com]
  podRole:
    type: aws:iam:Role
    properties:
      assumeRolePolicy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: eks-fargate-pods.amazonaws.com}}]
  team:
    type: aws:iam:User
  clusterPolicy:
    type: aws:iam:RolePolicyAttachment
    properties: {role: "${role}", policyArn: "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"}
  inlinePolicy:
    type: aws:iam:RolePolicy
    properties:
      role: ${role.name}
      policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Action: "sqs:*", Resource: "*"}]}
  profile:
    type: aws:iam:InstanceProfile
    properties: {role: "${role.name}"}
  key:
    type: aws:kms:Key
  logs:
    type: aws:cloudwatch:LogGroup
    properties: {retentionInDays: 7, kmsKeyId: "${key.arn}"}
  firewall:
    type: aws:ec2:SecurityGroup
    properties: {vpcId: "${shared.vpcId}", revokeRulesOnDelete: true}
  egress:
    type: aws:ec2:SecurityGroupRule
    properties: {type: egress, securityGroupId: "${firewall.id}", protocol: "-1", fromPort: 0, toPort: 0, cidrBlocks: [0.0.0.0/0], description: out}
  peers:
    type: aws:ec2:SecurityGroupRule
    properties: {type: ingress, securityGroupId: "${firewall.id}", protocol: "-1", fromPort: 0, toPort: 0, self: true, description: peers}
  fromControlPlane:
    type: aws:ec2:SecurityGroupRule
    properties:
      type: ingress
      securityGroupId: ${firewall.id}
      sourceSecurityGroupId: ${cluster.vpcConfig.clusterSecurityGroupId}
      protocol: tcp
      fromPort: 1025
      toPort: 65535
      description: kubelets

  cluster:
    type: aws:eks:Cluster
    properties:
      version: "1.35"
      roleArn: ${role.arn}
      accessConfig: {authenticationMode: API_AND_CONFIG_MAP, bootstrapClusterCreatorAdminPermissions: true}
      enabledClusterLogTypes: [api]
      encryptionConfig: {resources: [secrets], provider: {keyArn: "${key.arn}"}}
      vpcConfig:
        subnetIds: ${shared.subnetIds}
        securityGroupIds: ["${firewall.id}"]
    options:
      dependsOn: ["${clusterPolicy}"]
  discovery:
    type: aws:ec2:Tag
    properties: {resourceId: "${cluster.vpcConfig.clusterSecurityGroupId}", key: karpenter.sh/discovery, value: "${cluster.name}"}
  issuer:
    type: aws:iam:OpenIdConnectProvider
    properties: {url: "${cluster.identities[0].oidcs[0].issuer}", clientIdLists: [sts.amazonaws.com]}
  entry:
    type: aws:eks:AccessEntry
    properties: {clusterName: "${cluster.name}", principalArn: "${team.arn}", kubernetesGroups: [team]}
  view:
    type: aws:eks:AccessPolicyAssociation
    properties:
      clusterName: ${cluster.name}
      principalArn: ${entry.principalArn}
      policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
      accessScope: {type: namespace, namespaces: [apps]}
  cni:
    type: aws:eks:Addon
    properties:
      clusterName: ${cluster.name}
      addonName: vpc-cni
      addonVersion:
        fn::invoke:
          function: aws:eks:getAddonVersion
          arguments: {addonName: vpc-cni, kubernetesVersion: "${cluster.version}", mostRecent: true}
          return: version
      configurationValues: '{"env":{"WARM_IP_TARGET":"2"}}'
      podIdentityAssociations: [{serviceAccount: aws-node, roleArn: "${role.arn}"}]
      resolveConflictsOnCreate: OVERWRITE
      resolveConflictsOnUpdate: OVERWRITE
      preserve: true
  podIdentity:
    type: aws:eks:PodIdentityAssociation
    properties: {clusterName: "${cluster.name}", namespace: apps, serviceAccount: web, roleArn: "${role.arn}"}
  fargate:
    type: aws:eks:FargateProfile
    properties:
      clusterName: ${cluster.name}
      podExecutionRoleArn: ${podRole.arn}
      subnetIds: ${shared.privateSubnetIds}
      selectors: [{namespace: batch}, {namespace: apps, labels: {compute: fargate}}]
  login:
    type: aws:eks:IdentityProviderConfig
    properties:
      clusterName: ${cluster.name}
      oidc: {identityProviderConfigName: staff, issuerUrl: "https://login.example.com", clientId: kubernetes, groupsClaim: groups}
  argo:
    type: aws:eks:Capability
    properties:
      clusterName: ${cluster.name}
      capabilityName: argo
      type: ARGOCD
      roleArn: ${role.arn}
      deletePropagationPolicy: RETAIN
      configuration:
        argoCd:
          awsIdc: {idcInstanceArn: "arn:aws:sso:::instance/ssoins-1234567890abcdef"}
          rbacRoleMappings: [{role: ADMIN, identities: [{id: admins, type: SSO_GROUP}]}]

  placement:
    type: aws:ec2:PlacementGroup
    properties: {strategy: cluster}
  fabricTemplate:
    type: aws:ec2:LaunchTemplate
    properties:
      placement: {groupName: "${placement.name}"}
      metadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 2}
      networkInterfaces:
        - {networkCardIndex: 0, deviceIndex: 0, interfaceType: efa, deleteOnTermination: "true", securityGroups: ["${firewall.id}"]}
      tagSpecifications: [{resourceType: instance, tags: {Name: fabric}}]
  nodes:
    type: aws:eks:NodeGroup
    properties:
      clusterName: ${cluster.name}
      nodeRoleArn: ${role.arn}
      subnetIds: ${shared.privateSubnetIds}
      instanceTypes: [g6.8xlarge]
      launchTemplate: {id: "${fabricTemplate.id}", version: "${fabricTemplate.latestVersion}"}
      scalingConfig: {minSize: 1, desiredSize: 1, maxSize: 2}
      labels: {fabric: "yes"}
      taints: [{key: gpu, effect: NO_SCHEDULE}]
      nodeRepairConfig: {enabled: true}

  keyPair:
    type: aws:ec2:KeyPair
    properties:
      publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f nobody
  template:
    type: aws:ec2:LaunchTemplate
    properties:
      imageId: ${image.id}
      instanceType: t3.medium
      keyName: ${keyPair.keyName}
      iamInstanceProfile: {arn: "${profile.arn}"}
      monitoring: {enabled: true}
      userData: {fn::toBase64: "echo first"}
      blockDeviceMappings: [{deviceName: "${image.rootDeviceName}", ebs: {volumeSize: 20, volumeType: gp3, encrypted: "true", deleteOnTermination: "true"}}]
      networkInterfaces: [{associatePublicIpAddress: "false", securityGroups: ["${firewall.id}"]}]
  group:
    type: aws:autoscaling:Group
    properties:
      minSize: 1
      desiredCapacity: 1
      maxSize: 2
      vpcZoneIdentifiers: ${shared.privateSubnetIds}
      launchTemplate: {name: "${template.name}", version: "${template.latestVersion}"}
      instanceRefresh: {strategy: Rolling, preferences: {minHealthyPercentage: 50}}
      tags: [{key: Name, value: worker, propagateAtLaunch: true}]
  mixedGroup:
    type: aws:autoscaling:Group
    properties:
      minSize: 2
      maxSize: 2
      vpcZoneIdentifiers: ${shared.privateSubnetIds}
      mixedInstancesPolicy:
        instancesDistribution: {onDemandPercentageAboveBaseCapacity: 25, spotAllocationStrategy: price-capacity-optimized}
        launchTemplate:
          launchTemplateSpecification: {launchTemplateId: "${template.id}", version: "${template.latestVersion}"}
          overrides: [{instanceType: m6i.large}, {instanceType: m7i.large}]
  configuration:
    type: aws:ec2:LaunchConfiguration
    properties:
      imageId: ${image.id}
      instanceType: t3.medium
      keyName: ${keyPair.keyName}
      iamInstanceProfile: ${profile}
      associatePublicIpAddress: true
      securityGroups: ["${firewall.id}"]
      rootBlockDevice: {volumeSize: 20, volumeType: gp3, iops: 3000, throughput: 125, encrypted: false, deleteOnTermination: true}
      metadataOptions: {httpEndpoint: enabled, httpTokens: required, httpPutResponseHopLimit: 2}
      userDataBase64: {fn::toBase64: "echo first"}
  stack:
    type: aws:cloudformation:Stack
    properties:
      templateBody: |
        AWSTemplateFormatVersion: '2010-09-09'
        Outputs:
          NodeGroup: {Value: !Ref NodeGroup}
        Resources:
          NodeGroup:
            Type: AWS::AutoScaling::AutoScalingGroup
            Properties:
              DesiredCapacity: 1
              MinSize: 1
              MaxSize: 2
              LaunchConfigurationName: ${configuration.name}
              VPCZoneIdentifier: ${shared.privateSubnetIds}
              Tags: [{Key: Name, Value: worker, PropagateAtLaunch: 'true'}]
            UpdatePolicy:
              AutoScalingRollingUpdate: {MinInstancesInService: '1', MaxBatchSize: '1'}

  queue:
    type: aws:sqs:Queue
    properties: {messageRetentionSeconds: 300, sqsManagedSseEnabled: true}
  queuePolicy:
    type: aws:sqs:QueuePolicy
    properties:
      queueUrl: ${queue.url}
      policy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: "sqs:SendMessage", Resource: "${queue.arn}", Principal: {Service: events.amazonaws.com}}]
  rule:
    type: aws:cloudwatch:EventRule
    properties: {eventPattern: '{"source":["aws.ec2"]}'}
  target:
    type: aws:cloudwatch:EventTarget
    properties: {rule: "${rule.name}", arn: "${queue.arn}"}

  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${kubeconfig}
  apps:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: apps}
    options: {provider: "${kubernetes}"}
  cniPatch:
    type: kubernetes:apps/v1:DaemonSetPatch
    properties:
      metadata: {name: aws-node, namespace: kube-system}
      spec:
        template:
          spec:
            containers: [{name: aws-node, env: [{name: ENABLE_POD_ENI, value: "true"}]}]
    options: {provider: "${kubernetes}", dependsOn: ["${cni}", "${nodes}"]}
  release:
    type: kubernetes:helm.sh/v3:Release
    properties:
      name: web
      chart: ./chart
      namespace: ${apps.metadata.name}
      values: {replicas: 2}
    options: {provider: "${kubernetes}", dependsOn: ["${nodes}"]}

variables:
  subnetIds: ${shared.privateSubnetIds}
  image:
    fn::invoke:
      function: aws:ec2:getAmi
      arguments:
        includeDeprecated: true
        filters: [{name: image-id, values: ["${imageId}"]}]
  imageId:
    fn::invoke:
      function: aws:ssm:getParameter
      arguments: {name: /aws/service/eks/optimized-ami/1.35/amazon-linux-2023/x86_64/standard/recommended/image_id}
      return: insecureValue
  routeTables:
    fn::invoke:
      function: aws:ec2:getRouteTables
      arguments:
        filters: [{name: association.subnet-id, values: ["${subnetIds[0]}"]}]
  kubeconfig:
    fn::toJSON:
      apiVersion: v1
      kind: Config
      current-context: eks
      contexts: [{name: eks, context: {cluster: eks, user: eks}}]
      clusters:
        - name: eks
          cluster:
            server: ${cluster.endpoint}
            certificate-authority-data: ${cluster.certificateAuthority.data}
      users:
        - name: eks
          user:
            exec:
              apiVersion: client.authentication.k8s.io/v1beta1
              command: aws
              args: [eks, get-token, --cluster-name, "${cluster.name}"]

outputs:
  name: ${cluster.name}
  kubeconfig: ${kubeconfig}
  token:
    fn::invoke: {function: "aws:eks:getClusterAuth", arguments: {name: "${cluster.id}"}, return: token}
  found:
    caller:
      fn::invoke: {function: "aws:getCallerIdentity", return: arn}
    partition:
      fn::invoke: {function: "aws:getPartition", return: partition}
    region:
      fn::invoke: {function: "aws:getRegion", return: region}
    defaultVpc:
      fn::invoke: {function: "aws:ec2:getVpc", arguments: {default: true}, return: cidrBlock}
    subnets:
      fn::invoke:
        function: aws:ec2:getSubnets
        arguments:
          filters: [{name: availability-zone, values: [us-west-2a]}, {name: subnet-id, values: "${subnetIds}"}]
        return: ids
    subnet:
      fn::invoke: {function: "aws:ec2:getSubnet", arguments: {id: "${subnetIds[0]}"}}
    routeTable:
      fn::invoke: {function: "aws:ec2:getRouteTable", arguments: {routeTableId: "${routeTables.ids[0]}"}}
    mainRouteTables:
      fn::invoke:
        function: aws:ec2:getRouteTables
        arguments:
          filters: [{name: vpc-id, values: ["${shared.vpcId}"]}, {name: association.main, values: ["true"]}]
        return: ids
    instanceType:
      fn::invoke: {function: "aws:ec2:getInstanceType", arguments: {instanceType: p5.48xlarge}}
    zones:
      fn::invoke:
        function: aws:ec2:getInstanceTypeOfferings
        arguments: {locationType: availability-zone, filters: [{name: instance-type, values: [g6.8xlarge]}]}
        return: locations
    profileRole:
      fn::invoke: {function: "aws:iam:getInstanceProfile", arguments: {name: "${profile.id}"}, return: roleArn}
    cluster:
      fn::invoke: {function: "aws:eks:getCluster", arguments: {name: "${cluster.id}"}}
    nodeGroup:
      fn::invoke: {function: "aws:eks:getNodeGroup", arguments: {clusterName: "${cluster.id}", nodeGroupName: "${nodes.nodeGroupName}"}}
    addon:
      fn::invoke: {function: "aws:eks:getAddon", arguments: {clusterName: "${cluster.id}", addonName: "${cni.addonName}"}, return: addonVersion}
    entry:
      fn::invoke: {function: "aws:eks:getAccessEntry", arguments: {clusterName: "${cluster.id}", principalArn: "${entry.principalArn}"}, return: type}
    logGroups:
      fn::invoke: {function: "aws:cloudwatch:getLogGroups", arguments: {logGroupNamePrefix: "/aws/eks/${cluster.id}/"}, return: logGroupNames}
    stackGroup:
      fn::invoke: {function: "aws:autoscaling:getGroup", arguments: {name: "${stack.outputs.NodeGroup}"}, return: maxSize}
