import * as eks from "@pulumi/eks";
import * as kubernetes from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

// The SDK makes cluster.provider itself, so only a transformation can give it the identifier.
const identify: pulumi.ResourceTransformation = ({ name, props, opts }) =>
    name === "cluster-provider" ? { props: { ...props, clusterIdentifier: cluster.eksCluster.endpoint }, opts } : undefined;

const cluster: eks.Cluster = new eks.Cluster(
    "cluster",
    {
        endpointPublicAccess: false,
        endpointPrivateAccess: true,
        proxy: new pulumi.Config().require("proxy"),
        skipDefaultNodeGroup: true,
    },
    { transformations: [identify] },
);
new kubernetes.core.v1.Namespace("apps", { metadata: { name: "apps" } }, { provider: cluster.provider });

const own = new kubernetes.Provider("own", {
    kubeconfig: cluster.getKubeconfig({}).result,
    clusterIdentifier: cluster.eksCluster.endpoint,
});
new kubernetes.core.v1.Namespace("jobs", { metadata: { name: "jobs" } }, { provider: own });

export const kubeconfig = cluster.kubeconfigJson;
