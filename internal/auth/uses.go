package auth

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"orderd/internal/pace"
	"orderd/internal/store"
)

// useResolution is how far behind a key's last use may be, and so a key in steady use costs one write in that time.
const useResolution = time.Minute

// uses holds the keys' last uses until they are stored, so that no request waits for that write.
type uses struct {
	mu      sync.Mutex
	unsaved map[int64]store.Time // by key id
	noted   pace.Signal
}

// note is called when a key is read from the database, which a key in use is once in cacheLife.
func (u *uses) note(key *Key, now store.Time) {
	if key.LastUsedAt != nil && now < key.LastUsedAt.Add(useResolution) {
		return
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.unsaved == nil {
		u.unsaved = map[int64]store.Time{}
	}
	u.unsaved[key.ID] = now
	u.noted.Wake()
}

func (u *uses) take() map[int64]store.Time {
	u.mu.Lock()
	defer u.mu.Unlock()
	taken := u.unsaved
	u.unsaved = nil
	return taken
}

// keepSaving does not repeat a write that fails, as the key's next use is noted again.
func (u *uses) keepSaving(ctx context.Context, db *store.DB) {
	for ctx.Err() == nil {
		noted := u.noted.Next()
		if err := saveUses(ctx, db, u.take()); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "the last use of keys could not be stored", "error", err)
			pace.Sleep(ctx, useResolution)
		}
		select {
		case <-noted:
		case <-ctx.Done():
		}
	}
}

func saveUses(ctx context.Context, db *store.DB, usedAt map[int64]store.Time) error {
	if len(usedAt) == 0 {
		return nil
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(usedAt)) { // in one order, so that nodes cannot deadlock
			if err := tx.Exec(`UPDATE api_keys SET last_used_at = ? WHERE id = ?`, usedAt[id], id); err != nil {
				return err
			}
		}
		return nil
	})
}
