// Package pki issues the sandbox's certificates. Keys are made afresh for each sandbox, and an
// authority's key never leaves memory.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

// A Certificate is a certificate with its key and its issuer.
type Certificate struct {
	cert   *x509.Certificate
	key    *ecdsa.PrivateKey
	issuer *Certificate
}

// NewAuthority returns an authority below issuer, or a root if issuer is nil.
func NewAuthority(name string, issuer *Certificate) (*Certificate, error) {
	return issue(issuer, &x509.Certificate{
		Subject:  pkix.Name{CommonName: name},
		IsCA:     true,
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	})
}

// Server returns a certificate for a host name or address.
func (c *Certificate) Server(host string) (*Certificate, error) {
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Slipway sandbox server"},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	return issue(c, template)
}

func issue(issuer *Certificate, template *x509.Certificate) (*Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0)
	template.BasicConstraintsValid = true
	signer := issuer
	if signer == nil {
		signer = &Certificate{cert: template, key: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.cert, key.Public(), signer.key)
	if err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	cert, err := x509.ParseCertificate(der)
	return &Certificate{cert: cert, key: key, issuer: issuer}, err
}

// PEM returns the certificate alone.
func (c *Certificate) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.cert.Raw})
}

// KeyPEM returns the private key.
func (c *Certificate) KeyPEM() ([]byte, error) {
	der, err := x509.MarshalECPrivateKey(c.key)
	return pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), err
}

// Pool returns a pool that trusts this certificate only.
func (c *Certificate) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(c.cert)
	return pool
}

// TLS returns what a server presents: the certificate and its chain without the root.
func (c *Certificate) TLS() *tls.Certificate {
	chain := &tls.Certificate{PrivateKey: c.key}
	for link := c; link.issuer != nil; link = link.issuer {
		chain.Certificate = append(chain.Certificate, link.cert.Raw)
	}
	return chain
}
