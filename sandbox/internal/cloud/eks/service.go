// Package eks is the sandbox's EKS API. It keeps clusters and what belongs to them in memory, and
// refuses what EKS is documented to refuse. Every operation is complete when its call returns.
//
// Each subject has a file of operations and a file of rules. The rules share nothing with Slipway's
// plugin, or they could not catch its mistakes.
package eks

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

// Network is what EKS asks of the VPC service.
type Network interface {
	Subnet(scope awsapi.Scope, id string) (account.Subnet, error)
	SecurityGroupVPC(scope awsapi.Scope, id string) (string, error)
}

// Identity is what EKS asks of STS, IAM and KMS.
type Identity interface {
	Caller(scope awsapi.Scope) (awsapi.ARN, error)
	Role(scope awsapi.Scope, name string) (account.Role, error)
	KeySpec(scope awsapi.Scope, arn string) (string, error)
}

// Compute is what EKS asks of EC2 and Auto Scaling.
type Compute interface {
	LaunchTemplate(scope awsapi.Scope, id, name, version string) (account.LaunchTemplate, error)
	InstanceType(scope awsapi.Scope, name string) (account.InstanceType, error)
	HasSelfManagedNodes(scope awsapi.Scope, cluster string) (bool, error)
}

// Provisioner makes what EKS leaves in the account.
type Provisioner interface {
	CreateSecurityGroup(scope awsapi.Scope, vpcID, name string, tags map[string]string) (string, error)
	DeleteSecurityGroup(scope awsapi.Scope, id string) error
	EnsureLogGroup(scope awsapi.Scope, name string) error
}

// Account is the rest of AWS.
type Account interface {
	Network
	Identity
	Compute
	Provisioner
}

// A Service is EKS in every region. It is safe for concurrent use.
type Service struct {
	account  Account
	fleet    *kube.Fleet
	releases *catalog.Releases
	now      func() time.Time

	mu       sync.Mutex
	clusters map[string]*cluster // By ARN.
	replies  map[string]*awsapi.Response
	patience map[string]time.Duration // By region.
}

// New returns a service with no clusters.
func New(account Account, fleet *kube.Fleet, releases *catalog.Releases) *Service {
	return &Service{
		account: account, fleet: fleet, releases: releases, now: time.Now,
		clusters: map[string]*cluster{}, replies: map[string]*awsapi.Response{}, patience: map[string]time.Duration{},
	}
}

// Serve answers a call.
func (s *Service) Serve(_ context.Context, call *awsapi.Call) (*awsapi.Response, error) {
	route, params := findRoute(call.Request)
	if route == nil {
		return nil, awsapi.NotServed("the EKS call " + call.Request.Method + " " + call.Request.URL.Path)
	}
	caller, err := s.account.Caller(call.Scope)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()

	// An SDK that lost an answer asks again with the same token, and must get the same answer.
	var retry struct{ ClientRequestToken string }
	_ = json.Unmarshal(call.Body, &retry) // The operation refuses a malformed body.
	key := call.Region + call.Request.URL.Path + " " + retry.ClientRequestToken
	if reply := s.replies[key]; reply != nil && retry.ClientRequestToken != "" {
		return reply, nil
	}
	result, err := route.serve(&request{
		Service: s, scope: call.Scope, caller: caller, params: params, query: call.Request.URL.Query(), body: call.Body,
	})
	if err != nil {
		return nil, err
	}
	reply, err := awsapi.JSON(result)
	if err == nil && retry.ClientRequestToken != "" {
		s.replies[key] = reply
	}
	return reply, err
}
