package sqlite

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
)

// readConnections is small because reads are short and compete with the writer for cores.
const readConnections = 4

// reads is the connections that only read.
type reads struct {
	pool *sqlx.DB
	// idle holds those that are free. One that is nil is opened when it is first needed.
	idle chan *connection
}

func newReads(pool *sqlx.DB) *reads {
	e := &reads{pool, make(chan *connection, readConnections)}
	for range readConnections {
		e.idle <- nil
	}
	return e
}

// Reads implements engine.Engine.
func (e *DB) Reads() engine.Session { return e.reads }

// Lists implements engine.Engine.
func (e *DB) Lists() engine.Session { return e.reads }

func (e *reads) close() (err error) {
	for range readConnections {
		if c := <-e.idle; c != nil {
			err = errors.Join(err, c.close())
		}
	}
	for range readConnections {
		e.idle <- nil // a late read fails to connect, rather than wait for ever
	}
	return err
}

// Run reads on whichever connection is free.
func (e *reads) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) (err error) {
	// Watching a context costs a goroutine for each query, which is more than these queries cost.
	ctx = context.WithoutCancel(ctx)
	c := <-e.idle
	defer func() { e.idle <- c }()
	if c == nil {
		if c, err = connect(ctx, e.pool); err != nil {
			return engine.Unavailable(err)
		}
	}
	return c.Run(ctx, query, use)
}
