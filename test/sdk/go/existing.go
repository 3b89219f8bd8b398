package main

import (
	"github.com/pulumi/pulumi-eks/sdk/v4/go/eks"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// program is one for pulumi-eks 4.3.
func program(ctx *pulumi.Context) error {
	cluster, err := eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{
		SkipDefaultNodeGroup: pulumi.BoolRef(true),
		CreateInstanceRole:   pulumi.BoolRef(true),
	})
	if err != nil {
		return err
	}
	if _, err := eks.NewManagedNodeGroup(ctx, "workers", &eks.ManagedNodeGroupArgs{
		Cluster:  cluster.Core,
		NodeRole: cluster.InstanceRoles.Index(pulumi.Int(0)),
	}); err != nil {
		return err
	}

	provider, err := kubernetes.NewProvider(ctx, "cluster", &kubernetes.ProviderArgs{
		Kubeconfig:        cluster.KubeconfigJson,
		ClusterIdentifier: cluster.EksCluster.Endpoint(),
	})
	if err != nil {
		return err
	}
	if _, err := corev1.NewNamespace(ctx, "shop", &corev1.NamespaceArgs{
		Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String("shop")},
	}, pulumi.Provider(provider)); err != nil {
		return err
	}

	for name, args := range map[string]*eks.ClusterGetKubeconfigArgs{
		"kubeconfig":    {},
		"devKubeconfig": {ProfileName: pulumi.String("dev")},
	} {
		kubeconfig, err := cluster.GetKubeconfig(ctx, args)
		if err != nil {
			return err
		}
		ctx.Export(name, kubeconfig)
	}
	return nil
}
