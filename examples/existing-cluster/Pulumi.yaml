name: existing-cluster
runtime: yaml
description: More nodes for a cluster that another tool manages
config:
  clusterName: {type: string}
resources:
  cluster:
    type: eks:ExistingCluster
    properties:
      name: ${clusterName}
  workers:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${cluster}
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
