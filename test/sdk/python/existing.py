"""A program for pulumi-eks 4.3."""

import pulumi
import pulumi_eks as eks
import pulumi_kubernetes as kubernetes

cluster = eks.Cluster("cluster", skip_default_node_group=True, create_instance_role=True)

eks.ManagedNodeGroup("workers", cluster=cluster.core, node_role=cluster.instance_roles[0])

provider = kubernetes.Provider(
    "cluster", kubeconfig=cluster.kubeconfig_json, cluster_identifier=cluster.eks_cluster.endpoint
)
kubernetes.core.v1.Namespace("shop", metadata={"name": "shop"}, opts=pulumi.ResourceOptions(provider=provider))

pulumi.export("kubeconfig", cluster.get_kubeconfig())
pulumi.export("devKubeconfig", cluster.get_kubeconfig(profile_name="dev"))
