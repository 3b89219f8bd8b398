package token

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ExecInfoVariable is the environment variable in which a Kubernetes client tells a
// token command what it wants.
const ExecInfoVariable = "KUBERNETES_EXEC_INFO"

const apiGroup = "client.authentication.k8s.io/"

// The answer has the same shape in each of these.
var apiVersions = []string{apiGroup + "v1", apiGroup + "v1beta1", apiGroup + "v1alpha1"}

// APIVersion returns the version of ExecCredential that execInfo, the value of
// [ExecInfoVariable], asks for. Clients before 1.20 ask for v1beta1 by not setting it.
func APIVersion(execInfo string) (string, error) {
	var info struct {
		APIVersion string `json:"apiVersion"`
	}
	if strings.TrimSpace(execInfo) != "" && json.Unmarshal([]byte(execInfo), &info) != nil {
		return "", errors.New(ExecInfoVariable + " is not an ExecCredential in JSON; unset it, or remove it from the kubeconfig's exec.env")
	}
	if info.APIVersion == "" {
		return apiGroup + "v1beta1", nil
	}
	if !slices.Contains(apiVersions, info.APIVersion) {
		return "", fmt.Errorf("%s asks for the unknown version %.100q; set the kubeconfig's exec.apiVersion to %s",
			ExecInfoVariable, info.APIVersion, apiVersions[0])
	}
	return info.APIVersion, nil
}

// ExecCredential is what a token command prints, as JSON, for a Kubernetes client.
type ExecCredential struct {
	Kind       string   `json:"kind"`
	APIVersion string   `json:"apiVersion"`
	Spec       struct{} `json:"spec"`
	Status     struct {
		ExpirationTimestamp string `json:"expirationTimestamp"`
		Token               string `json:"token"`
	} `json:"status"`
}

// ExecCredential wraps t in the given version, one that [APIVersion] returned.
func (t Token) ExecCredential(apiVersion string) ExecCredential {
	credential := ExecCredential{Kind: "ExecCredential", APIVersion: apiVersion}
	credential.Status.ExpirationTimestamp = t.Expires.UTC().Format(time.RFC3339)
	credential.Status.Token = t.Value
	return credential
}
