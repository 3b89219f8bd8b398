// This program makes a private cluster with Karpenter, storage, load balancers, an
// application's role and a team's access.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/sqs"
	"github.com/pulumi/pulumi-eks/sdk/v4/go/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) error {
	settings := config.New(ctx, "")
	var subnetIDs []string
	settings.RequireObject("privateSubnetIds", &subnetIDs)
	chartRepository := pulumi.String(settings.Get("chartRepository")) // A mirror; by default, each chart's publisher.

	cluster, err := eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{
		Edition:              new(eks.EditionY2026),
		VpcId:                pulumi.String(settings.Require("vpcId")),
		PrivateSubnetIds:     pulumi.ToStringArray(subnetIDs),
		EndpointPublicAccess: pulumi.Bool(false),
		// The default node group runs the controllers. Karpenter launches the rest.
		NodeGroupOptions: &eks.ClusterNodeGroupOptionsArgs{
			InstanceType: pulumi.String("m7g.large"), MinSize: pulumi.Int(2), MaxSize: pulumi.Int(3),
		},
		Addons: map[string]eks.AddonOptionsInput{
			"aws-ebs-csi-driver": eks.AddonOptionsArgs{DefaultStorageClass: new(true)},
		},
		Tags: pulumi.ToStringMap(map[string]string{"team": "platform"}),
	})
	if err != nil {
		return err
	}

	karpenter, err := eks.NewKarpenter(ctx, "karpenter", &eks.KarpenterArgs{Cluster: cluster, ChartRepository: chartRepository})
	if err != nil {
		return err
	}
	if _, err := eks.NewNodePool(ctx, "general", &eks.NodePoolArgs{
		Cluster:       cluster,
		Karpenter:     karpenter,
		CapacityTypes: pulumi.ToStringArray([]string{"spot", "on-demand"}),
		Limits:        pulumi.ToStringMap(map[string]string{"cpu": "200"}),
	}); err != nil {
		return err
	}

	if _, err := eks.NewLoadBalancerController(ctx, "balancers", &eks.LoadBalancerControllerArgs{
		Cluster: cluster, ChartRepository: chartRepository,
	}); err != nil {
		return err
	}

	orders, err := sqs.NewQueue(ctx, "orders", nil)
	if err != nil {
		return err
	}
	shop, err := eks.NewWorkloadIdentity(ctx, "shop", &eks.WorkloadIdentityArgs{
		Cluster:        cluster,
		Namespace:      pulumi.String("shop"),
		ServiceAccount: pulumi.String("web"),
		Statements: eks.PolicyStatementArray{eks.PolicyStatementArgs{
			Actions:   pulumi.ToStringArray([]string{"sqs:SendMessage"}),
			Resources: pulumi.StringArray{orders.Arn},
		}},
	})
	if err != nil {
		return err
	}

	if _, err := eks.NewClusterAccess(ctx, "team", &eks.ClusterAccessArgs{
		Cluster:      cluster,
		PrincipalArn: pulumi.String(settings.Require("teamRoleArn")),
		Level:        eks.AccessLevelEdit,
		Namespaces:   pulumi.ToStringArray([]string{"shop"}),
	}); err != nil {
		return err
	}

	ctx.Export("kubeconfig", cluster.KubeconfigJson)
	ctx.Export("shopRoleArn", shop.RoleArn)
	return nil
}
