package testservers

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
)

// PgBouncer pools transactions in front of one PostgreSQL database.
type PgBouncer struct {
	*Server
	URL string
}

// StartPgBouncer starts a PgBouncer that has a single connection to database, so that all its clients share one session.
func StartPgBouncer(database string) (*PgBouncer, error) {
	program, err := lookPath("/usr/sbin/pgbouncer", "pgbouncer")
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(database)
	if err != nil {
		return nil, err
	}
	s, err := newServer()
	if err != nil {
		return nil, err
	}
	config := filepath.Join(s.dir, "pgbouncer.ini")
	if err := os.WriteFile(config, fmt.Appendf(nil, "[databases]\n* = host=%s port=%s user=%s\n[pgbouncer]\n"+
		"listen_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n",
		address.Hostname(), address.Port(), address.User.Username(), s.port()), 0o644); err != nil {
		return nil, err
	}
	s.argv, address.Host = []string{program, config}, s.Addr
	return &PgBouncer{Server: s, URL: address.String()}, s.Start()
}
