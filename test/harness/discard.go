package harness

import (
	"net/http"
	"strings"
)

// discard deletes the stack's clusters, which take hundreds of megabytes each. It does what it can:
// a cluster may be gone already, and one that stays costs only memory.
func (s *Stack) discard() {
	for arn := range s.clusters {
		if fields := strings.Split(arn, ":"); len(fields) == 6 {
			AWS{Region: fields[3], t: s.t}.deleteCluster(strings.TrimPrefix(fields[5], "cluster/"))
		}
	}
}

func (a AWS) deleteCluster(name string) {
	path := "/clusters/" + name
	for collection, key := range map[string]string{"/node-groups": "nodegroups", "/fargate-profiles": "fargateProfileNames"} {
		listed, _ := a.TryEKS(http.MethodGet, path+collection, nil)
		for _, member := range listed.Get(key).Strings() {
			_, _ = a.TryEKS(http.MethodDelete, path+collection+"/"+member, nil)
		}
	}
	_, _ = a.TryEKS(http.MethodPost, path+"/update-config", map[string]bool{"deletionProtection": false})
	_, _ = a.TryEKS(http.MethodDelete, path, nil)
}
