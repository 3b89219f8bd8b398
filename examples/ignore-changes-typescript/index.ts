import * as eks from "@pulumi/eks";
import * as pulumi from "@pulumi/pulumi";

/** Ignores changes to some properties of a component's children of one type. */
function ignoreChangesOf(childType: string, ...ignoreChanges: string[]): pulumi.ResourceTransform {
    return ({ type, props, opts }) =>
        type === childType ? { props, opts: pulumi.mergeOptions(opts, { ignoreChanges }) } : undefined;
}

const cluster = new eks.Cluster("cluster", { authenticationMode: "API", skipDefaultNodeGroup: true, createInstanceRole: true });

new eks.ManagedNodeGroup(
    "workers",
    { cluster, nodeRole: cluster.instanceRoles[0], scalingConfig: { minSize: 1, desiredSize: 1, maxSize: 3 } },
    { transforms: [ignoreChangesOf("aws:eks/nodeGroup:NodeGroup", "scalingConfig")] },
);
