package leases

import (
	"bytes"
	"context"
	"time"

	"orderd/internal/store"
	"orderd/lockmgr"
)

const (
	// transactionWait is for a write or another change of the lease to commit, which takes milliseconds.
	transactionWait = 2 * time.Second
	// A lease that nobody touches again is counted as lapsed within seconds, in batches that hold up no other write.
	pruneInterval = time.Second
	pruneBatch    = 500
)

// Read returns the stored record of name, or nil.
func Read(from store.Reader, name string) (stored []byte, err error) {
	_, err = from.Find(&stored, `SELECT record FROM leases WHERE name = ?`, name)
	return stored, err
}

// change applies rule to the live record of name and stores the outcome, in one transaction.
// rule may run again, and refuses by leaving the record alone.
func (s *Service) change(ctx context.Context, name string, rule func(*store.Tx, *lockmgr.Record) error) error {
	var lapsed int
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(name, transactionWait); err != nil {
			return err
		}
		stored, err := Read(tx.Reader, name)
		if err != nil {
			return err
		}
		var record lockmgr.Record
		if record, lapsed, err = Live(stored, tx.Now().Time()); err != nil {
			return err
		}
		if err := rule(tx, &record); err != nil {
			return err
		}
		return save(tx, name, stored, &record)
	})
	if err == nil {
		lapses.Add(float64(lapsed))
	}
	return err
}

// save is guarded by the old record, because pruning does not lock names.
func save(tx *store.Tx, name string, old []byte, record *lockmgr.Record) error {
	// A claim does not count towards expires_at: a lock that is only claimed is not listed as held.
	expires := tx.Now()
	for _, holder := range record.Holders {
		expires = max(expires, store.TimeOf(holder.Expires))
	}
	switch next := record.Encode(); {
	case bytes.Equal(next, old):
		return nil
	case next == nil:
		return tx.Update(`DELETE FROM leases WHERE name = ? AND record = ?`, name, old)
	case old == nil:
		// The fence that made the row is its place in the list, and stays, so that paging meets each lock once.
		return tx.Exec(`INSERT INTO leases (name, record, fence, expires_at) VALUES (?, ?, ?, ?)`, name, next, record.Holders[0].Fence, expires)
	default:
		return tx.Update(`UPDATE leases SET record = ?, expires_at = ? WHERE name = ? AND record = ?`, next, expires, name, old)
	}
}

// nextFence draws on one counter for all names, so that a name's row can be deleted and its fence still rise.
func nextFence(tx *store.Tx) (fence int64, err error) {
	err = tx.Get(&fence, `UPDATE counters SET value = value + 1 WHERE name = 'fence' RETURNING value`)
	return fence, err
}

func (s *Service) prune(ctx context.Context) error {
	// A claim may outlast the last holder by this much.
	before := s.db.Now().Add(-lockmgr.ClaimTTL)
	for {
		// Look first, so that an idle server does not write.
		if found, err := s.db.Read(ctx).Find(new(int), `SELECT 1 FROM leases WHERE expires_at < ? LIMIT 1`, before); !found {
			return err
		}
		var pruned [][]byte
		if err := s.db.Write(ctx, func(tx *store.Tx) error {
			pruned = nil
			// The outer test is the one that PostgreSQL repeats on a row that a grant has just revived.
			return tx.Select(&pruned, `DELETE FROM leases WHERE expires_at < ? AND name IN (
				SELECT name FROM leases WHERE expires_at < ? LIMIT ?) RETURNING record`, before, before, pruneBatch)
		}); err != nil {
			return err
		}
		for _, stored := range pruned {
			_, lapsed, _ := Live(stored, before.Time()) // A damaged record has nobody to count.
			lapses.Add(float64(lapsed))
		}
	}
}
