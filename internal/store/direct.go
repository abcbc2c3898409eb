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

// direct is a statement of the writer. Structs and lists are read through sqlx, as everywhere. Exec and Row, which are nearly
// all that the writer runs, go straight to the driver: database/sql guards a connection against sharing that cannot happen here,
// and that was a tenth of the time of the goroutine that every write waits for.
type direct struct {
	*sqlx.Stmt

	raw      *sqlite3.SQLiteStmt
	readOnly bool
	args     []driver.NamedValue
	values   []driver.Value
}

// statement returns query, prepared once. The driver's own cache skips writes when foreign keys are on.
func (w *writer) statement(ctx context.Context, query string) (*direct, error) {
	if d := w.statements[query]; d != nil {
		return d, nil
	}
	stmt, err := w.conn.PreparexContext(ctx, query)
	if err != nil {
		return nil, err
	}
	raw, err := w.raw.PrepareContext(ctx, query)
	if err != nil {
		return nil, errors.Join(err, stmt.Close()) //nolint:sqlclosecheck // otherwise finalize closes it
	}
	d := &direct{Stmt: stmt, raw: raw.(*sqlite3.SQLiteStmt)} //nolint:forcetypeassert // the driver has no other
	d.readOnly, w.statements[query] = d.raw.Readonly(), d
	return d, nil
}

// finalize closes the statements. SQLite keeps a connection open, and its WAL unmerged, for as long as one is left.
func (w *writer) finalize() (err error) {
	for _, d := range w.statements {
		err = errors.Join(err, d.Close(), d.raw.Close())
	}
	return err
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

func (d *direct) ExecContext(ctx context.Context, args ...any) (sql.Result, error) {
	if err := d.bind(args); err != nil {
		return nil, err
	}
	return d.raw.ExecContext(ctx, d.args)
}

func (d *direct) scanRow(ctx context.Context, row Row, args []any) error {
	if err := d.bind(args); err != nil {
		return err
	}
	rows, err := d.raw.QueryContext(ctx, d.args)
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
