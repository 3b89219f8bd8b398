// Package moto runs moto, the emulator behind every AWS service but EKS, and passes calls to it. The
// Python files in patches fill the gaps that would stop a cluster's deployment or show as false
// differences. They are written for the pinned version of moto.
package moto

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/proc"
)

//go:embed patches/*.py
var patches embed.FS

const startTimeout = 2 * time.Minute

// A Server is a running moto.
type Server struct {
	process   *proc.Process
	url       string
	transport *http.Transport
}

// Start runs moto with the Python in binDir, keeps its files in dir, and waits until it answers.
// What moto itself sends, such as a message to a topic's subscriber, goes to the proxy.
func Start(ctx context.Context, dir, binDir, proxyURL string) (*Server, error) {
	if err := os.CopyFS(dir, patches); err != nil {
		return nil, fmt.Errorf("writing moto's patches: %w", err)
	}
	s := &Server{transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true}}
	if err := s.launch(dir, binDir, proxyURL); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err := s.process.Await(ctx, func() bool { return s.Post(ctx, "ready", nil) == nil }); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// launch hands moto a socket that is already open, so that no other process can take the port.
func (s *Server) launch(dir, binDir, proxyURL string) error {
	listener, err := proc.Listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return fmt.Errorf("sharing moto's socket: %w", err)
	}
	defer socket.Close()

	s.url = "http://" + listener.Addr().String()
	s.process, err = proc.Start(proc.Spec{
		Path: filepath.Join(binDir, "python3"),
		Args: []string{"-s", filepath.Join(dir, "patches", "serve.py")},
		Env: []string{
			"HOME=" + dir, "TMPDIR=" + dir, "AWS_EC2_METADATA_DISABLED=true", "HTTP_PROXY=" + proxyURL, "HTTPS_PROXY=" + proxyURL,
			"MOTO_IAM_LOAD_MANAGED_POLICIES=true", "MOTO_ENABLE_ISO_REGIONS=true", "MOTO_DISABLE_GLOBAL_CORS=true",
		},
		Log:   filepath.Join(dir, "moto.log"),
		Files: []*os.File{socket},
	})
	return err
}

// Stop ends moto, and with it the account.
func (s *Server) Stop() { s.process.Stop() }

// Serve passes a call to moto. A refusal is a response; an error means that moto could not answer.
func (s *Server) Serve(ctx context.Context, call *awsapi.Call) (*awsapi.Response, error) {
	response, err := s.send(ctx, call.Request.Method, call.Request.URL.RequestURI(), call.Request.Header, call.Body)
	switch action := call.Service + ":" + call.Action; {
	case err != nil:
		return nil, err
	case response.Status == http.StatusNotImplemented:
		return nil, awsapi.NotServed(fmt.Sprintf("this %s call (%s)", action, response.Body))
	case response.Status >= http.StatusInternalServerError:
		return nil, fmt.Errorf("moto could not answer %s: %s", action, response.Body)
	}
	return response, nil
}

// Post calls one of the hooks in serve.py, which do what no AWS API can.
func (s *Server) Post(ctx context.Context, hook string, body []byte) error {
	response, err := s.send(ctx, http.MethodPost, "/_sandbox/"+hook, http.Header{}, body)
	if err == nil && response.Status != http.StatusOK {
		return fmt.Errorf("moto's %s hook: %s", hook, response.Body)
	}
	return err
}

func (s *Server) send(ctx context.Context, method, uri string, header http.Header, body []byte) (*awsapi.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+uri, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header.Clone()
	request.Header.Del("Expect")
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("calling moto: %w", err), s.process.Err())
	}
	defer response.Body.Close()
	response.Header.Del("Connection")
	body, err = io.ReadAll(response.Body)
	return &awsapi.Response{Status: response.StatusCode, Header: response.Header, Body: body}, err
}
