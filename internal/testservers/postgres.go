package testservers

import (
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is a PostgreSQL cluster whose superuser, postgres, needs no password.
type Postgres struct {
	*Server
	BinDir string // holds psql and pgbench too

	databases atomic.Int64
}

// StartPostgres creates a cluster and starts it, with stock settings but for those given as "name=value".
func StartPostgres(settings ...string) (*Postgres, error) {
	binDir, err := postgresBinDir()
	if err != nil {
		return nil, err
	}
	s, err := newServer()
	if err != nil {
		return nil, err
	}
	initdb := s.command(filepath.Join(binDir, "initdb"),
		"-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	if output, err := initdb.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	p := newPostgres(s, binDir, settings)
	return p, p.Start()
}

func newPostgres(s *Server, binDir string, settings []string) *Postgres {
	p := &Postgres{Server: s, BinDir: binDir}
	s.argv = []string{filepath.Join(binDir, "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", s.port(), "-k", ""}
	for _, setting := range settings {
		s.argv = append(s.argv, "-c", setting)
	}
	// PostgreSQL's "fast" and "immediate" shutdowns. SIGKILL would leave its shared memory behind.
	s.stop, s.kill = syscall.SIGINT, syscall.SIGQUIT
	s.ready = func(ctx context.Context) error { return p.Exec(ctx, "SELECT 1") }
	return p
}

// NewDatabase creates an empty database and returns its URL, which has a query that more can be added to with "&".
// It is safe for concurrent use.
func (p *Postgres) NewDatabase() (string, error) {
	name := fmt.Sprintf("orderd_%d", p.databases.Add(1))
	return p.url(name), p.Exec(context.Background(), "CREATE DATABASE "+name)
}

// DropDatabase removes a database that NewDatabase made, and cuts its connections.
func (p *Postgres) DropDatabase(url string) error {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return err
	}
	return p.Exec(context.Background(), "DROP DATABASE "+config.Database+" WITH (FORCE)")
}

func (p *Postgres) url(database string) string {
	return "postgres://postgres@" + p.Addr + "/" + database + "?sslmode=disable"
}

// Exec runs a statement in the database postgres.
func (p *Postgres) Exec(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, p.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// Set changes a setting, given as "name = value", while the server runs. Sessions follow a moment later.
func (p *Postgres) Set(ctx context.Context, setting string) error {
	if err := p.Exec(ctx, "ALTER SYSTEM SET "+setting); err != nil {
		return err
	}
	return p.Exec(ctx, "SELECT pg_reload_conf()")
}

func postgresBinDir() (string, error) {
	// Debian keeps the server's programs off the PATH, in a folder for each major version.
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1]), nil
	}
	initdb, err := lookPath("initdb", "postgresql")
	return filepath.Dir(initdb), err
}
