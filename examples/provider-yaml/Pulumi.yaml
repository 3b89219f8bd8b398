name: provider
runtime: yaml
description: Namespaces in a new cluster
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      autoMode: {enabled: true}
  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${cluster.kubeconfigJson}
      clusterIdentifier: ${cluster.clusterIdentifier}
  staging:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: staging}
    options:
      provider: ${kubernetes}
  production:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: production}
    options:
      provider: ${kubernetes}
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
