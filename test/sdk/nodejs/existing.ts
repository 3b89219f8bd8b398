// A program for @pulumi/eks 4.3, which also uses all that the package has beyond its schema.

import * as aws from "@pulumi/aws";
import * as eks from "@pulumi/eks";
import * as kubernetes from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

const cluster = new eks.Cluster("cluster", { skipDefaultNodeGroup: true, createInstanceRole: true });
const nodeRole = cluster.instanceRoles[0];

new eks.ManagedNodeGroup("workers", { cluster: cluster.core, nodeRole });
new kubernetes.core.v1.Namespace("shop", { metadata: { name: "shop" } }, { provider: cluster.provider });

export const kubeconfig = cluster.getKubeconfig({}).result;
export const devKubeconfig = cluster.getKubeconfig({ profileName: "dev" }).result;

cluster.createNodeGroup("by-method", { instanceType: "t3.small", labels: { by: "method" } });
eks.createManagedNodeGroup("by-function", { cluster, nodeRole, scalingConfig: { minSize: 1, desiredSize: 1, maxSize: 1 } });

const parent = new pulumi.ComponentResource("test:index:Parent", "parent");
eks.getRoleProvider("creator", "us-west-2", undefined, parent);

const vpcId = cluster.core.vpcId;
const clusterSecurityGroup = new aws.ec2.SecurityGroup("control-plane", { vpcId });
const [nodes, toAPI] = eks.createNodeGroupSecurityGroup(
    "own",
    { vpcId, clusterSecurityGroup, eksCluster: cluster.eksCluster, tags: { team: "shop" } },
    parent,
);
export const securityGroupIds = [nodes.id, toAPI.id];

const classes: Record<string, eks.StorageClass> = {
    least: { type: "gp2" },
    most: {
        type: "io1",
        zones: ["us-west-2a", "us-west-2b"],
        iopsPerGb: 5,
        encrypted: true,
        kmsKeyId: "key",
        default: true,
        allowVolumeExpansion: true,
        metadata: { name: "most", annotations: { team: "shop" } },
        mountOptions: ["ro"],
        reclaimPolicy: "Retain",
        volumeBindingMode: "WaitForFirstConsumer",
    },
    "plain-zeros": { type: "io1", iopsPerGb: 0, encrypted: false, kmsKeyId: "", default: false },
    "output-zeros": { type: "io1", iopsPerGb: pulumi.output(0), encrypted: pulumi.output(false), default: pulumi.output(false) },
};
for (const [name, storageClass] of Object.entries(classes)) {
    eks.createStorageClass(name, storageClass, { provider: cluster.provider });
}
