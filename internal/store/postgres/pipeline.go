package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"orderd/internal/store/migrations"
)

const (
	// idleTimeout ends the transaction of a frozen node, which frees its locks.
	idleTimeout = 5 * time.Second
	// lockTimeout is longer, so that a write outwaits a frozen node's row locks.
	lockTimeout = idleTimeout + time.Second
)

// settings has one parameter: true to last for the transaction, false for the session.
// A synchronous_commit that is stronger than on, for replicas, is kept. tcp_user_timeout ends a frozen node's transaction
// when the server is stuck in sending to it. orderd.format gets a write past the triggers that stop older nodes.
var settings = fmt.Sprintf(`SELECT set_config('lock_timeout', '%d', $1),
	set_config('idle_in_transaction_session_timeout', '%[2]d', $1), set_config('tcp_user_timeout', '%[2]d', $1),
	set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), $1),
	set_config('default_transaction_isolation', 'read committed', $1), set_config('orderd.format', '%d', $1)`,
	lockTimeout.Milliseconds(), idleTimeout.Milliseconds(), migrations.Format)

type pipelineConnector struct{ driver.Connector }

// Connect makes the settings once, if the session is ours alone. Behind a pooler it is not, and each transaction makes them.
// A pooler shows itself by announcing another process id than the server's.
func (c pipelineConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	p := &pipeline{pgxConn: conn.(*stdlib.Conn)} //nolint:forcetypeassert // the connector is stdlib's
	var server uint32
	err = p.Conn().QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&server)
	if p.pooled = server != p.Conn().PgConn().PID(); err == nil && !p.pooled {
		_, err = p.Conn().Exec(ctx, settings, false)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

type pgxConn = stdlib.Conn

// pipeline is a connection that holds back a transaction's statements until an answer is needed, because round trips
// are what a write costs on PostgreSQL. An order's transition takes two: BEGIN, lock and read; then UPDATE, event and COMMIT.
type pipeline struct {
	*pgxConn

	pooled bool
	queue  *pgx.Batch // nil except between begin and end
	err    error      // the transaction's first failure
}

func (p *pipeline) begin(deadline time.Time) error {
	p.queue, p.err = &pgx.Batch{}, nil
	if p.pooled {
		p.queue.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
		p.queue.Queue(settings, true)
	} else {
		p.queue.Queue("BEGIN") // the session has the level already, and naming it again slows each COMMIT
	}
	return p.Conn().PgConn().Conn().SetDeadline(deadline)
}

func (p *pipeline) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if p.queue == nil {
		return p.pgxConn.ExecContext(ctx, query, args)
	}
	p.enqueue(query, args)
	return driver.ResultNoRows, nil
}

func (p *pipeline) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if p.queue == nil {
		return p.pgxConn.QueryContext(ctx, query, args)
	}
	var result fetchedRows
	p.enqueue(query, args).Query(result.fetch)
	return &result, p.flush(ctx)
}

// script runs a text of several statements, which cannot be part of a batch.
func (p *pipeline) script(ctx context.Context, sql string) error {
	if p.flush(ctx) == nil {
		_, p.err = p.Conn().Exec(ctx, sql)
	}
	return p.err
}

func (p *pipeline) commit(ctx context.Context) error {
	var outcome string
	p.queue.Queue("COMMIT").Fn = func(results pgx.BatchResults) error {
		tag, err := results.Exec()
		outcome = tag.String()
		return err
	}
	err := p.flush(ctx)
	if err == nil && outcome != "COMMIT" {
		err = errors.New("PostgreSQL rolled the transaction back at COMMIT")
	}
	return err
}

// end rolls back what was not committed. That includes a failed commit: after an error the server skips the COMMIT behind it.
// If this fails, IsValid has the connection closed, which does the same.
func (p *pipeline) end(ctx context.Context) {
	p.queue = nil
	if conn := p.Conn(); !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
	if conn := p.Conn(); !conn.IsClosed() {
		_ = conn.PgConn().Conn().SetDeadline(time.Time{})
	}
}

// IsValid has the pool close a connection that failed to end its transaction, rather than keep its locks.
func (p *pipeline) IsValid() bool { return !p.Conn().IsClosed() && p.Conn().PgConn().TxStatus() == 'I' }

func (p *pipeline) enqueue(query string, args []driver.NamedValue) *pgx.QueuedQuery {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg.Value
	}
	return p.queue.Queue(query, values...)
}

// CheckNamedValue has database/sql convert arguments, as it does for SQLite. That also copies what pointers point to
// before the statement is queued.
func (p *pipeline) CheckNamedValue(*driver.NamedValue) error { return driver.ErrSkip }

// flush sends nothing after a failure. A batch that could not be prepared never sent its BEGIN,
// and whatever followed would be committed on its own.
func (p *pipeline) flush(ctx context.Context) error {
	batch := p.queue
	p.queue = &pgx.Batch{}
	if p.err == nil && batch.Len() > 0 {
		p.err = p.Conn().SendBatch(ctx, batch).Close()
	}
	return p.err
}

// fetchedRows is a result read whole, so that the connection is free for the next statement.
type fetchedRows struct {
	columns []string
	rows    [][]any
}

func (f *fetchedRows) fetch(rows pgx.Rows) error {
	for _, field := range rows.FieldDescriptions() {
		f.columns = append(f.columns, field.Name)
	}
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return err
		}
		f.rows = append(f.rows, row)
	}
	return rows.Err()
}

func (f *fetchedRows) Columns() []string { return f.columns }

func (f *fetchedRows) Close() error { return nil }

func (f *fetchedRows) Next(dest []driver.Value) error {
	if len(f.rows) == 0 {
		return io.EOF
	}
	for i, value := range f.rows[0] {
		dest[i] = value
	}
	f.rows = f.rows[1:]
	return nil
}
