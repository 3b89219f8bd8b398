package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

const tokenReview = "TokenReview"

// An Owner is the side of a cluster that lives in AWS.
type Owner interface {
	// Access says what EKS itself gives an identity.
	Access(identity awsapi.ARN) Access
	// HasCapacity reports whether pods would have somewhere to run.
	HasCapacity() (bool, error)
}

// Access is an AWS identity's standing in a cluster.
type Access struct {
	// User is nil if EKS does not know the identity.
	User *User
	// ConsultConfigMap is whether aws-auth is then to be asked.
	ConsultConfigMap bool
	Grants           []Grant
}

// A User is who an AWS identity is to Kubernetes. Name may hold templates such as {{SessionName}}.
type User struct {
	Name   string
	Groups []string
}

// A Grant is an access policy, as the ClusterRole that stands in for it.
type Grant struct {
	ClusterRole string
	// Namespaces limits it, if there are any. They may hold the wildcard *.
	Namespaces []string
}

func (g Grant) covers(namespace string) bool {
	return len(g.Namespaces) == 0 || namespace != "" && slices.ContainsFunc(g.Namespaces, func(pattern string) bool {
		matched, _ := path.Match(pattern, namespace) // A malformed pattern matches nothing.
		return matched
	})
}

// A review is the spec of a TokenReview or a SubjectAccessReview.
type review struct {
	Token       string              `json:"token,omitempty"`
	User        string              `json:"user,omitempty"`
	Extra       map[string][]string `json:"extra,omitempty"`
	Resource    object              `json:"resourceAttributes,omitempty"`
	NonResource object              `json:"nonResourceAttributes,omitempty"`
}

func (p *ControlPlane) webhooks() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /authenticate", webhook(p.authenticate))
	mux.Handle("POST /authorize", webhook(p.authorize))
	return mux
}

func webhook(status func(context.Context, review) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in struct {
			APIVersion, Kind string
			Spec             review
		}
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		// If the answer is lost, kube-apiserver asks again.
		_ = json.NewEncoder(w).Encode(object{"apiVersion": in.APIVersion, "kind": in.Kind, "status": status(r.Context(), in.Spec)})
	}
}

func (p *ControlPlane) authenticate(ctx context.Context, in review) object {
	identity, err := p.fleet.config.Identify(in.Token, p.spec.Name, p.spec.Region)
	if err != nil {
		p.log(tokenReview, err)
		return object{"authenticated": false}
	}
	user, err := p.userOf(ctx, identity)
	p.log(tokenReview, err, identity.String())
	if err != nil {
		return object{"authenticated": false}
	}
	name := strings.NewReplacer(
		"{{SessionName}}", strings.ReplaceAll(identity.Name(), "@", "-"), "{{SessionNameRaw}}", identity.Name(),
		"{{AccountID}}", identity.Account, "{{EC2PrivateDNSName}}", identity.Name(),
	).Replace(cmp.Or(user.Name, identity.String()))
	return object{
		"authenticated": true,
		"user":          object{"username": name, "groups": user.Groups, "extra": object{"arn": []string{identity.String()}}},
	}
}

func (p *ControlPlane) userOf(ctx context.Context, identity awsapi.ARN) (user *User, err error) {
	access := p.spec.Owner.Access(identity)
	if user = access.User; access.ConsultConfigMap {
		user, err = p.mappedUser(ctx, identity)
	}
	if user == nil && err == nil {
		err = errors.New("the identity has no access entry or aws-auth mapping in force")
	}
	return user, err
}

// authorize is asked about what RBAC has not allowed. Access policies are no RBAC objects in EKS
// either, which is how they can cover namespaces that do not exist yet.
func (p *ControlPlane) authorize(ctx context.Context, in review) object {
	namespace, _ := in.Resource["namespace"].(string)
	for _, arn := range in.Extra["arn"] {
		for _, grant := range p.spec.Owner.Access(awsapi.ParseARN(arn)).Grants {
			if grant.covers(namespace) && p.roleAllows(ctx, grant.ClusterRole, in) {
				return object{"allowed": true}
			}
		}
	}
	return object{"allowed": false}
}

func (p *ControlPlane) roleAllows(ctx context.Context, role string, in review) bool {
	if role == "cluster-admin" {
		return true
	}
	var answer struct{ Status struct{ Allowed bool } }
	question := object{"spec": review{User: "eks:policy:" + role, Resource: in.Resource, NonResource: in.NonResource}}
	err := p.api.call(ctx, http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", question, &answer)
	return err == nil && answer.Status.Allowed
}
