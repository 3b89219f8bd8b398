name: control-plane
runtime: yaml
description: A provisioned control plane that packs pods tightly
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
      version: "1.35"
      kubeSchedulerConfig:
        nodeResourcesFit:
          scoringStrategy:
            type: MostAllocated
            resources: [{name: cpu, weight: 2}, {name: memory, weight: 1}]
      kubeApiServerConfig:
        eventTtl: 30m
        serviceNodePortRange: {minPort: 20000, maxPort: 32767}
      kubeControllerManagerConfig:
        horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: 10s}
      controlPlaneScalingConfig: {tier: tier-xl}
outputs:
  clusterName: ${cluster.eksCluster.name}
  tier: ${cluster.controlPlaneScalingConfig.tier}
