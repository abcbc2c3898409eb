package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"orderd/internal/store/engine"
)

const (
	// briefWait is how long any write may keep its connection while it waits for a lock. It is enough for a few commits.
	briefWait = 40 * time.Millisecond
	// blockedRound is about how long it takes for each blocked write to have a turn, unless there are very many.
	blockedRound = 200 * time.Millisecond
)

// Write implements engine.Engine.
//
// A write that waits for a lock holds a connection, so many that wait for one row would leave none for other writes.
// So a write waits only briefly. Then it is rolled back, and takes turns with the other blocked writes in a small lane,
// until it gets through or has waited as long as it may.
func (e *DB) Write(ctx context.Context, fn func(engine.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	deadline := time.Now().Add(requestTimeout)
	blocker, err := e.attempt(ctx, deadline, briefWait, fn)
	if blocker == nil {
		return err
	}
	e.blockedWrites.Add(1)
	defer e.blockedWrites.Add(-1)
	// Each lock's wait counts from the first time that it was met.
	giveUp := map[string]time.Time{}
	for blocker != nil {
		if _, met := giveUp[blocker.name]; !met {
			giveUp[blocker.name] = blocker.until
		}
		if !e.awaitTurn(ctx, giveUp[blocker.name]) {
			break
		}
		turn := blockedRound * time.Duration(cap(e.blocked)) / time.Duration(e.blockedWrites.Load())
		blocker, err = e.attempt(ctx, deadline, max(min(turn, time.Until(giveUp[blocker.name])), briefWait), fn)
		e.blocked.leave()
	}
	return err
}

func (e *DB) awaitTurn(ctx context.Context, giveUp time.Time) bool {
	ctx, cancel := context.WithDeadline(ctx, giveUp)
	defer cancel()
	return ctx.Err() == nil && e.blocked.enter(ctx) == nil
}

// heldLock is a lock that a write did not get, and until when the write may wait for it. A row's lock has no name.
type heldLock struct {
	name  string
	until time.Time
}

// attempt runs fn once and commits. If it returns a lock, the server has rolled the transaction back.
func (e *DB) attempt(ctx context.Context, deadline time.Time, lockWait time.Duration, fn func(engine.Tx) error) (*heldLock, error) {
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if err := e.writers.Take(waiting); err != nil {
		return nil, err
	}
	defer e.writers.Give(ctx, 1)
	if err := e.writes.enter(waiting); err != nil {
		return nil, err
	}
	defer e.writes.leave()
	var blocker *heldLock
	err := e.transact(waiting, deadline, lockWait, func(tx txSession) error {
		began := time.Now()
		err := engine.Call(fn, tx)
		if err == nil {
			started := time.Now()
			if err = explain(tx.pipeline.commit(context.WithoutCancel(ctx))); err == nil {
				engine.ObserveCommit(1, started)
			}
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](tx.pipeline.err); ok && refusal.Code == lockNotAvailable {
			blocker = &heldLock{refusal.ConstraintName, began.Add(tx.pipeline.patience(refusal.ConstraintName))}
		}
		return err
	})
	return blocker, err
}

// transact runs fn in a transaction, and rolls back what fn did not commit. ctx bounds only the wait for a connection:
// to watch it after that would cost goroutines. The socket's deadline bounds the rest, unless it is zero.
func (e *DB) transact(ctx context.Context, deadline time.Time, lockWait time.Duration, fn func(txSession) error) error {
	conn, err := e.pool.Connx(ctx)
	if err != nil {
		return engine.Unavailable(err)
	}
	defer conn.Close()
	var p *pipeline
	if err := conn.Raw(func(raw any) error {
		p = raw.(*pipeline) //nolint:forcetypeassert // the connector makes nothing else
		return p.begin(deadline, lockWait)
	}); err != nil {
		return engine.Unavailable(err)
	}
	defer p.end(context.WithoutCancel(ctx))
	return fn(txSession{readSession{conn}, p})
}
