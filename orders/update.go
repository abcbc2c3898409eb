package orders

import (
	"context"

	"orderd/internal/commit"
	"orderd/internal/store"
	"orderd/problem"
)

// Update is the way that every change reaches an order, from a request, a webhook or a timer. It is one commit.
//
// The lock makes the usual case orderly. It can lapse under a paused process, so the version in the UPDATE's WHERE
// is what makes every case right: a write that read an old order changes nothing, and is run again on the new one.
// So change may run more than once, and must touch nothing outside the edit's transaction.
func (s *Service) Update(ctx context.Context, call *commit.Call, id int64, change func(*Edit) error) (*Order, error) {
	var e *Edit
	err := s.writes.Run(ctx, call, commit.Write{
		// 1. Lock.
		Lock: Subject(id),
		// 2. Read.
		Read: func(tx *store.Tx) (leaseRecord []byte, err error) {
			e, leaseRecord, err = s.read(tx, call, id)
			return leaseRecord, err
		},
		Change: func(tx *store.Tx) error {
			// 3. Change.
			if err := change(e); err != nil {
				return err
			}
			// 4. The state machine decides on the transition that the change wants, and on those that follow by themselves.
			if want := e.wanted; want != nil {
				to, blockers := s.Flow.Fire(want.Transition, e.facts(s.Flow, want.Transition, call.Caller))
				if err := e.grant(want, to, blockers); err != nil {
					return err
				}
			}
			if err := e.Advance(); err != nil || len(e.events) == 0 {
				return err
			}
			// 5. The guarded UPDATE.
			set, values := e.changedColumns()
			if err := tx.Update(`UPDATE orders SET `+set+` WHERE id = ? AND version = ?`, append(values, id, e.stored.Version)...); err != nil {
				return err
			}
			// 6. Stock, the words to search by, and an event for each step of the version.
			return e.publish()
		},
	})
	if err != nil {
		return nil, s.hideLock(ctx, call, id, err)
	}
	return e.Order, nil
}

// hideLock keeps a customer from learning, by its lock, that someone else's order exists.
func (s *Service) hideLock(ctx context.Context, call *commit.Call, id int64, err error) error {
	if problem.Locked.Matches(err) {
		if _, err := s.Find(ctx, call.Caller, id); err != nil {
			return err
		}
	}
	return err
}
