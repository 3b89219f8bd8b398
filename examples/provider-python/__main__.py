import pulumi
import pulumi_eks as eks
import pulumi_kubernetes as kubernetes

cluster = eks.Cluster("cluster", edition=eks.Edition.Y2026, auto_mode={"enabled": True})

for name in ["staging", "production"]:
    opts = pulumi.ResourceOptions(provider=cluster.get_provider())
    kubernetes.core.v1.Namespace(name, metadata={"name": name}, opts=opts)

pulumi.export("kubeconfig", cluster.kubeconfig_json)
