package sqlite

import (
	"context"
	"fmt"
	"regexp"

	"orderd/internal/store/engine"
)

// rowID matches the column in which SQLite numbers a table's rows.
var rowID = regexp.MustCompile(`(?i)(\bid\s+INTEGER\s+(?:NOT NULL\s+)?PRIMARY KEY)(?: AUTOINCREMENT)?`)

// LastID returns the highest id that a table has given out or skipped. numbered is false if there is no such table with ids.
func (*DB) LastID(ctx context.Context, from engine.Session, table string) (last int64, numbered bool, err error) {
	const isNumbered = `SELECT count(*) = 1 AND min(name = 'id' AND type = 'INTEGER') FROM pragma_table_info(?) WHERE pk > 0`
	if err := engine.Get(ctx, from, &numbered, isNumbered, table); err != nil || !numbered {
		return 0, false, err
	}
	err = engine.Get(ctx, from, &last, `SELECT max(COALESCE((SELECT max(id) FROM `+table+`), 0),
		COALESCE((SELECT seq FROM sqlite_sequence WHERE name = ?), 0))`, table)
	return last, true, err
}

// SetLastID makes a table's next id last+1.
//
// SQLite takes that number only for a table with AUTOINCREMENT, which costs each insert a second write, and which most
// tables therefore lack until their first restore. The word changes nothing on disk, so it is edited into the schema,
// by the steps that https://sqlite.org/lang_altertable.html#otheralter gives for such changes.
func (e *DB) SetLastID(ctx context.Context, tx engine.Tx, table string, last int64) error {
	var found struct {
		SQL     string `db:"sql"`
		Version int64  `db:"schema_version"`
	}
	const read = `SELECT sql, schema_version FROM sqlite_schema, pragma_schema_version WHERE type = 'table' AND name = ?`
	if err := engine.Get(ctx, tx, &found, read, table); err != nil {
		return err
	}
	if !rowID.MatchString(found.SQL) {
		return fmt.Errorf("the table %s does not begin with id INTEGER PRIMARY KEY", table)
	}
	// These pragmas act when they are prepared, so they cannot be among the writer's kept statements.
	e.writer.wrote = true
	_, err := e.writer.conn.ExecContext(ctx, fmt.Sprintf(`
		PRAGMA writable_schema = ON;
		UPDATE sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?;
		PRAGMA schema_version = %d;
		PRAGMA writable_schema = RESET;
		DELETE FROM sqlite_sequence WHERE name = ?;
		INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)`, found.Version+1),
		rowID.ReplaceAllString(found.SQL, "$1 AUTOINCREMENT"), table, table, table, last)
	return err
}
