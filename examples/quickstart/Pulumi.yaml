name: quickstart
runtime: yaml
description: A VPC, a cluster, a managed node group and a Namespace
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      version: "1.35"
      privateSubnetIds: ["${a.id}", "${b.id}"]
      skipDefaultNodeGroup: true
    options:
      dependsOn: ["${wayOut}"]
  nodes:
    type: eks:ManagedNodeGroup
    properties:
      cluster: ${cluster}
      instanceTypes: [m7g.large]
      scalingConfig: {minSize: 2, desiredSize: 2, maxSize: 4}
  kubernetes:
    type: pulumi:providers:kubernetes
    properties:
      kubeconfig: ${cluster.kubeconfigJson}
      clusterIdentifier: ${cluster.clusterIdentifier}
  hello:
    type: kubernetes:core/v1:Namespace
    properties:
      metadata: {name: hello}
    options:
      provider: ${kubernetes}

  # Two private subnets, which reach the internet through a NAT gateway in a public one.
  vpc:
    type: aws:ec2:Vpc
    properties: {cidrBlock: 10.0.0.0/16, enableDnsHostnames: true}
  a:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.32.0/19, availabilityZone: "${zones[0]}"}
  b:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.64.0/19, availabilityZone: "${zones[1]}"}
  public:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.0.0/24, availabilityZone: "${zones[0]}"}
  internet:
    type: aws:ec2:InternetGateway
    properties: {vpcId: "${vpc.id}"}
  publicRoutes:
    type: aws:ec2:RouteTable
    properties:
      vpcId: ${vpc.id}
      routes: [{cidrBlock: 0.0.0.0/0, gatewayId: "${internet.id}"}]
  publicRouting:
    type: aws:ec2:RouteTableAssociation
    properties: {subnetId: "${public.id}", routeTableId: "${publicRoutes.id}"}
  address:
    type: aws:ec2:Eip
  nat:
    type: aws:ec2:NatGateway
    properties: {subnetId: "${publicRouting.subnetId}", allocationId: "${address.id}"}
  wayOut:
    type: aws:ec2:Route
    properties: {routeTableId: "${vpc.mainRouteTableId}", destinationCidrBlock: 0.0.0.0/0, natGatewayId: "${nat.id}"}
variables:
  zones:
    fn::invoke: {function: "aws:getAvailabilityZones", return: names}
outputs:
  kubeconfig: ${cluster.kubeconfigJson}
