package kube

import (
	"context"
	"embed"
	"fmt"
	"net/http"

	"go.yaml.in/yaml/v3"
)

// Each seed is a list of objects, each with the path of its collection.
//
//go:embed seeds/*.yaml
var seeds embed.FS

// A change is something that EKS does inside a cluster. It may be made more than once.
type change func(context.Context, *client) error

// later queues a change, to be made before the next request is answered.
func (p *ControlPlane) later(c change) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changes = append(p.changes, c)
}

// applyChanges makes the queued changes in order, and keeps those from the first failure on.
func (p *ControlPlane) applyChanges() error {
	p.applying.Lock()
	defer p.applying.Unlock()
	p.mu.Lock()
	queued := p.changes
	p.mu.Unlock()
	for _, next := range queued {
		if err := next(p.ctx, p.api); err != nil {
			return err
		}
		p.mu.Lock()
		p.changes = p.changes[1:]
		p.mu.Unlock()
	}
	return nil
}

// InstallCNI makes the VPC CNI's DaemonSet, kube-system/aws-node.
func (p *ControlPlane) InstallCNI() {
	p.later(func(ctx context.Context, api *client) error { return api.createAll(ctx, "vpc-cni.yaml") })
}

// RemoveCNI deletes that DaemonSet.
func (p *ControlPlane) RemoveCNI() {
	p.later(func(ctx context.Context, api *client) error {
		const path = "/apis/apps/v1/namespaces/kube-system/daemonsets/aws-node"
		return unless(http.StatusNotFound, api.call(ctx, http.MethodDelete, path, nil, nil))
	})
}

// InstallAutoMode defines Auto Mode's NodePool and NodeClass, with any content allowed.
func (p *ControlPlane) InstallAutoMode() {
	p.later(func(ctx context.Context, api *client) error { return api.createAll(ctx, "auto-mode.yaml") })
}

// createAll makes those objects of a seed that do not exist.
func (c *client) createAll(ctx context.Context, seed string) error {
	content, err := seeds.ReadFile("seeds/" + seed)
	if err != nil {
		return err
	}
	var items []struct {
		Path   string
		Object object
	}
	if err := yaml.Unmarshal(content, &items); err != nil {
		return fmt.Errorf("reading %s: %w", seed, err)
	}
	for _, item := range items {
		if err := unless(http.StatusConflict, c.call(ctx, http.MethodPost, item.Path, item.Object, nil)); err != nil {
			return err
		}
	}
	return nil
}
