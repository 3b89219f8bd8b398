package eks

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
)

// A request is one call, served under the service's lock.
type request struct {
	*Service
	scope  awsapi.Scope
	caller awsapi.ARN
	params []string // The path's variable parts.
	query  url.Values
	body   []byte
}

// An object is a response, or a part of one that is never read again.
type object = map[string]any

func (r *request) decode(into any) error {
	if err := json.Unmarshal(r.body, into); err != nil {
		return invalid("The request body is malformed: %v", err)
	}
	return nil
}

// arn names an EKS resource in the caller's account and region.
func (r *request) arn(parts ...string) string {
	return awsapi.ARN{
		Partition: awsapi.PartitionOf(r.scope.Region).ID, Service: "eks", Region: r.scope.Region,
		Account: r.caller.Account, Resource: strings.Join(parts, "/"),
	}.String()
}

func (r *request) generation() catalog.Generation { return r.releases.In(r.scope.Region) }

// A record is what every EKS resource has.
type record struct {
	Tags       map[string]string `json:"tags"`
	CreatedAt  int64             `json:"createdAt"`
	ModifiedAt int64             `json:"modifiedAt"`
}

func (r *request) newRecord(tags map[string]string) record {
	now := r.now().Unix()
	return record{Tags: merged(tags), CreatedAt: now, ModifiedAt: now}
}

// An issue is a reason why a resource is unhealthy.
type issue struct {
	Code        string   `json:"code"`
	Message     string   `json:"message"`
	ResourceIDs []string `json:"resourceIds,omitempty"`
}

type health struct {
	Issues []issue `json:"issues,omitempty"`
}

func newID() string {
	id := make([]byte, 16)
	rand.Read(id)
	return fmt.Sprintf("%x", id)
}

func invalid(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "InvalidParameterException", format, args...)
}

func invalidRequest(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "InvalidRequestException", format, args...)
}

func overLimit(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "ResourceLimitExceededException", format, args...)
}

func inUse(format string, args ...any) error {
	return awsapi.Errorf(http.StatusConflict, "ResourceInUseException", format, args...)
}

func notFound(format string, args ...any) error {
	return awsapi.Errorf(http.StatusNotFound, "ResourceNotFoundException", format, args...)
}

// unusable turns another service's refusal of a look-up into EKS's refusal of the input. It avoids the
// words "does not exist", on which Terraform's provider retries for two minutes.
func unusable(err error, what string) error {
	if refusal, ok := errors.AsType[*awsapi.Error](err); ok {
		return invalid("%s cannot be found (%s)", what, refusal.Code)
	}
	return err
}

// first returns the first error. Like EKS, the sandbox reports one problem at a time.
func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func find[T any](resources map[string]*T, kind, name string) (*T, error) {
	if resource := resources[name]; resource != nil {
		return resource, nil
	}
	return nil, notFound("No %s found for name: %s.", kind, name)
}

func names[T any](resources map[string]T) []string {
	return append([]string{}, slices.Sorted(maps.Keys(resources))...)
}

// merged returns a new map, never nil, in which later maps win.
func merged(all ...map[string]string) map[string]string {
	result := map[string]string{}
	for _, m := range all {
		maps.Copy(result, m)
	}
	return result
}

func isTrue(flag *bool) bool { return flag != nil && *flag }

func isFalse(flag *bool) bool { return flag != nil && !*flag }
