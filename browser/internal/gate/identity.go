package gate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"net"
	"time"
)

// An Identity is the key with which gates answer Chrome's TLS connections. It
// lives in memory only, and only the Chrome started with its Hash trusts it.
type Identity struct {
	key *ecdsa.PrivateKey
	// Hash is the base64 SHA-256 of the public key.
	Hash string
}

// NewIdentity makes a key.
func NewIdentity() (*Identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	sum := sha256.Sum256(public)
	return &Identity{key, base64.StdEncoding.EncodeToString(sum[:])}, err
}

func (id *Identity) config(host string) *tls.Config {
	return &tls.Config{
		NextProtos: []string{"h2", "http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			template := &x509.Certificate{
				Subject:   pkix.Name{CommonName: "Pillion"},
				NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 1, 0),
			}
			if ip := net.ParseIP(host); ip != nil {
				template.IPAddresses = []net.IP{ip}
			} else {
				template.DNSNames = []string{host}
			}
			der, err := x509.CreateCertificate(rand.Reader, template, template, &id.key.PublicKey, id.key)
			return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: id.key}, err
		},
	}
}
