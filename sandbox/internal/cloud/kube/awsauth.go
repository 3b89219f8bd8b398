package kube

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

const (
	configMaps = "/api/v1/namespaces/kube-system/configmaps"
	awsAuth    = configMaps + "/aws-auth"
)

type configMap struct {
	Metadata struct{ ResourceVersion string }
	Data     map[string]string
}

// A mapping is one item of aws-auth's mapRoles or mapUsers.
type mapping struct {
	RoleARN  string   `yaml:"rolearn,omitempty"`
	UserARN  string   `yaml:"userarn,omitempty"`
	Username string   `yaml:"username,omitempty"`
	Groups   []string `yaml:"groups,omitempty"`
}

// mappedUser looks an identity up in aws-auth. As in EKS, a role that is listed with its path matches nothing.
func (p *ControlPlane) mappedUser(ctx context.Context, identity awsapi.ARN) (*User, error) {
	var current configMap
	if err := p.api.get(ctx, awsAuth, &current); err != nil {
		return nil, unless(http.StatusNotFound, err)
	}
	key := "mapUsers"
	if identity.Principal().IsRole() {
		key = "mapRoles"
	}
	var mappings []mapping
	if err := yaml.Unmarshal([]byte(current.Data[key]), &mappings); err != nil {
		return nil, fmt.Errorf("reading %s of aws-auth: %w", key, err)
	}
	for _, m := range slices.Backward(mappings) {
		if m.RoleARN+m.UserARN == identity.Principal().String() {
			return &User{Name: m.Username, Groups: m.Groups}, nil
		}
	}
	return nil, nil
}

// MapRole adds a role to aws-auth unless it is there, and makes the ConfigMap if need be.
func (p *ControlPlane) MapRole(arn string, user User) {
	p.editRoles(func(roles []mapping) []mapping {
		if slices.ContainsFunc(roles, func(m mapping) bool { return m.RoleARN == arn }) {
			return roles
		}
		return append(roles, mapping{RoleARN: arn, Username: user.Name, Groups: user.Groups})
	})
}

// UnmapRole takes a role out of aws-auth.
func (p *ControlPlane) UnmapRole(arn string) {
	p.editRoles(func(roles []mapping) []mapping {
		return slices.DeleteFunc(roles, func(m mapping) bool { return m.RoleARN == arn })
	})
}

// editRoles writes only when a role comes or goes, so that a user's text otherwise keeps every byte.
func (p *ControlPlane) editRoles(edit func([]mapping) []mapping) {
	p.later(func(ctx context.Context, api *client) error {
		var current configMap
		if err := unless(http.StatusNotFound, api.get(ctx, awsAuth, &current)); err != nil {
			return err
		}
		var roles []mapping
		if err := yaml.Unmarshal([]byte(current.Data["mapRoles"]), &roles); err != nil {
			p.log("UpdateAWSAuth", err) // Trying again would not mend the user's text.
			return nil
		}
		edited := edit(slices.Clone(roles))
		text, err := yaml.Marshal(edited)
		if err != nil || len(edited) == len(roles) {
			return err
		}
		version := current.Metadata.ResourceVersion
		body := object{"metadata": object{"name": "aws-auth", "resourceVersion": version}, "data": object{"mapRoles": string(text)}}
		if version == "" {
			return api.call(ctx, http.MethodPost, configMaps, body, nil)
		}
		return api.call(ctx, http.MethodPatch, awsAuth, body, nil)
	})
}
