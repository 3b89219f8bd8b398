name: token-command
runtime: yaml
description: A cluster and a Namespace, with no aws, kubectl or node on PATH
resources:
  cluster:
    type: eks:Cluster
    properties:
      tokenCommand: slipway
      skipDefaultNodeGroup: true
  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${cluster.kubeconfigJson}
  apps:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: apps}
    options:
      provider: ${kubernetes}
outputs:
  clusterName: ${cluster.eksCluster.name}
  kubeconfig: ${cluster.kubeconfigJson}
