package account

import (
	"net/url"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

// Caller returns the user or assumed role that holds the scope's access key.
func (c *Client) Caller(scope awsapi.Scope) (awsapi.ARN, error) {
	if caller, ok := c.callers.Load(scope); ok {
		return caller.(awsapi.ARN), nil
	}
	var result struct {
		ARN string `xml:"GetCallerIdentityResult>Arn"`
	}
	if err := c.query(scope, "sts", "GetCallerIdentity", nil, &result); err != nil {
		return awsapi.ARN{}, err
	}
	caller := awsapi.ParseARN(result.ARN)
	c.callers.Store(scope, caller)
	return caller, nil
}

// A Role is an IAM role.
type Role struct {
	// ARN includes the role's path.
	ARN         string `xml:"GetRoleResult>Role>Arn"`
	TrustPolicy string `xml:"GetRoleResult>Role>AssumeRolePolicyDocument"`
}

// Role looks up a role by name.
func (c *Client) Role(scope awsapi.Scope, name string) (Role, error) {
	var role Role
	err := c.query(scope, "iam", "GetRole", params{"RoleName": name}, &role)
	if err == nil {
		role.TrustPolicy, err = url.PathUnescape(role.TrustPolicy)
	}
	return role, err
}

// KeySpec returns the kind of a KMS key, such as SYMMETRIC_DEFAULT.
func (c *Client) KeySpec(scope awsapi.Scope, arn string) (string, error) {
	var result struct{ KeyMetadata struct{ KeySpec string } }
	err := c.rpc(scope, "kms", "TrentService.DescribeKey", params{"KeyId": arn}, &result)
	return result.KeyMetadata.KeySpec, err
}
