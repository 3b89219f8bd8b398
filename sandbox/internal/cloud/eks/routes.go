package eks

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

type operation func(*request) (object, error)

type route struct {
	pattern, action string
	serve           operation
}

var routes = []route{
	{"GET /cluster-versions", "DescribeClusterVersions", describeClusterVersions},
	{"GET /addons/supported-versions", "DescribeAddonVersions", describeAddonVersions},
	{"GET /addons/configuration-schemas", "DescribeAddonConfiguration", describeAddonConfiguration},
	{"GET /access-policies", "ListAccessPolicies", listAccessPolicies},
	{"GET /tags/*", "ListTagsForResource", listTags},
	{"POST /tags/*", "TagResource", tagResource},
	{"DELETE /tags/*", "UntagResource", untagResource},

	{"GET /clusters", "ListClusters", listClusters},
	{"POST /clusters", "CreateCluster", createCluster},
	{"GET /clusters/*", "DescribeCluster", inCluster(describeCluster)},
	{"DELETE /clusters/*", "DeleteCluster", inCluster(deleteCluster)},
	{"POST /clusters/*/update-config", "UpdateClusterConfig", inCluster(updateClusterConfig)},
	{"POST /clusters/*/encryption-config/associate", "AssociateEncryptionConfig", inCluster(associateEncryptionConfig)},
	{"POST /clusters/*/updates", "UpdateClusterVersion", inCluster(updateClusterVersion)},
	{"GET /clusters/*/updates", "ListUpdates", inCluster(listUpdates)},
	{"GET /clusters/*/updates/*", "DescribeUpdate", inCluster(describeUpdate)},

	{"GET /clusters/*/node-groups", "ListNodegroups", inCluster(listNodegroups)},
	{"POST /clusters/*/node-groups", "CreateNodegroup", inCluster(createNodegroup)},
	{"GET /clusters/*/node-groups/*", "DescribeNodegroup", inNodegroup(describeNodegroup)},
	{"DELETE /clusters/*/node-groups/*", "DeleteNodegroup", inNodegroup(deleteNodegroup)},
	{"POST /clusters/*/node-groups/*/update-config", "UpdateNodegroupConfig", inNodegroup(updateNodegroupConfig)},
	{"POST /clusters/*/node-groups/*/update-version", "UpdateNodegroupVersion", inNodegroup(updateNodegroupVersion)},

	{"GET /clusters/*/fargate-profiles", "ListFargateProfiles", inCluster(listFargateProfiles)},
	{"POST /clusters/*/fargate-profiles", "CreateFargateProfile", inCluster(createFargateProfile)},
	{"GET /clusters/*/fargate-profiles/*", "DescribeFargateProfile", inProfile(describeFargateProfile)},
	{"DELETE /clusters/*/fargate-profiles/*", "DeleteFargateProfile", inProfile(deleteFargateProfile)},

	{"GET /clusters/*/addons", "ListAddons", inCluster(listAddons)},
	{"POST /clusters/*/addons", "CreateAddon", inCluster(createAddon)},
	{"GET /clusters/*/addons/*", "DescribeAddon", inAddon(describeAddon)},
	{"DELETE /clusters/*/addons/*", "DeleteAddon", inAddon(deleteAddon)},
	{"POST /clusters/*/addons/*/update", "UpdateAddon", inAddon(updateAddon)},

	{"GET /clusters/*/access-entries", "ListAccessEntries", inCluster(listAccessEntries)},
	{"POST /clusters/*/access-entries", "CreateAccessEntry", inCluster(createAccessEntry)},
	{"GET /clusters/*/access-entries/*", "DescribeAccessEntry", inEntry(describeAccessEntry)},
	{"POST /clusters/*/access-entries/*", "UpdateAccessEntry", inEntry(updateAccessEntry)},
	{"DELETE /clusters/*/access-entries/*", "DeleteAccessEntry", inEntry(deleteAccessEntry)},
	{"GET /clusters/*/access-entries/*/access-policies", "ListAssociatedAccessPolicies", inEntry(listAssociatedPolicies)},
	{"POST /clusters/*/access-entries/*/access-policies", "AssociateAccessPolicy", inEntry(associateAccessPolicy)},
	{"DELETE /clusters/*/access-entries/*/access-policies/*", "DisassociateAccessPolicy", inEntry(disassociateAccessPolicy)},

	{"GET /clusters/*/pod-identity-associations", "ListPodIdentityAssociations", inCluster(listAssociations)},
	{"POST /clusters/*/pod-identity-associations", "CreatePodIdentityAssociation", inCluster(createAssociation)},
	{"GET /clusters/*/pod-identity-associations/*", "DescribePodIdentityAssociation", inAssociation(describeAssociation)},
	{"POST /clusters/*/pod-identity-associations/*", "UpdatePodIdentityAssociation", inAssociation(updateAssociation)},
	{"DELETE /clusters/*/pod-identity-associations/*", "DeletePodIdentityAssociation", inAssociation(deleteAssociation)},

	{"GET /clusters/*/identity-provider-configs", "ListIdentityProviderConfigs", inCluster(listIdentityProviders)},
	{"POST /clusters/*/identity-provider-configs/associate", "AssociateIdentityProviderConfig", inCluster(associateIdentityProvider)},
	{"POST /clusters/*/identity-provider-configs/describe", "DescribeIdentityProviderConfig", inCluster(describeIdentityProvider)},
	{"POST /clusters/*/identity-provider-configs/disassociate", "DisassociateIdentityProviderConfig", inCluster(disassociateIdentityProvider)},

	{"GET /clusters/*/capabilities", "ListCapabilities", inCluster(listCapabilities)},
	{"POST /clusters/*/capabilities", "CreateCapability", inCluster(createCapability)},
	{"GET /clusters/*/capabilities/*", "DescribeCapability", inCapability(describeCapability)},
	{"POST /clusters/*/capabilities/*", "UpdateCapability", inCapability(updateCapability)},
	{"DELETE /clusters/*/capabilities/*", "DeleteCapability", inCapability(deleteCapability)},
}

