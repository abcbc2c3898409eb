package testservers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

// RedisOptions chooses how clients must connect. The zero value is plain and open.
type RedisOptions struct {
	Password string
	TLS      bool
}

// Redis is a Redis server that stores nothing on disk.
type Redis struct {
	*Server
	URL string // redis:// or rediss://, with the password

	// With TLS, the self-signed certificate: as a file for SSL_CERT_FILE, and as a client's configuration.
	CertFile  string
	TLSConfig *tls.Config
}

// StartRedis starts a Redis server.
func StartRedis(options RedisOptions) (*Redis, error) {
	program, err := lookPath("redis-server", "redis-server")
	if err != nil {
		return nil, err
	}
	s, err := newServer()
	if err != nil {
		return nil, err
	}
	r := &Redis{Server: s}
	address := url.URL{Scheme: "redis", Host: s.Addr}
	s.argv = []string{program, "--bind", "127.0.0.1", "--port", s.port(), "--save", ""}
	if options.Password != "" {
		address.User = url.UserPassword("", options.Password)
		s.argv = append(s.argv, "--requirepass", options.Password)
	}
	if options.TLS {
		if err := r.makeCertificate(); err != nil {
			return nil, err
		}
		address.Scheme = "rediss"
		s.argv = append(s.argv, "--port", "0", "--tls-port", s.port(), "--tls-auth-clients", "no",
			"--tls-cert-file", r.CertFile, "--tls-key-file", r.CertFile)
	}
	r.URL = address.String()
	return r, s.Start()
}

// makeCertificate writes a certificate for 127.0.0.1 and its key into one file.
func (r *Redis) makeCertificate() error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(24 * time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	template.Subject.CommonName = "127.0.0.1"
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	r.TLSConfig = &tls.Config{RootCAs: x509.NewCertPool(), ServerName: "127.0.0.1"}
	r.TLSConfig.RootCAs.AppendCertsFromPEM(certPEM)
	r.CertFile = filepath.Join(r.dir, "cert.pem")
	return os.WriteFile(r.CertFile, append(certPEM, keyPEM...), 0o644) // the server may be another user; the folder is private
}

// Memcached is a memcached server.
type Memcached struct {
	*Server
	URL string // memcached://
}

// StartMemcached starts a memcached server.
func StartMemcached() (*Memcached, error) {
	program, err := lookPath("memcached", "memcached")
	if err != nil {
		return nil, err
	}
	s, err := newServer()
	if err != nil {
		return nil, err
	}
	s.argv = []string{program, "--listen=127.0.0.1", "--port=" + s.port()}
	return &Memcached{Server: s, URL: "memcached://" + s.Addr}, s.Start()
}
