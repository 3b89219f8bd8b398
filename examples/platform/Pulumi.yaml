name: platform
runtime: yaml
description: A private cluster with Karpenter, storage, load balancers, an application's role and a team's access
config:
  vpcId: {type: string}
  privateSubnetIds: {type: array, items: {type: string}}
  teamRoleArn: {type: string}
  chartRepository: {type: string, default: ""} # A mirror; by default, each chart's publisher.
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      vpcId: ${vpcId}
      privateSubnetIds: ${privateSubnetIds}
      endpointPublicAccess: false
      # The default node group runs the controllers. Karpenter launches the rest.
      nodeGroupOptions: {instanceType: m7g.large, minSize: 2, maxSize: 3}
      addons:
        aws-ebs-csi-driver: {defaultStorageClass: true}
      tags: {team: platform}
  karpenter:
    type: eks:Karpenter
    properties:
      cluster: ${cluster}
      chartRepository: ${chartRepository}
  general:
    type: eks:NodePool
    properties:
      cluster: ${cluster}
      karpenter: ${karpenter}
      capacityTypes: [spot, on-demand]
      limits: {cpu: "200"}
  balancers:
    type: eks:LoadBalancerController
    properties:
      cluster: ${cluster}
      chartRepository: ${chartRepository}
  orders:
    type: aws:sqs:Queue
  shop:
    type: eks:WorkloadIdentity
    properties:
      cluster: ${cluster}
      namespace: shop
      serviceAccount: web
      statements:
        - actions: ["sqs:SendMessage"]
          resources: ["${orders.arn}"]
  team:
    type: eks:ClusterAccess
    properties:
      cluster: ${cluster}
      principalArn: ${teamRoleArn}
      level: edit
      namespaces: [shop]
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
  shopRoleArn: ${shop.roleArn}
