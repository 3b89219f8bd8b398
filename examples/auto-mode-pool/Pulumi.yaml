name: auto-mode-pool
runtime: yaml
description: A pool of Spot nodes on Graviton, for a cluster in Auto Mode
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      autoMode: {enabled: true}
  batch:
    type: eks:NodePool
    properties:
      cluster: ${cluster}
      capacityTypes: [spot]
      architectures: [arm64]
      taints:
        - {key: example.com/batch}
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
