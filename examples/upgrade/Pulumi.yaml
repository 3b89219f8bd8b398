name: upgrade
runtime: yaml
description: A cluster to upgrade, with a node group and an add-on that are held back
config:
  version: {type: string}
  snapshotsVersion: {type: string}
  subnetIds: {type: array, items: {type: string}}
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      version: ${version}
      privateSubnetIds: ${subnetIds}
  apps:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${cluster}
  metrics:
    type: eks:Addon
    properties:
      cluster: ${cluster}
      addonName: metrics-server
    options:
      dependsOn: ["${apps}"]
  databases:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${cluster}
      version: "1.34"
  snapshots:
    type: eks:Addon
    properties:
      cluster: ${cluster}
      addonName: snapshot-controller
      addonVersion: ${snapshotsVersion}
