// Package awsapi owns what all AWS APIs have in common on the wire: who calls what, in which region
// and partition, and how each protocol spells an error. What a call does is left to the services.
package awsapi

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Scope is where a call goes and who makes it.
type Scope struct {
	Region      string
	AccessKeyID string
}

// A Call is one request to an AWS API.
type Call struct {
	Scope
	// Service is the name under which the request is signed, such as "ec2". It is empty if unsigned.
	Service string
	// Action is the operation, or for a REST service its method.
	Action string
	// Resources are the names, ids and ARNs in the request.
	Resources []string

	Request *http.Request
	Body    []byte
}

var (
	credential  = regexp.MustCompile(`(?:^|Credential=)([^/, ]+)/\d{8}/([a-z0-9-]+)/([a-z0-9-]+)/aws4_request`)
	resourceKey = regexp.MustCompile(`(?i)^([a-z]+\.)?[a-z]*(name|id|arn|queueurl|nameprefix)s?(\.member)?(\.\d+)?$`)
	secretKey   = regexp.MustCompile(`(?i)externalid|accesskeyid`)
)

// Parse identifies a request by its Signature Version 4 scope. It checks no signature.
func Parse(r *http.Request, body []byte) *Call {
	call := &Call{Request: r, Body: body}
	for _, text := range []string{r.Header.Get("Authorization"), r.URL.Query().Get("X-Amz-Credential")} {
		if m := credential.FindStringSubmatch(text); m != nil {
			call.AccessKeyID, call.Region, call.Service = m[1], m[2], m[3]
		}
	}
	params := call.params()
	for _, key := range slices.Sorted(maps.Keys(params)) {
		if resourceKey.MatchString(key) && !secretKey.MatchString(key) {
			call.Resources = append(call.Resources, params[key]...)
		}
	}
	target := r.Header.Get("X-Amz-Target")
	switch {
	case target != "":
		call.Action = target[strings.LastIndex(target, ".")+1:]
	case params.Has("Action") && call.isForm():
		call.Action = params.Get("Action")
	default:
		call.Action, call.Resources = r.Method, []string{r.URL.Path}
	}
	// This call obtains credentials, so it has none to sign with.
	if call.Service == "" && call.Action == "AssumeRoleWithWebIdentity" {
		call.Service, call.Region = "sts", "us-east-1"
	}
	return call
}

func (c *Call) isForm() bool {
	return strings.HasPrefix(c.Request.Header.Get("Content-Type"), "application/x-www-form-urlencoded")
}

// params returns the request's top-level text. A malformed body has none, and is the service's to refuse.
func (c *Call) params() url.Values {
	if c.isForm() {
		params, _ := url.ParseQuery(string(c.Body))
		return params
	}
	var fields map[string]any
	_ = json.Unmarshal(c.Body, &fields)
	params := url.Values{}
	for key, value := range fields {
		if text, ok := value.(string); ok {
			params.Set(key, text)
		}
	}
	return params
}
