// Package kube is what Slipway knows of Pulumi's Kubernetes provider: the tokens of the
// children, and what that provider's SDKs add to each.
package kube

import (
	"maps"
	"strings"

	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// Package is the provider's name.
const Package = "kubernetes"

// The types of the children.
const (
	ProviderToken       = "pulumi:providers:kubernetes"
	ConfigMapToken      = "kubernetes:core/v1:ConfigMap"
	ServiceAccountToken = "kubernetes:core/v1:ServiceAccount"
	DaemonSetPatchToken = "kubernetes:apps/v1:DaemonSetPatch"
	StorageClassToken   = "kubernetes:storage.k8s.io/v1:StorageClass"
)

// formerTypes are the older API versions under which the SDKs also look for a resource.
var formerTypes = map[string][]string{
	DaemonSetPatchToken: {"kubernetes:apps/v1beta2:DaemonSetPatch", "kubernetes:extensions/v1beta1:DaemonSetPatch"},
	StorageClassToken:   {"kubernetes:storage.k8s.io/v1beta1:StorageClass"},
}

// Register makes a Kubernetes object, with the apiVersion and kind that its token implies.
func Register(s *scope.Scope, token, name string, body prop.Object, options ...scope.Option) prop.Resource {
	apiVersion, kind, _ := strings.Cut(strings.TrimPrefix(token, Package+":"), ":")
	inputs := prop.Object{"apiVersion": strings.TrimPrefix(apiVersion, "core/"), "kind": strings.TrimSuffix(kind, "Patch")}
	maps.Copy(inputs, body)
	return s.Register(token, name, inputs, append(options, scope.FormerTypes(formerTypes[token]...))...)
}

// Takeover returns metadata for an object in kube-system that EKS has made, or also writes to.
func Takeover(name string) prop.Object {
	return prop.Object{"name": name, "namespace": "kube-system", "annotations": prop.Object{"pulumi.com/patchForce": "true"}}
}

// Provider refers to a Kubernetes provider.
type Provider struct{ prop.Resource }

// Token implements [prop.Typed].
func (Provider) Token() string { return ProviderToken }

// ConfigMap refers to a ConfigMap.
type ConfigMap struct{ prop.Resource }

// Token implements [prop.Typed].
func (ConfigMap) Token() string { return ConfigMapToken }

// StorageClass refers to a StorageClass.
type StorageClass struct{ prop.Resource }

// Token implements [prop.Typed].
func (StorageClass) Token() string { return StorageClassToken }

// ObjectMeta is the metadata of an object. What it does not declare is passed on.
type ObjectMeta struct {
	prop.Open
	Annotations prop.Value[map[string]string] `pulumi:"annotations"`
}

// Token names the type in the schema.
func (ObjectMeta) Token() string { return "kubernetes:meta/v1:ObjectMeta" }

// DefaultClassAnnotation marks the StorageClass of claims that name none.
const DefaultClassAnnotation = "storageclass.kubernetes.io/is-default-class"
