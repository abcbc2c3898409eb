package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"orderd/internal/store/engine"
)

// A COMMIT is on the primary's disk before it waits for a synchronous standby. If that wait is cut short, by our deadline,
// an operator or a restart, its rows become visible though the standby lacks them. This file keeps such a write,
// and any repeat that finds its rows, from being acknowledged.

const (
	// commitSynchronously overrides off, and keeps any other level. It is set for each transaction,
	// because a session that has set its own level no longer follows the server's.
	commitSynchronously = `set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`
	// touchLog makes COMMIT wait for the standby, which a transaction that wrote nothing would not do.
	// The log is replicated in order, so the standby then has everything that the transaction has read.
	touchLog = `SELECT pg_logical_emit_message(true, 'orderd', '')`
)

// commit returns nil once the transaction, and all that it has read, is as safe as the server's settings ask.
func (p *pipeline) commit(ctx context.Context) error {
	if !p.changed {
		p.queue.Queue(touchLog)
	}
	var outcome string
	p.queue.Queue("COMMIT").Fn = func(results pgx.BatchResults) error {
		tag, err := results.Exec()
		outcome = tag.String()
		return err
	}
	switch err := p.flush(ctx); {
	case err != nil:
		return err
	case outcome != "COMMIT":
		return errors.New("PostgreSQL rolled the transaction back at COMMIT")
	case p.unreplicated:
		return engine.Unavailable(errors.New("the wait for the synchronous standby was cancelled"))
	}
	return nil
}

// notice looks for the warning that is all that tells a cancelled wait from a success. Its text depends on the
// server's language, and it has no code of its own.
func (p *pipeline) notice(_ *pgconn.PgConn, n *pgconn.Notice) {
	if n.SeverityUnlocalized == "WARNING" && n.Routine == "SyncRepWaitForLSN" {
		p.unreplicated = true
	}
}
