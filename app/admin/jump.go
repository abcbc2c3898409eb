package admin

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"orderd/internal/events"
	"orderd/internal/store"
)

const (
	// By default ids skip baseSkip, and one more for each skipEvery since the last event. That covers a shop that made
	// 100 orders a second ever since, and so also the ids that an earlier restore of the same backup has led to.
	baseSkip  = 1_000_000
	skipEvery = 10 * time.Millisecond
	// skipCounter holds the skip that `orderd restore` chose, for as long as the database has store.RestoreMark.
	skipCounter = "restore_skip"
	readCounter = `SELECT value FROM counters WHERE name = ?`
)

// jump is the data of the event database.restored.
type jump struct {
	LastPosition int64       `db:"position" json:"last_position"`
	LastEventAt  *store.Time `db:"at"       json:"last_event_at"`
	SkippedIDs   int64       `db:"-"        json:"skipped_ids"`
}

// planJump works out the default if skip is 0.
func planJump(tx *store.Tx, skip int64) (j jump, _ error) {
	found, err := tx.Find(&j, `SELECT position, at FROM events WHERE position = (SELECT max(position) FROM events)`)
	var since store.Time
	if found {
		since = *j.LastEventAt
	} else if err == nil {
		j.LastEventAt = nil // sqlx points it at a zero even when there is no row
		_, err = tx.Find(&since, readCounter, store.RestoreMark)
	}
	if err != nil {
		return j, err
	}
	lost := tx.Now().Time().Sub(cmp.Or(since, tx.Now()).Time())
	j.SkippedIDs = cmp.Or(skip, baseSkip+int64(max(lost, 0)/skipEvery))
	return j, nil
}

// mark leaves a restore for FinishRestore. An older format stays as it is, so the release that wrote it can still serve it.
func mark(tx *store.Tx, skip int64) error {
	return tx.Exec(`INSERT INTO counters (name, value) VALUES (?, 0), (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
		store.RestoreMark, skipCounter, skip)
}

// FinishRestore must come before any other write. If the database is a backup, or was marked as restored, it moves ids,
// positions and fences past those that were given out since, and tells the feed's readers, all in one commit.
func FinishRestore(ctx context.Context, db *store.DB) (restored bool, err error) {
	if marked, err := db.Read(ctx).Find(new(int64), readCounter, store.RestoreMark); !marked {
		return false, err
	}
	if err = db.Sequence(ctx); err == nil {
		err = db.Write(ctx, func(tx *store.Tx) (err error) {
			restored, err = finish(db, tx)
			return err
		})
	}
	if err != nil {
		return false, fmt.Errorf("finishing the restore: %w", err)
	}
	return restored, nil
}

func finish(db *store.DB, tx *store.Tx) (restored bool, _ error) {
	if err := tx.Lock(store.PositionsLock, store.PositionsWait); err != nil {
		return false, err
	}
	// Another node may have come first.
	if marked, err := tx.Find(new(int64), readCounter, store.RestoreMark); !marked {
		return false, err
	}
	var skip int64
	if _, err := tx.Find(&skip, readCounter, skipCounter); err != nil {
		return false, err
	}
	j, err := planJump(tx, skip)
	if err != nil {
		return false, err
	}
	if err := noteSkippedKeys(db, tx, j.SkippedIDs); err != nil {
		return false, err
	}
	if err := db.SkipIDs(tx, j.SkippedIDs); err != nil {
		return false, err
	}
	// No server gives out a million fences or positions a second, so the clock is ahead of them all.
	if err := tx.Exec(`UPDATE counters SET value = ? WHERE name = 'fence' AND value < ?`, tx.Now(), tx.Now()); err != nil {
		return false, err
	}
	if err := announce(tx, max(int64(tx.Now()), j.LastPosition+1), j); err != nil {
		return false, err
	}
	return true, tx.Exec(`DELETE FROM counters WHERE name IN (?, ?)`, store.RestoreMark, skipCounter)
}

// announce stores the one event that chooses its position. Later events follow it. Its subject is named after that position,
// because a count of restores would go back with the database.
func announce(tx *store.Tx, position int64, j jump) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO events (position, type, subject, version, changed, actor, request_id, at, data)
		VALUES (?, ?, ?, 1, '', 'restore', ?, ?, ?)`,
		position, events.DatabaseRestored, events.Subject("restore", position), events.NewRequestID(), tx.Now(), string(data))
}
