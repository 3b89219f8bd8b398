package session

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud"
	"github.com/slipway-eks/slipway/sandbox/internal/parts"
)

const (
	dirVariable = "SLIPWAY_SANDBOX_DIR"
	region      = "us-west-2"
	loopback    = "localhost,127.0.0.1,::1"
)

// foreignPrefixes begin the variables through which a tool could find a real account, cluster or backend.
var foreignPrefixes = []string{"AWS_", "AMAZON_", "BOTO_", "HELM_", "KUBE", "PULUMI_", "TF_"}

// foreignNames are removed in either letter case.
var foreignNames = []string{"ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"}

// environment returns the user's environment without what leads elsewhere, and with ours set.
func environment(users []string, ours map[string]string) []string {
	env := slices.DeleteFunc(slices.Clone(users), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		_, replaced := ours[name]
		return replaced || isForeign(name)
	})
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		env = append(env, name+"="+ours[name])
	}
	return env
}

func isForeign(name string) bool {
	return slices.Contains(foreignNames, strings.ToUpper(name)) ||
		slices.ContainsFunc(foreignPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// variables point every tool at the sandbox. HOME stays, for the sake of build caches, so each
// file that a tool would look for there is named.
func (l layout) variables(cache *parts.Cache, aws *cloud.Cloud, pacedEndpoint string) map[string]string {
	return map[string]string{
		"PATH":   strings.TrimSuffix(l.bin()+":"+os.Getenv("PATH"), ":"),
		"TMPDIR": l.tmp(),

		"AWS_ACCESS_KEY_ID":           aws.AccessKeyID,
		"AWS_SECRET_ACCESS_KEY":       aws.SecretAccessKey,
		"AWS_CONFIG_FILE":             l.awsConfig(),
		"AWS_SHARED_CREDENTIALS_FILE": l.path("aws-credentials"),
		"AWS_ENDPOINT_URL":            aws.Endpoint,
		"AWS_REGION":                  region,
		"AWS_DEFAULT_REGION":          region,
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_PAGER":                   "",

		"KUBECONFIG":       l.path("kubeconfig"),
		"KUBECACHEDIR":     l.path("kube-cache"),
		"HELM_CACHE_HOME":  l.path("helm", "cache"),
		"HELM_CONFIG_HOME": l.path("helm", "config"),
		"HELM_DATA_HOME":   l.path("helm", "data"),

		"PULUMI_HOME":                                   l.pulumiHome(),
		"PULUMI_BACKEND_URL":                            "file://" + l.state(),
		"PULUMI_CONFIG_PASSPHRASE":                      "sandbox",
		"PULUMI_SKIP_UPDATE_CHECK":                      "true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION":   "true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE":               "true",
		"PULUMI_DIY_BACKEND_DISABLE_CHECKPOINT_BACKUPS": "true",
		// The real aws plugin may be on the user's PATH, from where it would win.
		"PULUMI_IGNORE_AMBIENT_PLUGINS":      "true",
		"PULUMI_ENABLE_LEGACY_PLUGIN_SEARCH": "true",

		"HTTPS_PROXY":         aws.ProxyURL,
		"NO_PROXY":            loopback,
		"SSL_CERT_FILE":       l.caBundle(),
		"NODE_EXTRA_CA_CERTS": l.caBundle(),

		dirVariable:                  string(l),
		parts.CacheVariable:          cache.Dir(),
		"SLIPWAY_SANDBOX_PROXY":      aws.ProxyURL,
		"SLIPWAY_SANDBOX_AUTH_PROXY": aws.AuthProxyURL,
		"SLIPWAY_SANDBOX_CONTROL":    aws.ControlURL,
		"SLIPWAY_SANDBOX_API_LOG":    aws.APILog,

		// These are for the sandbox's own plugins.
		"SLIPWAY_SANDBOX_ENDPOINT":           aws.Endpoint,
		"SLIPWAY_SANDBOX_AWS_SCHEMA":         cache.Path(parts.AWSSchema),
		"SLIPWAY_SANDBOX_TERRAFORM_ENDPOINT": pacedEndpoint,
		"SLIPWAY_SANDBOX_TERRAFORM_AWS":      cache.Path(parts.TerraformAWS),
		"SLIPWAY_SANDBOX_TERRAFORM_SCHEMA":   cache.Path(parts.TerraformSchema),
		"SLIPWAY_SANDBOX_KUBERNETES_SCHEMA":  cache.Path(parts.KubernetesSchema),
	}
}
