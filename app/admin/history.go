package admin

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"orderd/internal/store"
)

// skippedKeys begins the name of a counter that each restore leaves. The name ends in the last id of a key before the jump,
// and the value is the last id that was skipped.
const skippedKeys = "keys skipped after "

// history is what a restore compares between the backup and the database that it replaces. Every format has all of it.
type history struct {
	lastIDs map[string]int64
	keys    []apiKey
	skipped []idRange // of keys
	// origins are values that only copies of one database share.
	origins []string
}

type idRange struct {
	After int64 `db:"after_id"`
	Last  int64 `db:"last_id"`
}

type apiKey struct {
	ID   int64  `db:"id"`
	Name string `db:"name"`
	Hash []byte `db:"hash"`
}

func readHistory(ctx context.Context, path string) (*history, error) {
	db, err := store.Open(ctx, store.Options{Source: path, ReadOnly: true, AnyFormat: true})
	if err != nil {
		return nil, err
	}
	h, err := historyOf(db, db.Read(ctx))
	return h, errors.Join(err, db.Close())
}

func historyOf(db *store.DB, from store.Reader) (_ *history, err error) {
	var h history
	if h.lastIDs, err = db.LastIDs(from); err != nil {
		return nil, err
	}
	if err := from.Select(&h.keys, `SELECT id, name, hash FROM api_keys ORDER BY id`); err != nil {
		return nil, err
	}
	if err := from.Select(&h.skipped, `SELECT CAST(replace(name, ?, '') AS BIGINT) AS after_id, value AS last_id
		FROM counters WHERE name LIKE ?`, skippedKeys, skippedKeys+"%"); err != nil {
		return nil, err
	}
	if err := from.Select(&h.origins, `SELECT CAST(value AS TEXT) FROM counters WHERE name = 'installation'
		UNION ALL SELECT request_id || ' ' || at FROM events WHERE position = (SELECT min(position) FROM events)`); err != nil {
		return nil, err
	}
	for _, key := range h.keys {
		h.origins = append(h.origins, string(key.Hash))
	}
	return &h, nil
}

// continues reports whether the backup was made of this database. It was not if, say, a server that found no database
// has made an empty one. That one lacks all of the backup's keys, and has revoked none.
func (h *history) continues(backup *history) bool {
	return slices.ContainsFunc(h.origins, func(origin string) bool { return slices.Contains(backup.origins, origin) })
}

// idsAhead returns the most ids that any table has used since the backup.
func (h *history) idsAhead(backup *history) (most int64) {
	for table, last := range h.lastIDs {
		most = max(most, last-backup.lastIDs[table])
	}
	return most
}

// revokedOf returns the backup's keys that this database has had, and has no more.
func (h *history) revokedOf(backup *history) []apiKey {
	return slices.DeleteFunc(slices.Clone(backup.keys), func(key apiKey) bool {
		kept := slices.ContainsFunc(h.keys, func(other apiKey) bool { return other.ID == key.ID })
		return kept || h.neverHad(key)
	})
}

// neverHad reports whether a key is newer than this database, or was lost when this database was itself restored.
func (h *history) neverHad(key apiKey) bool {
	lost := slices.ContainsFunc(h.skipped, func(ids idRange) bool { return ids.After < key.ID && key.ID <= ids.Last })
	return lost || key.ID > h.lastIDs["api_keys"]
}

// noteSkippedKeys lets a later restore, of a newer backup, tell the keys that this one lost from keys that were revoked.
func noteSkippedKeys(db *store.DB, tx *store.Tx, skip int64) error {
	ids, err := db.LastIDs(tx.Reader)
	if err != nil {
		return err
	}
	last := ids["api_keys"]
	return tx.Exec(`INSERT INTO counters (name, value) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
		skippedKeys+strconv.FormatInt(last, 10), last+skip)
}
