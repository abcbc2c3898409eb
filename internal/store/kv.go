package store

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"orderd/internal/store/engine"
	"orderd/kv"
)

const (
	// kvTimeout leaves room for a commit on a busy disk, after a wait for a connection.
	kvTimeout = 3 * time.Second
	// After each kvSweepEvery new records, up to twice as many expired ones go, so the table never outgrows its peak.
	kvSweepEvery = 256
)

type kvTable struct {
	db      *DB
	created atomic.Int64
}

// KV returns a store in the table kv, on the database's clock. Closing it leaves the database open.
func (db *DB) KV() kv.Store { return kv.NewShared(&kvTable{db: db}, kvTimeout) }

// Try reads outside any transaction, so a refusal costs no commit and no row stays locked while a node thinks.
func (t *kvTable) Try(ctx context.Context, key string, change kv.Change) error {
	name := kv.Digest(key)
	var old []byte
	found, err := t.db.Read(ctx).Find(&old, `SELECT record FROM kv WHERE name = ?`, name)
	if err != nil {
		return err
	}
	next, write := change(old, t.db.Now().Time())
	switch expires := TimeOf(next.Expires); {
	case !write || (!found && len(next.Value) == 0):
		return nil
	case !found:
		if t.created.Add(1)%kvSweepEvery == 1 {
			t.sweep(ctx)
		}
		return t.swap(ctx, `INSERT INTO kv (name, record, expires_at) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, name, next.Value, expires)
	case len(next.Value) == 0:
		return t.swap(ctx, `DELETE FROM kv WHERE name = ? AND record = ?`, name, old)
	default:
		return t.swap(ctx, `UPDATE kv SET record = ?, expires_at = ? WHERE name = ? AND record = ?`, next.Value, expires, name, old)
	}
}

func (*kvTable) Close() error { return nil }

// swap does not use DB.Write, which would rerun a lost race on the same stale read, and wake every reader of events.
func (t *kvTable) swap(ctx context.Context, query string, args ...any) error {
	_, err := t.db.writeOnce(ctx, func(tx *Tx) error { return tx.Update(query, args...) })
	if errors.Is(err, engine.ErrRaced) {
		return kv.ErrRaced
	}
	return err
}

// sweep leaves what it fails to delete for the next one. The outer condition spares a row that was renewed meanwhile.
func (t *kvTable) sweep(ctx context.Context) {
	_, _ = t.db.writeOnce(ctx, func(tx *Tx) error {
		return tx.Exec(`DELETE FROM kv WHERE expires_at < ? AND name IN (
			SELECT name FROM kv WHERE expires_at < ? ORDER BY expires_at LIMIT ?)`, tx.Now(), tx.Now(), 2*kvSweepEvery)
	})
}
