name: move
runtime: yaml
description: A stack as pulumi-eks leaves it
resources:
  moved:
    type: eks:Cluster
    properties:
      vpcId: ${shared.vpcId}
      publicSubnetIds: ${shared.publicSubnetIds}
      privateSubnetIds: ${shared.privateSubnetIds}
      enabledClusterLogTypes: [api, audit]
      createOidcProvider: true
      storageClasses: gp2
      roleMappings: ${mappings}
      # The steps add their inputs here.
  managed:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${moved}
      nodeRole: ${moved.instanceRoles[0]}
  own:
    type: eks:NodeGroupV2
    properties:
      cluster: ${moved}
      instanceProfile: ${moved-profile}
  moved-profile:
    type: aws:iam:InstanceProfile
    properties:
      role: ${moved-nodes.name}
  moved-nodes:
    type: aws:iam:Role
    properties:
      assumeRolePolicy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: ec2.amazonaws.com}}]
  moved-team:
    type: aws:iam:Role
    properties:
      assumeRolePolicy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {AWS: "arn:aws:iam::123456789012:root"}}]
  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${moved.kubeconfigJson}
  shop:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: shop}
    options:
      provider: ${kubernetes}
variables:
  mappings:
    - {roleArn: "${moved-team.arn}", username: team, groups: [developers]}
    - {roleArn: "${moved-nodes.arn}", username: "system:node:{{EC2PrivateDNSName}}", groups: ["system:bootstrappers", "system:nodes"]}
outputs:
  kubeconfig: ${moved.kubeconfigJson}
