import * as eks from "@pulumi/eks";
import * as kubernetes from "@pulumi/kubernetes";

export = async () => {
    const cluster = new eks.Cluster("cluster", { edition: "2026", autoMode: { enabled: true } });

    for (const name of ["staging", "production"]) {
        const provider = await cluster.getProvider();
        new kubernetes.core.v1.Namespace(name, { metadata: { name } }, { provider });
    }

    return { kubeconfig: cluster.kubeconfigJson };
};
