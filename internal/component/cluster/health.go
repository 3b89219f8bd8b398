package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// probeProxy finds a dead proxy before ten minutes are spent on a cluster.
func (p *plan) probeProxy(s *scope.Scope) {
	n := p.connection
	proxy, err := netproxy.Parse(n.proxy.Peek())
	if s.Preview() || err != nil || n.include.Node().V == false {
		return
	}
	if err := netproxy.Probe(s.Context(), proxy); err != nil {
		// Without resources of ours, the kubeconfig may be meant for another machine.
		problem := prop.Problem{Severity: prop.Warning, Path: p.args.Proxy.Path(), Message: err.Error()}
		if p.callsKubernetes() && n.include.Given() {
			problem.Severity = prop.Error
		}
		s.Problems.Record(problem)
	}
}

// awaitHealth is ready when an endpoint that is new, or newly behind a proxy, answers.
// A name takes a while to resolve, and the Kubernetes provider gives up on it at once.
func (p *plan) awaitHealth(s *scope.Scope, cluster aws.Cluster, inKubeconfig prop.Value[string]) prop.Any {
	const patience = 5 * time.Minute
	return prop.Compute(func(*prop.Reader) (bool, error) {
		endpoint, known := cluster.Text("endpoint").Known()
		if !known || endpoint == p.before.outputs.Core.Fields().Endpoint.Peek() && inKubeconfig.Peek() == p.before.Proxy.Peek() {
			return false, nil
		}
		host, _, _ := strings.Cut(strings.TrimPrefix(endpoint, "https://"), "/")
		proxy, err := netproxy.ForHost(p.connection.proxy.Peek(), host, os.Getenv)
		// A private endpoint may be out of this machine's reach, and need not be within it.
		if err == nil && (p.args.PublicEndpoint.Peek() || proxy != nil && (p.privateOnly() || inKubeconfig.Given())) {
			ctx, cancel := context.WithTimeout(s.Context(), patience)
			defer cancel()
			err = netproxy.WaitHealthy(ctx, endpoint, cluster.CertificateAuthority().Peek(), proxy)
		}
		switch failure := new(netproxy.ProxyError); {
		case err == nil:
		case s.Context().Err() != nil:
			return false, scope.ErrStopped
		case errors.As(err, &failure) && p.callsKubernetes() && (inKubeconfig.Given() || p.privateOnly()):
			return false, fmt.Errorf("cannot reach the cluster: %w", err)
		default:
			s.Problems.Record(prop.Problem{Severity: prop.Warning, Message: fmt.Sprintf("carrying on without an answer from the cluster: %v", err)})
		}
		return err == nil, nil
	}).If(!s.Preview() && (p.callsKubernetes() || !p.c.Defaults.OnlyWhatIsUsed))
}
