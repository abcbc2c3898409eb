package orders

import (
	"context"
	"time"

	"orderd/internal/events"
	"orderd/internal/httpapi"
	"orderd/internal/leases"
	"orderd/internal/store"
)

// write is the way that every change reaches an order, from a request, a webhook or a timer:
// lock, read, change, guarded UPDATE, events, commit.
//
// The lock makes the usual case orderly. It can lapse under a paused process, so the version in the UPDATE's WHERE
// is what makes every case right: a write that read an old order changes nothing, and is run again on the new one.
func (s *Service) write(ctx context.Context, c *call, id int64, change func(*edit) error) (answer httpapi.Answer, err error) {
	name := subject(id)
	err = s.locks.Hold(ctx, name, func(wait time.Duration) error {
		answer, err = s.keys.Write(ctx, c.key, func(tx *store.Tx) (httpapi.Answer, error) {
			if err := tx.Lock(name, wait); err != nil { // holds across nodes, whatever becomes of --kv
				return httpapi.Answer{}, err
			}
			order, held, err := readLocked(tx, c.caller, id, name)
			if err != nil {
				return httpapi.Answer{}, err
			}
			if err := leases.Admit(held, c.lockToken, tx.Now().Time()); err != nil {
				return httpapi.Answer{}, err
			}
			e := s.newEdit(tx, c, order, name)
			defer edits.Put(e)
			if err := change(e); err != nil {
				return httpapi.Answer{}, err
			}
			if err := e.settleIfCovered(); err != nil {
				return httpapi.Answer{}, err
			}
			return e.result(), e.save()
		})
		return err
	})
	return answer, events.ExplainStale(ctx, s.db, err)
}

// save stores what an edit changed, if anything, with one event for each step of the version.
func (e *edit) save() error {
	if len(e.changes) == 0 {
		return nil
	}
	e.UpdatedAt = e.tx.Now()
	set, values := e.changedColumns()
	if err := e.tx.Update(`UPDATE orders SET `+set+` WHERE id = ? AND version = ?`, append(values, e.ID, e.read.Version)...); err != nil {
		return err
	}
	for _, change := range e.changes {
		if err := events.Append(e.tx, e.by, change); err != nil {
			return err
		}
	}
	return nil
}
