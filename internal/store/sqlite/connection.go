package sqlite

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"

	"orderd/internal/store/engine"
)

// maxKeptText bounds a connection's prepared statements by the bytes of their text, which their memory is some 15 times.
// A shop's usual statements take a part of it. Filters and changed columns combine into far more than that.
const maxKeptText = 128 << 10

// connection is a SQLite connection that one goroutine at a time has to itself, with its prepared statements.
type connection struct {
	conn *sqlx.Conn
	// raw is for what database/sql cannot tell: whether a transaction is open, and whether a statement writes.
	raw        *sqlite3.SQLiteConn
	statements map[string]*statement
	keptText   int
	uses       int64
}

type statement struct {
	*sqlx.Stmt

	readOnly bool
	lastUse  int64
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
	c.uses++
	if s := c.statements[query]; s != nil {
		s.lastUse = c.uses
		return s, nil
	}
	probe, err := c.raw.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer probe.Close()
	s := &statement{lastUse: c.uses, readOnly: probe.(*sqlite3.SQLiteStmt).Readonly()} //nolint:forcetypeassert // the driver has no other
	if s.Stmt, err = c.conn.PreparexContext(ctx, query); err != nil {
		return nil, err
	}
	for c.keptText > 0 && c.keptText+len(query) > maxKeptText {
		c.dropOldest()
	}
	c.statements[query] = s
	c.keptText += len(query)
	return s, nil
}

// dropOldest closes the statement that has gone unused for longest.
func (c *connection) dropOldest() {
	oldest := slices.MinFunc(slices.Collect(maps.Keys(c.statements)), func(a, b string) int {
		return cmp.Compare(c.statements[a].lastUse, c.statements[b].lastUse)
	})
	_ = c.statements[oldest].Close() // its error is that of the statement's last run, which was reported then
	delete(c.statements, oldest)
	c.keptText -= len(oldest)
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
