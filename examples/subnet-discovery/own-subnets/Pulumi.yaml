name: own-subnets
runtime: yaml
description: Discovery tags on subnets that the same program manages
resources:
  network:
    type: pulumi:providers:aws
    properties:
      ignoreTags:
        keyPrefixes: [kubernetes.io/]
  vpc:
    type: aws:ec2:Vpc
    properties: {cidrBlock: 10.0.0.0/16, enableDnsHostnames: true}
  a:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.0.0/19, availabilityZone: "${zones[0]}", tags: {Name: a}}
    options: {provider: "${network}"}
  b:
    type: aws:ec2:Subnet
    properties: {vpcId: "${vpc.id}", cidrBlock: 10.0.32.0/19, availabilityZone: "${zones[1]}", tags: {Name: b}}
    options: {ignoreChanges: [tags, tagsAll]}
  cluster:
    type: eks:Cluster
    properties:
      vpcId: ${vpc.id}
      privateSubnetIds: ["${a.id}", "${b.id}"]
      authenticationMode: API
      skipDefaultNodeGroup: true
      subnetDiscovery: {enabled: true}
variables:
  zones:
    fn::invoke: {function: "aws:getAvailabilityZones", return: names}
outputs:
  vpcId: ${vpc.id}
  subnetIds: ["${a.id}", "${b.id}"]
  clusterName: ${cluster.eksCluster.name}
