package admin

import (
	"context"
	"errors"
	"slices"

	"orderd/internal/store"
)

// history is what a restore compares between the backup and the database that it replaces. Every format has all of it.
type history struct {
	lastIDs map[string]int64
	keys    []apiKey
	// origins are values that only copies of one database share.
	origins []string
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
		return kept || key.ID > h.lastIDs["api_keys"]
	})
}
