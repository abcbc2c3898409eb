package postgres

import (
	"context"
	"database/sql"
	"errors"

	"orderd/internal/store/engine"
)

// sequenceBatch keeps one numbering transaction to some tens of milliseconds.
const sequenceBatch = 5000

// Sequence numbers the committed events that have no position yet.
//
// Ids are drawn before the commit, so a reader that followed them would skip the events of slow transactions.
// Positions are drawn after it, by one node at a time, and so appear in order. A subject's next event is written only
// after its last was committed, so numbering in id order keeps each subject's versions in order.
func (e *DB) Sequence(ctx context.Context) error {
	// Callers on one node take turns, and so use one connection. Those that waited mostly find nothing left to number.
	if err := e.sequencing.enter(ctx); err != nil {
		return err
	}
	defer e.sequencing.leave()
	const waiting = `SELECT id FROM events WHERE position IS NULL ORDER BY id DESC LIMIT 1`
	if err := engine.Get(ctx, e.Reads(), new(int64), waiting); errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	for numbered := sequenceBatch; numbered == sequenceBatch; {
		if err := e.Write(ctx, func(tx engine.Tx) error { return numberEvents(context.WithoutCancel(ctx), tx, &numbered) }); err != nil {
			return err
		}
	}
	return nil
}

func numberEvents(ctx context.Context, tx engine.Tx, numbered *int) error {
	// Positions stay hidden while their COMMIT waits for a synchronous standby, and a cancel would show them. Left to wait,
	// they tell no reader of an event that a failover would lose. The lock keeps it to one such transaction at a time.
	tx.(txSession).pipeline.uncancellable.Store(true) //nolint:forcetypeassert // Write passes nothing else
	if err := tx.Lock(ctx, PositionsLock, lockTimeout); err != nil {
		return err
	}
	// The statistics of unnumbered rows are always out of date, and a plan made for a small table is kept.
	if err := tx.Exec(ctx, `SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`); err != nil {
		return err
	}
	return engine.Get(ctx, tx, numbered, `
		WITH batch AS (
			SELECT ctid, row_number() OVER (ORDER BY id) AS n FROM events WHERE position IS NULL ORDER BY id LIMIT ?
		), numbered AS (
			UPDATE events SET position = n + (SELECT COALESCE(max(position), 0) FROM events)
			FROM batch WHERE events.ctid = batch.ctid RETURNING 1
		) SELECT count(*) FROM numbered`, sequenceBatch)
}
