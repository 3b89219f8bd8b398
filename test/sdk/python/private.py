"""A cluster that only a proxy can reach."""

import pulumi
import pulumi_eks as eks
import pulumi_kubernetes as kubernetes

cluster = eks.Cluster(
    "cluster",
    authentication_mode=eks.AuthenticationMode.API,
    auto_mode={"enabled": True},
    endpoint_public_access=False,
    endpoint_private_access=True,
    proxy=pulumi.Config().require("proxy"),
)

# Pulumi calls get_provider too, with a type, on the parent of every resource.
opts = pulumi.ResourceOptions(provider=cluster.get_provider(), parent=cluster)
kubernetes.core.v1.Namespace("shop", metadata={"name": "shop"}, opts=opts)

pulumi.export("kubeconfig", cluster.kubeconfig_json)
