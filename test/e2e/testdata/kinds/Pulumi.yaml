name: kinds
runtime: yaml
description: Each kind of cluster and of node group, with inputs that pulumi-eks has too
resources:
  default:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      subnetIds: ${shared.subnetIds}
      tags: {team: platform}
  managed:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${default}
      nodeRole: ${default.instanceRoles[0]}
  bottlerocket:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${default}
      nodeRole: ${default.instanceRoles[0]}
      operatingSystem: Bottlerocket
      instanceTypes: [m7g.large]
      bottlerocketSettings: {settings: {kubernetes: {max-pods: 50}}}
  stacked:
    type: eks:NodeGroup
    properties:
      cluster: ${default}
      labels: {kind: stacked}
  security:
    type: eks:NodeGroupSecurityGroup
    properties:
      eksCluster: ${default.eksCluster}
      clusterSecurityGroup: ${controlPlane}
      vpcId: ${shared.vpcId}
  controlPlane:
    type: aws:ec2:SecurityGroup
    properties: {vpcId: "${shared.vpcId}"}
  templated:
    type: eks:NodeGroupV2
    properties:
      cluster: ${default}
      nodeSecurityGroup: ${security.securityGroup}
      clusterIngressRule: ${security.securityGroupRule}
      spotPrice: "0.05"
      taints: {spot: {value: "true", effect: NoSchedule}}

  private:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      privateSubnetIds: ${shared.privateSubnetIds}
      endpointPublicAccess: false
      endpointPrivateAccess: true
      nodeAssociatePublicIpAddress: false
      createOidcProvider: true
      storageClasses: gp3

  fargate:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      subnetIds: ${shared.subnetIds}
      authenticationMode: API
      fargate: true

  auto:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      privateSubnetIds: ${shared.privateSubnetIds}
      authenticationMode: API
      autoMode: {enabled: true}

  ipv6:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      privateSubnetIds: ${shared.privateSubnetIds}
      authenticationMode: API
      ipFamily: ipv6
