package identity

import (
	"fmt"
	"slices"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// A Role describes an IAM role that also has policies of the program's choice.
type Role struct {
	core.RoleSpec
	PolicyARNs prop.Value[[]string]
}

// CheckPolicyARNs records each entry that is not the ARN of an IAM policy.
func CheckPolicyARNs(s *scope.Scope, arns prop.Value[[]string]) {
	core.Incomplete(s, arns)
	for _, item := range prop.Items(arns) {
		checkPolicyARN(s, item)
	}
}

func checkPolicyARN(s *scope.Scope, value prop.Value[string]) {
	core.CheckARN(s, value, "an IAM policy", "arn:aws:iam::aws:policy/ReadOnlyAccess")
}

// Make makes the role. Whatever uses the one that is returned waits for its policies.
func (r Role) Make(s *scope.Scope, name string) aws.Role {
	role := core.NewRole(s, name, r.RoleSpec)
	var attached []string
	var attachments []prop.Any
	for i, item := range prop.Items(r.PolicyARNs) {
		// Named by position, a reordered list would detach a policy that it had just attached.
		// An ARN is unknown only in a preview, and only for a policy that is yet to be made.
		suffix := fmt.Sprintf("new-%d", i)
		if arn, known := item.Known(); known {
			if slices.Contains(attached, arn) || r.has(arn) {
				continue
			}
			attached, suffix = append(attached, arn), core.ShortHash(arn)
		}
		attachments = append(attachments, s.Register(aws.RolePolicyAttachmentToken, name+"-policy-"+suffix, prop.Object{
			"role": role.ID(), "policyArn": item,
		}))
	}
	return aws.Role{Resource: role.After(attachments...)}
}

// has reports whether a policy is one of those that the role gets anyway.
func (r Role) has(arn string) bool {
	return slices.ContainsFunc(r.ManagedPolicies, func(name string) bool { return policy.Managed(aws.ParseARN(arn).Partition, name) == arn })
}
