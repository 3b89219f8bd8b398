// Package account reads and changes the emulated account on behalf of EKS, through the other
// services' ordinary APIs. It reports facts and judges none.
package account

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

// A Backend answers AWS calls.
type Backend interface {
	Serve(context.Context, *awsapi.Call) (*awsapi.Response, error)
}

// A Client asks a Backend. A look-up of something that does not exist fails with an awsapi.Error.
type Client struct {
	backend Backend
	callers sync.Map // awsapi.Scope to awsapi.ARN
}

// New returns a client of the backend.
func New(backend Backend) *Client { return &Client{backend: backend} }

var queryVersions = map[string]string{"ec2": "2016-11-15", "iam": "2010-05-08", "sts": "2011-06-15", "autoscaling": "2011-01-01"}

type params map[string]string

// query makes a call of the Query protocol. If result is nil, the answer is dropped.
func (c *Client) query(scope awsapi.Scope, service, action string, input params, result any) error {
	form := url.Values{"Action": {action}, "Version": {queryVersions[service]}}
	for key, value := range input {
		if value != "" {
			form.Set(key, value)
		}
	}
	body, err := c.send(scope, service, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
	if err != nil || result == nil {
		return err
	}
	return xml.Unmarshal(body, result)
}

// rpc makes a call of the JSON protocol.
func (c *Client) rpc(scope awsapi.Scope, service, target string, input params, result any) error {
	body, _ := json.Marshal(input) // Strings always encode.
	body, err := c.send(scope, service, http.Header{"Content-Type": {"application/x-amz-json-1.1"}, "X-Amz-Target": {target}}, body)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(body, result)
}

func (c *Client) send(scope awsapi.Scope, service string, header http.Header, body []byte) ([]byte, error) {
	// The backend routes on the scope and checks no signature.
	header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/20260101/%s/%s/aws4_request, SignedHeaders=host, Signature=0",
		scope.AccessKeyID, scope.Region, service))
	call := awsapi.Parse(&http.Request{Method: http.MethodPost, URL: &url.URL{Path: "/"}, Header: header}, body)
	// EKS finishes what it has begun, whether or not its own caller still waits.
	response, err := c.backend.Serve(context.Background(), call)
	if err != nil {
		return nil, err
	}
	if refusal := response.Err(); refusal != nil {
		return nil, refusal
	}
	return response.Body, nil
}

func missing(what string) error {
	return awsapi.Errorf(http.StatusNotFound, "NotFound", "%s cannot be found", what)
}

// ignore drops a refusal with the given code.
func ignore(err error, code string) error {
	if refusal, ok := errors.AsType[*awsapi.Error](err); ok && refusal.Code == code {
		return nil
	}
	return err
}
