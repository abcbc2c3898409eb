package store

import "context"

// sequenceBatch keeps one numbering transaction to some tens of milliseconds.
const sequenceBatch = 5000

// sequence numbers the committed events that have no position yet.
//
// Ids are drawn before the commit, so a reader that followed them would skip the events of slow transactions.
// Positions are drawn after it, by one node at a time, and so appear in order. A subject's next event is written only
// after its last was committed, so numbering in id order keeps each subject's versions in order.
func (e *postgres) sequence(ctx context.Context) error {
	// One caller a node does the work, and so uses one connection. Those behind it mostly find none left.
	select {
	case e.sequencing <- struct{}{}:
		defer func() { <-e.sequencing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	const waiting = `SELECT id FROM events WHERE position IS NULL ORDER BY id DESC LIMIT 1`
	if found, err := (Reader{ctx, e.reads()}).Find(new(int64), waiting); !found {
		return err
	}
	for numbered := sequenceBatch; numbered == sequenceBatch; {
		if err := e.write(ctx, func(tx *Tx) error { return numberEvents(tx, &numbered) }); err != nil {
			return err
		}
	}
	return nil
}

func numberEvents(tx *Tx, numbered *int) error {
	if err := tx.Lock("event positions", lockTimeout); err != nil {
		return err
	}
	// The statistics of unnumbered rows are always out of date, and a plan made for a small table is kept.
	if err := tx.Exec(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`); err != nil {
		return err
	}
	return tx.Get(numbered, `
		WITH batch AS (
			SELECT ctid, row_number() OVER (ORDER BY id) AS n FROM events WHERE position IS NULL ORDER BY id LIMIT ?
		), numbered AS (
			UPDATE events SET position = n + (SELECT COALESCE(max(position), 0) FROM events)
			FROM batch WHERE events.ctid = batch.ctid RETURNING 1
		) SELECT count(*) FROM numbered`, sequenceBatch)
}
