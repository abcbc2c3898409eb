package postgres

import (
	"context"
	"database/sql"

	"orderd/internal/store/engine"
)

// PositionsLock is held by whoever gives events their positions.
const PositionsLock = "event positions"

// LastID returns the highest id that a table has given out or skipped. numbered is false if there is no such table with ids.
func (*DB) LastID(ctx context.Context, from engine.Session, table string) (last int64, numbered bool, err error) {
	var sequence sql.NullString
	if err := engine.Get(ctx, from, &sequence, `SELECT (SELECT pg_get_serial_sequence(attrelid::REGCLASS::TEXT, attname)
		FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = 'id')`, table); err != nil || !sequence.Valid {
		return 0, false, err
	}
	// The rows count too, because logical replication leaves sequences behind.
	err = engine.Get(ctx, from, &last, `SELECT greatest(last_value, (SELECT max(id) FROM `+table+`)) FROM `+sequence.String)
	return last, true, err
}

// SetLastID makes a table's next id last+1. A rollback does not undo that, which only leaves a wider gap.
func (*DB) SetLastID(ctx context.Context, tx engine.Tx, table string, last int64) error {
	return tx.Exec(ctx, `SELECT setval(pg_get_serial_sequence(?, 'id'), ?)`, table, last)
}
