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
		// Where nothing of ours is sure to need it, the kubeconfig may be meant for another machine.
		problem := prop.Problem{Severity: prop.Warning, Path: p.args.Proxy.Path(), Message: err.Error()}
		if p.callsKubernetes() && n.include.Given() || p.oidc && !p.c.Defaults.Corrected {
			problem.Severity = prop.Error
		}
		s.Problems.Record(problem)
	}
}

// awaitHealth is ready when the endpoint answers. A new one's name takes a while to resolve,
// and the Kubernetes provider gives up on it at once. An old one is asked only through the
// kubeconfig's proxy, because that provider would not say which proxy had refused it.
func (p *plan) awaitHealth(s *scope.Scope, cluster aws.Cluster, inKubeconfig prop.Value[string]) prop.Any {
	explicit := p.connection.proxy
	return prop.Compute(func(*prop.Reader) (bool, error) {
		endpoint, known := cluster.Text("endpoint").Known()
		isNew := endpoint != p.before.outputs.Core.Fields().Endpoint.Peek()
		if !known || !isNew && !inKubeconfig.Given() {
			return false, nil
		}
		patience := 10 * time.Second
		if isNew {
			patience = 5 * time.Minute
		}
		host, _, _ := strings.Cut(strings.TrimPrefix(endpoint, "https://"), "/")
		proxy, err := netproxy.ForHost(explicit.Peek(), host, os.Getenv)
		// A private endpoint may be out of this machine's reach, and need not be within it.
		if err == nil && (p.args.PublicEndpoint.Peek() || proxy != nil && (p.privateOnly() || inKubeconfig.Given())) {
			ctx, cancel := context.WithTimeout(s.Context(), patience)
			defer cancel()
			err = netproxy.WaitHealthy(ctx, endpoint, cluster.CertificateAuthority().Peek(), proxy)
		}
		isTheWay := inKubeconfig.Given() || p.privateOnly() && !explicit.Given()
		switch failure := new(netproxy.ProxyError); {
		case err == nil:
		case s.Context().Err() != nil:
			return false, scope.ErrStopped
		case errors.As(err, &failure) && isTheWay && p.callsKubernetes():
			return false, fmt.Errorf("cannot reach the cluster: %w", err)
		default:
			s.Problems.Record(prop.Problem{Severity: prop.Warning, Message: fmt.Sprintf("carrying on without an answer from the cluster: %v", err)})
		}
		return err == nil, nil
	}).If(!s.Preview() && (p.callsKubernetes() || explicit.Given() || !p.c.Defaults.OnlyWhatIsUsed))
}
