// A program that gives Slipway's components Pulumi's resource options. With the setting
// "moved", the cluster has another name and parent, and an alias.

import * as aws from "@pulumi/aws";
import * as eks from "@pulumi/eks";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();
const moved = config.getBoolean("moved");

const awsProvider = new aws.Provider("ireland", { region: "eu-west-1" });
const gate = new aws.cloudwatch.LogGroup("gate", {}, { provider: awsProvider });

// A transform that returns options for a component drops its providers, in @pulumi/pulumi 3.248.
const mark: pulumi.ResourceTransform = ({ custom, type, props, opts }) =>
    custom
        ? {
              props: type === "aws:iam/role:Role" ? { ...props, tags: { transformed: "yes" } } : props,
              opts: pulumi.mergeOptions(opts, { customTimeouts: { create: "77m" } }),
          }
        : undefined;

const options: pulumi.ComponentResourceOptions = {
    providers: [awsProvider, new eks.Provider("slipway")],
    transforms: [mark],
    protect: config.getBoolean("keep"),
    retainOnDelete: config.getBoolean("keep"),
    dependsOn: [gate],
};

const cluster = new eks.Cluster(
    moved ? "after" : "before",
    { authenticationMode: "API_AND_CONFIG_MAP" },
    moved
        ? { ...options, parent: new pulumi.ComponentResource("test:index:Parent", "parent"), aliases: [{ name: "before", parent: pulumi.rootStackResource }] }
        : options,
);
new eks.ManagedNodeGroup("managed", { cluster: cluster.core }, options);
new eks.NodeGroupV2("templated", { cluster }, options);
new eks.NodeGroup("stacked", { cluster }, options);
new eks.Addon("metrics", { cluster, addonName: "metrics-server" }, options);
