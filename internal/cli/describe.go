package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/slipway-eks/slipway/internal/token"
)

// liveCluster is what EKS says about how to reach a cluster.
type liveCluster struct {
	arn, endpoint, certificateAuthority string
}

func describeCluster(ctx context.Context, config aws.Config, name string) (liveCluster, error) {
	answer, err := eks.NewFromConfig(config).DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if errors.As(err, new(*types.ResourceNotFoundException)) {
		return liveCluster{}, fmt.Errorf("this account has no cluster %q in %s; check --region and --profile, "+
			"and the name, to which Pulumi adds a suffix", name, config.Region)
	}
	if err != nil {
		return liveCluster{}, fmt.Errorf("looking up cluster %q in %s: %w; check that EKS can be reached, "+
			"and that your credentials are current and allow eks:DescribeCluster", name, config.Region, token.Cause(err))
	}
	cluster := answer.Cluster
	if cluster == nil || aws.ToString(cluster.Arn) == "" {
		return liveCluster{}, fmt.Errorf("the answer about cluster %q did not come from EKS; check AWS_ENDPOINT_URL and your proxy", name)
	}
	if cluster.Status != types.ClusterStatusActive && cluster.Status != types.ClusterStatusUpdating {
		return liveCluster{}, fmt.Errorf("cluster %q is %s; try again when it is ACTIVE", name, cluster.Status)
	}
	if aws.ToString(cluster.Endpoint) == "" || cluster.CertificateAuthority == nil {
		return liveCluster{}, fmt.Errorf("cluster %q has no endpoint in EKS; get a kubeconfig from where the cluster runs", name)
	}
	return liveCluster{
		arn:                  *cluster.Arn,
		endpoint:             *cluster.Endpoint,
		certificateAuthority: aws.ToString(cluster.CertificateAuthority.Data),
	}, nil
}
