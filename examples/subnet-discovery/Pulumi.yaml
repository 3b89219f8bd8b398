name: subnet-discovery
runtime: yaml
description: Load balancers in subnets that were made elsewhere
config:
  nodeSubnetIds: {type: array, items: {type: string}}
  publicSubnetIds: {type: array, items: {type: string}}
  internalSubnetIds: {type: array, items: {type: string}}
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      privateSubnetIds: ${nodeSubnetIds}
      subnetDiscovery:
        enabled: true
        publicSubnetIds: ${publicSubnetIds}
        internalSubnetIds: ${internalSubnetIds}
        exclusive: true
outputs:
  clusterName: ${cluster.eksCluster.name}
