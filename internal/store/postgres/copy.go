package postgres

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

	"orderd/internal/store/engine"
	"orderd/internal/store/migrations"
)

// Copy is the move of a SQLite database into PostgreSQL.
type Copy struct {
	// Source reads the SQLite database, and Tables are its tables, each after those that it refers to.
	Source engine.Session
	Tables []string
	// Schema creates the target's tables.
	Schema   string
	Progress func()

	target pgx.Tx
}

// Into copies into the empty database at url, reads each table back to compare, and only then commits.
func (c *Copy) Into(ctx context.Context, url string) error {
	config, _, err := parseURL(url)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, writable(config))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return pgx.BeginFunc(ctx, conn, func(target pgx.Tx) error {
		c.target = target
		if err := c.prepareTarget(ctx); err != nil {
			return err
		}
		for _, table := range c.Tables {
			copyRows := func(rows *sqlx.Rows) error { return c.copyTable(ctx, table, rows) }
			if err := engine.Rows(ctx, c.Source, `SELECT * FROM `+table, nil, copyRows); err != nil { //nolint:unqueryvet // every column is copied
				return fmt.Errorf("copying %s: %w", table, err)
			}
		}
		// Query plans must know that the tables are no longer empty.
		_, err := target.Exec(ctx, `ANALYZE `+strings.Join(c.Tables, ", "))
		return err
	})
}

// prepareTarget leaves the target with orderd's tables, empty and locked, or refuses it.
func (c *Copy) prepareTarget(ctx context.Context) error {
	const begin = `SET LOCAL statement_timeout = 0; SELECT ` + commitSynchronously + `, pg_advisory_xact_lock(` + schemaLock + `)`
	if _, err := c.target.Exec(ctx, begin); err != nil {
		return err
	}
	rows, _ := c.target.Query(ctx, `SELECT tablename::TEXT FROM pg_tables WHERE schemaname = current_schema()`)
	present, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	if len(present) == 0 {
		if _, err := c.target.Exec(ctx, c.Schema); err != nil {
			return err
		}
	}
	// A new database has rows in these, once a server has started on it. It counts as empty until it has given out a fence.
	used := map[string]string{
		"schema_format":    fmt.Sprintf(" WHERE version <> %d", migrations.Format),
		"counters":         " WHERE name = 'fence' AND value <> 0",
		"ship_transitions": " WHERE false",
	}
	for _, table := range present {
		filled := !slices.Contains(c.Tables, table)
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
	_, err = c.target.Exec(ctx, `DELETE FROM schema_format; DELETE FROM counters; DELETE FROM ship_transitions`)
	return err
}

func (c *Copy) copyTable(ctx context.Context, table string, rows *sqlx.Rows) error {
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
		c.Progress()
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

func (c *Copy) compare(ctx context.Context, table string, columns []string, sent *digest) error {
	rows, _ := c.target.Query(ctx, `SELECT `+strings.Join(columns, ", ")+` FROM `+table)
	defer rows.Close()
	var stored digest
	for rows.Next() {
		row, err := rows.Values()
		if err != nil {
			return err
		}
		stored.add(row)
		c.Progress()
	}
	if err := rows.Err(); err != nil || stored.sum == sent.sum {
		return err
	}
	return errors.New("what PostgreSQL holds differs from what was sent; nothing was kept")
}

// continueIDs starts a table's ids after the highest that SQLite ever gave, deleted rows' included.
func (c *Copy) continueIDs(ctx context.Context, table string) error {
	var last int64
	if err := engine.Get(ctx, c.Source, &last, `SELECT max(COALESCE((SELECT max(id) FROM `+table+`), 0),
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
