// Package kubeconfig writes the kubeconfig of an EKS cluster: as a document of its
// own for Pulumi's outputs, or merged into a user's file.
package kubeconfig

import "github.com/slipway-eks/slipway/internal/jsfmt"

// Command is the program that a kubeconfig runs to get a token. It is found on
// PATH, so a kubeconfig holds no path of the machine that wrote it.
type Command string

// The token commands.
const (
	// AWS runs "aws eks get-token". An empty Command means the same.
	AWS Command = "aws"
	// Slipway runs "slipway token".
	Slipway Command = "slipway"
)

// execAPIVersion is understood by every kubectl since 1.11; v1 needs 1.22.
const execAPIVersion = "client.authentication.k8s.io/v1beta1"

// Spec says how to reach one cluster and as whom.
type Spec struct {
	ClusterName string
	Endpoint    string
	// CertificateAuthority is PEM in base64, as EKS returns it.
	CertificateAuthority string
	Region               string
	// RoleARN, if set, is assumed to sign the token.
	RoleARN string
	// Profile, if set, names the AWS profile that holds the credentials.
	Profile string
	// ProxyURL, if set, carries all traffic to the cluster. With a password in it,
	// the kubeconfig is a secret.
	ProxyURL string
	Command  Command
}

// JSON returns the kubeconfig as text. Stacks hold these bytes, and Pulumi's
// Kubernetes provider replaces all its resources when the cluster entry changes.
func JSON(s Spec) string {
	return jsfmt.JSON(s.document())
}

// Object returns the kubeconfig as nested map[string]any, []any and string values.
func Object(s Spec) map[string]any {
	return plainObject(s.document())
}

func (s Spec) document() *jsfmt.Object {
	const cluster, user, context = "kubernetes", "aws", "aws"
	return object().
		Set("apiVersion", "v1").
		Set("clusters", []any{object().Set("cluster", s.cluster()).Set("name", cluster)}).
		Set("contexts", []any{object().
			Set("context", object().Set("cluster", cluster).Set("user", user)).
			Set("name", context)}).
		Set("current-context", context).
		Set("kind", "Config").
		Set("users", []any{object().Set("name", user).Set("user", object().Set("exec", s.exec()))})
}

func (s Spec) cluster() *jsfmt.Object {
	cluster := object().Set("server", s.Endpoint).Set("certificate-authority-data", s.CertificateAuthority)
	if s.ProxyURL != "" {
		cluster.Set("proxy-url", s.ProxyURL)
	}
	return cluster
}

func (s Spec) exec() *jsfmt.Object {
	exec := object().Set("apiVersion", execAPIVersion)
	if s.Command == Slipway {
		args := []any{"token", "--cluster-name", s.ClusterName}
		args = appendFlag(args, "--region", s.Region)
		args = appendFlag(args, "--role-arn", s.RoleARN)
		args = appendFlag(args, "--profile", s.Profile)
		return exec.Set("command", string(Slipway)).Set("args", args)
	}
	args := []any{"--region", s.Region, "eks", "get-token", "--cluster-name", s.ClusterName, "--output", "json"}
	args = appendFlag(args, "--role", s.RoleARN)
	args = appendFlag(args, "--profile", s.Profile)
	// Without the variable, older AWS CLIs answer in v1alpha1, which kubectl refuses.
	execInfo := object().Set("name", "KUBERNETES_EXEC_INFO").Set("value", `{"apiVersion": "`+execAPIVersion+`"}`)
	return exec.Set("command", string(AWS)).Set("args", args).Set("env", []any{execInfo})
}

func appendFlag(args []any, flag, value string) []any {
	if value == "" {
		return args
	}
	return append(args, flag, value)
}

func object() *jsfmt.Object { return new(jsfmt.Object) }

func plainObject(o *jsfmt.Object) map[string]any {
	m := make(map[string]any, o.Len())
	for key, value := range o.All() {
		m[key] = plain(value)
	}
	return m
}

func plain(v any) any {
	switch v := v.(type) {
	case *jsfmt.Object:
		return plainObject(v)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = plain(element)
		}
		return list
	}
	return v
}
