package leases

import (
	"context"
	"errors"
	"time"

	"orderd/internal/store"
	"orderd/lockmgr"
)

// Grant makes holder a holder of name for ttl, waiting at most wait, and fills in its fence and times.
func (s *Service) Grant(ctx context.Context, name string, holder *lockmgr.Holder, ttl, wait time.Duration) error {
	start := time.Now()
	if err := s.acquire(ctx, name, holder, ttl, start.Add(wait)); err != nil {
		return refuse(name, start, err)
	}
	count(acquired, time.Since(start))
	return nil
}

func (s *Service) acquire(ctx context.Context, name string, holder *lockmgr.Holder, ttl time.Duration, deadline time.Time) error {
	// Each mode has its own line. Behind the shared callers that it bars, an exclusive one could not keep up its claim.
	line := name
	if holder.Shared {
		line += " shared"
	}
	// A caller whose wait ends in the line still has one try, which is all that one with no wait gets.
	if _, err := s.applicants.Enter(ctx, line, time.Until(deadline)); err == nil {
		defer s.applicants.Leave(line)
	} else if !errors.Is(err, lockmgr.ErrLocked) {
		return err
	}
	claim := func(record *lockmgr.Record, now time.Time) bool {
		return !holder.Shared && time.Now().Before(deadline) && record.Claim(now)
	}
	for {
		var granted bool
		err := s.change(ctx, name, func(tx *store.Tx, record *lockmgr.Record) (err error) {
			now := tx.Now().Time()
			if granted = record.Open(holder.Shared); !granted {
				claim(record, now)
				return nil
			}
			holder.Granted, holder.Expires = now, now.Add(ttl)
			holder.Fence, err = nextFence(tx)
			record.Acquire(*holder)
			return err
		})
		if err != nil || granted {
			return err
		}
		if !time.Now().Before(deadline) {
			return lockmgr.ErrLocked
		}
		if err := s.watch(ctx, name, deadline, func(record *lockmgr.Record, now time.Time) bool {
			return record.Open(holder.Shared) || claim(record, now)
		}); err != nil {
			return err
		}
	}
}

// Refresh makes the lease of that token last for ttl from now.
func (s *Service) Refresh(ctx context.Context, name, token string, ttl time.Duration) (holder lockmgr.Holder, err error) {
	owner, held := OwnerOf(token), false
	err = s.change(ctx, name, func(tx *store.Tx, record *lockmgr.Record) error {
		holder, held = record.Refresh(owner, tx.Now().Add(ttl).Time())
		return nil
	})
	if err == nil && !held {
		err = lockLost(name)
	}
	return holder, err
}

// Release ends the lease of that token.
func (s *Service) Release(ctx context.Context, name, token string) error {
	owner := OwnerOf(token)
	released, err := s.evict(ctx, name, func(record *lockmgr.Record) []lockmgr.Holder {
		if holder, held := record.Release(owner); held {
			return []lockmgr.Holder{holder}
		}
		return nil
	})
	if err == nil && released == 0 {
		return lockLost(name)
	}
	return err
}

// ReleaseAll ends every lease on name. If fence is not 0 and the newest holder has another, it ends none and returns the holders.
func (s *Service) ReleaseAll(ctx context.Context, name string, fence int64) (kept []lockmgr.Holder, err error) {
	_, err = s.evict(ctx, name, func(record *lockmgr.Record) []lockmgr.Holder {
		all := record.Holders
		if fence != 0 && len(all) > 0 && all[len(all)-1].Fence != fence {
			kept = all
			return nil
		}
		kept, record.Holders = nil, nil
		return all
	})
	return kept, err
}

// evict ends the leases that take removes from the record, and says how many those were.
func (s *Service) evict(ctx context.Context, name string, take func(*lockmgr.Record) []lockmgr.Holder) (int, error) {
	var gone []lockmgr.Holder
	// A client that hangs up has still asked for its lock to be freed.
	if err := s.change(context.WithoutCancel(ctx), name, func(_ *store.Tx, record *lockmgr.Record) error {
		gone = take(record)
		return nil
	}); err != nil {
		return 0, err
	}
	s.changes.of(name).Wake()
	for _, holder := range gone {
		heldFor.Observe(s.db.Now().Time().Sub(holder.Granted).Seconds())
	}
	return len(gone), nil
}