var (
	inNodegroup   = inChild("node group", func(c *cluster) map[string]*nodegroup { return c.nodegroups })
	inProfile     = inChild("Fargate Profile", func(c *cluster) map[string]*fargateProfile { return c.profiles })
	inAddon       = inChild("addon", func(c *cluster) map[string]*addon { return c.addons })
	inEntry       = inChild("access entry", func(c *cluster) map[string]*accessEntry { return c.entries })
	inAssociation = inChild("association", func(c *cluster) map[string]*association { return c.associations })
	inCapability  = inChild("capability", func(c *cluster) map[string]*capability { return c.capabilities })
)

// inCluster gives an operation the cluster that the path names.
func inCluster(serve func(*request, *cluster) (object, error)) operation {
	return func(r *request) (object, error) {
		c := r.clusters[r.arn("cluster", r.params[0])]
		if c == nil {
			return nil, notFound("No cluster found for name: %s.", r.params[0])
		}
		return serve(r, c)
	}
}

// inChild does the same for something that belongs to the cluster.
func inChild[T any](kind string, children func(*cluster) map[string]*T) func(func(*request, *cluster, *T) (object, error)) operation {
	return func(serve func(*request, *cluster, *T) (object, error)) operation {
		return inCluster(func(r *request, c *cluster) (object, error) {
			child, err := find(children(c), kind, r.params[1])
			if err != nil {
				return nil, err
			}
			return serve(r, c, child)
		})
	}
}

func findRoute(r *http.Request) (*route, []string) {
	segments := strings.Split(r.Method+" "+r.URL.EscapedPath(), "/")
	for i := range routes {
		if params, ok := routes[i].match(segments); ok {
			return &routes[i], params
		}
	}
	return nil, nil
}

func (r route) match(segments []string) (params []string, ok bool) {
	pattern := strings.Split(r.pattern, "/")
	if len(pattern) != len(segments) {
		return nil, false
	}
	for i, want := range pattern {
		if want == "*" {
			param, _ := url.PathUnescape(segments[i]) // EscapedPath gives valid escapes.
			params = append(params, param)
		} else if want != segments[i] {
			return nil, false
		}
	}
	return params, true
}

// Name fills in the action and resources of an EKS call, which only its route can tell. The cluster comes first.
func Name(call *awsapi.Call) {
	route, params := findRoute(call.Request)
	if route == nil {
		return
	}
	var body map[string]any
	_ = json.Unmarshal(call.Body, &body) // Many calls have none.
	call.Action, call.Resources = route.action, params
	for _, key := range []string{
		"name", "nodegroupName", "fargateProfileName", "addonName", "principalArn", "policyArn", "serviceAccount", "capabilityName",
	} {
		if name, ok := body[key].(string); ok {
			call.Resources = append(call.Resources, name)
		}
	}
	call.Resources = append(call.Resources, call.Request.URL.Query()["addonName"]...)
}
