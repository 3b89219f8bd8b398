// Package kube gives each cluster a real Kubernetes control plane, and plays the parts of EKS around
// it: the endpoint, IAM authentication, access policies and a stand-in for the kubelets.
//
// A control plane costs seconds of CPU and hundreds of megabytes, and many clusters never get a
// Kubernetes call. So its processes start at the first request to its endpoint that is no mere greeting.
package kube

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/apilog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/proc"
)

// Config is what all control planes share.
type Config struct {
	// Dir is for their files, and BinDir holds etcd, kube-apiserver and kube-controller-manager.
	Dir, BinDir string
	// ProxyURL is where they must send any request that would leave loopback.
	ProxyURL string
	// Identify returns the AWS identity that signed a token for a cluster.
	Identify func(token, cluster, region string) (awsapi.ARN, error)
	Log      *apilog.Log
}

// A Fleet is all control planes, and the etcd that they share. It is safe for concurrent use.
type Fleet struct {
	config Config
	ctx    context.Context
	stop   context.CancelFunc
	work   sync.WaitGroup
	etcd   func() (url string, err error)
	routes sync.Map // The host and port of an endpoint, to the address at which the proxy reaches it.

	greetings greetings
}

// NewFleet returns an empty fleet. It starts no process.
func NewFleet(config Config) *Fleet {
	f := &Fleet{config: config}
	f.ctx, f.stop = context.WithCancel(context.Background())
	f.etcd = sync.OnceValues(f.startEtcd)
	return f
}

// Close ends every control plane and waits for its processes.
func (f *Fleet) Close() {
	f.stop()
	f.work.Wait()
}

// Route returns the address at which a proxy inside the VPC reaches an endpoint, given as host and port.
func (f *Fleet) Route(endpoint string) (string, bool) {
	address, ok := f.routes.Load(endpoint)
	if !ok {
		return "", false
	}
	return address.(string), true
}

func (f *Fleet) startEtcd() (url string, err error) {
	dir := filepath.Join(f.config.Dir, "etcd")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	process, err := f.serve(f.ctx, dir, "etcd", func(port int) ([]string, func() bool) {
		url = fmt.Sprintf("http://127.0.0.1:%d", port)
		etcd := &client{url: url, http: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
		return []string{
			"--data-dir=" + filepath.Join(dir, "data"), "--listen-client-urls=" + url, "--advertise-client-urls=" + url,
			"--listen-peer-urls=http://127.0.0.1:0", "--unsafe-no-fsync", "--logger=zap", "--log-level=warn",
		}, func() bool { return etcd.get(f.ctx, "/health", nil) == nil }
	})
	if err == nil {
		f.work.Go(func() {
			<-f.ctx.Done()
			process.Stop()
		})
	}
	return url, err
}

func (f *Fleet) start(dir, program string, args []string) (*proc.Process, error) {
	return proc.Start(proc.Spec{
		Path: filepath.Join(f.config.BinDir, program), Args: args, Log: filepath.Join(dir, program+".log"),
		Env: []string{
			"HTTPS_PROXY=" + f.config.ProxyURL, "HTTP_PROXY=" + f.config.ProxyURL,
			"ETCD_UNSUPPORTED_ARCH=" + runtime.GOARCH, // Without it, etcd 3.4 refuses to run on arm64.
		},
	})
}

// serve starts a program on a free port and waits until it is ready. As another process may take the
// port first, a program that ends is given two more tries.
func (f *Fleet) serve(ctx context.Context, dir, program string, plan func(port int) (args []string, ready func() bool)) (*proc.Process, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for try := 1; ; try++ {
		port, err := proc.FreePort()
		if err != nil {
			return nil, err
		}
		args, ready := plan(port)
		process, err := f.start(dir, program, args)
		if err != nil {
			return nil, err
		}
		if err = process.Await(ctx, ready); err == nil {
			return process, nil
		}
		process.Stop()
		if try == 3 || ctx.Err() != nil {
			return nil, err
		}
	}
}
