name: newer
runtime: yaml
description: A cluster of edition 2026 with inputs that the other kinds lack
resources:
  creator:
    type: eks:ClusterCreationRoleProvider
  newer:
    type: eks:Cluster
    properties:
      edition: "2026"
      privateSubnetIds: ${shared.privateSubnetIds}
      creationRoleProvider: {role: "${creator.role}"}
      endpointPublicAccess: false
      zonalShiftConfig: {enabled: true}
      remoteNetworkConfig:
        remoteNodeNetworks: {cidrs: [192.168.0.0/20]}
        remotePodNetworks: {cidrs: [192.168.16.0/20]}
      fargateProfiles:
        batch: {selectors: [{namespace: batch}]}
        jobs: {selectors: [{namespace: jobs, labels: {on: fargate}}]}
      identityProviders:
        staff: {issuerUrl: "https://login.example.com", clientId: kubernetes, groupsClaim: groups}
      capabilities:
        kro: {type: KRO}
  mixed:
    type: eks:NodeGroupV2
    properties:
      cluster: ${newer}
      mixedInstances: {instanceTypes: [m7i.large, m6i.large], onDemandPercentageAboveBaseCapacity: 50}
  tuned:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${newer}
      capacityType: SPOT
      diskSize: 50
      nodeRootVolumeThroughput: 250
      kubeletConfig: {maxPods: 50}
      updateConfig: {updateStrategy: MINIMAL}
      taints: [{key: spot, effect: NO_SCHEDULE}]
