package aws

import (
	"errors"
	"fmt"
	"strings"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Tags is a map of tags.
type Tags = prop.Value[map[string]string]

// Partition returns the provider's partition, such as aws or aws-cn.
func Partition(s *scope.Scope) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:index/getPartition:getPartition", prop.Object{}), "partition")
}

// Region returns the provider's region.
func Region(s *scope.Scope) prop.Value[string] {
	region := scope.Invoke[any](s, "aws:index/getRegion:getRegion", prop.Object{})
	return prop.At[string](region, "region").Else(prop.At[string](region, "name"))
}

// Caller is who the provider acts as.
type Caller struct {
	AccountID string `pulumi:"accountId"`
	ARN       string `pulumi:"arn"`
}

// LookUpCaller returns who the provider acts as.
func LookUpCaller(s *scope.Scope) prop.Value[Caller] {
	return scope.Invoke[Caller](s, "aws:index/getCallerIdentity:getCallerIdentity", prop.Object{})
}

// ProfileRoleARN returns the ARN of the role in an instance profile.
func ProfileRoleARN(s *scope.Scope, profileName prop.Value[string]) prop.Value[string] {
	return prop.At[string](scope.Invoke[any](s, "aws:iam/getInstanceProfile:getInstanceProfile", prop.Object{"name": profileName}), "roleArn")
}

// An ARN is the name of a resource, in its parts.
type ARN struct{ Partition, Service, Region, AccountID, Resource string }

// ParseARN splits an ARN. Parts that the text lacks are empty.
func ParseARN(text string) ARN {
	var parts [6]string
	copy(parts[:], strings.SplitN(text, ":", len(parts)))
	return ARN{parts[1], parts[2], parts[3], parts[4], parts[5]}
}

// Name returns the last part of the resource's path, such as a role's name.
func (a ARN) Name() string { return a.Resource[strings.LastIndexByte(a.Resource, '/')+1:] }

// IsNotFound reports whether a look-up failed because there is no such thing.
func IsNotFound(err error) bool {
	var failure *scope.LookupError
	if !errors.As(err, &failure) {
		return false
	}
	reason := strings.ToLower(failure.Reason)
	for _, sign := range []string{"notfound", "not found", "couldn't find", "no matching", "no results", "empty result", "nosuchentity", "does not exist"} {
		if strings.Contains(reason, sign) {
			return true
		}
	}
	return false
}

// Optional returns the result of a look-up that a component can do without, or nothing
// if it fails.
func Optional[T any](v prop.Value[T]) prop.Value[T] {
	return v.Recover(func(err error) prop.Value[T] {
		if failure := new(scope.LookupError); errors.As(err, &failure) {
			return prop.Value[T]{}
		}
		return prop.Fail[T](err)
	})
}

// Needed returns the result of a look-up that a component cannot do without. If it
// fails, the error says what it was for, and how to do without it.
func Needed[T any](v prop.Value[T], format string, args ...any) prop.Value[T] {
	return v.Recover(func(err error) prop.Value[T] {
		if failure := new(scope.LookupError); errors.As(err, &failure) {
			err = fmt.Errorf("%s (%s)", fmt.Sprintf(format, args...), failure.Error())
		}
		return prop.Fail[T](err)
	})
}

func filter(name string, values any) prop.Object { return prop.Object{"name": name, "values": values} }
