package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"orderd/internal/store/engine"
	"orderd/internal/store/migrations"
)

const (
	schemaLock = `hashtextextended('orderd schema', 0)`
	// An upgrade takes as long as the tables need, and so does the wait for another node's upgrade.
	// The idle timeout still ends the transaction of a node that froze.
	noTimeouts = `SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = '1min'`
)

// setUp creates or upgrades the tables, or checks that neither is needed. name is how errors call the database.
func (e *DB) setUp(ctx context.Context, name string, opts engine.Config) error {
	waiting, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return e.transact(waiting, time.Time{}, lockTimeout, func(tx txSession) error {
		p := tx.pipeline
		script := func(sql string) error { return p.script(ctx, sql) }
		format, err := lockSchema(ctx, tx, script, name)
		switch {
		case err != nil:
			return err
		case format == 0 && !opts.Create:
			return fmt.Errorf("%s is not an orderd database: `orderd serve` sets one up", name)
		case format == 0:
			if err := refuseToHideFormat1(ctx, tx, name); err != nil {
				return err
			}
			if err := script(opts.Schema); err != nil {
				return fmt.Errorf("creating tables in %s: %w", name, err)
			}
			return p.commit(ctx)
		case format >= migrations.Format || !opts.Create:
			return opts.CheckFormat(name, format)
		}
		return migrations.Upgrade{Engine: "postgres", From: format, Script: script, Finish: func() error {
			if err := opts.Upgrade(e, tx); err != nil {
				return err
			}
			if err := script(analyzeOurTables); err != nil {
				return err
			}
			return p.commit(ctx)
		}}.Run(ctx)
	})
}

// analyzeOurTables tells the query planner what the new columns and tables hold. It leaves small tables out,
// because a plan that is made for a small table would be kept while the table grows.
const analyzeOurTables = `DO $$
DECLARE
    ours REGCLASS;
BEGIN
    FOR ours IN SELECT oid FROM pg_class WHERE relkind = 'r' AND pg_relation_size(oid) > 1000000
        AND oid IN (SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND mode = 'AccessExclusiveLock')
    LOOP
        EXECUTE format('ANALYZE %s', ours);
    END LOOP;
END $$`

// lockSchema makes nodes that start together take turns, so the later ones find the work done.
// It returns the database's format, or 0 if orderd's tables are not there.
func lockSchema(ctx context.Context, tx txSession, script func(string) error, name string) (format int, _ error) {
	waiting := time.AfterFunc(time.Second, func() { slog.InfoContext(ctx, "waiting while another node sets up or upgrades the database") })
	err := script(noTimeouts + `; SELECT pg_advisory_xact_lock(` + schemaLock + `)`)
	if waiting.Stop(); err != nil {
		return 0, err
	}
	if err := checkSearchPath(ctx, tx, name); err != nil {
		return 0, err
	}
	var found struct {
		Ours     bool   `db:"ours"`
		Encoding string `db:"encoding"`
	}
	// Only the first schema counts. Tables further along the search path are another installation's.
	if err := engine.Get(ctx, tx, &found, `SELECT current_setting('server_encoding') AS encoding, EXISTS (
		SELECT FROM pg_tables WHERE tablename = 'schema_format' AND schemaname = current_schema()) AS ours`); err != nil {
		return 0, err
	}
	if found.Encoding != "UTF8" && found.Encoding != "SQL_ASCII" {
		return 0, fmt.Errorf("%s is encoded as %s and cannot hold all text: create it with ENCODING 'UTF8'", name, found.Encoding)
	}
	if found.Ours {
		err = engine.Get(ctx, tx, &format, `SELECT version FROM schema_format`)
	}
	return format, err
}

// checkSearchPath refuses a path whose first schema cannot be used. PostgreSQL would silently go on to the next,
// which may hold another shop. The default path begins with the user's name, and that schema is optional.
func checkSearchPath(ctx context.Context, tx txSession, name string) error {
	var skipped []string
	if err := tx.Run(ctx, `SELECT wanted FROM btrim(split_part(current_setting('search_path'), ',', 1)) AS wanted
		WHERE CASE WHEN btrim(wanted, '"') IN ('$user', '') THEN false ELSE (parse_ident(wanted))[1] IS DISTINCT FROM current_schema() END`,
		func(ctx context.Context, s engine.Statement) error { return s.SelectContext(ctx, &skipped) }); err != nil || len(skipped) == 0 {
		return err
	}
	return fmt.Errorf("search_path begins with the schema %s, which %s does not have or this user may not use: "+
		"create it, or take it out of search_path", skipped[0], name)
}

// refuseToHideFormat1 keeps an upgrade from starting an empty shop in front of the real one, which 0.1 found in any schema of the path.
// Only format 1 has the table early_refunds.
func refuseToHideFormat1(ctx context.Context, tx txSession, name string) error {
	var schema string
	const query = `SELECT COALESCE((SELECT relnamespace::REGNAMESPACE::TEXT FROM pg_class WHERE oid = to_regclass('early_refunds')), '')`
	if err := engine.Get(ctx, tx, &schema, query); err != nil || schema == "" {
		return err
	}
	return fmt.Errorf("%s has an older orderd's tables in the schema %s, which is not the first in search_path: "+
		"put it first to upgrade that shop, or take it out to start a new one", name, schema)
}
