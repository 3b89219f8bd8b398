package eks

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
)

func checkTags(tags map[string]string) error {
	if len(tags) > 50 {
		return invalid("A resource takes at most 50 tags, not %d", len(tags))
	}
	for _, key := range names(tags) {
		switch {
		case key == "" || utf8.RuneCountInString(key) > 128 || utf8.RuneCountInString(tags[key]) > 256:
			return invalid("The tag %q needs a key of 1 to 128 characters and a value of at most 256", key)
		case strings.HasPrefix(strings.ToLower(key), "aws:"):
			return invalid("The tag key %q has the reserved prefix aws:", key)
		}
	}
	return nil
}

// records returns the cluster and all that belongs to it, by ARN.
func (c *cluster) records() map[string]*record {
	all := map[string]*record{c.ARN: &c.record}
	for _, v := range c.nodegroups {
		all[v.ARN] = &v.record
	}
	for _, v := range c.profiles {
		all[v.ARN] = &v.record
	}
	for _, v := range c.addons {
		all[v.ARN] = &v.record
	}
	for _, v := range c.entries {
		all[v.ARN] = &v.record
	}
	for _, v := range c.associations {
		all[v.ARN] = &v.record
	}
	for _, v := range c.capabilities {
		all[v.ARN] = &v.record
	}
	if v := c.identityProvider; v != nil {
		all[v.ARN] = &v.record
	}
	return all
}

func (r *request) tagged() (*record, error) {
	arn := r.params[0]
	// Every EKS ARN has its cluster's name after the resource type.
	if parts := strings.Split(awsapi.ParseARN(arn).Resource, "/"); len(parts) > 1 {
		if c := r.clusters[r.arn("cluster", parts[1])]; c != nil && c.records()[arn] != nil {
			return c.records()[arn], nil
		}
	}
	return nil, awsapi.Errorf(http.StatusNotFound, "NotFoundException", "No resource found for ARN: %s", arn)
}

func listTags(r *request) (object, error) {
	resource, err := r.tagged()
	if err != nil {
		return nil, err
	}
	return object{"tags": resource.Tags}, nil
}

func tagResource(r *request) (object, error) {
	var in struct{ Tags map[string]string }
	resource, err := r.tagged()
	if err = first(err, r.decode(&in)); err != nil {
		return nil, err
	}
	tags := merged(resource.Tags, in.Tags)
	if err := checkTags(tags); err != nil {
		return nil, awsapi.Errorf(http.StatusBadRequest, "BadRequestException", "%v", err)
	}
	resource.Tags = tags
	return object{}, nil
}

func untagResource(r *request) (object, error) {
	resource, err := r.tagged()
	if err != nil {
		return nil, err
	}
	for _, key := range r.query["tagKeys"] {
		delete(resource.Tags, key)
	}
	return object{}, nil
}
