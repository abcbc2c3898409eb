package store

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jmoiron/sqlx"
)

// Tables lists a SQLite database's tables in the order that they were made, which puts each after those it refers to.
// Copying goes by this list, so a new table cannot be forgotten.
func (db *DB) Tables(ctx context.Context) (tables []string, err error) {
	err = db.Read(ctx).Select(&tables, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY rowid`)
	return tables, err
}

// CopyTo copies a SQLite database that nothing else is writing into an empty PostgreSQL one, reads it back to compare,
// and only then commits. It calls progress for each row written, and again for each row compared.
func (db *DB) CopyTo(ctx context.Context, url string, progress func()) error {
	source, ok := db.engine.(*sqlite)
	if !ok {
		return errSQLiteOnly
	}
	tables, err := db.Tables(ctx)
	if err != nil {
		return err
	}
	config, _, err := parsePostgres(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return pgx.BeginFunc(ctx, conn, func(target pgx.Tx) error {
		c := &copier{source: source.pool, target: target, progress: progress}
		if err := c.prepareTarget(ctx, tables); err != nil {
			return err
		}
		for _, table := range tables {
			if err := c.copyTable(ctx, table); err != nil {
				return fmt.Errorf("copying %s: %w", table, err)
			}
		}
		// Query plans must know that the tables are no longer empty.
		_, err := target.Exec(ctx, `ANALYZE `+strings.Join(tables, ", "))
		return err
	})
}

type copier struct {
	source   *sqlx.DB
	target   pgx.Tx
	progress func()
}

// prepareTarget leaves the target with orderd's tables, empty and locked, or refuses it.
func (c *copier) prepareTarget(ctx context.Context, tables []string) error {
	if _, err := c.target.Exec(ctx, `SET LOCAL synchronous_commit = on; SET LOCAL statement_timeout = 0; `+lockSchema); err != nil {
		return err
	}
	rows, _ := c.target.Query(ctx, `SELECT tablename::TEXT FROM pg_tables WHERE schemaname = current_schema()`)
	present, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	if len(present) == 0 {
		if _, err := c.target.Exec(ctx, postgresSchema); err != nil {
			return err
		}
	}
	// A new database has rows in these two, and is empty as long as they are untouched.
	used := map[string]string{"schema_format": fmt.Sprintf(" WHERE version <> %d", format), "counters": " WHERE value <> 0"}
	for _, table := range present {
		filled := !slices.Contains(tables, table)
		if !filled {
			if _, err := c.target.Exec(ctx, `LOCK TABLE `+table); err != nil {
				return err
			}
			if err := c.target.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+table+used[table]+`)`).Scan(&filled); err != nil {
				return err
			}
		}
		if filled {
			return fmt.Errorf("the target is not empty (see its table %s): copy into a new database", table)
		}
	}
	_, err = c.target.Exec(ctx, `DELETE FROM schema_format; DELETE FROM counters`)
	return err
}

func (c *copier) copyTable(ctx context.Context, table string) error {
	rows, err := c.source.QueryxContext(ctx, `SELECT * FROM `+table) //nolint:unqueryvet,sqlclosecheck // all columns; closed below
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	var sent digest
	if _, err := c.target.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		row, err := rows.SliceScan()
		sent.add(row)
		c.progress()
		return row, err
	})); err != nil {
		return err
	}
	if err := c.compare(ctx, table, columns, &sent); err != nil {
		return err
	}
	if !slices.Contains(columns, "id") {
		return nil
	}
	return c.continueIDs(ctx, table)
}

func (c *copier) compare(ctx context.Context, table string, columns []string, sent *digest) error {
	rows, _ := c.target.Query(ctx, `SELECT `+strings.Join(columns, ", ")+` FROM `+table)
	defer rows.Close()
	var stored digest
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return err
		}
		stored.add(row)
		c.progress()
	}
	if err := rows.Err(); err != nil || stored.sum == sent.sum {
		return err
	}
	return errors.New("what PostgreSQL holds differs from what was sent; nothing was kept")
}

// continueIDs starts a table's ids after the highest that SQLite ever gave, deleted rows' included.
func (c *copier) continueIDs(ctx context.Context, table string) error {
	var last int64
	if err := c.source.GetContext(ctx, &last, `SELECT max(COALESCE((SELECT max(id) FROM `+table+`), 0),
		COALESCE((SELECT seq FROM sqlite_sequence WHERE name = ?), 0))`, table); err != nil {
		return err
	}
	_, err := c.target.Exec(ctx, `SELECT setval(pg_get_serial_sequence($1, 'id'), $2, false)`, table, last+1)
	return err
}

// digest sums the hashes of rows, so that their order does not matter.
type digest struct {
	sum  uint64
	text []byte
}

func (d *digest) add(row []any) {
	d.text = d.text[:0]
	for _, value := range row {
		d.text = fmt.Appendf(d.text, "%T %v\x00", value, value)
	}
	hash := sha256.Sum256(d.text)
	d.sum += binary.BigEndian.Uint64(hash[:])
}
