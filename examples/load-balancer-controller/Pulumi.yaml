name: load-balancer-controller
runtime: yaml
description: A cluster whose Ingresses and Services get load balancers
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
  balancers:
    type: eks:LoadBalancerController
    properties:
      cluster: ${cluster}
