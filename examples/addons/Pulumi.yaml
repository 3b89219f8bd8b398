name: addons
runtime: yaml
description: A cluster with block storage and metrics
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      addons:
        aws-ebs-csi-driver: {defaultStorageClass: true}
        metrics-server: {}
