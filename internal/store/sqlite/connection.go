package sqlite

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"orderd/internal/store/engine"
)

// connection is a SQLite connection that one goroutine at a time has to itself, with its prepared statements.
type connection struct {
	conn *sqlx.Conn
	// raw is for what database/sql cannot tell: whether a transaction is open, and whether a statement writes.
	raw        *sqlite3.SQLiteConn
	statements map[string]*statement
}

type statement struct {
	*sqlx.Stmt

	readOnly bool
}

func connect(ctx context.Context, pool *sqlx.DB) (*connection, error) {
	conn, err := pool.Connx(ctx)
	if err != nil {
		return nil, err
	}
	c := &connection{conn: conn, statements: map[string]*statement{}}
	return c, conn.Raw(func(raw any) error {
		c.raw = raw.(*sqlite3.SQLiteConn) //nolint:forcetypeassert // the pool's driver is sqlite3
		return nil
	})
}

// prepare prepares query once, and keeps it. The driver's own cache skips writes when foreign keys are on.
func (c *connection) prepare(ctx context.Context, query string) (*statement, error) {
	if s := c.statements[query]; s != nil {
		return s, nil
	}
	probe, err := c.raw.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer probe.Close()
	s := &statement{readOnly: probe.(*sqlite3.SQLiteStmt).Readonly()} //nolint:forcetypeassert // the driver has no other
	if s.Stmt, err = c.conn.PreparexContext(ctx, query); err != nil {
		return nil, err
	}
	c.statements[query] = s
	return s, nil
}

// Run is for reads. The writer has a Run of its own.
func (c *connection) Run(ctx context.Context, query string, use func(context.Context, engine.Statement) error) error {
	s, err := c.prepare(ctx, query)
	if err == nil {
		err = use(ctx, s.Stmt)
	}
	if code := codeOf(err); code != 0 && code != sqlite3.ErrError { // ErrError is a mistake in the query
		return engine.Unavailable(err)
	}
	return err
}

// close closes the statements first. SQLite keeps a connection open, and its WAL unmerged, for as long as one is left.
func (c *connection) close() (err error) {
	for _, s := range c.statements {
		err = errors.Join(err, s.Close())
	}
	return errors.Join(err, c.conn.Close())
}

// codeOf is 0 for an error that is not SQLite's.
func codeOf(err error) sqlite3.ErrNo {
	cause, _ := errors.AsType[sqlite3.Error](err)
	return cause.Code
}
