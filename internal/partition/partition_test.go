package partition

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sts"
)

func TestEveryPartitionAgreesWithTheAWSSDK(t *testing.T) {
	for region, id := range map[string]string{
		"us-west-2": "aws", "eu-west-1": "aws", "il-central-1": "aws", "xx-future-1": "aws",
		"cn-northwest-1": "aws-cn", "us-gov-west-1": "aws-us-gov", "eusc-de-east-1": "aws-eusc",
		"us-iso-east-1": "aws-iso", "us-isob-east-1": "aws-iso-b", "eu-isoe-west-1": "aws-iso-e", "us-isof-south-1": "aws-iso-f",
	} {
		endpoint, err := sts.NewDefaultEndpointResolverV2().ResolveEndpoint(t.Context(), sts.EndpointParameters{Region: &region})
		if err != nil {
			t.Fatal(err)
		}
		if got := Of(region); got.ID != id || "sts."+region+"."+got.DNSSuffix != endpoint.URI.Host {
			t.Errorf("Of(%q) = %v, want %s and the suffix of %s", region, got, id, endpoint.URI.Host)
		}
	}
}
