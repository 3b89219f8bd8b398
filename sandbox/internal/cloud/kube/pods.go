package kube

import (
	"errors"
	"fmt"
	"hash/fnv"
	"net/http"
	"time"
)

type pod struct {
	Metadata struct{ Name, Namespace, UID string }
	Spec     struct {
		RestartPolicy string
		Containers    []struct{ Name, Image string }
	}
}

// runPods stands in for the scheduler and the kubelets, so that a deployment that waits for its pods
// can finish. It runs nothing. Pods stay unbound, which also lets them be deleted at once.
func (p *ControlPlane) runPods() error {
	var pending struct{ Items []pod }
	if err := p.api.get(p.ctx, "/api/v1/pods?fieldSelector=status.phase%3DPending", &pending); err != nil || len(pending.Items) == 0 {
		return err
	}
	if ok, err := p.spec.Owner.HasCapacity(); !ok {
		return err
	}
	var errs []error
	for _, pod := range pending.Items {
		path := fmt.Sprintf("/api/v1/namespaces/%s/pods/%s/status", pod.Metadata.Namespace, pod.Metadata.Name)
		errs = append(errs, p.api.call(p.ctx, http.MethodPatch, path, object{"status": pod.status(time.Now())}, nil))
	}
	return errors.Join(errs...)
}

// status is that of a healthy pod: running if it is a server, and finished if it is a job.
func (p pod) status(now time.Time) object {
	server := p.Spec.RestartPolicy == "Always"
	phase, ready, state := "Running", "True", object{"running": object{"startedAt": now}}
	if !server {
		phase, ready, state = "Succeeded", "False", object{"terminated": object{"exitCode": 0, "reason": "Completed", "finishedAt": now}}
	}
	var conditions, containers []object
	for _, c := range [][2]string{{"PodScheduled", "True"}, {"Initialized", "True"}, {"ContainersReady", ready}, {"Ready", ready}} {
		conditions = append(conditions, object{"type": c[0], "status": c[1], "lastTransitionTime": now})
	}
	for _, c := range p.Spec.Containers {
		containers = append(containers, object{"name": c.Name, "image": c.Image, "ready": server, "started": server, "state": state})
	}
	hash := fnv.New32a()
	hash.Write([]byte(p.Metadata.UID))
	sum := hash.Sum(nil)
	// A Service has endpoints only if its pods have addresses. This range is reserved for tests (RFC 2544).
	address := fmt.Sprintf("198.18.%d.%d", sum[0], sum[1])
	return object{"phase": phase, "startTime": now, "podIP": address, "conditions": conditions, "containerStatuses": containers}
}
