package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"orderd/internal/store/migrations"
)

// obstacle says why writes cannot succeed, or is empty. A standby's transactions are read-only too.
const obstacle = `SELECT CASE
	WHEN current_setting('transaction_read_only') = 'on' THEN 'PostgreSQL is read-only, or a standby'
	WHEN (SELECT version FROM schema_format) > $1 THEN 'a newer orderd has upgraded the database'
	WHEN current_setting('synchronous_standby_names') <> '' AND current_setting('synchronous_commit') <> 'local' AND (
		NOT EXISTS (SELECT FROM pg_stat_replication)
		OR EXISTS (SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query_start < now() - INTERVAL '5s')
	) THEN 'commits wait for a synchronous standby that is away'
	ELSE '' END`

// Probe asks whether writes can succeed. It has a connection of its own, so a pool that is busy does not show in it.
// It is for one goroutine at a time, and its connection lasts as long as the process.
type Probe struct {
	config *pgx.ConnConfig
	conn   *pgx.Conn
}

// NewProbe returns a probe of the host that takes writes.
func (e *DB) NewProbe() *Probe { return &Probe{config: writable(e.config)} }

// Ready returns nil if writes can succeed.
func (p *Probe) Ready(ctx context.Context) error {
	// A connection that was kept may have died, or be to a server that is no longer the primary.
	if p.conn != nil && p.ask(ctx) == nil {
		return nil
	}
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return err
	}
	p.conn = conn
	return p.ask(ctx)
}

// ask keeps the connection only after a good answer.
func (p *Probe) ask(ctx context.Context) error {
	var reason string
	err := p.conn.QueryRow(ctx, obstacle, migrations.Format).Scan(&reason)
	if err == nil && reason != "" {
		err = errors.New(reason)
	}
	if err != nil {
		_ = p.conn.Close(ctx) // it may be closed already
		p.conn = nil
	}
	return err
}
