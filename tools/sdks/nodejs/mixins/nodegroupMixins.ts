import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

import { Cluster } from "./cluster";
import { ManagedNodeGroup, ManagedNodeGroupArgs } from "./managedNodeGroup";

/** Tags whose values may be outputs. */
export type InputTags = pulumi.Input<Record<string, pulumi.Input<string>>>;

/** The inputs of {@link createManagedNodeGroup}. */
export type ManagedNodeGroupOptions = Omit<ManagedNodeGroupArgs, "cluster" | "bottlerocketSettings"> &
    Omit<aws.eks.NodeGroupArgs, keyof ManagedNodeGroupArgs> & {
        cluster: Cluster;
        bottlerocketSettings?: pulumi.Input<object>;
    };

/**
 * Makes a `ManagedNodeGroup`. Prefer its constructor.
 *
 * @param parent The parent that the group's parts had before pulumi-eks 3. It is not the group's parent.
 */
export function createManagedNodeGroup(
    name: string,
    args: ManagedNodeGroupOptions,
    parent?: pulumi.ComponentResource,
    provider?: pulumi.ProviderResource,
): ManagedNodeGroup {
    const aliases = [{ parent: parent ?? pulumi.output(args.cluster.eksCluster).urn }];
    return new ManagedNodeGroup(name, args as ManagedNodeGroupArgs, {
        provider,
        transforms: [({ custom, props, opts }) => (custom ? { props, opts: { ...opts, aliases } } : undefined)],
    });
}

/** The inputs of {@link createNodeGroupSecurityGroup}. */
export interface NodeGroupSecurityGroupOptions {
    /** The cluster's VPC. */
    vpcId: pulumi.Input<string>;
    /** The control plane's security group. */
    clusterSecurityGroup: pulumi.Input<aws.ec2.SecurityGroup>;
    /** The cluster that the nodes join. */
    eksCluster: pulumi.Input<aws.eks.Cluster>;
    /** Tags for the security group. */
    tags?: InputTags;
}

/**
 * Makes a security group for nodes, and returns it with the rule that lets them reach the
 * Kubernetes API. Prefer the resource `NodeGroupSecurityGroup`.
 */
export function createNodeGroupSecurityGroup(
    name: string,
    args: NodeGroupSecurityGroupOptions,
    parent: pulumi.ComponentResource,
    provider?: pulumi.ProviderResource,
): [aws.ec2.SecurityGroup, aws.ec2.SecurityGroupRule] {
    const groupName = `${name}-nodeSecurityGroup`;
    const tags = pulumi
        .all([pulumi.output(args.eksCluster).name, args.tags])
        .apply(([cluster, own]) => ({ Name: groupName, [`kubernetes.io/cluster/${cluster}`]: "owned", ...own }));
    const nodes = new aws.ec2.SecurityGroup(groupName, { vpcId: args.vpcId, revokeRulesOnDelete: true, tags }, { parent, provider });
    const controlPlaneId = pulumi.output(args.clusterSecurityGroup).id;

    const rule = (suffix: string, inputs: Partial<aws.ec2.SecurityGroupRuleArgs>): aws.ec2.SecurityGroupRule =>
        new aws.ec2.SecurityGroupRule(
            `${name}-${suffix}`,
            { type: "ingress", securityGroupId: nodes.id, protocol: "-1", fromPort: 0, toPort: 0, ...inputs },
            { parent, provider },
        );
    const https = { protocol: "tcp", fromPort: 443, toPort: 443 };

    rule("eksNodeIngressRule", { description: "Allow nodes to communicate with each other", self: true });
    rule("eksNodeInternetEgressRule", { description: "Allow internet access.", type: "egress", cidrBlocks: ["0.0.0.0/0"] });
    rule("eksNodeClusterIngressRule", {
        description: "Allow worker Kubelets and pods to receive communication from the cluster control plane",
        protocol: "tcp",
        fromPort: 1025,
        toPort: 65535,
        sourceSecurityGroupId: controlPlaneId,
    });
    rule("eksExtApiServerClusterIngressRule", {
        description: "Allow pods running extension API servers on port 443 to receive communication from cluster control plane",
        ...https,
        sourceSecurityGroupId: controlPlaneId,
    });
    const toAPI = rule("eksClusterIngressRule", {
        description: "Allow pods to communicate with the cluster API Server",
        ...https,
        securityGroupId: controlPlaneId,
        sourceSecurityGroupId: nodes.id,
    });
    return [nodes, toAPI];
}
