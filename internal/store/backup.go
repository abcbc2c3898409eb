package store

import (
	"context"
	"errors"
	"fmt"
	"os"
)

var errSQLiteOnly = errors.New("this needs a SQLite database")

// VacuumInto writes one moment of a SQLite database to a new, private file. It only reads, so writers go on.
func (db *DB) VacuumInto(ctx context.Context, path string) error {
	e, ok := db.engine.(*sqlite)
	if !ok {
		return errSQLiteOnly
	}
	if err := createPrivate(path, os.O_EXCL); err != nil {
		return err
	}
	_, err := e.pool.ExecContext(ctx, `VACUUM INTO ?`, path)
	return err
}

// CheckFile has SQLite test its own pages and indexes.
func (db *DB) CheckFile(ctx context.Context) error {
	return db.Snapshot(ctx, func(from Reader) error {
		var verdict string
		if err := from.Get(&verdict, `PRAGMA integrity_check(1)`); err != nil || verdict == "ok" {
			return err
		}
		return fmt.Errorf("the file is damaged: %s", verdict)
	})
}
