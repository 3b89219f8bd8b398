name: preflight
runtime: yaml
description: A cluster with five mistakes, which the first preview refuses
config:
  aws:region: {value: us-west-2}
resources:
  vpc:
    type: aws:ec2:Vpc
    properties: {cidrBlock: 10.0.0.0/16, enableDnsHostnames: true}
  first:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.0.0/20, availabilityZone: us-west-2a}
  second:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.16.0/20, availabilityZone: us-west-2a}
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      version: "1.31"
      vpcId: ${vpc.id}
      privateSubnetIds: ["${first.id}", "${second.id}"]
      kubernetesServiceIpAddressRange: 10.0.128.0/20
      nodeGroupOptions:
        amiType: AL2023_x86_64_STANDARD
        instanceType: m7g.large
        labels: {node-role.kubernetes.io/worker: "true"}
