package kube

import (
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/apilog"
	"github.com/slipway-eks/slipway/sandbox/internal/proc"
)

const (
	startTimeout = 3 * time.Minute
	syncInterval = 500 * time.Millisecond

	// These controllers settle what deployments wait for. Those that tend nodes would find none.
	controllers = "namespace,serviceaccount,garbagecollector,clusterrole-aggregation," +
		"deployment,replicaset,daemonset,statefulset,job,endpoint,disruption"
)

// run starts the processes, and tends the cluster until it is deleted.
func (p *ControlPlane) run() {
	processes, err := p.start()
	defer func() {
		for _, process := range processes {
			process.Stop()
		}
	}()
	p.failure = err
	p.log("StartControlPlane", err)
	close(p.started)
	for err == nil {
		select {
		case <-p.ctx.Done():
			return
		case <-time.After(syncInterval):
		}
		// Both fail when a user changes the same object, and are tried again at the next turn.
		_ = p.applyChanges()
		_ = p.runPods()
	}
}

func (p *ControlPlane) log(action string, err error, resources ...string) {
	entry := apilog.Entry{
		Service: "kubernetes", Action: action, Region: p.spec.Region,
		Resources: append([]string{p.spec.Name}, resources...), Status: http.StatusOK,
	}
	switch {
	case err != nil && action == tokenReview:
		entry.Status, entry.Error = http.StatusUnauthorized, err.Error()
	case err != nil:
		entry.Status, entry.Error = http.StatusServiceUnavailable, err.Error()
	}
	p.fleet.config.Log.Add(entry)
}

// start returns the processes that it started, even if it fails.
func (p *ControlPlane) start() ([]*proc.Process, error) {
	etcd, err := p.fleet.etcd()
	if err != nil {
		return nil, err
	}
	p.api = &client{token: rand.Text(), http: &http.Client{Transport: &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: p.authority.Pool()}, MaxIdleConnsPerHost: 32, DisableCompression: true,
	}}}
	dir := filepath.Join(p.fleet.config.Dir, p.spec.ID)
	if err := p.writeFiles(dir); err != nil {
		return nil, fmt.Errorf("writing kube-apiserver's files: %w", err)
	}
	server, err := p.fleet.serve(p.ctx, dir, "kube-apiserver", func(port int) ([]string, func() bool) {
		p.api.url = fmt.Sprintf("https://127.0.0.1:%d", port)
		return p.serverArgs(dir, etcd, port), func() bool {
			return p.api.get(p.ctx, "/readyz", nil) == nil && p.api.get(p.ctx, "/api/v1/namespaces/default", nil) == nil
		}
	})
	if err != nil {
		return nil, err
	}
	processes := []*proc.Process{server}
	if err := p.fleet.greetings.learn(p.ctx, p.api); err != nil {
		return processes, err
	}
	admin := filepath.Join(dir, "admin.json")
	if err := os.WriteFile(admin, kubeconfig(p.api.url, p.Authority(), p.api.token), 0o600); err != nil {
		return processes, err
	}
	manager, err := p.fleet.start(dir, "kube-controller-manager",
		[]string{"--kubeconfig=" + admin, "--secure-port=0", "--leader-elect=false", "--controllers=" + controllers})
	if err != nil {
		return processes, err
	}
	if err := p.api.createAll(p.ctx, "access.yaml"); err != nil {
		return append(processes, manager), err
	}
	return append(processes, manager), p.applyChanges()
}

// writeFiles also opens the webhooks, whose address is in the files.
func (p *ControlPlane) writeFiles(dir string) error {
	certificate, err := p.authority.Server("127.0.0.1")
	if err != nil {
		return err
	}
	key, err := certificate.KeyPEM()
	if err != nil {
		return err
	}
	listener, err := p.listen()
	if err != nil {
		return err
	}
	p.serve(listener, p.webhooks())
	webhooks := "http://" + listener.Addr().String()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"tls.crt": certificate.PEM(), "tls.key": key,
		"tokens.csv":        []byte(p.api.token + ",eks:sandbox,sandbox,system:masters\n"),
		"authenticate.json": kubeconfig(webhooks+"/authenticate", nil, ""),
		"authorize.json":    kubeconfig(webhooks+"/authorize", nil, ""),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (p *ControlPlane) serverArgs(dir, etcd string, port int) []string {
	file := func(name string) string { return filepath.Join(dir, name) }
	return []string{
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + strconv.Itoa(port),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=172.20.0.0/16",
		"--tls-cert-file=" + file("tls.crt"), "--tls-private-key-file=" + file("tls.key"),
		"--etcd-servers=" + etcd, "--etcd-prefix=/" + p.spec.ID,
		"--service-account-issuer=https://" + p.spec.ID + privateZone,
		"--service-account-key-file=" + file("tls.key"), "--service-account-signing-key-file=" + file("tls.key"),
		"--token-auth-file=" + file("tokens.csv"),
		"--authentication-token-webhook-config-file=" + file("authenticate.json"),
		"--authentication-token-webhook-version=v1", "--authentication-token-webhook-cache-ttl=0s",
		"--authorization-mode=RBAC,Webhook", "--authorization-webhook-config-file=" + file("authorize.json"),
		"--authorization-webhook-version=v1",
		"--authorization-webhook-cache-authorized-ttl=1s", "--authorization-webhook-cache-unauthorized-ttl=1ms",
		// No pod runs, so an admission webhook that a chart installs could never answer.
		"--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
		"--allow-privileged", "--enable-priority-and-fairness=false", "--profiling=false",
	}
}

func kubeconfig(server string, authority []byte, token string) []byte {
	config, _ := json.Marshal(object{ // Strings and bytes always encode.
		"apiVersion": "v1", "kind": "Config", "current-context": "sandbox",
		"clusters": []object{{"name": "sandbox", "cluster": object{"server": server, "certificate-authority-data": authority}}},
		"users":    []object{{"name": "sandbox", "user": object{"token": token}}},
		"contexts": []object{{"name": "sandbox", "context": object{"cluster": "sandbox", "user": "sandbox"}}},
	})
	return config
}
