package karpenter

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/policy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// retentionSeconds is short because a Spot instance is gone two minutes after its warning.
const retentionSeconds = 300

// newQueue makes the interruption queue, and the rules that fill it.
func newQueue(s *scope.Scope, c core.Cluster, tags aws.Tags) prop.Resource {
	queue := s.Register(aws.QueueToken, s.Name, prop.Object{
		"messageRetentionSeconds": retentionSeconds, "sqsManagedSseEnabled": true, "tags": tags,
	})
	s.Register(aws.QueuePolicyToken, s.Name, prop.Object{
		"queueUrl": queue.ID(),
		"policy": prop.Derive(func(r *prop.Reader) string {
			return policy.KarpenterQueue(c.PolicyContext(r), queue.Text("arn").Get(r)).JSON()
		}),
	})
	for _, event := range policy.KarpenterEvents() {
		name := s.Name + "-" + event.Name
		rule := s.Register(aws.EventRuleToken, name, prop.Object{"eventPattern": event.Pattern(), "tags": tags})
		s.Register(aws.EventTargetToken, name, prop.Object{"rule": rule.Text("name"), "arn": queue.Text("arn"), "targetId": "karpenter"})
	}
	return queue
}
