package importer

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"
	_ "github.com/mattn/go-sqlite3" // the driver
)

const scratchSchema = `
	CREATE TABLE seen    (key TEXT PRIMARY KEY, row INTEGER NOT NULL) WITHOUT ROWID; -- what may be in the file only once
	CREATE TABLE shelved (name TEXT NOT NULL, value BLOB NOT NULL);                  -- Go values, to be taken out again by name
	CREATE INDEX shelved_name ON shelved (name);
	CREATE TABLE counts  (sku TEXT NOT NULL UNIQUE, units INTEGER NOT NULL, row INTEGER NOT NULL, invalid INTEGER NOT NULL)`

// scratch holds all that grows with the file. It is a SQLite database without a name, which SQLite keeps in a small cache
// and in a temporary file. That file is deleted as it is opened, so no customer's data is left behind by an import that is killed.
type scratch struct {
	*sqlx.Tx

	pool       *sqlx.DB
	insertSeen *sqlx.Stmt
}

func openScratch(ctx context.Context) (*scratch, error) {
	pool, err := sqlx.Open("sqlite3", "")
	if err != nil {
		return nil, err
	}
	s := &scratch{pool: pool}
	// Each connection has a database of its own, and the transaction keeps to one. It is never committed.
	if s.Tx, err = pool.BeginTxx(context.WithoutCancel(ctx), nil); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	if _, err = s.ExecContext(ctx, scratchSchema); err == nil {
		s.insertSeen, err = s.PreparexContext(ctx, `INSERT OR IGNORE INTO seen (key, row) VALUES (?, ?)`)
	}
	if err != nil {
		s.close()
	}
	return s, err
}

func (s *scratch) close() {
	_ = s.Rollback() // nothing in it is wanted any more
	_ = s.pool.Close()
}

// explainScratch tells a full temporary folder from a full database.
func explainScratch(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the import's temporary file (TMPDIR sets its folder): %w", err)
}

// see notes that a row has key. It returns the row that had it before, or 0.
func (s *scratch) see(key string, row int) (earlier int, _ error) {
	result, err := s.insertSeen.Exec(key, row) //nolint:noctx // it takes microseconds
	if err != nil {
		return 0, explainScratch(err)
	}
	if added, _ := result.RowsAffected(); added == 0 {
		err = s.Get(&earlier, `SELECT row FROM seen WHERE key = ?`, key)
	}
	return earlier, explainScratch(err)
}

// shelve keeps a value, of which only the exported fields come back.
func (s *scratch) shelve(name string, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	_, err := s.Exec(`INSERT INTO shelved (name, value) VALUES (?, ?)`, name, encoded.Bytes()) //nolint:noctx // it takes microseconds
	return explainScratch(err)
}

// unshelve takes out the first value that was kept under a name, if there is one.
func (s *scratch) unshelve(name string, into any) (found bool, _ error) {
	var encoded []byte
	err := s.Get(&encoded, `DELETE FROM shelved WHERE rowid = (SELECT min(rowid) FROM shelved WHERE name = ?) RETURNING value`, name)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, explainScratch(err)
	}
	return true, gob.NewDecoder(bytes.NewReader(encoded)).Decode(into)
}
