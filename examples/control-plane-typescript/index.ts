import * as eks from "@pulumi/eks";
import * as pulumi from "@pulumi/pulumi";

const settings = {
    kubeApiServerConfig: { eventTtl: "30m" },
    controlPlaneScalingConfig: { tier: "tier-xl" },
};

const configure: pulumi.ResourceTransformation = ({ type, props, opts }) =>
    type === "eks:index:Cluster" ? { props: { ...props, ...settings }, opts } : undefined;

new eks.Cluster("cluster", { authenticationMode: "API", skipDefaultNodeGroup: true }, { transformations: [configure] });
