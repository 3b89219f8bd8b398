name: karpenter
runtime: yaml
description: A cluster that launches nodes as its pods need them
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
  karpenter:
    type: eks:Karpenter
    properties:
      cluster: ${cluster}
  general:
    type: eks:NodePool
    properties:
      cluster: ${cluster}
      karpenter: ${karpenter}
