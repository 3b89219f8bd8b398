import * as aws from "@pulumi/aws";
import * as eks from "@pulumi/eks";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();
const chartRepository = config.get("chartRepository"); // A mirror; by default, each chart's publisher.

const cluster = new eks.Cluster("cluster", {
    edition: "2026",
    vpcId: config.require("vpcId"),
    privateSubnetIds: config.requireObject<string[]>("privateSubnetIds"),
    endpointPublicAccess: false,
    // The default node group runs the controllers. Karpenter launches the rest.
    nodeGroupOptions: { instanceType: "m7g.large", minSize: 2, maxSize: 3 },
    addons: { "aws-ebs-csi-driver": { defaultStorageClass: true } },
    tags: { team: "platform" },
});

const karpenter = new eks.Karpenter("karpenter", { cluster, chartRepository });
new eks.NodePool("general", { cluster, karpenter, capacityTypes: ["spot", "on-demand"], limits: { cpu: "200" } });

new eks.LoadBalancerController("balancers", { cluster, chartRepository });

const orders = new aws.sqs.Queue("orders");
const shop = new eks.WorkloadIdentity("shop", {
    cluster,
    namespace: "shop",
    serviceAccount: "web",
    statements: [{ actions: ["sqs:SendMessage"], resources: [orders.arn] }],
});

new eks.ClusterAccess("team", { cluster, principalArn: config.require("teamRoleArn"), level: "edit", namespaces: ["shop"] });

export const kubeconfig = cluster.kubeconfigJson;
export const shopRoleArn = shop.roleArn;
