package sqlite

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jmoiron/sqlx"

	"orderd/internal/store/engine"
	"orderd/internal/store/migrations"
)

// upgrade runs before the writer's loop starts. If it fails, the caller closes the connection, which rolls it back.
func (e *DB) upgrade(ctx context.Context, from int, opts engine.Config) error {
	slog.InfoContext(ctx, "backing up the database before its upgrade")
	backup, err := e.backupBeside(ctx, from)
	if err != nil {
		return fmt.Errorf("%s was not upgraded, because no backup could be made beside it: %w", e.writer.path, err)
	}
	slog.InfoContext(ctx, "a checked backup of the old format is beside the database", "backup", backup)

	w := e.writer
	script := func(sql string) error {
		_, err := w.conn.ExecContext(ctx, sql)
		return err
	}
	// Rebuilding a table needs foreign keys off, which SQLite allows only outside a transaction.
	// Temporary data goes to disk, because sorting for a new index would take memory for every row.
	// Without legacy_alter_table, a shop's own view of a table would stop the new table from taking the old one's name.
	if err := script(`PRAGMA foreign_keys = 0; PRAGMA temp_store = 1; PRAGMA legacy_alter_table = 1`); err != nil {
		return err
	}
	if w.begin(ctx); w.broken != nil {
		return w.explain(w.broken)
	}
	if err := (migrations.Upgrade{Engine: "sqlite", From: from, Script: script, Finish: func() error {
		if err := e.resetStatistics(ctx); err != nil {
			return err
		}
		if err := opts.Upgrade(e, w); err != nil {
			return err
		}
		if err := w.checkForeignKeys(ctx); err != nil {
			return err
		}
		w.commit(ctx)
		return w.broken
	}}).Run(ctx); err != nil {
		return err
	}
	w.trimWAL(ctx)
	return w.setPragmas(ctx, false)
}

func (w *writer) checkForeignKeys(ctx context.Context) error {
	var orphans []string
	const query = `SELECT 'a row of ' || "table" || ' refers to a missing row of ' || parent FROM pragma_foreign_key_check LIMIT 1`
	if err := w.conn.SelectContext(ctx, &orphans, query); err != nil || len(orphans) == 0 {
		return err
	}
	return fmt.Errorf("%s: PRAGMA foreign_key_check in sqlite3 lists such rows", orphans[0])
}

// resetStatistics gives the query planner the fixed statistics that a new database has.
func (e *DB) resetStatistics(ctx context.Context) error {
	var rows string
	if err := e.askSchema(ctx, func(empty *sqlx.DB) error {
		return empty.GetContext(ctx, &rows, `SELECT json_group_array(json_array(tbl, idx, stat)) FROM sqlite_stat1`)
	}); err != nil {
		return err
	}
	_, err := e.writer.conn.ExecContext(ctx, `ANALYZE sqlite_schema; DELETE FROM sqlite_stat1;
		INSERT INTO sqlite_stat1 SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?); ANALYZE sqlite_schema`, rows)
	return err
}

// Tables lists the tables of the schema, each after those that it refers to.
func (e *DB) Tables(ctx context.Context) (tables []string, err error) {
	err = e.askSchema(ctx, func(empty *sqlx.DB) error {
		// A table's depth is its longest chain of foreign keys. The bound would end a cycle.
		return empty.SelectContext(ctx, &tables, `
			WITH RECURSIVE chain (name, reached, depth) AS (
				SELECT name, name AS reached, 0 FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'
				UNION SELECT name, k."table", depth + 1 FROM chain, pragma_foreign_key_list(reached) k WHERE k."table" <> reached AND depth < 100
			) SELECT name FROM chain GROUP BY name ORDER BY max(depth), name`)
	})
	return tables, err
}

// askSchema runs ask on a new database in memory.
func (e *DB) askSchema(ctx context.Context, ask func(empty *sqlx.DB) error) error {
	empty, err := sqlx.Open("sqlite3", ":memory:")
	if err != nil {
		return err
	}
	defer empty.Close()
	if _, err := empty.ExecContext(ctx, e.schema); err != nil {
		return err
	}
	return ask(empty)
}
