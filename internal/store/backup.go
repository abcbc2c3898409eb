package store

import (
	"context"
	"errors"

	"orderd/internal/store/engine"
	"orderd/internal/store/migrations"
	"orderd/internal/store/postgres"
	"orderd/internal/store/sqlite"
)

var errSQLiteOnly = errors.New("this needs a SQLite database")

// Outdated reports whether the database has an older format, which only Options.AnyFormat lets in.
func (db *DB) Outdated(ctx context.Context) (bool, error) {
	var format int
	err := db.Read(ctx).Get(&format, `SELECT version FROM schema_format`)
	return err == nil && format < migrations.Format, err
}

// Backup writes one moment of a SQLite database to a new, private file, and has SQLite check that file. Writers go on.
func (db *DB) Backup(ctx context.Context, path string) error {
	source, ok := db.engine.(*sqlite.DB)
	if !ok {
		return errSQLiteOnly
	}
	return source.Backup(ctx, path)
}

// Tables lists orderd's tables in a SQLite database, each after those that it refers to. It needs Options.Schema.
// Copying goes by this list, so a new table cannot be forgotten, and another program's table is left out.
func (db *DB) Tables(ctx context.Context) ([]string, error) {
	source, ok := db.engine.(*sqlite.DB)
	if !ok {
		return nil, errSQLiteOnly
	}
	return source.Tables(ctx)
}

// CopyTo copies a SQLite database that nothing else is writing into an empty PostgreSQL one, reads it back to compare,
// and only then commits. It calls progress for each row written, and again for each row compared.
func (db *DB) CopyTo(ctx context.Context, url string, progress func()) error {
	tables, err := db.Tables(ctx)
	if err != nil {
		return err
	}
	return db.engine.Snapshot(ctx, func(source engine.Session) error {
		move := postgres.Copy{Source: source, Tables: tables, Schema: postgresSchema, Progress: progress}
		return move.Into(ctx, url)
	})
}
