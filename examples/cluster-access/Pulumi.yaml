name: cluster-access
runtime: yaml
description: A team's access to a cluster of another stack
config:
  clusterName: {type: string}
  teamRoleArn: {type: string}
resources:
  cluster:
    type: eks:ExistingCluster
    properties:
      name: ${clusterName}
  team:
    type: eks:ClusterAccess
    properties:
      cluster: ${cluster}
      principalArn: ${teamRoleArn}
      level: edit
      namespaces: [shop]
