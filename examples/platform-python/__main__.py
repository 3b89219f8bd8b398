import pulumi
import pulumi_aws as aws
import pulumi_eks as eks

config = pulumi.Config()
chart_repository = config.get("chartRepository")  # A mirror; by default, each chart's publisher.

cluster = eks.Cluster(
    "cluster",
    edition=eks.Edition.Y2026,
    vpc_id=config.require("vpcId"),
    private_subnet_ids=config.require_object("privateSubnetIds"),
    endpoint_public_access=False,
    # The default node group runs the controllers. Karpenter launches the rest.
    node_group_options={"instance_type": "m7g.large", "min_size": 2, "max_size": 3},
    addons={"aws-ebs-csi-driver": eks.AddonOptionsArgs(default_storage_class=True)},
    tags={"team": "platform"},
)

karpenter = eks.Karpenter("karpenter", cluster=cluster, chart_repository=chart_repository)
eks.NodePool(
    "general",
    cluster=cluster,
    karpenter=karpenter,
    capacity_types=["spot", "on-demand"],
    limits={"cpu": "200"},
)

eks.LoadBalancerController("balancers", cluster=cluster, chart_repository=chart_repository)

orders = aws.sqs.Queue("orders")
shop = eks.WorkloadIdentity(
    "shop",
    cluster=cluster,
    namespace="shop",
    service_account="web",
    statements=[{"actions": ["sqs:SendMessage"], "resources": [orders.arn]}],
)

eks.ClusterAccess(
    "team",
    cluster=cluster,
    principal_arn=config.require("teamRoleArn"),
    level=eks.AccessLevel.EDIT,
    namespaces=["shop"],
)

pulumi.export("kubeconfig", cluster.kubeconfig_json)
pulumi.export("shopRoleArn", shop.role_arn)
