// This program makes namespaces in a new cluster.
package main

import (
	"github.com/pulumi/pulumi-eks/sdk/v4/go/eks"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	cluster, err := eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{
		Edition:  new(eks.EditionY2026),
		AutoMode: &eks.AutoModeOptionsArgs{Enabled: true},
	})
	if err != nil {
		return err
	}

	for _, name := range []string{"staging", "production"} {
		provider, err := cluster.GetProvider(ctx)
		if err != nil {
			return err
		}
		if _, err := corev1.NewNamespace(ctx, name, &corev1.NamespaceArgs{
			Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String(name)},
		}, pulumi.Provider(provider)); err != nil {
			return err
		}
	}

	ctx.Export("kubeconfig", cluster.KubeconfigJson)
	return nil
}
