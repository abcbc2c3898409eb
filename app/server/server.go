// Package server wires the features together, serves them, and stops them in order.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"orderd/app/admin"
	"orderd/internal/httpapi"
	"orderd/internal/limits"
	"orderd/internal/store"
	"orderd/workflow"
)

const (
	// A client that is slower than this holds a connection, and perhaps a body's memory, for nothing.
	headerTimeout = 10 * time.Second
	bodyTimeout   = 30 * time.Second
	// idleTimeout is longer than the minute of common load balancers, so that they close first and never hit a closing connection.
	idleTimeout = 2 * time.Minute
	// maxHeaders leaves room for a browser's cookies.
	maxHeaders = 32 << 10
	// stopTimeout keeps the exit within 5 s of the signal, whatever a client or the database is doing.
	stopTimeout = 4 * time.Second
)

// Config is everything that a server is told.
type Config struct {
	Listen string
	// DB is a SQLite path or a postgres:// URL, and Schema is the text of schema.sql.
	DB, Schema    string
	KV            string
	Workflow      *workflow.Workflow
	LockWait      time.Duration
	CORSOrigins   []string
	Limits        limits.Config
	WebhookAllow  []netip.Prefix
	AdminKey      string
	StripeSecrets []string
	// Stdout gets the greeting, and Stderr the log.
	Stdout, Stderr io.Writer
}

// Run serves until ctx ends. It then answers the requests in flight, and returns.
func Run(ctx context.Context, config *Config) error {
	log := newLogWriter(config.Stderr)
	defer log.flush()
	config.Stderr = log
	slog.SetDefault(slog.New(slog.NewJSONHandler(log, nil)))

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := make(chan error, 1)
	go func() { done <- run(ctx, config) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(stopTimeout):
		// What was acknowledged is on disk, and what was not may be repeated.
		slog.WarnContext(ctx, "stopping without waiting longer for slow requests")
		return nil
	}
}

func run(ctx context.Context, config *Config) (err error) {
	// This comes before the rest of --kv's checks, so that a refused start leaves no tables behind.
	if config.KV == "memory" && store.IsPostgres(config.DB) {
		return errors.New("--kv: memory cannot be used with PostgreSQL, because each node would count alone; use sql or redis://")
	}
	db, err := store.Open(ctx, store.Options{Source: config.DB, Schema: config.Schema, Create: true, Exclusive: true, Upgrade: upgradeSteps})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if restored, err := admin.FinishRestore(ctx, db); err != nil {
		return err
	} else if restored {
		slog.WarnContext(ctx, "this database comes from a backup, so its ids, positions and fences have jumped. "+
			"For the time since the backup: resend Stripe's events, repeat erasures, and revoke keys again")
	}
	if db.Shared() {
		config.KV = cmp.Or(config.KV, "sql")
	} else {
		config.KV = cmp.Or(config.KV, "memory")
		addProcessors()
	}
	records, err := openKV(config.KV, db)
	if err != nil {
		return err
	}
	defer records.Close()
	a, err := assemble(ctx, config, db, records)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Listen)
	if err != nil {
		return fmt.Errorf("%w: choose another address with --listen", err)
	}
	defer listener.Close()
	if err := greet(ctx, config, a.auth, listener.Addr()); err != nil {
		return err
	}
	return a.serve(ctx, listener)
}

func (a *app) serve(ctx context.Context, listener net.Listener) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for _, work := range a.workers {
		workers.Go(func() { work(ctx) })
	}
	server := &http.Server{
		Handler:           a.handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       bodyTimeout,
		WriteTimeout:      httpapi.WriteTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaders,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
