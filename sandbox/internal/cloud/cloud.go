// Package cloud is the AWS account that the sandbox's programs deploy to, all on loopback. This package
// joins the parts and owns the one endpoint that every AWS call goes to; each part has a package below.
package cloud

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/account"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/apilog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/catalog"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/eks"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/fault"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/moto"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/pki"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/proxy"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/token"
	"github.com/slipway-eks/slipway/sandbox/internal/proc"
)

// Config says where a cloud lives.
type Config struct {
	// Dir takes the cloud's files and logs. It is made if need be, and must not have held another cloud.
	Dir string
	// BinDir holds etcd, kube-apiserver, kube-controller-manager, and a python3 that has moto.
	BinDir string
}

// A Cloud is a running, empty AWS account.
type Cloud struct {
	// Endpoint is the URL of every AWS service.
	Endpoint string
	// ProxyURL is the proxy that alone reaches private clusters and the OIDC issuer.
	ProxyURL string
	// AuthProxyURL is the same proxy on another port, where it wants the password in this URL.
	AuthProxyURL string
	// ControlURL is the API with which tests inject faults and make outside changes.
	ControlURL string
	// CAFile is the root certificate of the OIDC issuer.
	CAFile string
	// APILog is the file of apilog.Entry lines.
	APILog string
	// AccessKeyID and SecretAccessKey are those of the IAM user "sandbox".
	AccessKeyID, SecretAccessKey string

	closers []func() error
}

// Start runs a cloud until Close. Cancelling ctx abandons the start, and has no effect afterwards.
func Start(ctx context.Context, config Config) (*Cloud, error) {
	c := &Cloud{
		CAFile: filepath.Join(config.Dir, "ca.pem"), APILog: filepath.Join(config.Dir, "api.jsonl"),
		AccessKeyID: "AKIASLIPWAYSANDBOX00", SecretAccessKey: rand.Text(),
	}
	if err := c.start(ctx, config); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close ends every server and process. The files stay.
func (c *Cloud) Close() error {
	var errs []error
	for _, closer := range slices.Backward(c.closers) {
		errs = append(errs, closer())
	}
	c.closers = nil
	return errors.Join(errs...)
}

func (c *Cloud) onClose(stop func()) {
	c.closers = append(c.closers, func() error { stop(); return nil })
}

func (c *Cloud) start(ctx context.Context, config Config) error {
	if err := os.MkdirAll(config.Dir, 0o700); err != nil {
		return fmt.Errorf("making the cloud's directory: %w", err)
	}
	calls, err := apilog.Create(c.APILog)
	if err != nil {
		return err
	}
	c.closers = append(c.closers, calls.Close)
	ports, err := c.listen()
	if err != nil {
		return err
	}
	emulator, err := moto.Start(ctx, filepath.Join(config.Dir, "moto"), config.BinDir, c.ProxyURL)
	if err != nil {
		return err
	}
	c.onClose(emulator.Stop)

	aws, releases, faults := account.New(emulator), &catalog.Releases{}, &fault.Set{}
	tokens := &token.Verifier{Endpoint: ports.front.Addr().String()}
	tokens.Add(c.AccessKeyID, c.SecretAccessKey)
	fleet := kube.NewFleet(kube.Config{
		Dir: filepath.Join(config.Dir, "kubernetes"), BinDir: config.BinDir, ProxyURL: c.ProxyURL, Log: calls,
		Identify: identifier(tokens, aws),
	})
	c.onClose(fleet.Close)
	clusters := eks.New(aws, fleet, releases)

	c.serve(ports.front, &front{
		eks: clusters, moto: emulator, images: newImages(emulator, releases), tokens: tokens, faults: faults, log: calls,
	})
	c.serve(ports.control, control(faults, releases, clusters))
	return c.serveProxies(ports, fleet, calls)
}

func identifier(tokens *token.Verifier, aws *account.Client) func(text, cluster, region string) (awsapi.ARN, error) {
	return func(text, cluster, region string) (awsapi.ARN, error) {
		signer, err := tokens.Verify(text, cluster, region, time.Now())
		if err != nil {
			return awsapi.ARN{}, err
		}
		return aws.Caller(signer)
	}
}

type listeners struct{ front, control, proxy, authProxy, issuer net.Listener }

func (c *Cloud) listen() (listeners, error) {
	var ports listeners
	for _, port := range []*net.Listener{&ports.front, &ports.control, &ports.proxy, &ports.authProxy, &ports.issuer} {
		listener, err := proc.Listen()
		if err != nil {
			return ports, err
		}
		*port = listener
		c.onClose(func() { listener.Close() })
	}
	address := func(l net.Listener, user *url.Userinfo) string {
		return (&url.URL{Scheme: "http", User: user, Host: l.Addr().String()}).String()
	}
	c.Endpoint, c.ControlURL, c.ProxyURL = address(ports.front, nil), address(ports.control, nil), address(ports.proxy, nil)
	c.AuthProxyURL = address(ports.authProxy, url.UserPassword(proxy.User, proxy.Passwords[0]))
	return ports, nil
}

func (c *Cloud) serve(listener net.Listener, handler http.Handler) {
	// A client's broken connection is no news for the user's terminal.
	server := &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0), ReadHeaderTimeout: time.Minute}
	c.onClose(func() { server.Close() })
	go func() { _ = server.Serve(listener) }() // It ends at Close.
}

func (c *Cloud) serveProxies(ports listeners, fleet *kube.Fleet, calls *apilog.Log) error {
	root, err := pki.NewAuthority("Slipway sandbox root", nil)
	if err != nil {
		return err
	}
	issuerTLS, err := proxy.IssuerTLS(root)
	if err != nil {
		return err
	}
	route := func(target string) (string, bool) {
		if proxy.IsIssuer(target) {
			return ports.issuer.Addr().String(), true
		}
		return fleet.Route(target)
	}
	c.serve(tls.NewListener(ports.issuer, issuerTLS), http.HandlerFunc(proxy.ServeIssuer))
	c.serve(ports.proxy, &proxy.Proxy{Route: route, Log: calls})
	c.serve(ports.authProxy, &proxy.Proxy{Route: route, Log: calls, NeedPassword: true})
	return os.WriteFile(c.CAFile, root.PEM(), 0o600)
}
