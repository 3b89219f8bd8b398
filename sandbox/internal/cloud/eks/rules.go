package eks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

var namePattern = regexp.MustCompile(`^[0-9A-Za-z][A-Za-z0-9_-]*$`)

func checkName(field, name string, limit int) error {
	if len(name) > limit || !namePattern.MatchString(name) {
		return invalid("%s %q must match %s and have at most %d characters", field, name, namePattern, limit)
	}
	return nil
}

func oneOf(field, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return invalid("%s must be one of %v, not %q", field, allowed, value)
	}
	return nil
}

// between passes a value that is absent.
func between(field string, value *int, low, high int) error {
	if value != nil && (*value < low || *value > high) {
		return invalid("%s must be between %d and %d, not %d", field, low, high, *value)
	}
	return nil
}

// checkRole wants a role of the caller's account whose trust policy names a service, such as "ec2".
func (r *request) checkRole(field, text, service string) error {
	arn := awsapi.ParseARN(text)
	switch {
	case !arn.IsRole() || arn.Partition != r.caller.Partition:
		return invalid("%s %q is not the ARN of an IAM role in the partition %s", field, text, r.caller.Partition)
	case arn.Account != r.caller.Account:
		return invalid("Cross-account pass role is not allowed: %s is %s", field, text)
	}
	role, err := r.account.Role(r.scope, arn.Name())
	if err == nil && !strings.Contains(role.TrustPolicy, `"`+service+".") {
		return invalid("The trust policy of %s %s must admit the service principal %s.amazonaws.com", field, text, service)
	}
	return unusable(err, field+" "+text)
}
