package store

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"orderd/internal/store/engine"
	"orderd/internal/store/postgres"
	"orderd/internal/store/sqlite"
)

// RestoreMark names the counter that a backup has, and a database keeps until its restore is finished.
// Its value is the time of the backup, or 0 if that is unknown.
const RestoreMark = sqlite.RestoreMark

// PositionsLock is the lock to hold while giving an event its position by hand.
const PositionsLock = postgres.PositionsLock

// PositionsWait is longer than the numbering of a batch of events, and than a frozen node's transaction.
const PositionsWait = 10 * time.Second

var createTable = regexp.MustCompile(`CREATE TABLE (\w+)`)

// numbering is how an engine gives out ids.
type numbering interface {
	LastID(ctx context.Context, from engine.Session, table string) (last int64, numbered bool, err error)
	SetLastID(ctx context.Context, tx engine.Tx, table string, last int64) error
}

// LastIDs returns, for each table whose ids callers see, the highest that was given out or skipped.
// The tables come from the schema, so a new one cannot be forgotten, and another program's is left out.
func (db *DB) LastIDs(from Reader) (map[string]int64, error) {
	ids := map[string]int64{}
	for _, match := range createTable.FindAllStringSubmatch(postgresSchema, -1) {
		table := match[1]
		if table == "events" || table == "idempotency_keys" {
			continue
		}
		last, numbered, err := db.numbering().LastID(from.ctx, from.session, table)
		if err != nil {
			return nil, err
		}
		if numbered {
			ids[table] = last
		}
	}
	return ids, nil
}

// SkipIDs leaves out the next n ids of each of those tables.
func (db *DB) SkipIDs(tx *Tx, n int64) error {
	ids, err := db.LastIDs(tx.Reader)
	if err != nil {
		return err
	}
	for table, last := range ids {
		if err := db.numbering().SetLastID(tx.ctx, tx.tx, table, last+n); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) numbering() numbering { //nolint:ireturn // each engine has its own
	return db.engine.(numbering) //nolint:forcetypeassert // both engines are one
}

// Replace puts a new SQLite database at path, unless a server has the old one open. prepare makes the new one, at the name
// that it is given. The old files go into a new folder, whose name is returned, or "" if there were none.
func Replace(path string, prepare func(staged string) error) (aside string, _ error) {
	if notAPath.MatchString(path) || strings.Contains(path, "://") {
		return "", errors.New("the database must be a SQLite file's path")
	}
	return sqlite.Replace(path, prepare)
}
