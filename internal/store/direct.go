package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"github.com/jmoiron/sqlx"
	"github.com/mattn/go-sqlite3"
)

// connection is a SQLite connection that one goroutine at a time has to itself, with its statements.
type connection struct {
	conn       *sqlx.Conn
	raw        *sqlite3.SQLiteConn
	statements map[string]*direct
}

func connect(ctx context.Context, pool *sqlx.DB) (*connection, error) {
	conn, err := pool.Connx(ctx)
	if err != nil {
		return nil, err
	}
	c := &connection{conn: conn, statements: map[string]*direct{}}
	return c, conn.Raw(func(raw any) error {
		c.raw = raw.(*sqlite3.SQLiteConn) //nolint:forcetypeassert // the pool's driver is sqlite3
		return nil
	})
}

// direct is a statement of a connection. Structs and lists are read through sqlx. Exec and Row, which the busiest queries use,
// go straight to the driver: database/sql guards against sharing that cannot happen here, at a tenth of a request's time.
type direct struct {
	*sqlx.Stmt

	raw      *sqlite3.SQLiteStmt
	readOnly bool
	args     []driver.NamedValue
	values   []driver.Value
}

// statement returns query, prepared once. The driver's own cache skips writes when foreign keys are on.
func (c *connection) statement(ctx context.Context, query string) (*direct, error) {
	if d := c.statements[query]; d != nil {
		return d, nil
	}
	stmt, err := c.conn.PreparexContext(ctx, query)
	if err != nil {
		return nil, err
	}
	raw, err := c.raw.PrepareContext(ctx, query)
	if err != nil {
		return nil, errors.Join(err, stmt.Close()) //nolint:sqlclosecheck // otherwise close does
	}
	d := &direct{Stmt: stmt, raw: raw.(*sqlite3.SQLiteStmt)} //nolint:forcetypeassert // the driver has no other
	d.readOnly, c.statements[query] = d.raw.Readonly(), d
	return d, nil
}

// close closes the statements first. SQLite keeps a connection open, and its WAL unmerged, for as long as one is left.
func (c *connection) close() (err error) {
	for _, d := range c.statements {
		err = errors.Join(err, d.Close(), d.raw.Close())
	}
	return errors.Join(err, c.conn.Close())
}

func (d *direct) bind(args []any) error {
	if len(args) != d.raw.NumInput() {
		return fmt.Errorf("a statement with %d parameters got %d", d.raw.NumInput(), len(args))
	}
	d.args = d.args[:0]
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return err
		}
		d.args = append(d.args, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	return nil
}

// result runs a statement whose count of rows or new id is needed.
func (d *direct) result(ctx context.Context, args []any) (sql.Result, error) {
	if err := d.bind(args); err != nil {
		return nil, err
	}
	return d.raw.ExecContext(ctx, d.args)
}

// query takes the statement's first step, in which a write does all of its work.
func (d *direct) query(ctx context.Context, args []any) (driver.Rows, error) {
	if err := d.bind(args); err != nil {
		return nil, err
	}
	return d.raw.QueryContext(ctx, d.args)
}

// exec is a query, for which the driver calls into C once and not once an argument.
func (d *direct) exec(ctx context.Context, args []any) error {
	rows, err := d.query(ctx, args)
	if err != nil {
		return err
	}
	return rows.Close()
}

func (d *direct) scanRow(ctx context.Context, row Row, args []any) error {
	rows, err := d.query(ctx, args)
	if err != nil {
		return err
	}
	if d.values == nil {
		d.values = make([]driver.Value, len(rows.Columns()))
	}
	// Close reports what a statement with RETURNING finds wrong only as it ends.
	switch next, closed := rows.Next(d.values), rows.Close(); {
	case errors.Is(next, io.EOF):
		return ErrNoRows
	case next != nil || closed != nil:
		return errors.Join(next, closed)
	case len(row) != len(d.values):
		return fmt.Errorf("a row of %d columns is read into %d", len(d.values), len(row))
	}
	for i, value := range d.values {
		if err := assign(row[i], value); err != nil {
			return err
		}
	}
	return nil
}

func assign(dest, value any) error {
	switch dest := dest.(type) {
	case *int64:
		return scan(dest, value)
	case *string:
		return scan(dest, value)
	case *[]byte:
		if *dest = nil; value != nil {
			return scan(dest, value)
		}
	case **string:
		if *dest = nil; value != nil {
			*dest = new(string)
			return scan(*dest, value)
		}
	case **Time:
		if *dest = nil; value != nil {
			*dest = new(Time)
			return (*dest).Scan(value)
		}
	case sql.Scanner:
		return dest.Scan(value)
	default:
		return fmt.Errorf("a Row cannot hold a %T", dest)
	}
	return nil
}
