package account

import "github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"

// EnsureLogGroup makes a log group unless it exists.
func (c *Client) EnsureLogGroup(scope awsapi.Scope, name string) error {
	err := c.rpc(scope, "logs", "Logs_20140328.CreateLogGroup", params{"logGroupName": name}, nil)
	return ignore(err, "ResourceAlreadyExistsException")
}
