package postgres

import (
	"context"
	"database/sql/driver"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

type pgxConn = stdlib.Conn

// pipeline is a connection that holds back a transaction's statements until an answer is needed, because round trips
// are what a write costs on PostgreSQL. An order's transition takes two: BEGIN, lock and read; then UPDATE, event and COMMIT.
type pipeline struct {
	*pgxConn

	transaction // the latest

	pooled    bool
	connected time.Time
	// uncancellable keeps pgx from cancelling the statement under way when it gives the connection up.
	uncancellable atomic.Bool
}

type transaction struct {
	queue *pgx.Batch // nil except between begin and end
	err   error      // the first failure

	lockWait time.Duration // for any one lock, in this transaction
	locks    []namedLock

	changed      bool // a statement is sure to change a row
	unreplicated bool
}

// namedLock is a call of Lock. Its wait may be spread over several transactions.
type namedLock struct {
	name string
	wait time.Duration
}

// patience is how long the write may wait for a lock in all.
func (t *transaction) patience(name string) time.Duration {
	for _, lock := range t.locks {
		if lock.name == name {
			return min(lock.wait, lockTimeout)
		}
	}
	return lockTimeout
}

func (p *pipeline) begin(deadline time.Time, lockWait time.Duration) error {
	p.transaction = transaction{queue: &pgx.Batch{}, lockWait: lockWait}
	if p.pooled {
		p.queue.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
		p.queue.Queue(settings, true)
	} else {
		p.queue.Queue("BEGIN") // the session has the level already, and naming it again slows each COMMIT
	}
	p.queue.Queue(`SELECT set_config('lock_timeout', $1, true), `+commitSynchronously, strconv.FormatInt(lockWait.Milliseconds(), 10))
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

// end rolls back what was not committed. That includes a failed commit: after an error the server skips the COMMIT behind it.
// If this fails, IsValid has the connection closed, which does the same.
func (p *pipeline) end(ctx context.Context) {
	p.queue = nil
	if conn := p.Conn(); !conn.IsClosed() && conn.PgConn().TxStatus() != 'I' {
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
	if conn := p.Conn(); !conn.IsClosed() {
		_ = conn.PgConn().Conn().SetDeadline(time.Time{})
		p.uncancellable.Store(false)
	}
}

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
		for i, value := range row {
			if numeric, ok := value.(driver.Valuer); ok { // such as a sum, which Scan takes only as text
				if row[i], err = numeric.Value(); err != nil {
					return err
				}
			}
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
