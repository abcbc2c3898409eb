package sqlite

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// readConnections is small because reads are short and compete with the writer for cores.
const readConnections = 4

// reads is the connections that only read. Short reads have some to themselves, so that they never queue behind a list.
type reads struct{ short, long readers }

// readers is a fixed number of connections.
type readers struct {
	pool *sqlx.DB
	// idle holds those that are free. One that is nil is opened when it is first needed.
	idle chan *connection
	// interrupt stops a running query when its context ends. That costs a goroutine, which is more than a short read costs.
	interrupt bool
}

func newReads(pool *sqlx.DB) *reads {
	e := &reads{
		short: readers{pool: pool, idle: make(chan *connection, readConnections)},
		long:  readers{pool: pool, idle: make(chan *connection, engine.ListConnections), interrupt: true},
	}
	e.short.fill()
	e.long.fill()
	return e
}

// Reads implements engine.Engine.
func (e *DB) Reads() engine.Session { return &e.reads.short }

// Lists implements engine.Engine.
func (e *DB) Lists() engine.Session { return &e.reads.long }

func (e *reads) close() error { return errors.Join(e.short.close(), e.long.close()) }

func (r *readers) fill() {
	for range cap(r.idle) {
		r.idle <- nil
	}
}

func (r *readers) close() (err error) {
	for range cap(r.idle) {
		if c := <-r.idle; c != nil {
			err = errors.Join(err, c.close())
		}
	}
	r.fill() // a late read fails to connect, rather than wait for ever
	return err
}

// Run reads on whichever connection is free. It does not begin a query for a caller that has left.
func (r *readers) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	var c *connection
	select {
	case c = <-r.idle:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { r.idle <- c }()
	if !r.interrupt {
		ctx = context.WithoutCancel(ctx)
	}
	if c == nil {
		if c, err = connect(context.WithoutCancel(ctx), r.pool); err != nil {
			return engine.Unavailable(err)
		}
	}
	return c.Run(ctx, query, use)
}
