// The files named *Mixins.ts add what @pulumi/eks 4.3 has beyond its schema. Programs import
// them by these names, and running stacks hold the resources they make, so neither the names
// nor the inputs of those resources may change.

import * as aws from "@pulumi/aws";
import * as kubernetes from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { setTimeout } from "node:timers/promises";

import { Cluster, ClusterArgs } from "./cluster";
import { NodeGroup } from "./nodeGroup";
import { ClusterNodeGroupOptionsArgs, KubeconfigOptionsArgs, RoleMappingArgs } from "./types/input";

/** Another name for {@link ClusterArgs}. */
export type ClusterOptions = ClusterArgs;
/** Another name for {@link KubeconfigOptionsArgs}. */
export type KubeconfigOptions = KubeconfigOptionsArgs;
/** Another name for {@link RoleMappingArgs}. */
export type RoleMapping = RoleMappingArgs;

declare module "./cluster" {
    interface Cluster {
        /**
         * A Kubernetes provider for the cluster, made when first read. It is not the one that
         * `getProvider` returns, and a resource that moves between the two may be replaced.
         */
        provider: kubernetes.Provider;

        /** Makes a `NodeGroup` in the cluster's node security group. Prefer `NodeGroupV2`. */
        createNodeGroup(name: string, args: ClusterNodeGroupOptionsArgs): NodeGroup;
    }
}

const providers = new WeakMap<Cluster, kubernetes.Provider>();

Object.defineProperty(Cluster.prototype, "provider", {
    enumerable: true,
    get(this: Cluster): kubernetes.Provider {
        const name = pulumi.resourceName(this);
        const provider =
            providers.get(this) ??
            new kubernetes.Provider(
                `${name}-provider`,
                { kubeconfig: this.kubeconfigJson, clusterIdentifier: this.clusterIdentifier as pulumi.Output<string> },
                { parent: this, aliases: [{ name, parent: this }] },
            );
        providers.set(this, provider);
        return provider;
    },
});

Cluster.prototype.createNodeGroup = function (name: string, args: ClusterNodeGroupOptionsArgs): NodeGroup {
    // Before pulumi-eks 3, the group and its parts were the cluster's children.
    const aliases = [{ parent: this }];
    return new NodeGroup(
        name,
        {
            ...args,
            cluster: this.core,
            nodeSecurityGroup: this.nodeSecurityGroup as pulumi.Output<aws.ec2.SecurityGroup>,
            clusterIngressRule: this.eksClusterIngressRule as pulumi.Output<aws.ec2.SecurityGroupRule>,
        },
        {
            aliases,
            providers: [this.provider],
            transforms: [({ custom, props, opts }) => (custom ? { props, opts: { ...opts, aliases } } : undefined)],
        },
    );
};

/** A role that may make clusters, and an AWS provider that assumes it. */
export interface CreationRoleProvider {
    role: aws.iam.Role;
    provider: pulumi.ProviderResource;
}

/** How long a new role may take to be known throughout IAM. */
const rolePropagationMs = 30_000;

/** Makes a role and a provider for a cluster's `creationRoleProvider`. */
export function getRoleProvider(
    name: string,
    region?: pulumi.Input<aws.Region>,
    profile?: pulumi.Input<string>,
    parent?: pulumi.ComponentResource,
    provider?: pulumi.ProviderResource,
): CreationRoleProvider {
    const account = aws.getCallerIdentityOutput({}, { parent }).accountId;
    const partition = aws.getPartitionOutput({}, { parent }).partition;
    const root = pulumi.interpolate`arn:${partition}:iam::${account}:root`;
    const role = new aws.iam.Role(
        `${name}-eksClusterCreatorRole`,
        {
            description: `Admin access to eks-${name}`,
            assumeRolePolicy: pulumi.jsonStringify({
                Version: "2012-10-17",
                Statement: [{ Effect: "Allow", Principal: { AWS: root }, Action: "sts:AssumeRole" }],
            }),
        },
        { parent, provider },
    );

    const underRole = { parent: role, provider };
    new aws.iam.RolePolicy(
        `${name}-eksClusterCreatorPolicy`,
        {
            role,
            policy: {
                Version: "2012-10-17",
                Statement: ["eks:*", "iam:PassRole"].map((Action) => ({ Effect: "Allow", Action, Resource: "*" })),
            },
        },
        underRole,
    );
    const roleArn = role.arn.apply((arn) => setTimeout(pulumi.runtime.isDryRun() ? 0 : rolePropagationMs, arn));
    return {
        role,
        provider: new aws.Provider(`${name}-eksClusterCreatorEntity`, { region, profile, assumeRoles: [{ roleArn }] }, underRole),
    };
}
