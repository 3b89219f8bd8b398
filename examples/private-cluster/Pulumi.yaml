name: private-cluster
runtime: yaml
description: A cluster that only a proxy can reach
config:
  vpcId: {type: string}
  privateSubnetIds: {type: array, items: {type: string}}
  proxy: {type: string}
resources:
  cluster:
    type: eks:Cluster
    properties:
      vpcId: ${vpcId}
      privateSubnetIds: ${privateSubnetIds}
      endpointPublicAccess: false
      endpointPrivateAccess: true
      proxy: ${proxy}
      createOidcProvider: true
      skipDefaultNodeGroup: true
      roleMappings:
        - {roleArn: "arn:aws:iam::111122223333:role/operators", username: operator, groups: ["system:masters"]}
      userMappings:
        - {userArn: "arn:aws:iam::111122223333:user/auditor", username: auditor, groups: [auditors]}
  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${cluster.kubeconfigJson}
      clusterIdentifier: ${cluster.clusterIdentifier}
  apps:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: apps}
    options:
      provider: ${kubernetes}
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
